---@meta lutensor
-- `make docs` writes this from lua/lutensor/help/families.

---@alias lutensor.IntegerDtype "int8"|"int16"|"int32"|"int64"|"uint8"|"uint16"|"uint32"|"uint64"
---@alias lutensor.Dtype "bool"|lutensor.IntegerDtype|"float16"|"bfloat16"|"float32"|"float64"
---@alias lutensor.Scalar number|boolean|ffi.cdata*
---@alias lutensor.Operand lutensor.Tensor|lutensor.Scalar|table
---@alias lutensor.Whole number|ffi.cdata*|lutensor.Tensor A count or position; or a batch of them.
---@alias lutensor.Dim integer|string
---@alias lutensor.Dims lutensor.Dim|lutensor.Dim[]
---@alias lutensor.Index integer|table|lutensor.Tensor
---@alias lutensor.Pointer lightuserdata|ffi.cdata*
---@alias lutensor.Source lutensor.Frame|string|fun(): lutensor.Frame?
---@alias lutensor.Filler fun(fn: fun(...: integer): lutensor.Scalar): lutensor.Tensor
---@alias lutensor.Batch lutensor.Tensor

---A Lua number; or for a batch, a batch of scalars.
---@class lutensor.Number: number, lutensor.Tensor

---A Lua integer; or for a batch, a batch of scalars.
---@class lutensor.Integer: integer, lutensor.Tensor

---A Lua boolean; or for a batch, a batch of scalars.
---@class lutensor.Boolean: boolean, lutensor.Tensor

---A matrix; or with `sparse`, a table of these fields and `shape`.
---@class lutensor.Encoded: lutensor.Tensor
---@field indptr lutensor.Tensor
---@field indices lutensor.Tensor

---@class lutensor.Step

---@class lutensor.Tensor
---@field shape integer[] The size of each dim. In a batch, that of a dynamic dim is a batch of scalars.
---@field strides integer[] The step in memory along each dim, in elements. A batch has none.
---@field dtype lutensor.Dtype The type of the elements: `bool`, `int8` to `int64`, `uint8` to `uint64`, `float16`, `bfloat16`, `float32` or `float64`.
---@field ndim integer The number of dims, which is 0 for a scalar.
---@field names string[]? The name of each dim, or nil unless some dim has a real name.
---@field data lutensor.Tensor A batch as one tensor of the shape `{B, largest sizes...}`, with zeros as padding. It may be a copy, so do not write to it. Its first dim is named `batch` if the examples have names.
---@field mask lutensor.Tensor True on the real elements of a batch's `data`. It has the rank of `data`, with size 1 on static dims.
---@field dims boolean[] Whether each dim of a batch's examples is dynamic.
---@field sizes lutensor.Tensor The shape of each example of a batch, as `int64` `{B, ndim}`.
---@field [lutensor.Index] any
---@operator len: integer
---@operator unm: lutensor.Tensor
---@operator bnot: lutensor.Tensor
---@operator add(lutensor.Operand): lutensor.Tensor
---@operator sub(lutensor.Operand): lutensor.Tensor
---@operator mul(lutensor.Operand): lutensor.Tensor
---@operator div(lutensor.Operand): lutensor.Tensor
---@operator mod(lutensor.Operand): lutensor.Tensor
---@operator pow(lutensor.Operand): lutensor.Tensor
---@operator idiv(lutensor.Operand): lutensor.Tensor
---@operator band(lutensor.Operand): lutensor.Tensor
---@operator bor(lutensor.Operand): lutensor.Tensor
---@operator bxor(lutensor.Operand): lutensor.Tensor
---@operator shl(lutensor.Operand): lutensor.Tensor
---@operator shr(lutensor.Operand): lutensor.Tensor
---@operator concat(string): string
---@operator concat(lutensor.Tensor|table): lutensor.Tensor
local Tensor = {}

---@class lutensor.Frame
---@field [string] any
---@field [table|lutensor.Tensor] lutensor.Frame
---@operator concat: lutensor.Frame
---@operator len: integer
local Frame = {}

---@class lutensor.Text
---@field dtype "text" Always `"text"`, for a text column.
---@field levels string[] The distinct strings of a text column, sorted bytewise. Part of a frame keeps them all, so its codes match the whole's. Every use gives the same list, and changing it does not change the column.
---@field codes lutensor.Tensor For each row of a text column, its `int32` position in `levels`, or 0 for missing. It shares the column's memory.
---@field [integer] string?
---@field [table|lutensor.Tensor] lutensor.Text
---@operator len: integer
local Text = {}

---@class lutensor.Groups
---@field [string] lutensor.Batch
---@operator len: integer
local Groups = {}

---@class lutensor.Tokens
---@field dtype "tokens" Always `"tokens"`, for a tokens column.
---@field levels string[] The distinct strings of a tokens column, sorted bytewise.
---@field codes lutensor.Batch An `int32` batch with the position in `levels` of each token. `w.codes:size(1)` counts them.
---@field [integer] string[]
---@field [table|lutensor.Tensor] lutensor.Tokens
---@operator len: integer
local Tokens = {}

---@class lutensor.Time
---@field dtype "time" Always `"time"`, for a time column.
---@field zone string The name of a time column's zone.
---@field [integer] string?
---@field [table|lutensor.Tensor] lutensor.Time
---@operator add(number|lutensor.Tensor): lutensor.Time
---@operator sub(number|lutensor.Tensor): lutensor.Time
---@operator sub(lutensor.Time|string): lutensor.Tensor
---@operator len: integer
local Time = {}

---@class lutensor.Encoder
local Encoder = {}

---@class lutensor.Vocab
---@operator len: integer
local Vocab = {}

---@class lutensor.Features
local Features = {}

---@class lutensor.Layers
local Layers = {}

---@class lutensor.Generator
local Generator = {}

---@class lutensor.Plot
local Plot = {}

---@class lutensor.Plots
local Plots = {}

---@class lutensor.Library
---@field nn lutensor.Layers The table of layers.
---@field features lutensor.Features The table of encoders and their steps, which the help calls `F`.
---@field plot lutensor.Plots The table of plotting functions: `hist`, `line`, `scatter` and `heatmap`.
---@field version string The version of lutensor.
local Library = {}

---A copy of a value, a tensor, or a nested list of either. Uneven rows are an error.
--- - `dtype`: The dtype of the result.
--- - `names`: A name for each dim, or `"*"` for none.
---```lua
---x = T.tensor({{1, 2}, {3, 4}}, {dtype = "int32"})
---print(x.shape, x.dtype) --> {2, 2}, "int32"
---```
---@param data lutensor.Operand
---@param options? { dtype?: lutensor.Dtype, names?: string[] }
---@return lutensor.Tensor
function Library.tensor(data, options) end

---A tensor from a flat list of exactly as many values as the shape has, in row-major order.
--- - `dtype`: The dtype of the result.
--- - `names`: A name for each dim, or `"*"` for none.
---```lua
---print(T.from_data({2, 2}, {1, 2, 3, 4})) --> {{1, 2}, {3, 4}}
---```
---@param shape lutensor.Whole[]
---@param list lutensor.Scalar[]
---@param options? { dtype?: lutensor.Dtype, names?: string[] }
---@return lutensor.Tensor
function Library.from_data(shape, list, options) end

---A tensor from a string of raw elements: the inverse of `x:bytes()`.
--- - `dtype`: The dtype of the result.
--- - `names`: A name for each dim, or `"*"` for none.
---```lua
---print(T.from_bytes({2}, "AB", {dtype = "uint8"})) --> {65, 66}
---```
---@param shape lutensor.Whole[]
---@param bytes string
---@param options? { dtype?: lutensor.Dtype, names?: string[] }
---@return lutensor.Tensor
function Library.from_bytes(shape, bytes, options) end

---A tensor of zeros.
--- - `dtype`: The dtype of the result.
--- - `names`: A name for each dim, or `"*"` for none.
---```lua
---print(T.zeros{2, 3}) --> {{0, 0, 0}, {0, 0, 0}}
---```
---@param shape lutensor.Whole[]
---@param options? { dtype?: lutensor.Dtype, names?: string[] }
---@return lutensor.Tensor
function Library.zeros(shape, options) end

---A tensor of ones.
--- - `dtype`: The dtype of the result.
--- - `names`: A name for each dim, or `"*"` for none.
---```lua
---print(T.ones{3}) --> {1, 1, 1}
---```
---@param shape lutensor.Whole[]
---@param options? { dtype?: lutensor.Dtype, names?: string[] }
---@return lutensor.Tensor
function Library.ones(shape, options) end

---A tensor with `value` everywhere.
--- - `dtype`: The dtype of the result.
--- - `names`: A name for each dim, or `"*"` for none.
---```lua
---print(T.full({2}, 7)) --> {7, 7}
---```
---@param shape lutensor.Whole[]
---@param value lutensor.Scalar
---@param options? { dtype?: lutensor.Dtype, names?: string[] }
---@return lutensor.Tensor
function Library.full(shape, value, options) end

---Zeros, with the shape, dtype and names of `x`.
--- - `dtype`: The dtype of the result.
--- - `names`: A name for each dim, or `"*"` for none.
---```lua
---print(T.zeros_like(T.range(3))) --> {0, 0, 0}
---```
---@param x lutensor.Operand
---@param options? { dtype?: lutensor.Dtype, names?: string[] }
---@return lutensor.Tensor
function Library.zeros_like(x, options) end

---Ones, with the shape, dtype and names of `x`.
--- - `dtype`: The dtype of the result.
--- - `names`: A name for each dim, or `"*"` for none.
---```lua
---print(T.ones_like(T.range(3))) --> {1, 1, 1}
---```
---@param x lutensor.Operand
---@param options? { dtype?: lutensor.Dtype, names?: string[] }
---@return lutensor.Tensor
function Library.ones_like(x, options) end

---`value` everywhere, with the shape, dtype and names of `x`.
--- - `dtype`: The dtype of the result.
--- - `names`: A name for each dim, or `"*"` for none.
---```lua
---print(T.full_like(T.range(3), 7)) --> {7, 7, 7}
---```
---@param x lutensor.Operand
---@param value lutensor.Scalar
---@param options? { dtype?: lutensor.Dtype, names?: string[] }
---@return lutensor.Tensor
function Library.full_like(x, value, options) end

---Calls `fn(i, j, ...)` for each element, in row-major order. The first value sets the default dtype. `T.fill(shape)(fn)` does the same.
--- - `dtype`: The dtype of the result.
--- - `names`: A name for each dim, or `"*"` for none.
---```lua
---print(T.fill({2, 2}, function(i, j) return i * j end)) --> {{1, 2}, {2, 4}}
---```
---@param shape lutensor.Whole[]
---@param fn fun(...: integer): lutensor.Scalar
---@param options? { dtype?: lutensor.Dtype, names?: string[] }
---@return lutensor.Tensor
---@overload fun(shape: lutensor.Whole[], options?: { dtype?: lutensor.Dtype, names?: string[] }): lutensor.Filler
function Library.fill(shape, fn, options) end

---The values of a numeric `for`, with both ends included; `T.range(n)` runs from 1 to `n`. For an exact end with fractional steps, use `linspace`.
--- - `dtype`: The dtype of the result.
--- - `names`: A name for each dim, or `"*"` for none.
---```lua
---print(T.range(3)) --> {1, 2, 3}
---print(T.range(10, 0, -5)) --> {10, 5, 0}
---```
---@param from number
---@param to? number
---@param step? number
---@param options? { dtype?: lutensor.Dtype, names?: string[] }
---@return lutensor.Tensor
---@overload fun(from: number, options?: { dtype?: lutensor.Dtype, names?: string[] }): lutensor.Tensor
---@overload fun(from: number, to?: number, options?: { dtype?: lutensor.Dtype, names?: string[] }): lutensor.Tensor
function Library.range(from, to, step, options) end

---`n` evenly spaced values, with both ends included.
--- - `dtype`: The dtype of the result.
--- - `names`: A name for each dim, or `"*"` for none.
---```lua
---print(T.linspace(0, 1, 5)) --> {0, 0.25, 0.5, 0.75, 1}
---```
---@param from number
---@param to number
---@param n lutensor.Whole
---@param options? { dtype?: lutensor.Dtype, names?: string[] }
---@return lutensor.Tensor
function Library.linspace(from, to, n, options) end

---The identity matrix with `n` rows.
--- - `dtype`: The dtype of the result.
--- - `names`: A name for each dim, or `"*"` for none.
---```lua
---print(T.eye(2)) --> {{1, 0}, {0, 1}}
---```
---@param n lutensor.Whole
---@param options? { dtype?: lutensor.Dtype, names?: string[] }
---@return lutensor.Tensor
function Library.eye(n, options) end

---Random numbers, uniform in `[0, 1)`.
--- - `dtype`: The dtype of the result.
--- - `names`: A name for each dim, or `"*"` for none.
--- - `generator`: From `T.generator`, in place of the default one.
---```lua
---print(T.rand{2, 3}:lt(1):all()) --> true
---```
---@param shape lutensor.Whole[]
---@param options? { dtype?: lutensor.Dtype, names?: string[], generator?: lutensor.Generator }
---@return lutensor.Tensor
function Library.rand(shape, options) end

---Random numbers from the standard normal distribution.
--- - `dtype`: The dtype of the result.
--- - `names`: A name for each dim, or `"*"` for none.
--- - `generator`: From `T.generator`, in place of the default one.
---```lua
---print(T.randn{2, 3}.shape) --> {2, 3}
---```
---@param shape lutensor.Whole[]
---@param options? { dtype?: lutensor.Dtype, names?: string[], generator?: lutensor.Generator }
---@return lutensor.Tensor
function Library.randn(shape, options) end

---Random `int64` values from `lo` to `hi`, with both ends included.
--- - `dtype`: The dtype of the result.
--- - `names`: A name for each dim, or `"*"` for none.
--- - `generator`: From `T.generator`, in place of the default one.
---```lua
---dice = T.randint({1000}, 1, 6)
---print(dice:unique()) --> {1, 2, 3, 4, 5, 6}
---```
---@param shape lutensor.Whole[]
---@param lo lutensor.Whole
---@param hi lutensor.Whole
---@param options? { dtype?: lutensor.Dtype, names?: string[], generator?: lutensor.Generator }
---@return lutensor.Tensor
function Library.randint(shape, lo, hi, options) end

---The integers from 1 to `n` in random order, as `int64`.
--- - `dtype`: The dtype of the result.
--- - `names`: A name for each dim, or `"*"` for none.
--- - `generator`: From `T.generator`, in place of the default one.
---```lua
---print(T.randperm(4):sort()) --> {1, 2, 3, 4}
---```
---@param n lutensor.Whole
---@param options? { dtype?: lutensor.Dtype, names?: string[], generator?: lutensor.Generator }
---@return lutensor.Tensor
function Library.randperm(n, options) end

---`n` positions along the last dim, as `int64`, each drawn in proportion to its weight.
--- - `replace`: With `false`, no position is drawn twice.
--- - `generator`: From `T.generator`, in place of the default one.
---```lua
---print(T.multinomial({0, 5, 0}, 2)) --> {2, 2}
---```
---@param weights lutensor.Operand Finite and not negative. They need not add up to 1.
---@param n lutensor.Whole
---@param options? { replace?: boolean, generator?: lutensor.Generator }
---@return lutensor.Tensor
function Library.multinomial(weights, n, options) end
Tensor.multinomial = Library.multinomial

---For each element of `p`, true with that probability.
--- - `generator`: From `T.generator`, in place of the default one.
---```lua
---print(T.bernoulli{0, 1}) --> {false, true}
---```
---@param p lutensor.Operand
---@param options? { generator?: lutensor.Generator }
---@return lutensor.Tensor
function Library.bernoulli(p, options) end
Tensor.bernoulli = Library.bernoulli

---Seeds the default random generator.
---```lua
---T.seed(1); a = T.rand{3}
---T.seed(1); b = T.rand{3}
---print(a == b) --> true
---```
---@param n lutensor.Whole
function Library.seed(n) end

---A random generator of its own, for the option `generator`.
---```lua
---a = T.rand({3}, {generator = T.generator(7)})
---print(a == T.rand({3}, {generator = T.generator(7)})) --> true
---```
---@param n lutensor.Whole|string A seed, or a state from which to go on.
---@return lutensor.Generator
function Library.generator(n) end

---Where the generator has got to, as text that can be stored. `T.generator(state)` goes on from there.
---```lua
---g = T.generator(7)
---copy = T.generator(g:state())
---print(T.rand({3}, {generator = g}) == T.rand({3}, {generator = copy})) --> true
---```
---@param self lutensor.Generator
---@return string
function Generator.state(self) end

---`x.ndim`, but 1 for a scalar.
---```lua
---print(T.tensor(5):ndim_legacy_no_scalars()) --> 1
---```
---@param x lutensor.Operand
---@return lutensor.Integer
function Library.ndim_legacy_no_scalars(x) end
Tensor.ndim_legacy_no_scalars = Library.ndim_legacy_no_scalars

---`x.ndim`, but 1 for a scalar and 0 for any empty tensor, as in Torch7.
---```lua
---print(T.tensor(5):ndim_legacy_all(), T.zeros{3, 0}:ndim_legacy_all()) --> 1, 0
---```
---@param x lutensor.Operand
---@return lutensor.Integer
function Library.ndim_legacy_all(x) end
Tensor.ndim_legacy_all = Library.ndim_legacy_all

---The size of one dim. For a dynamic dim of a batch, it is a batch of scalars.
---```lua
---print(T.zeros{2, 3}:size(-1)) --> 3
---print(T.batch{{1, 2}, {3}}:size(1)) --> {2, 1}
---```
---@param x lutensor.Operand
---@param dim lutensor.Dim
---@return lutensor.Integer
function Library.size(x, dim) end
Tensor.size = Library.size

---The number of elements.
---```lua
---print(T.zeros{2, 3}:numel()) --> 6
---```
---@param x lutensor.Operand
---@return lutensor.Integer
function Library.numel(x) end
Tensor.numel = Library.numel

---Whether the elements lie in memory in row-major order, with no gaps.
---```lua
---print(T.zeros{2, 3}:transpose():is_contiguous()) --> false
---```
---@param x lutensor.Operand
---@return lutensor.Boolean
function Library.is_contiguous(x) end
Tensor.is_contiguous = Library.is_contiguous

---Whether a value is a tensor. A batch is not one.
---```lua
---print(T.is_tensor(T.eye(2)), T.is_tensor{1, 2}) --> true, false
---```
---@param ... any
---@return boolean
function Library.is_tensor(...) end

---Whether a value is a batch.
---```lua
---print(T.is_batch(T.batch{{1}}), T.is_batch(T.eye(2))) --> true, false
---```
---@param ... any
---@return boolean
function Library.is_batch(...) end

---The only element, as a Lua value.
---```lua
---print(T.tensor{{5}}:item()) --> 5
---```
---@param x lutensor.Operand
---@return lutensor.Number
function Library.item(x) end
Tensor.item = Library.item

---The elements as nested Lua lists, or a Lua value at rank 0. A batch gives a list of its examples'.
---```lua
---print(T.eye(2):totable()[2][2]) --> 1
---```
---@param x lutensor.Operand|lutensor.Frame|lutensor.Text|lutensor.Tokens|lutensor.Time
---@return any
function Library.totable(x) end
Tensor.totable = Library.totable

---The raw elements as a string, in row-major order. A batch gives a list of strings.
---```lua
---print(T.tensor({65, 66}, {dtype = "uint8"}):bytes()) --> "AB"
---```
---@param x lutensor.Operand
---@return string
function Library.bytes(x) end
Tensor.bytes = Library.bytes

---An iterator of each position along the first dim, and `x[i]`. A batch gives row `i` of every example, and they must have equally many.
---```lua
---for i, row in T.eye(2):rows() do print(i, row) end
---```
---@param x lutensor.Operand|lutensor.Frame
---@return fun(): integer, any
function Library.rows(x) end
Tensor.rows = Library.rows

---Elementwise: -x.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{1, -2}:neg()) --> {-1, 2}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.neg(x, options) end
Tensor.neg = Library.neg

---The in-place form of `neg`, which writes to `x` and returns it. Elementwise: -x.
---```lua
---x = T.tensor{1, -2}
---x:neg_()
---print(x) --> {-1, 2}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.neg_(self) end
Library.neg_ = Tensor.neg_

---Elementwise: the absolute value.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{1, -2}:abs()) --> {1, 2}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.abs(x, options) end
Tensor.abs = Library.abs

---The in-place form of `abs`, which writes to `x` and returns it. Elementwise: the absolute value.
---```lua
---x = T.tensor{1, -2}
---x:abs_()
---print(x) --> {1, 2}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.abs_(self) end
Library.abs_ = Tensor.abs_

---Elementwise: -1, 0 or 1.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{-3, 0, 5}:sign()) --> {-1, 0, 1}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.sign(x, options) end
Tensor.sign = Library.sign

---The in-place form of `sign`, which writes to `x` and returns it. Elementwise: -1, 0 or 1.
---```lua
---x = T.tensor{-3, 0, 5}
---x:sign_()
---print(x) --> {-1, 0, 1}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.sign_(self) end
Library.sign_ = Tensor.sign_

---Elementwise: x * x.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{2, -3}:square()) --> {4, 9}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.square(x, options) end
Tensor.square = Library.square

---The in-place form of `square`, which writes to `x` and returns it. Elementwise: x * x.
---```lua
---x = T.tensor{2, -3}
---x:square_()
---print(x) --> {4, 9}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.square_(self) end
Library.square_ = Tensor.square_

---Elementwise: 1 / x.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{2, 4}:reciprocal()) --> {0.5, 0.25}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.reciprocal(x, options) end
Tensor.reciprocal = Library.reciprocal

---The in-place form of `reciprocal`, which writes to `x` and returns it. Elementwise: 1 / x.
---```lua
---x = T.tensor{2, 4}
---x:reciprocal_()
---print(x) --> {0.5, 0.25}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.reciprocal_(self) end
Library.reciprocal_ = Tensor.reciprocal_

---Elementwise: the square root.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{4, 9}:sqrt()) --> {2, 3}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.sqrt(x, options) end
Tensor.sqrt = Library.sqrt

---The in-place form of `sqrt`, which writes to `x` and returns it. Elementwise: the square root.
---```lua
---x = T.tensor{4, 9}
---x:sqrt_()
---print(x) --> {2, 3}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.sqrt_(self) end
Library.sqrt_ = Tensor.sqrt_

---Elementwise: 1 / sqrt(x).
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{4, 16}:rsqrt()) --> {0.5, 0.25}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.rsqrt(x, options) end
Tensor.rsqrt = Library.rsqrt

---The in-place form of `rsqrt`, which writes to `x` and returns it. Elementwise: 1 / sqrt(x).
---```lua
---x = T.tensor{4, 16}
---x:rsqrt_()
---print(x) --> {0.5, 0.25}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.rsqrt_(self) end
Library.rsqrt_ = Tensor.rsqrt_

---Elementwise: e ^ x.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{0, 1}:exp()) --> {1, 2.7183}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.exp(x, options) end
Tensor.exp = Library.exp

---The in-place form of `exp`, which writes to `x` and returns it. Elementwise: e ^ x.
---```lua
---x = T.tensor{0, 1}
---x:exp_()
---print(x) --> {1, 2.7183}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.exp_(self) end
Library.exp_ = Tensor.exp_

---Elementwise: e ^ x - 1, accurate near 0.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{0, 1}:expm1()) --> {0, 1.7183}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.expm1(x, options) end
Tensor.expm1 = Library.expm1

---The in-place form of `expm1`, which writes to `x` and returns it. Elementwise: e ^ x - 1, accurate near 0.
---```lua
---x = T.tensor{0, 1}
---x:expm1_()
---print(x) --> {0, 1.7183}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.expm1_(self) end
Library.expm1_ = Tensor.expm1_

---Elementwise: the natural logarithm.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{1, 2}:log()) --> {0, 0.6931}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.log(x, options) end
Tensor.log = Library.log

---The in-place form of `log`, which writes to `x` and returns it. Elementwise: the natural logarithm.
---```lua
---x = T.tensor{1, 2}
---x:log_()
---print(x) --> {0, 0.6931}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.log_(self) end
Library.log_ = Tensor.log_

---Elementwise: log(1 + x), accurate near 0.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{0, 1}:log1p()) --> {0, 0.6931}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.log1p(x, options) end
Tensor.log1p = Library.log1p

---The in-place form of `log1p`, which writes to `x` and returns it. Elementwise: log(1 + x), accurate near 0.
---```lua
---x = T.tensor{0, 1}
---x:log1p_()
---print(x) --> {0, 0.6931}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.log1p_(self) end
Library.log1p_ = Tensor.log1p_

---Elementwise: the logarithm to base 2.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{1, 8}:log2()) --> {0, 3}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.log2(x, options) end
Tensor.log2 = Library.log2

---The in-place form of `log2`, which writes to `x` and returns it. Elementwise: the logarithm to base 2.
---```lua
---x = T.tensor{1, 8}
---x:log2_()
---print(x) --> {0, 3}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.log2_(self) end
Library.log2_ = Tensor.log2_

---Elementwise: the logarithm to base 10.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{1, 1000}:log10()) --> {0, 3}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.log10(x, options) end
Tensor.log10 = Library.log10

---The in-place form of `log10`, which writes to `x` and returns it. Elementwise: the logarithm to base 10.
---```lua
---x = T.tensor{1, 1000}
---x:log10_()
---print(x) --> {0, 3}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.log10_(self) end
Library.log10_ = Tensor.log10_

---Elementwise: the sine.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{0, math.pi / 2}:sin()) --> {0, 1}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.sin(x, options) end
Tensor.sin = Library.sin

---The in-place form of `sin`, which writes to `x` and returns it. Elementwise: the sine.
---```lua
---x = T.tensor{0, math.pi / 2}
---x:sin_()
---print(x) --> {0, 1}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.sin_(self) end
Library.sin_ = Tensor.sin_

---Elementwise: the cosine.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{0, math.pi}:cos()) --> {1, -1}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.cos(x, options) end
Tensor.cos = Library.cos

---The in-place form of `cos`, which writes to `x` and returns it. Elementwise: the cosine.
---```lua
---x = T.tensor{0, math.pi}
---x:cos_()
---print(x) --> {1, -1}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.cos_(self) end
Library.cos_ = Tensor.cos_

---Elementwise: the tangent.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{0, math.pi / 4}:tan()) --> {0, 1}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.tan(x, options) end
Tensor.tan = Library.tan

---The in-place form of `tan`, which writes to `x` and returns it. Elementwise: the tangent.
---```lua
---x = T.tensor{0, math.pi / 4}
---x:tan_()
---print(x) --> {0, 1}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.tan_(self) end
Library.tan_ = Tensor.tan_

---Elementwise: the inverse sine.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{0, 1}:asin()) --> {0, 1.5708}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.asin(x, options) end
Tensor.asin = Library.asin

---The in-place form of `asin`, which writes to `x` and returns it. Elementwise: the inverse sine.
---```lua
---x = T.tensor{0, 1}
---x:asin_()
---print(x) --> {0, 1.5708}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.asin_(self) end
Library.asin_ = Tensor.asin_

---Elementwise: the inverse cosine.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{1, -1}:acos()) --> {0, 3.1416}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.acos(x, options) end
Tensor.acos = Library.acos

---The in-place form of `acos`, which writes to `x` and returns it. Elementwise: the inverse cosine.
---```lua
---x = T.tensor{1, -1}
---x:acos_()
---print(x) --> {0, 3.1416}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.acos_(self) end
Library.acos_ = Tensor.acos_

---Elementwise: the inverse tangent.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{0, 1}:atan()) --> {0, 0.7854}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.atan(x, options) end
Tensor.atan = Library.atan

---The in-place form of `atan`, which writes to `x` and returns it. Elementwise: the inverse tangent.
---```lua
---x = T.tensor{0, 1}
---x:atan_()
---print(x) --> {0, 0.7854}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.atan_(self) end
Library.atan_ = Tensor.atan_

---Elementwise: the hyperbolic sine.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{0, 1}:sinh()) --> {0, 1.1752}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.sinh(x, options) end
Tensor.sinh = Library.sinh

---The in-place form of `sinh`, which writes to `x` and returns it. Elementwise: the hyperbolic sine.
---```lua
---x = T.tensor{0, 1}
---x:sinh_()
---print(x) --> {0, 1.1752}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.sinh_(self) end
Library.sinh_ = Tensor.sinh_

---Elementwise: the hyperbolic cosine.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{0, 1}:cosh()) --> {1, 1.5431}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.cosh(x, options) end
Tensor.cosh = Library.cosh

---The in-place form of `cosh`, which writes to `x` and returns it. Elementwise: the hyperbolic cosine.
---```lua
---x = T.tensor{0, 1}
---x:cosh_()
---print(x) --> {1, 1.5431}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.cosh_(self) end
Library.cosh_ = Tensor.cosh_

---Elementwise: the hyperbolic tangent.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{0, 1}:tanh()) --> {0, 0.7616}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.tanh(x, options) end
Tensor.tanh = Library.tanh

---The in-place form of `tanh`, which writes to `x` and returns it. Elementwise: the hyperbolic tangent.
---```lua
---x = T.tensor{0, 1}
---x:tanh_()
---print(x) --> {0, 0.7616}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.tanh_(self) end
Library.tanh_ = Tensor.tanh_

---Elementwise: the inverse hyperbolic sine.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{0, 1}:asinh()) --> {0, 0.8814}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.asinh(x, options) end
Tensor.asinh = Library.asinh

---The in-place form of `asinh`, which writes to `x` and returns it. Elementwise: the inverse hyperbolic sine.
---```lua
---x = T.tensor{0, 1}
---x:asinh_()
---print(x) --> {0, 0.8814}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.asinh_(self) end
Library.asinh_ = Tensor.asinh_

---Elementwise: the inverse hyperbolic cosine.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{1, 2}:acosh()) --> {0, 1.3170}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.acosh(x, options) end
Tensor.acosh = Library.acosh

---The in-place form of `acosh`, which writes to `x` and returns it. Elementwise: the inverse hyperbolic cosine.
---```lua
---x = T.tensor{1, 2}
---x:acosh_()
---print(x) --> {0, 1.3170}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.acosh_(self) end
Library.acosh_ = Tensor.acosh_

---Elementwise: the inverse hyperbolic tangent.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{0, 0.5}:atanh()) --> {0, 0.5493}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.atanh(x, options) end
Tensor.atanh = Library.atanh

---The in-place form of `atanh`, which writes to `x` and returns it. Elementwise: the inverse hyperbolic tangent.
---```lua
---x = T.tensor{0, 0.5}
---x:atanh_()
---print(x) --> {0, 0.5493}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.atanh_(self) end
Library.atanh_ = Tensor.atanh_

---Elementwise: the error function.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{0, 1}:erf()) --> {0, 0.8427}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.erf(x, options) end
Tensor.erf = Library.erf

---The in-place form of `erf`, which writes to `x` and returns it. Elementwise: the error function.
---```lua
---x = T.tensor{0, 1}
---x:erf_()
---print(x) --> {0, 0.8427}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.erf_(self) end
Library.erf_ = Tensor.erf_

---Elementwise: the inverse of the error function.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{0, 0.5}:erfinv()) --> {0, 0.4769}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.erfinv(x, options) end
Tensor.erfinv = Library.erfinv

---The in-place form of `erfinv`, which writes to `x` and returns it. Elementwise: the inverse of the error function.
---```lua
---x = T.tensor{0, 0.5}
---x:erfinv_()
---print(x) --> {0, 0.4769}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.erfinv_(self) end
Library.erfinv_ = Tensor.erfinv_

---Elementwise: log |gamma(x)|.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{1, 5}:lgamma()) --> {0, 3.1781}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.lgamma(x, options) end
Tensor.lgamma = Library.lgamma

---The in-place form of `lgamma`, which writes to `x` and returns it. Elementwise: log |gamma(x)|.
---```lua
---x = T.tensor{1, 5}
---x:lgamma_()
---print(x) --> {0, 3.1781}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.lgamma_(self) end
Library.lgamma_ = Tensor.lgamma_

---Elementwise: 1 / (1 + e ^ -x).
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{0, 1}:sigmoid()) --> {0.5, 0.7311}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.sigmoid(x, options) end
Tensor.sigmoid = Library.sigmoid

---The in-place form of `sigmoid`, which writes to `x` and returns it. Elementwise: 1 / (1 + e ^ -x).
---```lua
---x = T.tensor{0, 1}
---x:sigmoid_()
---print(x) --> {0.5, 0.7311}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.sigmoid_(self) end
Library.sigmoid_ = Tensor.sigmoid_

---Elementwise: maximum(x, 0).
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{-1, 2}:relu()) --> {0, 2}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.relu(x, options) end
Tensor.relu = Library.relu

---The in-place form of `relu`, which writes to `x` and returns it. Elementwise: maximum(x, 0).
---```lua
---x = T.tensor{-1, 2}
---x:relu_()
---print(x) --> {0, 2}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.relu_(self) end
Library.relu_ = Tensor.relu_

---Elementwise: rounded down.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{-1.5, 1.5}:floor()) --> {-2, 1}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.floor(x, options) end
Tensor.floor = Library.floor

---The in-place form of `floor`, which writes to `x` and returns it. Elementwise: rounded down.
---```lua
---x = T.tensor{-1.5, 1.5}
---x:floor_()
---print(x) --> {-2, 1}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.floor_(self) end
Library.floor_ = Tensor.floor_

---Elementwise: rounded up.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{-1.5, 1.5}:ceil()) --> {-1, 2}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.ceil(x, options) end
Tensor.ceil = Library.ceil

---The in-place form of `ceil`, which writes to `x` and returns it. Elementwise: rounded up.
---```lua
---x = T.tensor{-1.5, 1.5}
---x:ceil_()
---print(x) --> {-1, 2}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.ceil_(self) end
Library.ceil_ = Tensor.ceil_

---Elementwise: rounded, with ties to even.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{0.5, 1.5, 2.6}:round()) --> {0, 2, 3}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.round(x, options) end
Tensor.round = Library.round

---The in-place form of `round`, which writes to `x` and returns it. Elementwise: rounded, with ties to even.
---```lua
---x = T.tensor{0.5, 1.5, 2.6}
---x:round_()
---print(x) --> {0, 2, 3}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.round_(self) end
Library.round_ = Tensor.round_

---Elementwise: rounded towards zero.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{-1.5, 1.5}:trunc()) --> {-1, 1}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.trunc(x, options) end
Tensor.trunc = Library.trunc

---The in-place form of `trunc`, which writes to `x` and returns it. Elementwise: rounded towards zero.
---```lua
---x = T.tensor{-1.5, 1.5}
---x:trunc_()
---print(x) --> {-1, 1}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.trunc_(self) end
Library.trunc_ = Tensor.trunc_

---Elementwise: whether x is NaN.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{1, 0 / 0}:isnan()) --> {false, true}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.isnan(x, options) end
Tensor.isnan = Library.isnan

---The in-place form of `isnan`, which writes to `x` and returns it. Elementwise: whether x is NaN.
---```lua
---x = T.tensor{1, 0 / 0}
---x:isnan_()
---print(x) --> {0, 1}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.isnan_(self) end
Library.isnan_ = Tensor.isnan_

---Elementwise: whether x is negative, or is -0.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{1, -2}:signbit()) --> {false, true}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.signbit(x, options) end
Tensor.signbit = Library.signbit

---The in-place form of `signbit`, which writes to `x` and returns it. Elementwise: whether x is negative, or is -0.
---```lua
---x = T.tensor{1, -2}
---x:signbit_()
---print(x) --> {0, 1}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.signbit_(self) end
Library.signbit_ = Tensor.signbit_

---Elementwise: whether x is infinite.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{1, -math.huge}:isinf()) --> {false, true}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.isinf(x, options) end
Tensor.isinf = Library.isinf

---The in-place form of `isinf`, which writes to `x` and returns it. Elementwise: whether x is infinite.
---```lua
---x = T.tensor{1, -math.huge}
---x:isinf_()
---print(x) --> {0, 1}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.isinf_(self) end
Library.isinf_ = Tensor.isinf_

---Elementwise: neither NaN nor infinite.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{1, 0 / 0, math.huge}:isfinite()) --> {true, false, false}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.isfinite(x, options) end
Tensor.isfinite = Library.isfinite

---The in-place form of `isfinite`, which writes to `x` and returns it. Elementwise: neither NaN nor infinite.
---```lua
---x = T.tensor{1, 0 / 0, math.huge}
---x:isfinite_()
---print(x) --> {1, 0, 0}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.isfinite_(self) end
Library.isfinite_ = Tensor.isfinite_

---Elementwise: whether x is zero.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{0, 2}:logical_not()) --> {true, false}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.logical_not(x, options) end
Tensor.logical_not = Library.logical_not

---The in-place form of `logical_not`, which writes to `x` and returns it. Elementwise: whether x is zero.
---```lua
---x = T.tensor{0, 2}
---x:logical_not_()
---print(x) --> {1, 0}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.logical_not_(self) end
Library.logical_not_ = Tensor.logical_not_

---Elementwise: every bit flipped.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor({0, 15}, {dtype = "uint8"}):bitwise_not()) --> {255, 240}
---```
---@param x lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.bitwise_not(x, options) end
Tensor.bitwise_not = Library.bitwise_not

---The in-place form of `bitwise_not`, which writes to `x` and returns it. Elementwise: every bit flipped.
---```lua
---x = T.tensor({0, 15}, {dtype = "uint8"})
---x:bitwise_not_()
---print(x) --> {255, 240}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor
function Tensor.bitwise_not_(self) end
Library.bitwise_not_ = Tensor.bitwise_not_

---Elementwise: a + b.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{1, 2}:add(10)) --> {11, 12}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.add(a, b, options) end
Tensor.add = Library.add

---The in-place form of `add`, which writes to `x` and returns it. Elementwise: a + b.
---```lua
---x = T.tensor{1, 2}
---x:add_(10)
---print(x) --> {11, 12}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.add_(self, b) end
Library.add_ = Tensor.add_

---Elementwise: a - b.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{5, 7}:sub({1, 2})) --> {4, 5}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.sub(a, b, options) end
Tensor.sub = Library.sub

---The in-place form of `sub`, which writes to `x` and returns it. Elementwise: a - b.
---```lua
---x = T.tensor{5, 7}
---x:sub_({1, 2})
---print(x) --> {4, 5}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.sub_(self, b) end
Library.sub_ = Tensor.sub_

---Elementwise: a * b. For the matrix product, see `matmul`.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{2, 3}:mul({10, 100})) --> {20, 300}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.mul(a, b, options) end
Tensor.mul = Library.mul

---The in-place form of `mul`, which writes to `x` and returns it. Elementwise: a * b. For the matrix product, see `matmul`.
---```lua
---x = T.tensor{2, 3}
---x:mul_({10, 100})
---print(x) --> {20, 300}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.mul_(self, b) end
Library.mul_ = Tensor.mul_

---Elementwise: a / b, as floats.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{1, 3}:div(2)) --> {0.5, 1.5}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.div(a, b, options) end
Tensor.div = Library.div

---The in-place form of `div`, which writes to `x` and returns it. Elementwise: a / b, as floats.
---```lua
---x = T.tensor{1, 3}
---x:div_(2)
---print(x) --> {0.5, 1.5}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.div_(self, b) end
Library.div_ = Tensor.div_

---Elementwise: a / b, rounded down. For integers, division by zero is an error.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{7, -7}:idiv(2)) --> {3, -4}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.idiv(a, b, options) end
Tensor.idiv = Library.idiv

---The in-place form of `idiv`, which writes to `x` and returns it. Elementwise: a / b, rounded down. For integers, division by zero is an error.
---```lua
---x = T.tensor{7, -7}
---x:idiv_(2)
---print(x) --> {3, -4}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.idiv_(self, b) end
Library.idiv_ = Tensor.idiv_

---Elementwise: a % b, with the sign of b. For integers, division by zero is an error.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{7, -7}:mod(3)) --> {1, 2}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.mod(a, b, options) end
Tensor.mod = Library.mod

---The in-place form of `mod`, which writes to `x` and returns it. Elementwise: a % b, with the sign of b. For integers, division by zero is an error.
---```lua
---x = T.tensor{7, -7}
---x:mod_(3)
---print(x) --> {1, 2}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.mod_(self, b) end
Library.mod_ = Tensor.mod_

---Elementwise: a ^ b.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{2, 3}:pow(3)) --> {8, 27}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.pow(a, b, options) end
Tensor.pow = Library.pow

---The in-place form of `pow`, which writes to `x` and returns it. Elementwise: a ^ b.
---```lua
---x = T.tensor{2, 3}
---x:pow_(3)
---print(x) --> {8, 27}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.pow_(self, b) end
Library.pow_ = Tensor.pow_

---Elementwise: the angle of the point (b, a).
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{0, 1}:atan2({-1, 1})) --> {3.1416, 0.7854}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.atan2(a, b, options) end
Tensor.atan2 = Library.atan2

---The in-place form of `atan2`, which writes to `x` and returns it. Elementwise: the angle of the point (b, a).
---```lua
---x = T.tensor{0, 1}
---x:atan2_({-1, 1})
---print(x) --> {3.1416, 0.7854}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.atan2_(self, b) end
Library.atan2_ = Tensor.atan2_

---Elementwise: sqrt(a * a + b * b).
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{3, 5}:hypot({4, 12})) --> {5, 13}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.hypot(a, b, options) end
Tensor.hypot = Library.hypot

---The in-place form of `hypot`, which writes to `x` and returns it. Elementwise: sqrt(a * a + b * b).
---```lua
---x = T.tensor{3, 5}
---x:hypot_({4, 12})
---print(x) --> {5, 13}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.hypot_(self, b) end
Library.hypot_ = Tensor.hypot_

---Elementwise: log(e ^ a + e ^ b), without overflow.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{0, 1000}:logaddexp({0, 0})) --> {0.6931, 1000}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.logaddexp(a, b, options) end
Tensor.logaddexp = Library.logaddexp

---The in-place form of `logaddexp`, which writes to `x` and returns it. Elementwise: log(e ^ a + e ^ b), without overflow.
---```lua
---x = T.tensor{0, 1000}
---x:logaddexp_({0, 0})
---print(x) --> {0.6931, 1000}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.logaddexp_(self, b) end
Library.logaddexp_ = Tensor.logaddexp_

---Elementwise: a with the sign of b.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{3, -4}:copysign({-1, 1})) --> {-3, 4}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.copysign(a, b, options) end
Tensor.copysign = Library.copysign

---The in-place form of `copysign`, which writes to `x` and returns it. Elementwise: a with the sign of b.
---```lua
---x = T.tensor{3, -4}
---x:copysign_({-1, 1})
---print(x) --> {-3, 4}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.copysign_(self, b) end
Library.copysign_ = Tensor.copysign_

---Elementwise: the next float after a, towards b. It takes no 16-bit floats.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{2 ^ 52, 1}:nextafter({math.huge, 1})) --> {4503599627370497, 1}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.nextafter(a, b, options) end
Tensor.nextafter = Library.nextafter

---The in-place form of `nextafter`, which writes to `x` and returns it. Elementwise: the next float after a, towards b. It takes no 16-bit floats.
---```lua
---x = T.tensor{2 ^ 52, 1}
---x:nextafter_({math.huge, 1})
---print(x) --> {4503599627370497, 1}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.nextafter_(self, b) end
Library.nextafter_ = Tensor.nextafter_

---Elementwise: the smaller; NaN propagates.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{1, 5}:minimum(3)) --> {1, 3}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.minimum(a, b, options) end
Tensor.minimum = Library.minimum

---The in-place form of `minimum`, which writes to `x` and returns it. Elementwise: the smaller; NaN propagates.
---```lua
---x = T.tensor{1, 5}
---x:minimum_(3)
---print(x) --> {1, 3}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.minimum_(self, b) end
Library.minimum_ = Tensor.minimum_

---Elementwise: the larger; NaN propagates.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{1, 5}:maximum(3)) --> {3, 5}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.maximum(a, b, options) end
Tensor.maximum = Library.maximum

---The in-place form of `maximum`, which writes to `x` and returns it. Elementwise: the larger; NaN propagates.
---```lua
---x = T.tensor{1, 5}
---x:maximum_(3)
---print(x) --> {3, 5}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.maximum_(self, b) end
Library.maximum_ = Tensor.maximum_

---Elementwise: a == b. The operator `==` compares whole tensors instead.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.range(3):eq(2)) --> {false, true, false}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.eq(a, b, options) end
Tensor.eq = Library.eq

---The in-place form of `eq`, which writes to `x` and returns it. Elementwise: a == b. The operator `==` compares whole tensors instead.
---```lua
---x = T.range(3)
---x:eq_(2)
---print(x) --> {0, 1, 0}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.eq_(self, b) end
Library.eq_ = Tensor.eq_

---Elementwise: a ~= b.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.range(3):ne(2)) --> {true, false, true}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.ne(a, b, options) end
Tensor.ne = Library.ne

---The in-place form of `ne`, which writes to `x` and returns it. Elementwise: a ~= b.
---```lua
---x = T.range(3)
---x:ne_(2)
---print(x) --> {1, 0, 1}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.ne_(self, b) end
Library.ne_ = Tensor.ne_

---Elementwise: a < b.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.range(3):lt(2)) --> {true, false, false}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.lt(a, b, options) end
Tensor.lt = Library.lt

---The in-place form of `lt`, which writes to `x` and returns it. Elementwise: a < b.
---```lua
---x = T.range(3)
---x:lt_(2)
---print(x) --> {1, 0, 0}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.lt_(self, b) end
Library.lt_ = Tensor.lt_

---Elementwise: a <= b.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.range(3):le(2)) --> {true, true, false}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.le(a, b, options) end
Tensor.le = Library.le

---The in-place form of `le`, which writes to `x` and returns it. Elementwise: a <= b.
---```lua
---x = T.range(3)
---x:le_(2)
---print(x) --> {1, 1, 0}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.le_(self, b) end
Library.le_ = Tensor.le_

---Elementwise: a > b.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.range(3):gt(2)) --> {false, false, true}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.gt(a, b, options) end
Tensor.gt = Library.gt

---The in-place form of `gt`, which writes to `x` and returns it. Elementwise: a > b.
---```lua
---x = T.range(3)
---x:gt_(2)
---print(x) --> {0, 0, 1}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.gt_(self, b) end
Library.gt_ = Tensor.gt_

---Elementwise: a >= b.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.range(3):ge(2)) --> {false, true, true}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.ge(a, b, options) end
Tensor.ge = Library.ge

---The in-place form of `ge`, which writes to `x` and returns it. Elementwise: a >= b.
---```lua
---x = T.range(3)
---x:ge_(2)
---print(x) --> {0, 1, 1}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.ge_(self, b) end
Library.ge_ = Tensor.ge_

---Elementwise: whether both are non-zero.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{0, 1, 1}:logical_and({0, 0, 1})) --> {false, false, true}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.logical_and(a, b, options) end
Tensor.logical_and = Library.logical_and

---The in-place form of `logical_and`, which writes to `x` and returns it. Elementwise: whether both are non-zero.
---```lua
---x = T.tensor{0, 1, 1}
---x:logical_and_({0, 0, 1})
---print(x) --> {0, 0, 1}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.logical_and_(self, b) end
Library.logical_and_ = Tensor.logical_and_

---Elementwise: whether either is non-zero.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{0, 1, 1}:logical_or({0, 0, 1})) --> {false, true, true}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.logical_or(a, b, options) end
Tensor.logical_or = Library.logical_or

---The in-place form of `logical_or`, which writes to `x` and returns it. Elementwise: whether either is non-zero.
---```lua
---x = T.tensor{0, 1, 1}
---x:logical_or_({0, 0, 1})
---print(x) --> {0, 1, 1}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.logical_or_(self, b) end
Library.logical_or_ = Tensor.logical_or_

---Elementwise: whether just one is non-zero.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{0, 1, 1}:logical_xor({0, 0, 1})) --> {false, true, false}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.logical_xor(a, b, options) end
Tensor.logical_xor = Library.logical_xor

---The in-place form of `logical_xor`, which writes to `x` and returns it. Elementwise: whether just one is non-zero.
---```lua
---x = T.tensor{0, 1, 1}
---x:logical_xor_({0, 0, 1})
---print(x) --> {0, 1, 0}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.logical_xor_(self, b) end
Library.logical_xor_ = Tensor.logical_xor_

---Elementwise: the bits set in both.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor({12, 1}, {dtype = "uint8"}):bitwise_and(10)) --> {8, 0}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.bitwise_and(a, b, options) end
Tensor.bitwise_and = Library.bitwise_and

---The in-place form of `bitwise_and`, which writes to `x` and returns it. Elementwise: the bits set in both.
---```lua
---x = T.tensor({12, 1}, {dtype = "uint8"})
---x:bitwise_and_(10)
---print(x) --> {8, 0}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.bitwise_and_(self, b) end
Library.bitwise_and_ = Tensor.bitwise_and_

---Elementwise: the bits set in either.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor({12, 1}, {dtype = "uint8"}):bitwise_or(10)) --> {14, 11}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.bitwise_or(a, b, options) end
Tensor.bitwise_or = Library.bitwise_or

---The in-place form of `bitwise_or`, which writes to `x` and returns it. Elementwise: the bits set in either.
---```lua
---x = T.tensor({12, 1}, {dtype = "uint8"})
---x:bitwise_or_(10)
---print(x) --> {14, 11}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.bitwise_or_(self, b) end
Library.bitwise_or_ = Tensor.bitwise_or_

---Elementwise: the bits set in just one.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor({12, 1}, {dtype = "uint8"}):bitwise_xor(10)) --> {6, 11}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.bitwise_xor(a, b, options) end
Tensor.bitwise_xor = Library.bitwise_xor

---The in-place form of `bitwise_xor`, which writes to `x` and returns it. Elementwise: the bits set in just one.
---```lua
---x = T.tensor({12, 1}, {dtype = "uint8"})
---x:bitwise_xor_(10)
---print(x) --> {6, 11}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.bitwise_xor_(self, b) end
Library.bitwise_xor_ = Tensor.bitwise_xor_

---Elementwise: a moved up by b bits.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor({1, 3}, {dtype = "uint8"}):shift_left(2)) --> {4, 12}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.shift_left(a, b, options) end
Tensor.shift_left = Library.shift_left

---The in-place form of `shift_left`, which writes to `x` and returns it. Elementwise: a moved up by b bits.
---```lua
---x = T.tensor({1, 3}, {dtype = "uint8"})
---x:shift_left_(2)
---print(x) --> {4, 12}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.shift_left_(self, b) end
Library.shift_left_ = Tensor.shift_left_

---Elementwise: a moved down by b bits.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor({4, 13}, {dtype = "uint8"}):shift_right(2)) --> {1, 3}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.shift_right(a, b, options) end
Tensor.shift_right = Library.shift_right

---The in-place form of `shift_right`, which writes to `x` and returns it. Elementwise: a moved down by b bits.
---```lua
---x = T.tensor({4, 13}, {dtype = "uint8"})
---x:shift_right_(2)
---print(x) --> {1, 3}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.shift_right_(self, b) end
Library.shift_right_ = Tensor.shift_right_

---Elementwise: a where cond holds, else b. It also chooses between text columns and strings, or between times.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.where({true, false}, {1, 2}, 0)) --> {1, 0}
---```
---@param cond lutensor.Operand
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.where(cond, a, b, options) end
Tensor.where = Library.where

---The in-place form of `where`. It writes to the condition `x`, and returns it, so the result must fit its dtype. To replace some values of a tensor, use `masked_fill_`.
---```lua
---x = T.tensor{true, false}
---print(x:where_(false, true)) --> {false, true}
---```
---@param self lutensor.Tensor
---@param a lutensor.Operand
---@param b lutensor.Operand
---@return lutensor.Tensor
function Tensor.where_(self, a, b) end
Library.where_ = Tensor.where_

---Elementwise: value where mask holds.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.range(3):masked_fill({true, false, true}, 0)) --> {0, 2, 0}
---```
---@param x lutensor.Operand
---@param mask lutensor.Operand
---@param value lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.masked_fill(x, mask, value, options) end
Tensor.masked_fill = Library.masked_fill

---The in-place form of `masked_fill`, which writes to `x` and returns it. Elementwise: value where mask holds.
---```lua
---x = T.range(3)
---x:masked_fill_({true, false, true}, 0)
---print(x) --> {0, 2, 0}
---```
---@param self lutensor.Tensor
---@param mask lutensor.Operand
---@param value lutensor.Operand
---@return lutensor.Tensor
function Tensor.masked_fill_(self, mask, value) end
Library.masked_fill_ = Tensor.masked_fill_

---Elementwise: value in place of NaN.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{1, 0 / 0}:fill_nan(0)) --> {1, 0}
---```
---@param x lutensor.Operand
---@param value lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.fill_nan(x, value, options) end
Tensor.fill_nan = Library.fill_nan

---The in-place form of `fill_nan`, which writes to `x` and returns it. Elementwise: value in place of NaN.
---```lua
---x = T.tensor{1, 0 / 0}
---x:fill_nan_(0)
---print(x) --> {1, 0}
---```
---@param self lutensor.Tensor
---@param value lutensor.Operand
---@return lutensor.Tensor
function Tensor.fill_nan_(self, value) end
Library.fill_nan_ = Tensor.fill_nan_

---Elementwise: x kept within lo..hi. Either bound may be nil.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{-5, 0.5, 5}:clamp(0, 1)) --> {0, 0.5, 1}
---```
---@param x lutensor.Operand
---@param lo? lutensor.Operand
---@param hi? lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, options?: { out?: lutensor.Tensor }): lutensor.Tensor
---@overload fun(x: lutensor.Operand, lo?: lutensor.Operand, options?: { out?: lutensor.Tensor }): lutensor.Tensor
function Library.clamp(x, lo, hi, options) end
Tensor.clamp = Library.clamp

---The in-place form of `clamp`, which writes to `x` and returns it. Elementwise: x kept within lo..hi. Either bound may be nil.
---```lua
---x = T.tensor{-5, 0.5, 5}
---x:clamp_(0, 1)
---print(x) --> {0, 0.5, 1}
---```
---@param self lutensor.Tensor
---@param lo? lutensor.Operand
---@param hi? lutensor.Operand
---@return lutensor.Tensor
function Tensor.clamp_(self, lo, hi) end
Library.clamp_ = Tensor.clamp_

---Elementwise: whether x is among `values`.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.range(3):isin({1, 3})) --> {true, false, true}
---```
---@param x lutensor.Operand
---@param values lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.isin(x, values, options) end
Tensor.isin = Library.isin

---The in-place form of `isin`, which writes to `x` and returns it. Elementwise: whether x is among `values`.
---```lua
---x = T.range(3)
---x:isin_({1, 3})
---print(x) --> {1, 0, 1}
---```
---@param self lutensor.Tensor
---@param values lutensor.Operand
---@return lutensor.Tensor
function Tensor.isin_(self, values) end
Library.isin_ = Tensor.isin_

---Elementwise: |a - b| <= atol + rtol * |b|.
--- - `rtol`: The relative tolerance; by default 1e-5.
--- - `atol`: The absolute tolerance; by default 1e-8.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{1, 2}:isclose({1.000001, 2.1})) --> {true, false}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { rtol?: number, atol?: number, out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.isclose(a, b, options) end
Tensor.isclose = Library.isclose

---The in-place form of `isclose`, which writes to `x` and returns it. Elementwise: |a - b| <= atol + rtol * |b|.
--- - `rtol`: The relative tolerance; by default 1e-5.
--- - `atol`: The absolute tolerance; by default 1e-8.
---```lua
---x = T.tensor{1, 2}
---x:isclose_({1.000001, 2.1})
---print(x) --> {1, 0}
---```
---@param self lutensor.Tensor
---@param b lutensor.Operand
---@param options? { rtol?: number, atol?: number }
---@return lutensor.Tensor
function Tensor.isclose_(self, b, options) end
Library.isclose_ = Tensor.isclose_

---Whether `isclose` holds for every element, as a Lua boolean.
--- - `rtol`: The relative tolerance; by default 1e-5.
--- - `atol`: The absolute tolerance; by default 1e-8.
---```lua
---print(T.allclose({1, 2}, {1.01, 2}, {atol = 0.1})) --> true
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { rtol?: number, atol?: number }
---@return lutensor.Boolean
function Library.allclose(a, b, options) end
Tensor.allclose = Library.allclose

---The total.
--- - `keepdim`: Keep each reduced dim, with size 1.
--- - `skipnan`: Leave NaN out. Without it, NaN propagates, through `min` and `max` too.
--- - `empty`: The result where there is nothing to reduce, or nothing but skipped NaN. Without it, `min`, `max` and their `arg` forms raise an error there.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---x = T.tensor{{1, 2}, {3, 4}}
---print(x:sum()) --> 10
---print(x:sum(1)) --> {4, 6}
---```
---@param x lutensor.Operand
---@param dims lutensor.Dims One dim or a list of them. Without it, all are reduced and the result is a Lua value, unless there is `keepdim` or `out`.
---@param options? { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, options?: { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor }): lutensor.Number
function Library.sum(x, dims, options) end
Tensor.sum = Library.sum

---The product.
--- - `keepdim`: Keep each reduced dim, with size 1.
--- - `skipnan`: Leave NaN out. Without it, NaN propagates, through `min` and `max` too.
--- - `empty`: The result where there is nothing to reduce, or nothing but skipped NaN. Without it, `min`, `max` and their `arg` forms raise an error there.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.range(4):prod()) --> 24
---```
---@param x lutensor.Operand
---@param dims lutensor.Dims One dim or a list of them. Without it, all are reduced and the result is a Lua value, unless there is `keepdim` or `out`.
---@param options? { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, options?: { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor }): lutensor.Number
function Library.prod(x, dims, options) end
Tensor.prod = Library.prod

---The arithmetic mean.
--- - `keepdim`: Keep each reduced dim, with size 1.
--- - `skipnan`: Leave NaN out. Without it, NaN propagates, through `min` and `max` too.
--- - `empty`: The result where there is nothing to reduce, or nothing but skipped NaN. Without it, `min`, `max` and their `arg` forms raise an error there.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{{1, 2}, {3, 4}}:mean(2)) --> {1.5, 3.5}
---print(T.tensor{1, 0 / 0, 3}:mean{skipnan = true}) --> 2
---```
---@param x lutensor.Operand
---@param dims lutensor.Dims One dim or a list of them. Without it, all are reduced and the result is a Lua value, unless there is `keepdim` or `out`.
---@param options? { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, options?: { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor }): lutensor.Number
function Library.mean(x, dims, options) end
Tensor.mean = Library.mean

---The variance.
--- - `keepdim`: Keep each reduced dim, with size 1.
--- - `skipnan`: Leave NaN out. Without it, NaN propagates, through `min` and `max` too.
--- - `empty`: The result where there is nothing to reduce, or nothing but skipped NaN. Without it, `min`, `max` and their `arg` forms raise an error there.
--- - `out`: A tensor to write the result to, which is then returned.
--- - `correction`: Divide by `n - correction`. The default is 0; a sample's estimate takes 1.
---```lua
---print(T.tensor{1, 3}:var(), T.tensor{1, 3}:var{correction = 1}) --> 1, 2
---```
---@param x lutensor.Operand
---@param dims lutensor.Dims One dim or a list of them. Without it, all are reduced and the result is a Lua value, unless there is `keepdim` or `out`.
---@param options? { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor, correction?: number }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, options?: { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor, correction?: number }): lutensor.Number
function Library.var(x, dims, options) end
Tensor.var = Library.var

---The standard deviation.
--- - `keepdim`: Keep each reduced dim, with size 1.
--- - `skipnan`: Leave NaN out. Without it, NaN propagates, through `min` and `max` too.
--- - `empty`: The result where there is nothing to reduce, or nothing but skipped NaN. Without it, `min`, `max` and their `arg` forms raise an error there.
--- - `out`: A tensor to write the result to, which is then returned.
--- - `correction`: Divide by `n - correction`. The default is 0; a sample's estimate takes 1.
---```lua
---print(T.tensor{1, 5}:std()) --> 2
---```
---@param x lutensor.Operand
---@param dims lutensor.Dims One dim or a list of them. Without it, all are reduced and the result is a Lua value, unless there is `keepdim` or `out`.
---@param options? { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor, correction?: number }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, options?: { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor, correction?: number }): lutensor.Number
function Library.std(x, dims, options) end
Tensor.std = Library.std

---The smallest value.
--- - `keepdim`: Keep each reduced dim, with size 1.
--- - `skipnan`: Leave NaN out. Without it, NaN propagates, through `min` and `max` too.
--- - `empty`: The result where there is nothing to reduce, or nothing but skipped NaN. Without it, `min`, `max` and their `arg` forms raise an error there.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{{3, 1}, {2, 4}}:min(2)) --> {1, 2}
---```
---@param x lutensor.Operand
---@param dims lutensor.Dims One dim or a list of them. Without it, all are reduced and the result is a Lua value, unless there is `keepdim` or `out`.
---@param options? { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, options?: { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor }): lutensor.Number
function Library.min(x, dims, options) end
Tensor.min = Library.min

---The largest value.
--- - `keepdim`: Keep each reduced dim, with size 1.
--- - `skipnan`: Leave NaN out. Without it, NaN propagates, through `min` and `max` too.
--- - `empty`: The result where there is nothing to reduce, or nothing but skipped NaN. Without it, `min`, `max` and their `arg` forms raise an error there.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{{3, 1}, {2, 4}}:max(2)) --> {3, 4}
---print(T.zeros{0}:max{empty = -1}) --> -1
---```
---@param x lutensor.Operand
---@param dims lutensor.Dims One dim or a list of them. Without it, all are reduced and the result is a Lua value, unless there is `keepdim` or `out`.
---@param options? { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, options?: { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor }): lutensor.Number
function Library.max(x, dims, options) end
Tensor.max = Library.max

---The first position of the smallest value. Over several dims, it is a row-major position among those dims.
--- - `keepdim`: Keep each reduced dim, with size 1.
--- - `skipnan`: Leave NaN out. Without it, NaN propagates, through `min` and `max` too.
--- - `empty`: The result where there is nothing to reduce, or nothing but skipped NaN. Without it, `min`, `max` and their `arg` forms raise an error there.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{3, 1, 1}:argmin()) --> 2
---```
---@param x lutensor.Operand
---@param dims lutensor.Dims One dim or a list of them. Without it, all are reduced and the result is a Lua value, unless there is `keepdim` or `out`.
---@param options? { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, options?: { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor }): lutensor.Integer
function Library.argmin(x, dims, options) end
Tensor.argmin = Library.argmin

---The first position of the largest value. Over several dims, it is a row-major position among those dims.
--- - `keepdim`: Keep each reduced dim, with size 1.
--- - `skipnan`: Leave NaN out. Without it, NaN propagates, through `min` and `max` too.
--- - `empty`: The result where there is nothing to reduce, or nothing but skipped NaN. Without it, `min`, `max` and their `arg` forms raise an error there.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{{3, 1}, {2, 4}}:argmax(2)) --> {1, 2}
---```
---@param x lutensor.Operand
---@param dims lutensor.Dims One dim or a list of them. Without it, all are reduced and the result is a Lua value, unless there is `keepdim` or `out`.
---@param options? { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, options?: { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor }): lutensor.Integer
function Library.argmax(x, dims, options) end
Tensor.argmax = Library.argmax

---whether some value is not zero.
--- - `keepdim`: Keep each reduced dim, with size 1.
--- - `skipnan`: Leave NaN out. Without it, NaN propagates, through `min` and `max` too.
--- - `empty`: The result where there is nothing to reduce, or nothing but skipped NaN. Without it, `min`, `max` and their `arg` forms raise an error there.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.range(3):gt(2):any()) --> true
---```
---@param x lutensor.Operand
---@param dims lutensor.Dims One dim or a list of them. Without it, all are reduced and the result is a Lua value, unless there is `keepdim` or `out`.
---@param options? { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, options?: { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor }): lutensor.Boolean
function Library.any(x, dims, options) end
Tensor.any = Library.any

---whether no value is zero.
--- - `keepdim`: Keep each reduced dim, with size 1.
--- - `skipnan`: Leave NaN out. Without it, NaN propagates, through `min` and `max` too.
--- - `empty`: The result where there is nothing to reduce, or nothing but skipped NaN. Without it, `min`, `max` and their `arg` forms raise an error there.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.range(3):gt(2):all()) --> false
---```
---@param x lutensor.Operand
---@param dims lutensor.Dims One dim or a list of them. Without it, all are reduced and the result is a Lua value, unless there is `keepdim` or `out`.
---@param options? { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, options?: { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor }): lutensor.Boolean
function Library.all(x, dims, options) end
Tensor.all = Library.all

---how many values are not zero.
--- - `keepdim`: Keep each reduced dim, with size 1.
--- - `skipnan`: Leave NaN out. Without it, NaN propagates, through `min` and `max` too.
--- - `empty`: The result where there is nothing to reduce, or nothing but skipped NaN. Without it, `min`, `max` and their `arg` forms raise an error there.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{0, 5, 7}:count_nonzero()) --> 2
---```
---@param x lutensor.Operand
---@param dims lutensor.Dims One dim or a list of them. Without it, all are reduced and the result is a Lua value, unless there is `keepdim` or `out`.
---@param options? { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, options?: { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor }): lutensor.Integer
function Library.count_nonzero(x, dims, options) end
Tensor.count_nonzero = Library.count_nonzero

---The length of the elements as one vector: by default, the square root of the sum of squares.
--- - `keepdim`: Keep each reduced dim, with size 1.
--- - `skipnan`: Leave NaN out. Without it, NaN propagates, through `min` and `max` too.
--- - `empty`: The result where there is nothing to reduce, or nothing but skipped NaN. Without it, `min`, `max` and their `arg` forms raise an error there.
--- - `out`: A tensor to write the result to, which is then returned.
--- - `p`: The `p`th root of the sum of `|x| ^ p`. With `math.huge` it is the largest `|x|`, and with 0 the count of those that are not zero.
---```lua
---print(T.tensor{3, 4}:norm()) --> 5
---print(T.tensor{3, -4}:norm{p = 1}) --> 7
---```
---@param x lutensor.Operand
---@param dims lutensor.Dims One dim or a list of them. Without it, all are reduced and the result is a Lua value, unless there is `keepdim` or `out`.
---@param options? { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor, p?: number }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, options?: { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor, p?: number }): lutensor.Number
function Library.norm(x, dims, options) end
Tensor.norm = Library.norm

---log(sum(exp(x))), without overflow.
--- - `keepdim`: Keep each reduced dim, with size 1.
--- - `skipnan`: Leave NaN out. Without it, NaN propagates, through `min` and `max` too.
--- - `empty`: The result where there is nothing to reduce, or nothing but skipped NaN. Without it, `min`, `max` and their `arg` forms raise an error there.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{1000, 1000}:logsumexp() - 1000) --> 0.6931
---```
---@param x lutensor.Operand
---@param dims lutensor.Dims One dim or a list of them. Without it, all are reduced and the result is a Lua value, unless there is `keepdim` or `out`.
---@param options? { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, options?: { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor }): lutensor.Number
function Library.logsumexp(x, dims, options) end
Tensor.logsumexp = Library.logsumexp

---The middle value, or the mean of the middle two.
--- - `keepdim`: Keep each reduced dim, with size 1.
--- - `skipnan`: Leave NaN out. Without it, NaN propagates, through `min` and `max` too.
--- - `empty`: The result where there is nothing to reduce, or nothing but skipped NaN. Without it, `min`, `max` and their `arg` forms raise an error there.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{9, 1, 2, 4}:median()) --> 3
---```
---@param x lutensor.Operand
---@param dims lutensor.Dims One dim or a list of them. Without it, all are reduced and the result is a Lua value, unless there is `keepdim` or `out`.
---@param options? { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, options?: { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor }): lutensor.Number
function Library.median(x, dims, options) end
Tensor.median = Library.median

---The value below which the share `q` lies, interpolated linearly: a percentile, from 0 to 1. A list of `q` gives a tensor with a new first dim.
--- - `keepdim`: Keep each reduced dim, with size 1.
--- - `skipnan`: Leave NaN out. Without it, NaN propagates, through `min` and `max` too.
--- - `empty`: The result where there is nothing to reduce, or nothing but skipped NaN. Without it, `min`, `max` and their `arg` forms raise an error there.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.range(0, 10):quantile(0.25)) --> 2.5
---print(T.range(0, 10):quantile{0.1, 0.9}) --> {1, 9}
---```
---@param x lutensor.Operand
---@param q lutensor.Operand
---@param dims lutensor.Dims One dim or a list of them. Without it, all are reduced and the result is a Lua value, unless there is `keepdim` or `out`.
---@param options? { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, q: lutensor.Operand, options?: { keepdim?: boolean, skipnan?: boolean, empty?: lutensor.Scalar, out?: lutensor.Tensor }): lutensor.Number
function Library.quantile(x, q, dims, options) end
Tensor.quantile = Library.quantile

---The cumulative sum: each running total.
---```lua
---print(T.range(4):cumsum()) --> {1, 3, 6, 10}
---```
---@param x lutensor.Operand
---@param dim? lutensor.Dim By default, the last.
---@return lutensor.Tensor
function Library.cumsum(x, dim) end
Tensor.cumsum = Library.cumsum

---The cumulative product.
---```lua
---print(T.range(4):cumprod()) --> {1, 2, 6, 24}
---```
---@param x lutensor.Operand
---@param dim? lutensor.Dim By default, the last.
---@return lutensor.Tensor
function Library.cumprod(x, dim) end
Tensor.cumprod = Library.cumprod

---The largest value so far. From a NaN on, it is NaN.
---```lua
---print(T.tensor{1, 3, 2, 4}:cummax()) --> {1, 3, 3, 4}
---```
---@param x lutensor.Operand
---@param dim? lutensor.Dim By default, the last.
---@return lutensor.Tensor
function Library.cummax(x, dim) end
Tensor.cummax = Library.cummax

---The smallest value so far. From a NaN on, it is NaN.
---```lua
---print(T.tensor{3, 4, 1, 2}:cummin()) --> {3, 3, 1, 1}
---```
---@param x lutensor.Operand
---@param dim? lutensor.Dim By default, the last.
---@return lutensor.Tensor
function Library.cummin(x, dim) end
Tensor.cummin = Library.cummin

---The difference between each value and the one before it, so the dim is shorter by one.
---```lua
---print(T.tensor{1, 4, 9}:diff()) --> {3, 5}
---```
---@param x lutensor.Operand
---@param dim? lutensor.Dim By default, the last.
---@return lutensor.Tensor
function Library.diff(x, dim) end
Tensor.diff = Library.diff

---Moves each value `n` positions later, or earlier if `n` is negative. The gap holds NaN, so integers become `float64`.
--- - `value`: What the gap holds in place of NaN. The dtype is then kept.
---```lua
---print(T.tensor{1, 2, 3}:shift(1, {value = 0})) --> {0, 1, 2}
---print(T.tensor{1, 2, 3}:shift(-1):isnan()) --> {false, false, true}
---```
---@param x lutensor.Operand
---@param n integer
---@param dim? lutensor.Dim By default, the last.
---@param options? { value?: lutensor.Scalar }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, n: integer, options?: { value?: lutensor.Scalar }): lutensor.Tensor
function Library.shift(x, n, dim, options) end
Tensor.shift = Library.shift

---Replaces each NaN by the last number before it. A NaN with none before it stays.
---```lua
---print(T.tensor{1, 0/0, 0/0, 4}:fill_forward()) --> {1, 1, 1, 4}
---```
---@param x lutensor.Operand
---@param dim? lutensor.Dim By default, the last.
---@return lutensor.Tensor
function Library.fill_forward(x, dim) end
Tensor.fill_forward = Library.fill_forward

---A statistic of each moving window: of a value and the `window - 1` before it. NaN is skipped. Integers give `float64`. A long window takes no more time than a short one.
--- - `min_count`: A window with fewer numbers gives NaN. By default it is `window`, so the first `window - 1` results are NaN.
---```lua
---print(T.tensor{1, 2, 3, 4}:rolling("sum", 2, {min_count = 1})) --> {1, 3, 5, 7}
---```
---@param x lutensor.Operand
---@param op "sum"|"mean"|"min"|"max"|"std" The statistic. `"std"` has correction 0.
---@param window integer
---@param dim? lutensor.Dim By default, the last.
---@param options? { min_count?: integer }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, op: "sum"|"mean"|"min"|"max"|"std", window: integer, options?: { min_count?: integer }): lutensor.Tensor
function Library.rolling(x, op, window, dim, options) end
Tensor.rolling = Library.rolling

---The exponentially weighted moving mean: `y[i] = alpha * x[i] + (1 - alpha) * y[i - 1]`. It starts at the first value that is not NaN, and a later NaN repeats `y`. Integers give `float64`.
---```lua
---print(T.tensor{4, 8, 0}:ewm(0.5)) --> {4, 6, 3}
---```
---@param x lutensor.Operand
---@param alpha number The weight of the newest value: above 0, and at most 1.
---@param dim? lutensor.Dim By default, the last.
---@return lutensor.Tensor
function Library.ewm(x, alpha, dim) end
Tensor.ewm = Library.ewm

---`exp(x)`, scaled so that each line adds up to 1. A line that is all `-inf` gives zeros.
---```lua
---print(T.tensor{0, math.log(3)}:softmax()) --> {0.25, 0.75}
---```
---@param x lutensor.Operand
---@param dim? lutensor.Dim By default, the last.
---@return lutensor.Tensor
function Library.softmax(x, dim) end
Tensor.softmax = Library.softmax

---The logarithm of `softmax`, without overflow.
---```lua
---print(T.tensor{1000, 1000}:log_softmax()) --> {-0.6931, -0.6931}
---```
---@param x lutensor.Operand
---@param dim? lutensor.Dim By default, the last.
---@return lutensor.Tensor
function Library.log_softmax(x, dim) end
Tensor.log_softmax = Library.log_softmax

---The values in rising order, with NaN last.
--- - `descending`: Put the largest first.
---```lua
---print(T.tensor{3, 1, 2}:sort()) --> {1, 2, 3}
---print(T.tensor{3, 1, 2}:sort{descending = true}) --> {3, 2, 1}
---```
---@param x lutensor.Operand
---@param dim? lutensor.Dim By default, the last.
---@param options? { descending?: boolean }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, options?: { descending?: boolean }): lutensor.Tensor
function Library.sort(x, dim, options) end
Tensor.sort = Library.sort

---The positions that would sort the values. Equal values keep their order.
--- - `descending`: Put the largest first.
---```lua
---print(T.tensor{30, 10, 20}:argsort()) --> {2, 3, 1}
---```
---@param x lutensor.Operand
---@param dim? lutensor.Dim By default, the last.
---@param options? { descending?: boolean }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, options?: { descending?: boolean }): lutensor.Tensor
function Library.argsort(x, dim, options) end
Tensor.argsort = Library.argsort

---The place of each value in rising order, from 1, as `float64`. NaN stays NaN.
--- - `ties`: What equal values get. By default it is the `"average"` of their places; or else the `"min"` or the `"max"` of those. `"dense"` counts distinct values, and `"first"` gives each its own place, in the order in which they come.
---```lua
---print(T.tensor{30, 10, 30}:ranks()) --> {2.5, 1, 2.5}
---print(T.tensor{30, 10, 30}:ranks{ties = "dense"}) --> {2, 1, 2}
---```
---@param x lutensor.Operand
---@param dim? lutensor.Dim By default, the last.
---@param options? { ties?: "average"|"min"|"max"|"dense"|"first" }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, options?: { ties?: "average"|"min"|"max"|"dense"|"first" }): lutensor.Tensor
function Library.ranks(x, dim, options) end
Tensor.ranks = Library.ranks

---The `k` largest values, in order, and their positions.
--- - `largest`: With `false`, the smallest values.
---```lua
---print(T.tensor{30, 10, 20}:topk(2)) --> {30, 20}, {1, 3}
---```
---@param x lutensor.Operand
---@param k lutensor.Whole
---@param dim? lutensor.Dim By default, the last.
---@param options? { largest?: boolean }
---@return lutensor.Tensor, lutensor.Tensor
---@overload fun(x: lutensor.Operand, k: lutensor.Whole, options?: { largest?: boolean }): lutensor.Tensor, lutensor.Tensor
function Library.topk(x, k, dim, options) end
Tensor.topk = Library.topk

---The distinct values, sorted.
--- - `counts`: Also give how often each occurs.
--- - `inverse`: Also give the position of each element of `x` among them, after any counts.
---```lua
---print(T.tensor{7, 5, 7}:unique{counts = true}) --> {5, 7}, {1, 2}
---print(T.tensor{7, 5, 7}:unique{inverse = true}) --> {5, 7}, {2, 1, 2}
---```
---@param x lutensor.Operand
---@param options? { counts?: boolean, inverse?: boolean }
---@return lutensor.Tensor, lutensor.Tensor, lutensor.Tensor
function Library.unique(x, options) end
Tensor.unique = Library.unique

---The position at which each value of `x` would go into the vector `sorted`. One that is not sorted is an error. That check reads all of it, so look up many values in one call.
--- - `side`: Before equal values, which is `"left"` and the default, or after them, with `"right"`.
---```lua
---print(T.searchsorted({10, 20}, {5, 20, 25})) --> {1, 2, 3}
---```
---@param sorted lutensor.Operand
---@param x lutensor.Operand
---@param options? { side?: "left"|"right" }
---@return lutensor.Tensor
function Library.searchsorted(sorted, x, options) end
Tensor.searchsorted = Library.searchsorted

---The first position in `keys` of each value of `x`.
--- - `unknown`: An absent value is an error, or gives 0 with `"zero"`.
---```lua
---print(T.index_of({7, 5}, {5, 7, 9}, {unknown = "zero"})) --> {2, 1, 0}
---```
---@param keys lutensor.Operand
---@param x lutensor.Operand
---@param options? { unknown?: "error"|"zero" }
---@return lutensor.Tensor
function Library.index_of(keys, x, options) end
Tensor.index_of = Library.index_of

---The positions of the elements that are not zero, with the shape `{n, ndim}`.
---```lua
---print(T.tensor{{0, 5}, {7, 0}}:nonzero()) --> {{1, 2}, {2, 1}}
---```
---@param x lutensor.Operand
---@return lutensor.Tensor
function Library.nonzero(x) end
Tensor.nonzero = Library.nonzero

---How often each of `n` ids occurs. An id out of range is an error.
--- - `base`: The first id; by default 1.
--- - `weights`: A weight for each of `ids`. The result is then their totals, in their float dtype or else `float64`.
---```lua
---print(T.bincount({1, 3, 3}, 4)) --> {1, 0, 2, 0}
---print(T.bincount({1, 3, 3}, 3, {weights = {5, 1, 0.5}})) --> {5, 0, 1.5}
---```
---@param ids lutensor.Operand
---@param n lutensor.Whole
---@param options? { base?: 0|1, weights?: lutensor.Operand }
---@return lutensor.Tensor
function Library.bincount(ids, n, options) end
Tensor.bincount = Library.bincount

---The height at `x` of the straight lines between some points. Beyond them it is that of the nearest.
---```lua
---print(T.interp({0, 1.5, 9}, {1, 2}, {10, 20})) --> {10, 15, 20}
---```
---@param x lutensor.Operand
---@param xs lutensor.Operand The points' places, sorted.
---@param ys lutensor.Operand Their heights.
---@return lutensor.Tensor
function Library.interp(x, xs, ys) end
Tensor.interp = Library.interp

---The count in each bin, and the edges of the bins. A bin holds its left edge, and the last holds both.
---```lua
---print(T.histogram({0, 1, 2, 4}, 2)) --> {2, 2}, {0, 2, 4}
---```
---@param x lutensor.Operand
---@param bins lutensor.Operand A count of equal bins, or a list of edges.
---@return lutensor.Tensor, lutensor.Tensor
function Library.histogram(x, bins) end
Tensor.histogram = Library.histogram

---The same elements in another shape, in which one size may be -1. It copies if it must, and drops names.
---```lua
---print(T.range(4):reshape{2, -1}) --> {{1, 2}, {3, 4}}
---```
---@param x lutensor.Operand
---@param shape lutensor.Whole[]
---@return lutensor.Tensor
function Library.reshape(x, shape) end
Tensor.reshape = Library.reshape

---Merges some dims into one, in the order given, or by default all. It copies if it must.
--- - `name`: The name of the merged dim.
---```lua
---print(T.zeros{2, 3, 4}:flatten{2, 3}.shape) --> {2, 12}
---```
---@param x lutensor.Operand
---@param dims? lutensor.Dims
---@param options? { name?: string }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, options?: { name?: string }): lutensor.Tensor
function Library.flatten(x, dims, options) end
Tensor.flatten = Library.flatten

---Splits one dim into several.
--- - `names`: The names of the new dims.
---```lua
---print(T.zeros{2, 12}:unflatten(2, {3, 4}).shape) --> {2, 3, 4}
---```
---@param x lutensor.Operand
---@param dim lutensor.Dim
---@param sizes lutensor.Whole[]
---@param options? { names?: string[] }
---@return lutensor.Tensor
function Library.unflatten(x, dim, sizes, options) end
Tensor.unflatten = Library.unflatten

---Drops a dim of size 1, or by default all such dims.
---```lua
---print(T.zeros{1, 3, 1}:squeeze().shape) --> {3}
---```
---@param x lutensor.Operand
---@param dim? lutensor.Dim
---@return lutensor.Tensor
function Library.squeeze(x, dim) end
Tensor.squeeze = Library.squeeze

---Inserts a dim of size 1, which becomes dim `dim`.
--- - `name`: The name of the new dim.
---```lua
---print(T.range(2):unsqueeze(2)) --> {{1}, {2}}
---```
---@param x lutensor.Operand
---@param dim lutensor.Dim
---@param options? { name?: string }
---@return lutensor.Tensor
function Library.unsqueeze(x, dim, options) end
Tensor.unsqueeze = Library.unsqueeze

---Swaps the dims `a` and `b`, or by default the last two.
---```lua
---print(T.tensor{{1, 2}, {3, 4}}:transpose()) --> {{1, 3}, {2, 4}}
---```
---@param x lutensor.Operand
---@param a? lutensor.Dim
---@param b? lutensor.Dim
---@return lutensor.Tensor
function Library.transpose(x, a, b) end
Tensor.transpose = Library.transpose

---Puts the dims in the order given.
---```lua
---print(T.zeros{2, 3, 4}:permute{3, 1, 2}.shape) --> {4, 2, 3}
---```
---@param x lutensor.Operand
---@param dims lutensor.Dims
---@return lutensor.Tensor
function Library.permute(x, dims) end
Tensor.permute = Library.permute

---Moves a dim to another place. The others keep their order.
---```lua
---print(T.zeros{2, 3, 4}:movedim(1, -1).shape) --> {3, 4, 2}
---```
---@param x lutensor.Operand
---@param from lutensor.Dims One dim, or a list of them.
---@param to lutensor.Dims The place of each in the result.
---@return lutensor.Tensor
function Library.movedim(x, from, to) end
Tensor.movedim = Library.movedim

---Diagonal `k` of the last two dims, as the last dim. That is 0 for the main one, the default, and positive above it.
---```lua
---print(T.tensor{{1, 2}, {3, 4}}:diagonal()) --> {1, 4}
---```
---@param x lutensor.Operand
---@param k? lutensor.Whole
---@return lutensor.Tensor
function Library.diagonal(x, k) end
Tensor.diagonal = Library.diagonal

---For each vector, a grid in which it runs along its own dim: the first down the rows, the second across the columns, and so on.
---```lua
---print(T.meshgrid({1, 2}, {5, 6})) --> {{1, 1}, {2, 2}}, {{5, 6}, {5, 6}}
---```
---@param ... lutensor.Operand
---@return ...
function Library.meshgrid(...) end

---Broadcasts to a shape, in which -1 keeps a size. Elements that share memory cannot be written to.
---```lua
---print(T.range(2):expand{2, -1}) --> {{1, 2}, {1, 2}}
---```
---@param x lutensor.Operand
---@param shape lutensor.Whole[]
---@return lutensor.Tensor
function Library.expand(x, shape) end
Tensor.expand = Library.expand

---Position `i` of a dim, which is dropped. The result is always a tensor.
---```lua
---print(T.tensor{{1, 2}, {3, 4}}:select(2, 1)) --> {1, 3}
---```
---@param x lutensor.Operand
---@param dim lutensor.Dim
---@param i lutensor.Whole
---@return lutensor.Tensor
function Library.select(x, dim, i) end
Tensor.select = Library.select

---`length` positions of a dim, starting at `from`.
---```lua
---print(T.range(5):narrow(1, 2, 3)) --> {2, 3, 4}
---```
---@param x lutensor.Operand
---@param dim lutensor.Dim
---@param from lutensor.Whole
---@param length lutensor.Whole
---@return lutensor.Tensor
function Library.narrow(x, dim, from, length) end
Tensor.narrow = Library.narrow

---`x[spec]`, but always a tensor; on a batch, it indexes each example. Each dim gets a position, or an inclusive range `{from, to, step = n}`, where `{}` is the whole dim. A tensor of ids, or a mask, gives a copy.
---```lua
---print(T.tensor{{1, 2, 3}, {4, 5, 6}}:slice{2, {2, 3}}) --> {5, 6}
---```
---@param x lutensor.Operand
---@param spec any
---@return lutensor.Tensor
function Library.slice(x, spec) end
Tensor.slice = Library.slice

---Reverses a dim.
---```lua
---print(T.range(3):flip(1)) --> {3, 2, 1}
---```
---@param x lutensor.Operand
---@param dim lutensor.Dim
---@return lutensor.Tensor
function Library.flip(x, dim) end
Tensor.flip = Library.flip

---Sliding windows of `size` positions along a dim, `step` apart. The window is a new last dim.
---```lua
---print(T.range(5):unfold(1, 3, 2)) --> {{1, 2, 3}, {3, 4, 5}}
---```
---@param x lutensor.Operand
---@param dim lutensor.Dim
---@param size lutensor.Whole
---@param step lutensor.Whole
---@return lutensor.Tensor
function Library.unfold(x, dim, size, step) end
Tensor.unfold = Library.unfold

---A list of consecutive parts along a dim, by default the first.
---```lua
---parts = T.range(5):split(2)
---print(#parts, parts[1], parts[3]) --> 3, {1, 2}, {5}
---```
---@param x lutensor.Operand
---@param size lutensor.Whole|lutensor.Whole[] The size of every part, though the last may be smaller; or a list of sizes.
---@param dim? lutensor.Dim
---@return lutensor.Tensor[]
function Library.split(x, size, dim) end
Tensor.split = Library.split

---A list of the slices along a dim, by default the first, which is dropped.
---```lua
---print(T.tensor{{1, 2}, {3, 4}}:unbind(2)[1]) --> {1, 3}
---```
---@param x lutensor.Operand
---@param dim? lutensor.Dim
---@return lutensor.Tensor[]
function Library.unbind(x, dim) end
Tensor.unbind = Library.unbind

---A contiguous copy.
---```lua
---x = T.range(2)
---print(x:clone():fill_(0), x) --> {0, 0}, {1, 2}
---```
---@param x lutensor.Operand
---@return lutensor.Tensor
function Library.clone(x) end
Tensor.clone = Library.clone

---The same elements, in row-major order in memory. It copies only if it must.
---```lua
---print(T.eye(2):transpose():contiguous():is_contiguous()) --> true
---```
---@param x lutensor.Operand
---@return lutensor.Tensor
function Library.contiguous(x) end
Tensor.contiguous = Library.contiguous

---Casts to a dtype, and always copies. Between integers it wraps. From floats to integers it truncates and saturates, with NaN to 0.
---```lua
---print(T.tensor{1.9, -5, 300}:to "uint8") --> {1, 0, 255}
---```
---@param x lutensor.Operand
---@param dtype lutensor.Dtype
---@return lutensor.Tensor
function Library.to(x, dtype) end
Tensor.to = Library.to

---Concatenates a list of tensors along a dim that they have, by default the first, as `a .. b` does. It also puts columns end to end, or the rows of frames, whose columns it matches by name.
---```lua
---print(T.cat{T.range(2), T.range(3)}) --> {1, 2, 1, 2, 3}
---```
---@param list lutensor.Operand[]
---@param dim? lutensor.Dim
---@return lutensor.Tensor
function Library.cat(list, dim) end

---Joins a list of tensors of one shape along a new dim, by default the first.
--- - `name`: The name of the new dim.
---```lua
---print(T.stack({{1, 2}, {3, 4}}, 2)) --> {{1, 3}, {2, 4}}
---```
---@param list lutensor.Operand[]
---@param dim? lutensor.Dim
---@param options? { name?: string }
---@return lutensor.Tensor
---@overload fun(list: lutensor.Operand[], options?: { name?: string }): lutensor.Tensor
function Library.stack(list, dim, options) end

---Repeats the whole tensor, with a count for each dim.
---```lua
---print(T.range(2):tile{2}) --> {1, 2, 1, 2}
---```
---@param x lutensor.Operand
---@param counts lutensor.Whole[]
---@return lutensor.Tensor
function Library.tile(x, counts) end
Tensor.tile = Library.tile

---Repeats each position of a dim, by default the first.
---```lua
---print(T.range(2):repeat_interleave(2)) --> {1, 1, 2, 2}
---print(T.range(3):repeat_interleave{2, 0, 1}) --> {1, 1, 3}
---```
---@param x lutensor.Operand
---@param counts lutensor.Operand One count for all positions, or a vector with one for each.
---@param dim? lutensor.Dim
---@return lutensor.Tensor
function Library.repeat_interleave(x, counts, dim) end
Tensor.repeat_interleave = Library.repeat_interleave

---Adds positions before and after the values of one dim.
--- - `value`: What they hold; by default 0.
--- - `mode`: In place of a constant, `"edge"` repeats the nearest value, `"reflect"` mirrors the values about it, and `"wrap"` goes on from the other end.
---```lua
---print(T.range(2):pad(1, 1, 2)) --> {0, 1, 2, 0, 0}
---print(T.range(3):pad(1, 2, 1, {mode = "reflect"})) --> {3, 2, 1, 2, 3, 2}
---```
---@param x lutensor.Operand
---@param dim lutensor.Dim
---@param before lutensor.Whole
---@param after lutensor.Whole
---@param options? { value?: lutensor.Scalar, mode?: "constant"|"edge"|"reflect"|"wrap" }
---@return lutensor.Tensor
function Library.pad(x, dim, before, after, options) end
Tensor.pad = Library.pad

---Shifts the values along a dim. Those that pass the end come back at the start.
---```lua
---print(T.range(4):roll(1, 1)) --> {4, 1, 2, 3}
---```
---@param x lutensor.Operand
---@param shift lutensor.Whole
---@param dim lutensor.Dim
---@return lutensor.Tensor
function Library.roll(x, shift, dim) end
Tensor.roll = Library.roll

---The lower triangle of the last two dims, with zeros above diagonal `k`. That is 0 for the main one, the default, and positive above it.
---```lua
---print(T.ones{2, 2}:tril()) --> {{1, 0}, {1, 1}}
---```
---@param x lutensor.Operand
---@param k? lutensor.Whole
---@return lutensor.Tensor
function Library.tril(x, k) end
Tensor.tril = Library.tril

---The upper triangle of the last two dims, with zeros below diagonal `k`. That is 0 for the main one, the default, and positive above it.
---```lua
---print(T.ones{2, 2}:triu(1)) --> {{0, 1}, {0, 0}}
---```
---@param x lutensor.Operand
---@param k? lutensor.Whole
---@return lutensor.Tensor
function Library.triu(x, k) end
Tensor.triu = Library.triu

---The diagonal of a matrix, or a matrix with a vector as its diagonal.
---```lua
---print(T.tensor{1, 2}:diag()) --> {{1, 0}, {0, 2}}
---```
---@param x lutensor.Operand
---@return lutensor.Tensor
function Library.diag(x) end
Tensor.diag = Library.diag

---Calls the Lua function `fn(value)` for each element.
--- - `dtype`: That of the result; by default, that of `x`.
---```lua
---print(T.range(3):map(function(v) return v * 10 end)) --> {10, 20, 30}
---```
---@param x lutensor.Operand
---@param fn fun(value: any): lutensor.Scalar
---@param options? { dtype?: lutensor.Dtype }
---@return lutensor.Tensor
function Library.map(x, fn, options) end
Tensor.map = Library.map

---The whole slices at the positions `ids` of a dim.
---```lua
---print(T.tensor{{1, 2}, {3, 4}}:index_select(1, {2, 2})) --> {{3, 4}, {3, 4}}
---```
---@param x lutensor.Operand
---@param dim lutensor.Dim
---@param ids lutensor.Operand
---@return lutensor.Tensor
function Library.index_select(x, dim, ids) end
Tensor.index_select = Library.index_select

---Picks an element along a dim for each of `ids`, as NumPy's `take_along_axis` does: the other dims broadcast.
---```lua
---print(T.tensor{{1, 2}, {3, 4}}:gather(2, {{2}, {1}})) --> {{2}, {3}}
---```
---@param x lutensor.Operand
---@param dim lutensor.Dim
---@param ids lutensor.Operand
---@return lutensor.Tensor
function Library.gather(x, dim, ids) end
Tensor.gather = Library.gather

---Looks up the row of `weights` for each of `ids`.
--- - `base`: The id of the first row; by default 1.
--- - `padding`: An id that gives zeros.
---```lua
---print(T.embedding({{1, 2}, {3, 4}}, {2, 0}, {padding = 0})) --> {{3, 4}, {0, 0}}
---```
---@param weights lutensor.Operand
---@param ids lutensor.Operand
---@param options? { base?: 0|1, padding?: integer }
---@return lutensor.Tensor
function Library.embedding(weights, ids, options) end
Tensor.embedding = Library.embedding

---Writes `src` to the positions `ids` along a dim: the inverse of `gather`. Of two writes to one position, the last wins.
---```lua
---print(T.zeros{3}:scatter_(1, {3, 1}, {10, 20})) --> {20, 0, 10}
---```
---@param self lutensor.Tensor
---@param dim lutensor.Dim
---@param ids lutensor.Operand
---@param src lutensor.Operand
---@return lutensor.Tensor
function Tensor.scatter_(self, dim, ids, src) end
Library.scatter_ = Tensor.scatter_

---Adds `src` at the positions `ids` along a dim. Repeated positions accumulate, in the order of `ids`.
---```lua
---print(T.zeros{3}:scatter_add_(1, {3, 3}, {10, 20})) --> {0, 0, 30}
---```
---@param self lutensor.Tensor
---@param dim lutensor.Dim
---@param ids lutensor.Operand
---@param src lutensor.Operand
---@return lutensor.Tensor
function Tensor.scatter_add_(self, dim, ids, src) end
Library.scatter_add_ = Tensor.scatter_add_

---Adds whole slices of `src` at the positions `ids` of a dim. Repeated positions accumulate.
---```lua
---print(T.zeros{2, 2}:index_add_(1, {2, 2}, {{1, 2}, {10, 20}})) --> {{0, 0}, {11, 22}}
---```
---@param self lutensor.Tensor
---@param dim lutensor.Dim
---@param ids lutensor.Operand
---@param src lutensor.Operand
---@return lutensor.Tensor
function Tensor.index_add_(self, dim, ids, src) end
Library.index_add_ = Tensor.index_add_

---Does `x[spec] = value`. On a batch it writes to each example, where brackets would choose examples. `spec` and `value` may hold batches too.
---```lua
---b = T.batch{{1, 2, 3}, {4}}
---print(b:assign_({-1}, 0)) --> {{1, 2, 0}, {0}}
---print(b:assign_(b:gt(1), b:sum())) --> {{1, 3, 0}, {0}}
---```
---@param self lutensor.Tensor
---@param spec any
---@param value lutensor.Operand
---@return lutensor.Tensor
function Tensor.assign_(self, spec, value) end
Library.assign_ = Tensor.assign_

---Writes `value` to every element.
---```lua
---x = T.zeros{2, 2}
---x[1]:fill_(7)
---print(x) --> {{7, 7}, {0, 0}}
---```
---@param self lutensor.Tensor
---@param value lutensor.Operand
---@return lutensor.Tensor
function Tensor.fill_(self, value) end
Library.fill_ = Tensor.fill_

---Writes `src` to `x`, with broadcasting.
---```lua
---print(T.zeros{2, 2}:copy_{1, 2}) --> {{1, 2}, {1, 2}}
---```
---@param self lutensor.Tensor
---@param src lutensor.Operand
---@return lutensor.Tensor
function Tensor.copy_(self, src) end
Library.copy_ = Tensor.copy_

---The matrix product, of any dtype. Leading dims broadcast, and either side may be a vector. `a` may also be sparse rows, as an encoder gives them; `b` is then a vector or a matrix, and the result has floats.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.tensor{{1, 2}, {3, 4}}:matmul{1, 10}) --> {21, 43}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param options? { out?: lutensor.Tensor }
---@return lutensor.Tensor
function Library.matmul(a, b, options) end
Tensor.matmul = Library.matmul

---The inner product of two vectors, as a Lua value.
---```lua
---print(T.dot({1, 2}, {3, 4})) --> 11
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@return lutensor.Number
function Library.dot(a, b) end
Tensor.dot = Library.dot

---The outer product of two vectors.
---```lua
---print(T.outer({1, 2}, {3, 4})) --> {{3, 4}, {6, 8}}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@return lutensor.Tensor
function Library.outer(a, b) end
Tensor.outer = Library.outer

---Sums of products in NumPy's Einstein notation, for up to 32 operands.
---```lua
---print(T.einsum("ij,j->i", {{1, 2}, {3, 4}}, {1, 10})) --> {21, 43}
---```
---@param spec string
---@param a lutensor.Operand
---@param ... lutensor.Operand
---@return lutensor.Tensor
function Library.einsum(spec, a, ...) end

---Multiplies, and sums over the dim of that name. Any other name that both have is a batch dim.
---```lua
---x = T.tensor({{1, 2}, {3, 4}}, {names = {"row", "col"}})
---print(x:contract(T.tensor({1, 10}, {names = {"row"}}), "row")) --> {31, 42}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param name string
---@return lutensor.Tensor
function Library.contract(a, b, name) end
Tensor.contract = Library.contract

---Multiplies, and sums over pairs of dims. The result has the other dims of `a`, then those of `b`.
---```lua
---print(T.tensordot({{1, 2}, {3, 4}}, {1, 10}, 1, 1)) --> {31, 42}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param dims_a lutensor.Dims
---@param dims_b lutensor.Dims
---@return lutensor.Tensor
function Library.tensordot(a, b, dims_a, dims_b) end
Tensor.tensordot = Library.tensordot

---The inner products along a dim, by default the last. That of two vectors is a Lua value.
---```lua
---print(T.vecdot({{1, 2}, {3, 4}}, {1, 10})) --> {21, 43}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@param dim? lutensor.Dim
---@return any
function Library.vecdot(a, b, dim) end
Tensor.vecdot = Library.vecdot

---The cross product, along a last dim of size 3.
---```lua
---print(T.cross({1, 0, 0}, {0, 1, 0})) --> {0, 0, 1}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@return lutensor.Tensor
function Library.cross(a, b) end
Tensor.cross = Library.cross

---The sum of the diagonal. That of one matrix is a Lua value.
---```lua
---print(T.trace{{1, 2}, {3, 4}}) --> 5
---```
---@param a lutensor.Operand
---@return lutensor.Number
function Library.trace(a) end
Tensor.trace = Library.trace

---A square matrix multiplied by itself `n` times. A negative `n` takes the inverse.
---```lua
---print(T.matrix_power({{1, 1}, {1, 0}}, 5)) --> {{8, 5}, {5, 3}}
---```
---@param a lutensor.Operand
---@param n lutensor.Whole
---@return lutensor.Tensor
function Library.matrix_power(a, n) end
Tensor.matrix_power = Library.matrix_power

---The covariance of each pair of columns. A row is one observation.
--- - `correction`: Divide by `rows - correction`; by default 1.
---```lua
---print(T.cov{{1, 6}, {2, 4}, {3, 2}}) --> {{1, -2}, {-2, 4}}
---```
---@param x lutensor.Operand
---@param options? { correction?: number }
---@return lutensor.Tensor
function Library.cov(x, options) end
Tensor.cov = Library.cov

---The correlation of each pair of columns. That of a constant column is NaN.
---```lua
---print(T.corr{{1, 6}, {2, 4}, {3, 2}}) --> {{1, -1}, {-1, 1}}
---```
---@param x lutensor.Operand
---@return lutensor.Tensor
function Library.corr(x) end
Tensor.corr = Library.corr

---The Euclidean distance from each row of `a` to each row of `b`.
---```lua
---print(T.cdist({{0, 0}}, {{3, 4}, {0, 1}})) --> {{5, 1}}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@return lutensor.Tensor
function Library.cdist(a, b) end
Tensor.cdist = Library.cdist

---The solution `x` of the linear system `a:matmul(x) == b`, for a square `a`. `b` is a vector only if it has one dim.
---```lua
---print(T.solve({{2, 0}, {1, 1}}, {4, 5})) --> {2, 3}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@return lutensor.Tensor
function Library.solve(a, b) end
Tensor.solve = Library.solve

---The shortest least-squares solution `x` of `a:matmul(x) == b`, as in linear regression. `b` is a vector only if it has one dim.
---```lua
---print(T.lstsq({{1, 0}, {1, 1}, {1, 2}}, {1, 3, 5})) --> {1, 2}
---```
---@param a lutensor.Operand
---@param b lutensor.Operand
---@return lutensor.Tensor
function Library.lstsq(a, b) end
Tensor.lstsq = Library.lstsq

---The inverse of a square matrix.
---```lua
---print(T.inv{{1, 2}, {0, 4}}) --> {{1, -0.5}, {0, 0.25}}
---```
---@param a lutensor.Operand
---@return lutensor.Tensor
function Library.inv(a) end
Tensor.inv = Library.inv

---The determinant. That of one matrix is a Lua value.
---```lua
---print(T.det{{1, 2}, {3, 4}}) --> -2
---```
---@param a lutensor.Operand
---@return lutensor.Number
function Library.det(a) end
Tensor.det = Library.det

---The sign of the determinant, and the log of its size, which does not overflow. Those of one matrix are Lua values.
---```lua
---print(T.slogdet{{1, 2}, {3, 4}}) --> -1, 0.6931
---```
---@param a lutensor.Operand
---@return lutensor.Number, lutensor.Number
function Library.slogdet(a) end
Tensor.slogdet = Library.slogdet

---The pseudo-inverse of any matrix. Singular values that `matrix_rank` does not count are taken as 0.
---```lua
---print(T.pinv{{2, 0}}) --> {{0.5}, {0}}
---```
---@param a lutensor.Operand
---@return lutensor.Tensor
function Library.pinv(a) end
Tensor.pinv = Library.pinv

---The count of singular values above `eps * max(rows, columns)` times the largest. 16-bit floats take the `eps` of `float32`. The rank of one matrix is a Lua value.
---```lua
---print(T.matrix_rank{{1, 2}, {2, 4}}) --> 1
---```
---@param a lutensor.Operand
---@return lutensor.Number
function Library.matrix_rank(a) end
Tensor.matrix_rank = Library.matrix_rank

---The lower Cholesky factor of a positive definite matrix. It reads only the lower triangle.
---```lua
---print(T.cholesky{{4, 2}, {2, 10}}) --> {{2, 0}, {1, 3}}
---```
---@param a lutensor.Operand
---@return lutensor.Tensor
function Library.cholesky(a) end
Tensor.cholesky = Library.cholesky

---The thin QR factorisation: `q` with orthonormal columns, and an upper triangular `r`.
---```lua
---q, r = T.qr{{1, 2}, {3, 4}}
---print(q:matmul(r)) --> {{1, 2}, {3, 4}}
---```
---@param a lutensor.Operand
---@return lutensor.Tensor, lutensor.Tensor
function Library.qr(a) end
Tensor.qr = Library.qr

---The thin singular value decomposition `u, s, vt`, with `s` falling.
---```lua
---u, s, vt = T.svd{{0, 2}, {3, 0}}
---print(s, (u * s):matmul(vt)) --> {3, 2}, {{0, 2}, {3, 0}}
---```
---@param a lutensor.Operand
---@return lutensor.Tensor, lutensor.Tensor, lutensor.Tensor
function Library.svd(a) end
Tensor.svd = Library.svd

---The rising eigenvalues of a symmetric matrix, and its eigenvectors as columns. It reads only the lower triangle.
---```lua
---values, vectors = T.eigh{{2, 1}, {1, 2}}
---print(values) --> {1, 3}
---```
---@param a lutensor.Operand
---@return lutensor.Tensor, lutensor.Tensor
function Library.eigh(a) end
Tensor.eigh = Library.eigh

---The eigenvalues of any square matrix, in no set order, and its eigenvectors as columns. Both are complex: they have a last dim of 2, for the real and the imaginary part.
---```lua
---values, vectors = T.eig{{0, -1}, {1, 0}}
---print(values) --> {{0, 1}, {0, -1}}
---```
---@param a lutensor.Operand
---@return lutensor.Tensor, lutensor.Tensor
function Library.eig(a) end
Tensor.eig = Library.eig

---The discrete Fourier transform of a complex signal.
---```lua
---print(T.fft{{1, 0}, {2, 0}}) --> {{3, 0}, {-1, 0}}
---```
---@param z lutensor.Operand Complex, with the shape `{..., n, 2}`.
---@return lutensor.Tensor
function Library.fft(z) end
Tensor.fft = Library.fft

---The inverse of `fft`.
---```lua
---print(T.ifft{{3, 0}, {-1, 0}}) --> {{1, 0}, {2, 0}}
---```
---@param z lutensor.Operand Complex, with the shape `{..., n, 2}`.
---@return lutensor.Tensor
function Library.ifft(z) end
Tensor.ifft = Library.ifft

---The transform of a real signal: its `floor(n / 2) + 1` bins that are not mirror images.
---```lua
---print(T.rfft{1, 2, 3, 4}) --> {{10, 0}, {-2, 2}, {-2, 0}}
---```
---@param x lutensor.Operand
---@param n? lutensor.Whole First cut the signal to this length, or pad it with zeros.
---@return lutensor.Tensor
function Library.rfft(x, n) end
Tensor.rfft = Library.rfft

---The inverse of `rfft`.
---```lua
---print(T.irfft{{10, 0}, {-2, 2}, {-2, 0}}) --> {1, 2, 3, 4}
---```
---@param z lutensor.Operand Complex, with the shape `{..., n, 2}`.
---@param n? lutensor.Whole The length of the result; by default `2 * (bins - 1)`, so an odd one must be given.
---@return lutensor.Tensor
function Library.irfft(z, n) end
Tensor.irfft = Library.irfft

---The `rfft` of each stretch of `n` samples, with the shape `{..., frames, bins, 2}`. The signal is not padded. To centre the frames as PyTorch does, first `pad` it by `n / 2` with `"reflect"`.
--- - `hop`: The samples from one frame to the next; by default a quarter of `n`.
--- - `window`: A vector of `n` weights for each frame; by default none.
---```lua
---print(T.stft({1, 2, 3, 4}, 2, {hop = 2})) --> {{{3, 0}, {-1, 0}}, {{7, 0}, {-1, 0}}}
---```
---@param x lutensor.Operand
---@param n lutensor.Whole
---@param options? { hop?: lutensor.Whole, window?: lutensor.Operand }
---@return lutensor.Tensor
function Library.stft(x, n, options) end
Tensor.stft = Library.stft

---The periodic Hann window of `n` samples, for `stft`.
--- - `dtype`: A float; by default `float64`.
--- - `names`: The name of its dim.
---```lua
---print(T.hann(4)) --> {0, 0.5, 1, 0.5}
---```
---@param n lutensor.Whole
---@param options? { dtype?: lutensor.Dtype, names?: string[] }
---@return lutensor.Tensor
function Library.hann(n, options) end

---`x` times the transpose of `w`, plus `b`. `x` is `{..., inputs}`, and `w` is `{outputs, inputs}`.
---```lua
---print(T.nn.linear({1, 10}, {{1, 2}, {3, 4}}, {0, 100})) --> {21, 143}
---```
---@param x lutensor.Operand
---@param w lutensor.Operand
---@param b? lutensor.Operand
---@return lutensor.Tensor
function Layers.linear(x, w, b) end

---Gives the last dim a mean of 0 and a variance of 1, then multiplies by `w` and adds `b`.
--- - `eps`: Added to the variance; by default 1e-5.
---```lua
---print(T.nn.layer_norm{10, 30}) --> {-1, 1}
---```
---@param x lutensor.Operand
---@param w? lutensor.Operand
---@param b? lutensor.Operand
---@param options? { eps?: number }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, options?: { eps?: number }): lutensor.Tensor
---@overload fun(x: lutensor.Operand, w?: lutensor.Operand, options?: { eps?: number }): lutensor.Tensor
function Layers.layer_norm(x, w, b, options) end

---Divides the last dim by its root mean square, then multiplies by `w`.
--- - `eps`: Added to the mean square; by default 1e-6, unlike PyTorch's.
---```lua
---print(T.nn.rms_norm{-5, 5}) --> {-1, 1}
---```
---@param x lutensor.Operand
---@param w? lutensor.Operand
---@param options? { eps?: number }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, options?: { eps?: number }): lutensor.Tensor
function Layers.rms_norm(x, w, options) end

---`x` times the probability that a standard normal number is below it.
--- - `approximate`: With `"tanh"`, the approximation that GPT-2 uses.
---```lua
---print(T.nn.gelu{0, 1}) --> {0, 0.8413}
---```
---@param x lutensor.Operand
---@param options? { approximate?: "none"|"tanh" }
---@return lutensor.Tensor
function Layers.gelu(x, options) end

---`x` times its sigmoid.
---```lua
---print(T.nn.silu{0, 1}) --> {0, 0.7311}
---```
---@param x lutensor.Operand
---@return lutensor.Tensor
function Layers.silu(x) end

---Slides filters along `x`, which is `{..., channels, length}`. `w` is `{outputs, channels / groups, size}`. The stride is 1 by default.
--- - `stride`: The step between windows: one for all dims, or one for each.
--- - `padding`: The zeros at each side. `"same"` keeps the size, and `"valid"`, the default, adds none.
--- - `dilation`: The step within a window; by default 1.
--- - `groups`: Split the channels into this many groups, each with its own filters.
---```lua
---print(T.nn.conv1d({{1, 2, 3}}, {{{1, 10}}})) --> {{21, 32}}
---```
---@param x lutensor.Operand
---@param w lutensor.Operand
---@param b? lutensor.Operand
---@param options? { stride?: lutensor.Whole|lutensor.Whole[], padding?: lutensor.Whole|lutensor.Whole[]|"same"|"valid", dilation?: lutensor.Whole|lutensor.Whole[], groups?: lutensor.Whole }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, w: lutensor.Operand, options?: { stride?: lutensor.Whole|lutensor.Whole[], padding?: lutensor.Whole|lutensor.Whole[]|"same"|"valid", dilation?: lutensor.Whole|lutensor.Whole[], groups?: lutensor.Whole }): lutensor.Tensor
function Layers.conv1d(x, w, b, options) end

---Slides filters over `x`, which is `{..., channels, height, width}`. `w` is `{outputs, channels / groups, height, width}`. The stride is 1 by default.
--- - `stride`: The step between windows: one for all dims, or one for each.
--- - `padding`: The zeros at each side. `"same"` keeps the size, and `"valid"`, the default, adds none.
--- - `dilation`: The step within a window; by default 1.
--- - `groups`: Split the channels into this many groups, each with its own filters.
---```lua
---print(T.nn.conv2d({{{1, 2}, {3, 4}}}, {{{{1, 10}}}})) --> {{{21}, {43}}}
---```
---@param x lutensor.Operand
---@param w lutensor.Operand
---@param b? lutensor.Operand
---@param options? { stride?: lutensor.Whole|lutensor.Whole[], padding?: lutensor.Whole|lutensor.Whole[]|"same"|"valid", dilation?: lutensor.Whole|lutensor.Whole[], groups?: lutensor.Whole }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, w: lutensor.Operand, options?: { stride?: lutensor.Whole|lutensor.Whole[], padding?: lutensor.Whole|lutensor.Whole[]|"same"|"valid", dilation?: lutensor.Whole|lutensor.Whole[], groups?: lutensor.Whole }): lutensor.Tensor
function Layers.conv2d(x, w, b, options) end

---The largest value in each window of the last two dims. The stride is `size` by default.
--- - `stride`: The step between windows: one for all dims, or one for each.
---```lua
---print(T.nn.max_pool2d({{{1, 2}, {3, 4}}}, 2)) --> {{{4}}}
---```
---@param x lutensor.Operand
---@param size lutensor.Whole|lutensor.Whole[] That of the window: one number, or `{height, width}`.
---@param options? { stride?: lutensor.Whole|lutensor.Whole[] }
---@return lutensor.Tensor
function Layers.max_pool2d(x, size, options) end

---The mean of each window of the last two dims. The stride is `size` by default.
--- - `stride`: The step between windows: one for all dims, or one for each.
---```lua
---print(T.nn.avg_pool2d({{{1, 2}, {3, 4}}}, 2)) --> {{{2.5}}}
---```
---@param x lutensor.Operand
---@param size lutensor.Whole|lutensor.Whole[] That of the window: one number, or `{height, width}`.
---@param options? { stride?: lutensor.Whole|lutensor.Whole[] }
---@return lutensor.Tensor
function Layers.avg_pool2d(x, size, options) end

---For each query, the mean of the values, weighted by the softmax of its products with the keys. It never stores the whole matrix of scores. A batch needs no mask, since it has no padding.
--- - `mask`: Broadcast to `{..., queries, keys}`. Booleans are true where a query may look, and floats are added to the scores.
--- - `causal`: Query `i` looks only at the first `i` keys.
--- - `scale`: What the scores are multiplied by; by default `1 / sqrt(features)`.
---```lua
---print(T.nn.attention({{0}, {0}}, {{1}, {2}}, {{10}, {20}}, {causal = true})) --> {{10}, {15}}
---```
---@param q lutensor.Operand `{..., queries, features}`. Heads are a leading dim.
---@param k lutensor.Operand `{..., keys, features}`.
---@param v lutensor.Operand `{..., keys, outputs}`.
---@param options? { mask?: lutensor.Operand, causal?: boolean, scale?: number }
---@return lutensor.Tensor
function Layers.attention(q, k, v, options) end

---Zeroes each element with the probability `p`, and divides the rest by `1 - p`. It has no mode for evaluation: leave the call out.
--- - `generator`: From `T.generator`, in place of the default one.
---```lua
---print(T.nn.dropout({1, 2}, 1)) --> {0, 0}
---```
---@param x lutensor.Operand
---@param p? number By default 0.5.
---@param options? { generator?: lutensor.Generator }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, options?: { generator?: lutensor.Generator }): lutensor.Tensor
function Layers.dropout(x, p, options) end

---Minus the log of the softmax at each of `ids`, with the classes along the last dim. There is one loss for each id, so take the `mean` for PyTorch's result.
--- - `base`: The id of the first class; by default 1.
---```lua
---print(T.nn.cross_entropy({{0, 0}}, {2})) --> {0.6931}
---```
---@param logits lutensor.Operand
---@param ids lutensor.Operand
---@param options? { base?: 0|1 }
---@return lutensor.Tensor
function Layers.cross_entropy(logits, ids, options) end

---Whether some dim has a real name.
---```lua
---print(T.zeros({2}, {names = {"*"}}):has_names()) --> false
---```
---@param x lutensor.Operand
---@return lutensor.Boolean
function Library.has_names(x) end
Tensor.has_names = Library.has_names

---Sets the names from a list, maps old ones to new from a table, or with no argument drops them.
---```lua
---x = T.zeros{2, 3}:rename{"N", "C"}
---print(x:rename{N = "B"}.names) --> {"B", "C"}
---```
---@param x lutensor.Operand
---@param names? string[]|table<string, string>
---@return lutensor.Tensor
function Library.rename(x, names) end
Tensor.rename = Library.rename

---Names the wildcards, and refuses to change a real name. `"..."` leaves dims alone.
---```lua
---print(T.zeros{2, 3, 4}:refine_names{"N", "..."}.names) --> {"N", "*", "*"}
---```
---@param x lutensor.Operand
---@param names string[]
---@return lutensor.Tensor
function Library.refine_names(x, names) end
Tensor.refine_names = Library.refine_names

---Puts the dims in the order of `names`, with size 1 for a name that `x` lacks. `"..."` stands for the other dims.
---```lua
---x = T.zeros({2, 3}, {names = {"N", "C"}})
---print(x:align_to{"C", "H", "N"}.shape) --> {3, 1, 2}
---```
---@param x lutensor.Operand
---@param names string[]
---@return lutensor.Tensor
function Library.align_to(x, names) end
Tensor.align_to = Library.align_to

---`x:align_to(y.names)`, so that `x` broadcasts against `y`.
---```lua
---y = T.zeros({2, 3}, {names = {"N", "C"}})
---print(T.ones({2}, {names = {"N"}}):align_as(y).shape) --> {2, 1}
---```
---@param x lutensor.Operand
---@param y lutensor.Operand
---@return lutensor.Tensor
function Library.align_as(x, y) end
Tensor.align_as = Library.align_as

---Gives `ids` a new last dim of `n` flags; by default, as many as the largest id needs.
--- - `dtype`: That of the result; by default `float32`, or that of `out`.
--- - `out`: A tensor to write the result to, which is then returned.
--- - `base`: The first id; by default 1.
--- - `unknown`: An id out of range is an error with its value and position, or sets nothing with `"zero"`.
--- - `on`: The value at the id; by default 1.
--- - `off`: The value elsewhere; by default 0.
--- - `name`: The name of the new dim.
---```lua
---print(T.one_hot({1, 3}, 3)) --> {{1, 0, 0}, {0, 0, 1}}
---```
---@param ids lutensor.Operand
---@param n? lutensor.Whole
---@param options? { dtype?: lutensor.Dtype, out?: lutensor.Tensor, base?: 0|1, unknown?: "error"|"zero", on?: lutensor.Scalar, off?: lutensor.Scalar, name?: string }
---@return lutensor.Tensor
---@overload fun(ids: lutensor.Operand, options?: { dtype?: lutensor.Dtype, out?: lutensor.Tensor, base?: 0|1, unknown?: "error"|"zero", on?: lutensor.Scalar, off?: lutensor.Scalar, name?: string }): lutensor.Tensor
function Library.one_hot(ids, n, options) end
Tensor.one_hot = Library.one_hot

---Turns the last dim of `ids` into `n` flags. Repeats count once.
--- - `dtype`: That of the result; by default `float32`, or that of `out`.
--- - `out`: A tensor to write the result to, which is then returned.
--- - `base`: The first id; by default 1.
--- - `unknown`: An id out of range is an error with its value and position, or sets nothing with `"zero"`.
---```lua
---print(T.multi_hot({{1, 3}, {2, 2}}, 3)) --> {{1, 0, 1}, {0, 1, 0}}
---```
---@param ids lutensor.Operand
---@param n lutensor.Whole
---@param options? { dtype?: lutensor.Dtype, out?: lutensor.Tensor, base?: 0|1, unknown?: "error"|"zero" }
---@return lutensor.Tensor
function Library.multi_hot(ids, n, options) end
Tensor.multi_hot = Library.multi_hot

---`multi_hot` of each run of `lens[i]` ids, with the shape `{#lens, n}`.
--- - `dtype`: That of the result; by default `float32`, or that of `out`.
--- - `out`: A tensor to write the result to, which is then returned.
--- - `base`: The first id; by default 1.
--- - `unknown`: An id out of range is an error with its value and position, or sets nothing with `"zero"`.
---```lua
---print(T.segment_one_hot({2, 1}, {1, 3, 2}, 3)) --> {{1, 0, 1}, {0, 1, 0}}
---```
---@param lens lutensor.Operand
---@param ids lutensor.Operand
---@param n lutensor.Whole
---@param options? { dtype?: lutensor.Dtype, out?: lutensor.Tensor, base?: 0|1, unknown?: "error"|"zero" }
---@return lutensor.Tensor
function Library.segment_one_hot(lens, ids, n, options) end
Tensor.segment_one_hot = Library.segment_one_hot

---Compares column `d` of the `{N, D}` matrix `x` with its `lens[d]` entries of `vals`, and gives `{N, sum(lens)}` flags. An unknown value gives zeros, and repeated entries all fire. In place of `lens` and `vals`, it takes one list for each column.
--- - `dtype`: That of the result; by default `float32`, or that of `out`.
--- - `out`: A tensor to write the result to, which is then returned.
---```lua
---print(T.batch_one_hot({{4, 1}}, {2, 3}, {2, 4, 1, 3, 5})) --> {{0, 1, 1, 0, 0}}
---print(T.batch_one_hot({{4, 1}}, {{2, 4}, {1, 3, 5}})) --> {{0, 1, 1, 0, 0}}
---```
---@param x lutensor.Operand
---@param lens lutensor.Operand
---@param vals? lutensor.Operand
---@param options? { dtype?: lutensor.Dtype, out?: lutensor.Tensor }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, lens: lutensor.Operand, options?: { dtype?: lutensor.Dtype, out?: lutensor.Tensor }): lutensor.Tensor
function Library.batch_one_hot(x, lens, vals, options) end
Tensor.batch_one_hot = Library.batch_one_hot

---Flags the bucket of each value of the `{N, D}` matrix `x`, and gives `{N, sum(lens) + D}`. Column `d` has `lens[d] > 0` sorted bounds, and one bucket more. A tie goes down, and a doubled bound gives that value a bucket of its own. In place of `lens` and `bounds`, it takes one list for each column.
--- - `dtype`: That of the result; by default `float32`, or that of `out`.
--- - `out`: A tensor to write the result to, which is then returned.
--- - `nan`: NaN is an error, or sets nothing with `"zero"`.
---```lua
---print(T.batch_bucket_one_hot({10, 15}, {{10, 20}})) --> {{1, 0, 0}, {0, 1, 0}}
---```
---@param x lutensor.Operand
---@param lens lutensor.Operand
---@param bounds? lutensor.Operand
---@param options? { dtype?: lutensor.Dtype, out?: lutensor.Tensor, nan?: "error"|"zero" }
---@return lutensor.Tensor
---@overload fun(x: lutensor.Operand, lens: lutensor.Operand, options?: { dtype?: lutensor.Dtype, out?: lutensor.Tensor, nan?: "error"|"zero" }): lutensor.Tensor
function Library.batch_bucket_one_hot(x, lens, bounds, options) end
Tensor.batch_bucket_one_hot = Library.batch_bucket_one_hot

---The bucket of each value among sorted `bounds`, counted from 1. NaN is an error.
--- - `dtype`: That of the result; by default `int64`, or that of `out`.
--- - `out`: A tensor to write the result to, which is then returned.
--- - `closed`: The end that an interval includes: `"right"`, the default, or `"left"`.
---```lua
---print(T.bucketize({5, 10, 15, 25}, {10, 20})) --> {1, 1, 2, 3}
---```
---@param x lutensor.Operand
---@param bounds lutensor.Operand
---@param options? { dtype?: lutensor.Dtype, out?: lutensor.Tensor, closed?: "right"|"left" }
---@return lutensor.Tensor
function Library.bucketize(x, bounds, options) end
Tensor.bucketize = Library.bucketize

---A batch from a list of tensors or nested lists, in which a bare `{}` is an example with no rows. Or from one tensor: each row is an example, and all dims are static.
--- - `dims`: Whether each dim is dynamic. By default the first is, and so is any other whose sizes differ.
--- - `dtype`: The dtype of the examples.
--- - `names`: A name for each dim of an example.
---```lua
---b = T.batch{{1, 2, 3}, {10, 20}}
---print(#b, b:mean()) --> 2, {2, 15}
---```
---@param list lutensor.Operand[]|lutensor.Tensor
---@param options? { dims?: boolean[], dtype?: lutensor.Dtype, names?: string[] }
---@return lutensor.Batch
function Library.batch(list, options) end

---A batch from padded data. `mask` must be true on a leading box of each example; all false gives size 0 on each dynamic dim.
---```lua
---mask = {{true, true}, {true, false}}
---print(T.batch_from_padded({{1, 2}, {3, 0}}, mask, {true})) --> {{1, 2}, {3}}
---```
---@param data lutensor.Operand
---@param mask lutensor.Operand
---@param dims boolean[] Whether each dim of an example is dynamic.
---@return lutensor.Batch
function Library.batch_from_padded(data, mask, dims) end

---A batch from runs of `lens[i]` rows of `values`.
---```lua
---print(T.batch_from_packed({1, 2, 3}, {2, 1})) --> {{1, 2}, {3}}
---```
---@param values lutensor.Operand
---@param lens lutensor.Operand
---@return lutensor.Batch
function Library.batch_from_packed(values, lens) end

---The examples of a batch, as a list of tensors.
---```lua
---print(T.batch{{1, 2}, {3}}:examples()[2]) --> {3}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor[]
function Tensor.examples(self) end
Library.examples = Tensor.examples

---The data of a batch, padded along the examples' first dim, and a `{B, length}` mask that is true on real rows.
--- - `value`: What the padding holds; by default 0.
--- - `side`: Where it goes: `"right"`, the default, or `"left"`.
--- - `length`: By default, that of the longest example. A longer example is an error.
--- - `multiple_of`: Round the length up to a multiple of this.
---```lua
---data, mask = T.batch{{1, 2}, {3}}:padded{side = "left", value = -1}
---print(data, mask[2]) --> {{1, 2}, {-1, 3}}, {false, true}
---```
---@param self lutensor.Tensor
---@param options? { value?: lutensor.Scalar, side?: "right"|"left", length?: integer, multiple_of?: integer }
---@return lutensor.Tensor, lutensor.Tensor
function Tensor.padded(self, options) end
Library.padded = Tensor.padded

---The rows of all the examples of a batch, end to end, and the count of each one's. They may differ only in their first dim.
---```lua
---print(T.batch{{1, 2}, {3}}:packed()) --> {1, 2, 3}, {2, 1}
---```
---@param self lutensor.Tensor
---@return lutensor.Tensor, lutensor.Tensor
function Tensor.packed(self) end
Library.packed = Tensor.packed

---At most `n` rows of each example.
--- - `keep`: Which rows: the `"first"`, by default, or the `"last"`.
---```lua
---print(T.batch{{1, 2, 3}, {4}}:truncate(2, {keep = "last"})) --> {{2, 3}, {4}}
---```
---@param self lutensor.Tensor
---@param n lutensor.Whole
---@param options? { keep?: "first"|"last" }
---@return lutensor.Batch
function Tensor.truncate(self, n, options) end
Library.truncate = Tensor.truncate

---An iterator over a list, a tensor, a batch, a frame or sparse rows, `size` examples at a time. It gives each part, of the source's own kind, and the part's positions in the source. The source may also be a table of those with string keys, such as `{x = inputs, y = labels}`. Each part then has the same keys.
--- - `shuffle`: Take the examples in random order.
--- - `by_length`: Put examples of like length together, which leaves little padding. With `shuffle`, the parts then come in random order. In a table, the lengths of all its batches add up.
--- - `generator`: From `T.generator`, in place of the default one.
---```lua
---for part, at in T.minibatches(T.range(5), 2) do print(part, at) end
---data = {x = T.batch{{1, 2}, {3}}, y = T.tensor{0, 1}}
---for part in T.minibatches(data, 1) do print(part.x, part.y) end
---```
---@param source table|lutensor.Tensor|lutensor.Frame|lutensor.Text
---@param size lutensor.Whole
---@param options? { shuffle?: boolean, by_length?: boolean, generator?: lutensor.Generator }
---@return fun(): any, lutensor.Tensor
function Library.minibatches(source, size, options) end

---For each example: `if test then return f(...) else return g(...) end`.
---```lua
---b = T.batch{{1, 2}, {-3}}
---print(T.cond(T.gt(b:sum(), 0), T.square, T.neg, b)) --> {{1, 4}, {3}}
---```
---@param test boolean|lutensor.Tensor
---@param f function
---@param g function
---@param ... any
---@return any ...
function Library.cond(test, f, g, ...) end

---For each example: `while test(...) do ... = body(...) end return ...`.
---```lua
---function is_large(x) return T.gt(x:max(), 1) end
---function halve(x) return x / 2 end
---print(T.while_loop(is_large, halve, T.batch{{4, 2}, {2}})) --> {{1, 0.5}, {1}}
---```
---@param test function
---@param body function
---@param ... any
---@return any ...
function Library.while_loop(test, body, ...) end

---For each example, and each row `x = xs:select(1, i)`: `state, y = step(state, x)`. It gives the last state, and the stacked `y`s if there are any. `state` may be a list of tensors. `xs` may be a table with string keys, whose entries have equally many rows. `x` is then a table with the same keys.
--- - `reverse`: Go from the last row to the first. The `y`s stay in the order of `xs`.
--- - `outputs`: How many results after the state to stack, each by itself; by default 1.
---```lua
---function step(total, x) return total + x, total + x end
---print(T.scan(step, 0, T.batch{{1, 2, 3}, {4}})) --> {6, 4}, {{1, 3, 6}, {4}}
---print(T.scan(step, 0, T.batch{{1, 2, 3}, {4}}, {reverse = true})) --> {6, 4}, {{6, 5, 3}, {4}}
---function weigh(total, row) return total + row.x * row.w end
---print(T.scan(weigh, 0, {x = T.batch{{1, 2}}, w = T.batch{{10, 100}}}, {outputs = 0})) --> {210}
---```
---@param step fun(state: any, x: any): any, any
---@param state any
---@param xs lutensor.Operand|table
---@param options? { reverse?: boolean, outputs?: integer }
---@return any, any ...
function Library.scan(step, state, xs, options) end

---A function with the results of `fn`, on tensors and batches, that runs chains of elementwise operations in one pass, with no full-size temporaries. Plain expressions do that by themselves, unless they read memory that other code could write to, such as a mapped file or a tensor whose pointer was taken. A fused function covers those too. It traces `fn` once for each signature, so `fn` must depend only on its arguments. A signature is their dtypes, ranks, names and dynamic dims, and the values of Lua numbers and strings. `fn` may branch on sizes and values; where those change between calls, or `fn` takes a table, writes to a tensor or draws random numbers, it is traced on every call, and still fused. It cannot yield, and must not write through a pointer. A tensor that it makes is of use only if it returns it, or puts it in a table that it was given.
---```lua
---fused = T.fuse(function(x, y) return (x * y + 1):sqrt() end)
---print(fused(T.tensor{1, 2}, T.tensor{3, 4})) --> {2, 3}
---```
---@param fn function
---@return function
function Library.fuse(fn) end

---What a function from `T.fuse` runs for these arguments: its intermediate representation, as text. It is for people, and its form may change.
---```lua
---fused = T.fuse(function(x) return x * 2 + 1 end)
---print(T.explain(fused, T.range(3)))
---```
---@param fused function
---@param ... any
---@return string
function Library.explain(fused, ...) end

---A function of the same arguments. It gives the gradient of `fn`'s first result with respect to its first argument, and then `fn`'s results. That argument is a number, a float tensor or batch, or a table of those at any depth. The gradient has its keys, shapes, names and dtypes, and leaves out what is not a float. The first result has one element. If it is a batch of those, each example gets its own gradient. Inside `fn`, a float that depends on the first argument is a tensor even where it would be a Lua number, so test it with `T.gt` and `T.eq`. Such a value cannot be written to, or into a tensor. `fn` cannot yield. Every operation has a gradient but `map`, `eig`, `histogram`, `pointer` and `to_dlpack`, what `T.fill` calls, and encoders. Those raise an error, and so do the `q` of `quantile` and options such as `eps` and `empty`. `T.grad` nests.
---```lua
---print(T.grad(function(x) return x ^ 3 end)(2)) --> 12, 8
---function loss(w, x) return (w * x):sum() end
---print(T.grad(loss)(T.tensor{10}, T.batch{{1, 2}, {5}})) --> {{3}, {5}}, {30, 50}
---```
---@param fn function
---@return function
function Library.grad(fn) end

---The same value, as a constant to any `T.grad` that is running. A table gives a table of those. `item` and `totable` make constants too.
---```lua
---print(T.grad(function(x) return x * T.detach(x) end)(3)) --> 3, 9
---```
---@param x lutensor.Operand|table
---@return any
function Library.detach(x) end
Tensor.detach = Library.detach

---A frame from a table of lists or columns by name, or from a list of records. A list with a string in it is text. Among numbers, nil is NaN, and an error beside a 64-bit integer of 2^53 or more.
--- - `columns`: The order of the columns; by default they are sorted by name.
---```lua
---f = T.frame{job = {"cook", "clerk"}, age = {50, 39}}
---print(#f, f.age, f.job[1]) --> 2, {50, 39}, "cook"
---print(T.frame{{age = 50}, {age = 39}}.age) --> {50, 39}
---```
---@param data table
---@param options? { columns?: string[] }
---@return lutensor.Frame
function Library.frame(data, options) end

---The names of a frame's columns, in order.
---```lua
---print(T.frame{b = {1}, a = {2}}:columns()) --> {"a", "b"}
---```
---@param self lutensor.Frame
---@return string[]
function Frame.columns(self) end

---One column of a frame. `f.name` is short for it, except for such names as `row` and `select`, where the method wins. An unknown name is an error.
---```lua
---print(T.frame{row = {1, 2}}:column "row") --> {1, 2}
---```
---@param self lutensor.Frame
---@param name string
---@return any
function Frame.column(self, name) end

---One row of a frame, as a table by name. A gap in numbers is NaN.
---```lua
---print(T.frame{job = {"cook", "clerk"}, age = {50, 39}}:row(2).job) --> "clerk"
---```
---@param self lutensor.Frame
---@param i lutensor.Whole
---@return table<string, any>
function Frame.row(self, i) end

---The rows of a frame, as a list of tables by name. Every gap is left out.
---```lua
---print(T.frame{job = {"cook", ""}, age = {50, 39}}:totable()[2]) --> {age = 39}
---```
---@param self lutensor.Frame
---@return table<string, any>[]
function Frame.totable(self) end

---An iterator of each row's number and the row, as `totable` gives it.
---```lua
---for i, row in T.frame{job = {"cook", "clerk"}}:rows() do print(i, row.job) end
---```
---@param self lutensor.Frame
---@return fun(): integer, table<string, any>
function Frame.rows(self) end

---The first `n` rows of a frame, by default 5.
---```lua
---print(T.frame{id = T.range(9)}:head(2).id) --> {1, 2}
---```
---@param self lutensor.Frame
---@param n? integer
---@return lutensor.Frame
function Frame.head(self, n) end
Library.head = Frame.head

---The last `n` rows of a frame, by default 5.
---```lua
---print(T.frame{id = T.range(9)}:tail(2).id) --> {8, 9}
---```
---@param self lutensor.Frame
---@param n? integer
---@return lutensor.Frame
function Frame.tail(self, n) end
Library.tail = Frame.tail

---A frame of `n` different rows, in a random order.
--- - `generator`: From `T.generator`, in place of the default one.
---```lua
---print(#T.frame{id = T.range(9)}:sample(4)) --> 4
---```
---@param self lutensor.Frame
---@param n integer
---@param options? { generator?: lutensor.Generator }
---@return lutensor.Frame
function Frame.sample(self, n, options) end
Library.sample = Frame.sample

---The first row with each value of those columns, or by default of all.
---```lua
---print(T.frame{id = {1, 2, 3}, job = {"cook", "cook", "clerk"}}:distinct "job".id) --> {1, 3}
---```
---@param self lutensor.Frame
---@param names? string|string[]
---@return lutensor.Frame
function Frame.distinct(self, names) end
Library.distinct = Frame.distinct

---Each distinct value of those columns and its `count`, commonest first, and then in order of first appearance. A gap counts as a value.
---```lua
---counts = T.frame{job = {"clerk", "cook", "cook"}}:counts "job"
---print(counts.job[1], counts.count) --> "cook", {2, 1}
---```
---@param self lutensor.Frame
---@param names string|string[]
---@return lutensor.Frame
function Frame.counts(self, names) end
Library.counts = Frame.counts

---A frame of those columns, in that order.
---```lua
---print(T.frame{a = {1}, b = {2}, c = {3}}:select{"c", "a"}:columns()) --> {"c", "a"}
---```
---@param self lutensor.Frame
---@param names string|string[]
---@return lutensor.Frame
function Frame.select(self, names) end

---A frame without those columns.
---```lua
---print(T.frame{a = {1}, b = {2}, c = {3}}:drop "b":columns()) --> {"a", "c"}
---```
---@param self lutensor.Frame
---@param names string|string[]
---@return lutensor.Frame
function Frame.drop(self, names) end
Library.drop = Frame.drop

---A frame with some columns renamed, from a table of new names by the old.
---```lua
---print(T.frame{a = {1}, b = {2}}:rename{a = "id"}:columns()) --> {"id", "b"}
---```
---@param self lutensor.Frame
---@param changes table<string, string>
---@return lutensor.Frame
function Frame.rename(self, changes) end

---A frame with columns added or replaced, from a table by name, or from one name and its column. New ones come last, sorted by name. A number, string or boolean fills its column.
---```lua
---f = T.frame{cm = {150, 180}}
---print(f:with("m", f.cm / 100).m) --> {1.5, 1.8}
---print(f:with{tall = f.cm:gt(170), year = 2024}.year) --> {2024, 2024}
---```
---@param self lutensor.Frame
---@param columns table<string, any>|string
---@param column? any
---@return lutensor.Frame
function Frame.with(self, columns, column) end

---A frame of the rows with no gap in those columns, or by default in any.
---```lua
---print(T.frame{a = {1, 0 / 0, 3}, b = {"x", "y", ""}}:drop_missing().a) --> {1}
---```
---@param self lutensor.Frame
---@param names? string|string[]
---@return lutensor.Frame
function Frame.drop_missing(self, names) end

---A frame with the gaps of some columns filled. The table has a value or a column for each, by name.
---```lua
---print(T.frame{age = {50, 0 / 0}}:fill_missing{age = 0}.age) --> {50, 0}
---```
---@param self lutensor.Frame
---@param values table<string, any>
---@return lutensor.Frame
function Frame.fill_missing(self, values) end
Library.fill_missing = Frame.fill_missing

---A frame sorted by one column or several. The sort is stable, with missing values last.
--- - `descending`: Put the largest first. A list has a direction for each column.
---```lua
---print(T.frame{id = {1, 2, 3}, age = {50, 39, 44}}:sort_by "age".id) --> {2, 3, 1}
---```
---@param self lutensor.Frame
---@param names string|string[]
---@param options? { descending?: boolean|boolean[] }
---@return lutensor.Frame
function Frame.sort_by(self, names, options) end

---Deals the rows out at random into one frame for each share, as for training and testing. The shares add up to 1.
--- - `generator`: From `T.generator`, in place of the default one.
--- - `stratify`: Give each part its share of every value of this column.
--- - `group`: Keep the rows with one value of this column together. The shares then count values.
---```lua
---train, test = T.frame{id = T.range(10)}:random_split{0.8, 0.2}
---print(#train, #test) --> 8, 2
---```
---@param self lutensor.Frame
---@param shares number[]
---@param options? { generator?: lutensor.Generator, stratify?: string|string[], group?: string|string[] }
---@return lutensor.Frame ...
function Frame.random_split(self, shares, options) end

---Pairs each row with every row of `other` that has the same keys, in the order of `f`, and then of `other`. Numbers match by exact value, whatever their dtypes, and a gap matches nothing. Integers and booleans that gain gaps become `float64`.
--- - `how`: `"inner"`, the default, gives only the pairs. `"left"` keeps the other rows of `f` too, and `"full"` those of both. `"semi"` gives just the rows of `f` that have a match, and `"anti"` those that have none.
--- - `suffix`: Added to a name of `other`'s that `f` has too; by default `"_right"`.
---```lua
---sales = T.frame{item = {"tea", "jam", "tea"}}
---print(sales:join(T.frame{item = {"jam", "tea"}, price = {4, 3}}, "item").price) --> {3, 4, 3}
---```
---@param self lutensor.Frame
---@param other lutensor.Frame
---@param keys string|string[]
---@param options? { how?: "inner"|"left"|"full"|"semi"|"anti", suffix?: string }
---@return lutensor.Frame
function Frame.join(self, other, keys, options) end
Library.join = Frame.join

---Gives each row the last row of `other` that is at or before it in column `on`, or else gaps. That column is numbers or time. Neither frame needs to be sorted.
--- - `by`: Columns that must be equal too.
--- - `suffix`: Added to a name of `other`'s that `f` has too; by default `"_right"`.
---```lua
---rates = T.frame{day = {1, 10}, rate = {0.5, 0.7}}
---print(T.frame{day = {12, 3, 10}}:join_asof(rates, "day").rate) --> {0.7, 0.5, 0.7}
---```
---@param self lutensor.Frame
---@param other lutensor.Frame
---@param on string
---@param options? { by?: string|string[], suffix?: string }
---@return lutensor.Frame
function Frame.join_asof(self, other, on, options) end
Library.join_asof = Frame.join_asof

---A frame with a row for each element of a list or tokens column. An empty list gives no row.
---```lua
---print(T.frame{id = {1, 2}, tags = T.text{"a,b", "c"}:split ","}:explode "tags".id) --> {1, 1, 2}
---```
---@param self lutensor.Frame
---@param name string
---@return lutensor.Frame
function Frame.explode(self, name) end
Library.explode = Frame.explode

---A row for each key, and a column of `value` for each distinct value of column `name`, sorted. Two rows for one cell are an error, and so is a gap in `name`. If any cell is empty, integers and booleans become `float64`.
---```lua
---f = T.frame{id = {1, 1, 2, 2}, test = {"b", "a", "a", "b"}, mark = {5, 6, 7, 8}}
---print(f:pivot("id", "test", "mark").a) --> {6, 7}
---```
---@param self lutensor.Frame
---@param keys string|string[]
---@param name string
---@param value string
---@return lutensor.Frame
function Frame.pivot(self, keys, name, value) end
Library.pivot = Frame.pivot

---An unnamed matrix of those numeric columns of a frame, or by default of all.
--- - `dtype`: That of the result; by default, the columns' dtypes promote.
---```lua
---print(T.frame{a = {1, 2}, b = {3, 4}}:tensor()) --> {{1, 3}, {2, 4}}
---```
---@param self lutensor.Frame
---@param names? string|string[]
---@param options? { dtype?: lutensor.Dtype }
---@return lutensor.Tensor
---@overload fun(self: lutensor.Frame, options?: { dtype?: lutensor.Dtype }): lutensor.Tensor
function Frame.tensor(self, names, options) end

---A summary with a row for each column of a frame: `column`, `dtype`, `missing`, `distinct`, `mean`, `std`, `min`, `median` and `max`. Lists are summed up by their elements, and time by its seconds.
---```lua
---summary = T.frame{a = {1, 0 / 0, 3}}:describe()
---print(summary.missing, summary.mean) --> {1}, {2}
---```
---@param self lutensor.Frame
---@return lutensor.Frame
function Frame.describe(self) end

---The groups of rows that are equal in one column or several, in order of first appearance. Rows keep their order, and a gap is a key like any other. With `name`, it gives the values of one key, and the batch of that column.
---```lua
---f = T.frame{shop = {"b", "a", "b"}, sale = {1, 2, 3}}
---print(f:group_by "shop".sale:sum()) --> {4, 2}
---shops, sales = f:group_by("shop", "sale")
---print(shops:totable(), sales) --> {"b", "a"}, {{1, 3}, {2}}
---```
---@param self lutensor.Frame
---@param keys string|string[]
---@param name string
---@return any, lutensor.Batch
function Frame.group_by(self, keys, name) end

---A frame of the keys, with a row for each group.
---```lua
---print(T.frame{shop = {7, 5, 7}}:group_by "shop":keys().shop) --> {7, 5}
---```
---@param self lutensor.Groups
---@return lutensor.Frame
function Groups.keys(self) end

---An `int64` vector of how many rows each group has.
---```lua
---print(T.frame{shop = {7, 5, 7}}:group_by "shop":count()) --> {2, 1}
---```
---@param self lutensor.Groups
---@return lutensor.Tensor
function Groups.count(self) end

---One column, with an example for each group: numbers as they are, text as its codes, and time as its seconds. `g.name` is short for it, where no method has that name. Each use makes a new batch.
---```lua
---print(T.frame{shop = {7, 5, 7}, count = {1, 2, 3}}:group_by "shop":column "count") --> {{1, 3}, {2}}
---```
---@param self lutensor.Groups
---@param name string
---@return lutensor.Batch
function Groups.column(self, name) end

---A frame with a row for each group: its keys, and then the values, sorted by name. Each is a column with a row for each group, or a batch of scalars. A batch of vectors becomes a list column.
---```lua
---g = T.frame{shop = {7, 5, 7}, sale = {1, 2, 3}}:group_by "shop"
---totals = g:agg{total = g.sale:sum(), sales = g.sale}
---print(totals.shop, totals.total, totals.sales) --> {7, 5}, {4, 2}, {{1, 3}, {2}}
---```
---@param self lutensor.Groups
---@param values table<string, any>
---@return lutensor.Frame
function Groups.agg(self, values) end

---The frame that was grouped, in its own order, with more columns. Each is a batch with the lengths of the groups, or one value for each group, which all its rows get.
---```lua
---g = T.frame{shop = {7, 5, 7}, sale = {1, 2, 3}}:group_by "shop"
---f = g:ungroup{so_far = g.sale:cumsum(), best = g.sale:max()}
---print(f.so_far, f.best) --> {1, 2, 4}, {3, 2, 3}
---```
---@param self lutensor.Groups
---@param values table<string, any>
---@return lutensor.Frame
function Groups.ungroup(self, values) end

---The first `n` rows of each group, by default 5, in the order of the frame.
---```lua
---print(T.frame{shop = {7, 5, 7}, sale = {1, 2, 3}}:group_by "shop":head(1).sale) --> {1, 2}
---```
---@param self lutensor.Groups
---@param n? integer
---@return lutensor.Frame
function Groups.head(self, n) end

---The last `n` rows of each group, by default 5, in the order of the frame. That need not be the order of the groups, so join the result to that of `agg`, and do not pass its columns there.
---```lua
---print(T.frame{shop = {7, 5, 7}, sale = {1, 2, 3}}:group_by "shop":tail(1).sale) --> {2, 3}
---```
---@param self lutensor.Groups
---@param n? integer
---@return lutensor.Frame
function Groups.tail(self, n) end

---A text column from a list of strings, in which nil and `""` are missing. A vector gives the shortest text of each number, and a time column gives ISO 8601.
---```lua
---c = T.text{"reed", "", "fern"}
---print(#c, c[1], c[2]) --> 3, "reed", nil
---print(T.text(T.tensor{7, 0.1}):totable()) --> {"7", "0.1"}
---```
---@param list (string?)[]|lutensor.Tensor|lutensor.Time
---@return lutensor.Text
function Library.text(list) end

---The strings that codes of this column stand for, as after work on groups. 0 and NaN are gaps. A vector or a batch of scalars gives text, and a batch of vectors gives tokens.
---```lua
---print(T.text{"reed", "fern"}:decode(T.tensor{2, 2, 1}):totable()) --> {"reed", "reed", "fern"}
---```
---@param self lutensor.Text
---@param codes lutensor.Tensor
---@return any
function Text.decode(self, codes) end

---A bool vector: whether each row of a text column is the string `s`, or equals another column's.
---```lua
---print(T.text{"reed", "fern"}:eq "fern") --> {false, true}
---```
---@param self lutensor.Text
---@param s string|lutensor.Text
---@return lutensor.Tensor
function Text.eq(self, s) end

---The opposite of `c:eq`, so it is true for a gap.
---```lua
---print(T.text{"reed", "fern", ""}:ne "fern") --> {true, false, true}
---```
---@param self lutensor.Text
---@param s string|lutensor.Text
---@return lutensor.Tensor
function Text.ne(self, s) end

---A bool vector: whether the pattern matches anywhere in each row of a text column.
---```lua
---print(T.text{"room 12", "hall"}:contains [[\d]]) --> {true, false}
---```
---@param self lutensor.Text
---@param pattern string
---@return lutensor.Tensor
function Text.contains(self, pattern) end

---A bool vector: whether each row of a text column is in a list of strings, or in another column.
---```lua
---print(T.text{"reed", "fern", "moss"}:isin{"moss", "reed"}) --> {true, false, true}
---```
---@param self lutensor.Text
---@param list string[]|lutensor.Text
---@return lutensor.Tensor
function Text.isin(self, list) end

---A bool vector: whether each row of a text column is missing.
---```lua
---print(T.text{"reed", ""}:missing()) --> {false, true}
---```
---@param self lutensor.Text
---@return lutensor.Tensor
function Text.missing(self) end

---A text column with its gaps filled by a string, or from another column.
---```lua
---print(T.text{"reed", ""}:fill_missing "?"[2]) --> "?"
---```
---@param self lutensor.Text
---@param s string|lutensor.Text
---@return lutensor.Text
function Text.fill_missing(self, s) end

---A text column in lower case, by Unicode's rules, whatever the locale.
---```lua
---print(T.text{"ÉCOLE"}:lower()[1]) --> "école"
---```
---@param self lutensor.Text
---@return lutensor.Text
function Text.lower(self) end

---A text column in upper case, by Unicode's rules, whatever the locale.
---```lua
---print(T.text{"école"}:upper()[1]) --> "ÉCOLE"
---```
---@param self lutensor.Text
---@return lutensor.Text
function Text.upper(self) end

---A text column without the white space at either end of each row.
---```lua
---print(T.text{"  reed "}:strip()[1]) --> "reed"
---```
---@param self lutensor.Text
---@return lutensor.Text
function Text.strip(self) end

---A text column with every match of the pattern replaced. In `with`, `$1` is the first group, and `$$` is a dollar sign.
---```lua
---print(T.text{"Lee, Ann"}:replace([[(\w+), (\w+)]], "$2 $1")[1]) --> "Ann Lee"
---```
---@param self lutensor.Text
---@param pattern string
---@param with string
---@return lutensor.Text
function Text.replace(self, pattern, with) end

---For each row, the first group of the first match, or the whole match if the pattern has no group. A row with no match gives a gap.
---```lua
---print(T.text{"Lee, Dr. Ann"}:extract [[, (\w+)\.]][1]) --> "Dr"
---```
---@param self lutensor.Text
---@param pattern string
---@return lutensor.Text
function Text.extract(self, pattern) end

---A `float64` vector of how many characters each row of a text column has, with NaN for a gap.
---```lua
---print(T.text{"reed", "école"}:length()) --> {4, 5}
---```
---@param self lutensor.Text
---@return lutensor.Tensor
function Text.length(self) end

---The numbers that a text column spells. A row that is no such number is an error, and so is a gap, unless the dtype is a float.
---```lua
---print(T.text{"12", "-3"}:to "int32") --> {12, -3}
---```
---@param self lutensor.Text
---@param dtype lutensor.Dtype
---@return lutensor.Tensor
function Text.to(self, dtype) end

---The value that a table has for each row of a text column: text, or `float64` numbers.
--- - `default`: For a row that is not in the table. Without it, that is an error.
---```lua
---print(T.text{"low", "high"}:lookup{low = 1, high = 3}) --> {1, 3}
---```
---@param self lutensor.Text
---@param entries table<string, string|number>
---@param options? { default?: string|number|boolean }
---@return any
function Text.lookup(self, entries, options) end

---A text column of what `fn` gives, or a `float64` vector if it gives numbers. It is called once for each level, and nil makes that one missing.
---```lua
---print(T.text{"Reed", "REED"}:map(string.lower).levels) --> {"reed"}
---```
---@param self lutensor.Text
---@param fn fun(level: string): string|number|nil
---@return any
function Text.map(self, fn) end

---The same text column, without the levels that no row has.
---```lua
---print(T.text{"reed", "fern"}[{{1, 1}}]:compact().levels) --> {"reed"}
---```
---@param self lutensor.Text
---@return lutensor.Text
function Text.compact(self) end

---Joins columns and strings row by row, with `sep` between them. A gap in any gives a gap.
---```lua
---print(T.paste({T.text{"a", "b"}, T.tensor{1, 2}}, "-"):totable()) --> {"a-1", "b-2"}
---```
---@param columns any[]
---@param sep? string
---@return lutensor.Text
function Library.paste(columns, sep) end

---A frame of each `value` of a text column and its `count`, commonest first.
---```lua
---counts = T.text{"reed", "fern", "reed"}:counts()
---print(counts.value:totable(), counts.count) --> {"reed", "fern"}, {2, 1}
---```
---@param self lutensor.Text
---@return lutensor.Frame
function Text.counts(self) end

---The rows of a text column, as a list of strings.
--- - `missing`: What fills a gap. Without it, a gap is an error.
---```lua
---print(T.text{"reed", ""}:totable{missing = "?"}) --> {"reed", "?"}
---```
---@param self lutensor.Text
---@param options? { missing?: any }
---@return string[]
function Text.totable(self, options) end

---The pieces of each row between a plain separator, trimmed, and without the empty ones.
---```lua
---print(T.text{"jazz| folk|", ""}:split "|":totable()) --> {{"jazz", "folk"}, {}}
---```
---@param self lutensor.Text
---@param sep string
---@return lutensor.Tokens
function Text.split(self, sep) end

---The matches of the pattern in each row. By default they are its words.
---```lua
---print(T.text{"To be, or not"}:lower():tokens()[1]) --> {"to", "be", "or", "not"}
---```
---@param self lutensor.Text
---@param pattern? string
---@return lutensor.Tokens
function Text.tokens(self, pattern) end

---The rows of a tokens column, as lists of strings.
---```lua
---print(T.text{"to be", "do"}:tokens():totable()) --> {{"to", "be"}, {"do"}}
---```
---@param self lutensor.Tokens
---@return string[][]
function Tokens.totable(self) end

---A time column from text or numbers. Text may be ISO 8601, `2024/03/05`, `5 Mar 2024`, `March 5, 2024` or `05.03.2024`, with or without a time of day. `03/05/2024` is read if some row shows whether the day or the month is first. A row that is no date is an error.
--- - `format`: How the text is written, as for `strptime`, such as `"%d/%m/%y %H:%M"`.
--- - `zone`: The column's zone, by default `"UTC"`. Text with no offset is a local time there. One that the clocks skip is an error, and one that they repeat is the first.
--- - `unit`: What numbers count from 1970; by default, seconds.
---```lua
---print(T.time({"5 Mar 2024 2:30 PM"}, {zone = "Europe/Oslo"})[1]) --> "2024-03-05T14:30:00+01:00"
---print(T.time{86400}[1]) --> "1970-01-02T00:00:00Z"
---```
---@param values lutensor.Text|lutensor.Tensor|lutensor.Time|table
---@param options? { format?: string, zone?: string, unit?: "s"|"ms"|"us"|"ns" }
---@return lutensor.Time
function Library.time(values, options) end

---The year of each time.
---```lua
---print(T.time{"2024-03-05 14:30:09"}:year()) --> {2024}
---```
---@param self lutensor.Time
---@return lutensor.Tensor
function Time.year(self) end

---The month of each time, from 1 to 12.
---```lua
---print(T.time{"2024-03-05 14:30:09"}:month()) --> {3}
---```
---@param self lutensor.Time
---@return lutensor.Tensor
function Time.month(self) end

---The day of the month of each time.
---```lua
---print(T.time{"2024-03-05 14:30:09"}:day()) --> {5}
---```
---@param self lutensor.Time
---@return lutensor.Tensor
function Time.day(self) end

---The hour of each time, from 0 to 23.
---```lua
---print(T.time{"2024-03-05 14:30:09"}:hour()) --> {14}
---```
---@param self lutensor.Time
---@return lutensor.Tensor
function Time.hour(self) end

---The minute of each time.
---```lua
---print(T.time{"2024-03-05 14:30:09"}:minute()) --> {30}
---```
---@param self lutensor.Time
---@return lutensor.Tensor
function Time.minute(self) end

---The second of each time, within its minute.
---```lua
---print(T.time{"2024-03-05 14:30:09"}:second()) --> {9}
---```
---@param self lutensor.Time
---@return lutensor.Tensor
function Time.second(self) end

---The day of the week of each time. Monday is 1, and Sunday is 7.
---```lua
---print(T.time{"2024-03-05 14:30:09"}:weekday()) --> {2}
---```
---@param self lutensor.Time
---@return lutensor.Tensor
function Time.weekday(self) end

---The day of the year of each time, from 1.
---```lua
---print(T.time{"2024-03-05 14:30:09"}:yearday()) --> {65}
---```
---@param self lutensor.Time
---@return lutensor.Tensor
function Time.yearday(self) end

---The ISO week of each time, from 1 to 53.
---```lua
---print(T.time{"2024-03-05 14:30:09"}:week()) --> {10}
---```
---@param self lutensor.Time
---@return lutensor.Tensor
function Time.week(self) end

---The seconds from the start of 1970 in UTC to each time.
---```lua
---print(T.time{"1970-01-01 00:01:30"}:seconds()) --> {90}
---```
---@param self lutensor.Time
---@return lutensor.Tensor
function Time.seconds(self) end

---The start of the year, month, week, day, hour or minute that each time is in. Weeks start on Monday.
---```lua
---print(T.time{"2024-03-05 14:30"}:floor "month"[1]) --> "2024-03-01T00:00:00Z"
---```
---@param self lutensor.Time
---@param unit "year"|"month"|"week"|"day"|"hour"|"minute"
---@return lutensor.Time
function Time.floor(self, unit) end

---The same instants, in another zone.
---```lua
---print(T.time{"2024-03-05 14:30"}:in_zone "Asia/Tokyo":hour()) --> {23}
---```
---@param self lutensor.Time
---@param zone string A name in the tz database, such as `"Europe/Oslo"`.
---@return lutensor.Time
function Time.in_zone(self, zone) end

---A bool vector: whether each time is before `u`.
---```lua
---print(T.time{"2024-03-04", "2024-03-05"}:lt "2024-03-05") --> {true, false}
---```
---@param self lutensor.Time
---@param u lutensor.Time|string
---@return lutensor.Tensor
function Time.lt(self, u) end

---A bool vector: whether each time is at or before `u`.
---```lua
---print(T.time{"2024-03-04", "2024-03-05"}:le "2024-03-05") --> {true, true}
---```
---@param self lutensor.Time
---@param u lutensor.Time|string
---@return lutensor.Tensor
function Time.le(self, u) end

---A bool vector: whether each time is after `u`.
---```lua
---print(T.time{"2024-03-04", "2024-03-05"}:gt "2024-03-05") --> {false, false}
---```
---@param self lutensor.Time
---@param u lutensor.Time|string
---@return lutensor.Tensor
function Time.gt(self, u) end

---A bool vector: whether each time is at or after `u`.
---```lua
---print(T.time{"2024-03-04", "2024-03-05"}:ge "2024-03-05") --> {false, true}
---```
---@param self lutensor.Time
---@param u lutensor.Time|string
---@return lutensor.Tensor
function Time.ge(self, u) end

---A bool vector: whether each time is the same instant as `u`.
---```lua
---print(T.time{"2024-03-04", "2024-03-05"}:eq "2024-03-05") --> {false, true}
---```
---@param self lutensor.Time
---@param u lutensor.Time|string
---@return lutensor.Tensor
function Time.eq(self, u) end

---A bool vector: whether each time is another instant than `u`.
---```lua
---print(T.time{"2024-03-04", "2024-03-05"}:ne "2024-03-05") --> {true, false}
---```
---@param self lutensor.Time
---@param u lutensor.Time|string
---@return lutensor.Tensor
function Time.ne(self, u) end

---A bool vector: whether each row of a time column is a gap.
---```lua
---print(T.time{"2024-03-05", ""}:missing()) --> {false, true}
---```
---@param self lutensor.Time
---@return lutensor.Tensor
function Time.missing(self) end

---A time column with its gaps filled by one time, or from another column.
---```lua
---print(T.time{"2024-03-05", ""}:fill_missing "2000-01-01":year()) --> {2024, 2000}
---```
---@param self lutensor.Time
---@param u lutensor.Time|string
---@return lutensor.Time
function Time.fill_missing(self, u) end

---The earliest time, or nil if there is none.
---```lua
---print(T.time{"2024-03-05", "2023-12-31"}:min()) --> "2023-12-31T00:00:00Z"
---```
---@param self lutensor.Time
---@return string?
function Time.min(self) end

---The latest time, or nil if there is none.
---```lua
---print(T.time{"2024-03-05", "2023-12-31"}:max()) --> "2024-03-05T00:00:00Z"
---```
---@param self lutensor.Time
---@return string?
function Time.max(self) end

---A text column of the times, written as `strftime` would in English, or by default in ISO 8601.
---```lua
---print(T.time{"2024-03-05"}:format "%d %b %Y"[1]) --> "05 Mar 2024"
---```
---@param self lutensor.Time
---@param format? string
---@return lutensor.Text
function Time.format(self, format) end

---The rows of a time column, as a list of strings in ISO 8601.
--- - `missing`: What fills a gap. Without it, a gap is an error.
---```lua
---print(T.time{0}:totable()) --> {"1970-01-01T00:00:00Z"}
---```
---@param self lutensor.Time
---@param options? { missing?: any }
---@return string[]
function Time.totable(self, options) end

---Reads a CSV file into a frame. The file may be compressed or in a `.zip`, and `"-"` is standard input. Each column is `bool`, `int64`, `float64` or text, by all of its values.
--- - `sep`: The separator, or `"whitespace"` for runs of blanks and tabs; by default it is detected.
--- - `decimal`: The decimal mark in numbers; by default it is detected.
--- - `thousands`: The mark between thousands; by default it is detected.
--- - `encoding`: Any name that iconv knows, such as `"windows-1252"` or `"utf-16"`; by default it is detected.
--- - `quote`: The quote, by default `"`; or `false` for none.
--- - `escape`: What comes before a quote inside quotes, such as `"\\"`; by default the quote is doubled.
--- - `comment`: What starts a line to skip; by default nothing does.
--- - `skip`: Lines to skip at the start; by default 0.
--- - `skip_end`: Rows to drop at the end, such as totals and notes; by default 0.
--- - `header`: Whether the first row has the names; by default true, unless `column_names` is given. Without either, the names are `c1`, `c2` and so on.
--- - `column_names`: A name for each column.
--- - `select`: The columns to keep, in this order; by default all.
--- - `types`: By name, a dtype, `"text"` or `"time"`; or one string for all. By default they are found from the values.
--- - `missing`: More tokens that mean missing, in every column.
---```lua
---T.write_csv("example.csv", T.frame{id = {1, 2}, job = {"cook", "clerk"}})
---f = T.read_csv("example.csv", {types = {id = "int32"}})
---print(f.id, f.job[2]) --> {1, 2}, "clerk"
---```
---@param path string|string[] One file, or several whose columns are matched by name.
---@param options? { sep?: string, decimal?: string, thousands?: string, encoding?: string, quote?: string|false, escape?: string, comment?: string, skip?: integer, skip_end?: integer, header?: boolean, column_names?: string[], select?: string|string[], types?: string|table<string, string>, missing?: string|string[] }
---@return lutensor.Frame
function Library.read_csv(path, options) end

---An iterator of frames that streams a CSV file in bounded memory. The first 100,000 rows fix the types, with numbers as `float64`; a later misfit is an error that names its line and column. Each frame has its own text levels.
--- - `sep`: The separator, or `"whitespace"` for runs of blanks and tabs; by default it is detected.
--- - `decimal`: The decimal mark in numbers; by default it is detected.
--- - `thousands`: The mark between thousands; by default it is detected.
--- - `encoding`: Any name that iconv knows, such as `"windows-1252"` or `"utf-16"`; by default it is detected.
--- - `quote`: The quote, by default `"`; or `false` for none.
--- - `escape`: What comes before a quote inside quotes, such as `"\\"`; by default the quote is doubled.
--- - `comment`: What starts a line to skip; by default nothing does.
--- - `skip`: Lines to skip at the start; by default 0.
--- - `skip_end`: Rows to drop at the end, such as totals and notes; by default 0.
--- - `header`: Whether the first row has the names; by default true, unless `column_names` is given. Without either, the names are `c1`, `c2` and so on.
--- - `column_names`: A name for each column.
--- - `select`: The columns to keep, in this order; by default all.
--- - `types`: By name, a dtype, `"text"` or `"time"`; or one string for all. By default they are found from the values.
--- - `missing`: More tokens that mean missing, in every column.
--- - `rows`: The rows in each frame; by default 65,536.
---```lua
---T.write_csv("example.csv", T.frame{id = T.range(5)})
---for f in T.scan_csv("example.csv", {rows = 2}) do print(f.id) end
---```
---@param path string|string[] One file, or several whose columns are matched by name.
---@param options? { sep?: string, decimal?: string, thousands?: string, encoding?: string, quote?: string|false, escape?: string, comment?: string, skip?: integer, skip_end?: integer, header?: boolean, column_names?: string[], select?: string|string[], types?: string|table<string, string>, missing?: string|string[], rows?: integer }
---@return fun(): lutensor.Frame
function Library.scan_csv(path, options) end

---Writes a frame as UTF-8 CSV, compressed if the path ends in `.gz`, `.bz2`, `.xz` or `.zst`; `"-"` is standard output. Floats keep every bit, and missing values are empty.
--- - `sep`: The separator; by default a comma.
--- - `escape_formulas`: Put `'` before any text that starts with `=`, `+`, `-`, `@`, a tab or a CR, so that a spreadsheet does not run it. The mark stays when the file is read back.
---```lua
---T.write_csv("example.csv", T.frame{a = {1.5}, b = {"x"}}, {sep = ";"})
---print(io.lines "example.csv"()) --> "a;b"
---```
---@param path string
---@param frame lutensor.Frame
---@param options? { sep?: string, escape_formulas?: boolean }
function Library.write_csv(path, frame, options) end

---Reads JSON into a frame: one object on each line, or one array of objects. Each key is a column, and a nested one is named as `a.b`. Arrays of numbers become lists, and arrays of strings tokens. The file may be compressed or in a `.zip`, and `"-"` is standard input.
--- - `select`: The columns to keep, in this order; by default all.
--- - `types`: By name, a dtype, `"text"` or `"time"`; or one string for all. By default they are found from the values.
--- - `missing`: More tokens that mean missing, in every column.
--- - `encoding`: Any name that iconv knows, such as `"windows-1252"` or `"utf-16"`; by default it is detected.
---```lua
---T.write_jsonl("example.jsonl", T.frame{id = {1, 2}, scores = T.batch{{5, 6}, {7}}})
---print(T.read_jsonl "example.jsonl".scores) --> {{5, 6}, {7}}
---```
---@param path string|string[] One file, or several whose columns are matched by name.
---@param options? { select?: string|string[], types?: string|table<string, string>, missing?: string|string[], encoding?: string }
---@return lutensor.Frame
function Library.read_jsonl(path, options) end

---An iterator of frames that streams JSON in bounded memory. The first 100,000 rows fix the columns and their types, with numbers as `float64`. A key that comes later needs a type in `types`.
--- - `select`: The columns to keep, in this order; by default all.
--- - `types`: By name, a dtype, `"text"` or `"time"`; or one string for all. By default they are found from the values.
--- - `missing`: More tokens that mean missing, in every column.
--- - `encoding`: Any name that iconv knows, such as `"windows-1252"` or `"utf-16"`; by default it is detected.
--- - `rows`: The rows in each frame; by default 65,536.
---```lua
---T.write_jsonl("example.jsonl", T.frame{id = T.range(5)})
---for f in T.scan_jsonl("example.jsonl", {rows = 2}) do print(f.id) end
---```
---@param path string|string[] One file, or several whose columns are matched by name.
---@param options? { select?: string|string[], types?: string|table<string, string>, missing?: string|string[], encoding?: string, rows?: integer }
---@return fun(): lutensor.Frame
function Library.scan_jsonl(path, options) end

---Writes a JSON object on a line for each row, compressed as by `T.write_csv`; `"-"` is standard output. Gaps are `null`, and time is ISO 8601.
---```lua
---T.write_jsonl("example.jsonl", T.frame{a = {1.5}, b = {"x"}})
---print(io.lines "example.jsonl"()) --> '{"a":1.5,"b":"x"}'
---```
---@param path string
---@param frame lutensor.Frame
function Library.write_jsonl(path, frame) end

---Reads a Parquet file into a frame, through DuckDB's C library. Timestamps and dates are `int64` microseconds, unless `types` says `"time"`. Lists of numbers and of strings are read; any other nested column is an error unless `select` leaves it out.
--- - `select`: The columns to keep, in this order; by default all.
--- - `types`: By name, a dtype, `"text"` or `"time"`; or one string for all. By default they are found from the values.
---```lua
----- Given a file example.parquet, with a column "word":
---print(T.read_parquet("example.parquet", {select = "word"}):columns()) --> {"word"}
---```
---@param path string|string[] A file; a folder, whose `key=value` parts become columns; or several.
---@param options? { select?: string|string[], types?: string|table<string, string> }
---@return lutensor.Frame
function Library.read_parquet(path, options) end

---An iterator of frames that streams Parquet in bounded memory, with the types of `read_parquet`.
--- - `select`: The columns to keep, in this order; by default all.
--- - `types`: By name, a dtype, `"text"` or `"time"`; or one string for all. By default they are found from the values.
--- - `rows`: The rows in each frame; by default 65,536.
---```lua
----- Given a file example.parquet, with a column "word":
---for f in T.scan_parquet("example.parquet", {select = "word"}) do print(f) end
---```
---@param path string|string[] A file; a folder, whose `key=value` parts become columns; or several.
---@param options? { select?: string|string[], types?: string|table<string, string>, rows?: integer }
---@return fun(): lutensor.Frame
function Library.scan_parquet(path, options) end

---Writes a frame with any kinds of column as Parquet, through DuckDB's C library; `"-"` is standard output. Gaps are null, and time is a timestamp in UTC.
---```lua
---T.write_parquet("copy.parquet", T.frame{id = {1, 2}, scores = T.batch{{5, 6}, {7}}})
---print(T.read_parquet "copy.parquet".scores) --> {{5, 6}, {7}}
---```
---@param path string
---@param frame lutensor.Frame
function Library.write_parquet(path, frame) end

---Writes a file that NumPy or PyTorch loads, by its extension: one tensor as `.npy`, or a table by name as `.npz` or `.safetensors`. The table may hold tensors, batches, strings, text and other such tables, and named dims are kept. Sparse rows in a `.npz` open with `scipy.sparse.load_npz`. The file appears whole or not at all.
---```lua
---T.save("example.npz", {x = T.eye(2), words = T.batch{{1, 2}, {3}}})
---print(T.load "example.npz".words) --> {{1, 2}, {3}}
---```
---@param path string
---@param value lutensor.Operand|table<string, any>
function Library.save(path, value) end

---Reads a tensor from `.npy`, a table as `T.save` takes it from `.npz` or `.safetensors`, or Torch7's tensors and plain tables from `.t7`. It never runs code.
--- - `mmap`: Map the file into memory where its format allows. Writes never reach the file.
--- - `select`: The members to load; by default all. A nested table is named as a whole, or a member of it as `a.b`.
---```lua
---T.save("example.npy", T.range(3))
---print(T.load("example.npy", {mmap = true})) --> {1, 2, 3}
---```
---@param path string
---@param options? { mmap?: boolean, select?: string|string[] }
---@return any
function Library.load(path, options) end

---A typed cdata pointer to the first element, valid while `x` is; mind `x.strides`. LuaJIT only.
---```lua
---x = T.zeros{2}
---x:pointer()[1] = 5
---print(x) --> {0, 5}
---```
---@param x lutensor.Operand
---@return any
function Library.pointer(x) end
Tensor.pointer = Library.pointer

---A contiguous tensor over memory that something else owns.
--- - `dtype`: By default, that of the elements of a typed pointer or array. Otherwise it is `float64`, with a warning for a struct.
--- - `names`: A name for each dim.
--- - `owner`: What stays alive while any view does; by default `ptr`.
---```lua
---print(T.from_pointer({2}, require "ffi".new("float[2]", 5, 6))) --> {5, 6}
---```
---@param shape lutensor.Whole[]
---@param ptr lutensor.Pointer
---@param options? { dtype?: lutensor.Dtype, names?: string[], owner?: any }
---@return lutensor.Tensor
function Library.from_pointer(shape, ptr, options) end

---A DLPack `DLManagedTensor *` that shares the memory of `x`. The consumer calls its deleter, from any thread. A reversed view is refused.
--- - `versioned`: Give a `DLManagedTensorVersioned *`, which can say that it is read-only.
---```lua
---print(T.from_dlpack(T.range(2):to_dlpack())) --> {1, 2}
---```
---@param x lutensor.Operand
---@param options? { versioned?: boolean }
---@return lightuserdata
function Library.to_dlpack(x, options) end
Tensor.to_dlpack = Library.to_dlpack

---Takes over a DLPack `DLManagedTensor *` or `DLManagedTensorVersioned *`, and calls its deleter when the last view goes. So a pointer can be taken only once; after an error, it is still yours.
---```lua
---x = T.zeros{2}
---T.from_dlpack(x:to_dlpack()):fill_(7)
---print(x) --> {7, 7}
---```
---@param p lutensor.Pointer
---@return lutensor.Tensor
function Library.from_dlpack(p) end

---Fills an `ArrowArrayStream` with a frame, as one batch. NaN stays a value. Text is a dictionary of strings, or of binary values if any of it is not UTF-8. Time is a timestamp, and lists are lists.
---```lua
---stream = require "ffi".new "void *[5]" -- room for an ArrowArrayStream
---T.frame{a = {1, 2}}:to_arrow(stream)
---print(T.from_arrow(stream).a) --> {1, 2}
---```
---@param self lutensor.Frame
---@param stream lutensor.Pointer
function Frame.to_arrow(self, stream) end

---Reads an `ArrowArrayStream` into a frame, and releases it. A numeric column is shared if it comes in one batch with no nulls, so writing to it changes the producer's data.
---```lua
---stream = require "ffi".new "void *[5]" -- room for an ArrowArrayStream
---T.frame{job = {"cook"}}:to_arrow(stream)
---print(T.from_arrow(stream).job[1]) --> "cook"
---```
---@param stream lutensor.Pointer
---@return lutensor.Frame
function Library.from_arrow(stream) end

---An encoder, not yet fitted, that lays out each step's columns in order.
--- - `csv`: Options of `read_csv` for every source; by default, those of the file or frame that it is fitted on.
--- - `derive`: Takes stand-ins for the raw columns, and returns a table of new columns for the steps. It is called once, and what it does is saved with the encoder. It may use elementwise operations, `where`, `isin`, `bucketize`, and the functions of text and time.
---```lua
---f = T.frame{age = {30, 50}, job = {"cook", "clerk"}}
---e = F.encoder{F.numeric "age", F.one_hot "job"}:fit(f)
---print(e:transform(f)) --> {{-1, 0, 1}, {1, 1, 0}}
---function initial(r) return {letter = r.job:extract "^."} end
---print(F.encoder({F.count "letter"}, {derive = initial}):fit(f):transform_row{job = "chef"}) --> {2}
---```
---@param steps lutensor.Step[] A list of what `F.numeric` and the other steps give, which have no fields.
---@param options? { csv?: table, derive?: fun(r: any): table<string, any> }
---@return lutensor.Encoder
function Features.encoder(steps, options) end

---A step that gives one number for each column: clamped, transformed, imputed and then scaled (standardised, by default). Statistics come from the values present, and a constant column scales to 0.
--- - `min`: The lower bound to clamp to.
--- - `max`: The upper bound to clamp to.
--- - `transform`: Only `"log1p"`.
--- - `impute`: What fills a gap: the `"mean"`, by default, the `"median"`, or a number, which is not transformed.
--- - `by`: A column. A gap is filled from the rows that have the same value there; or from all rows, if none of those has a number, or if that column has a gap too.
--- - `scale`: `"standard"`, the default, `"minmax"`, `"none"` or `"robust"`. That subtracts the median, and divides by the distance between the quartiles unless it is 0.
--- - `indicator`: Give a second number, which is 1 for a gap and otherwise 0.
---```lua
---f = T.frame{age = {30, 0 / 0, 50}}
---e = F.encoder{F.numeric("age", {scale = "minmax"})}:fit(f)
---print(e:transform(f)) --> {{0}, {0.5}, {1}}
---```
---@param cols string|string[] A column's name, or a list of them.
---@param options? { min?: number, max?: number, transform?: "log1p", impute?: "mean"|"median"|number, by?: string, scale?: "standard"|"minmax"|"robust"|"none", indicator?: boolean }
---@return lutensor.Step
function Features.numeric(cols, options) end

---A step that gives a slot to each of a column's sorted categories; then one for rare ones, if any were cut; one for missing, if fitting met any; and one for unknown ones, with `unknown = "slot"`.
--- - `min_count`: Cut the categories that occur less often.
--- - `max_size`: Keep only so many categories: the commonest, and among equals those that sort first.
--- - `unknown`: A value that fitting did not meet is an error, or gives zeros with `"zero"`, or has a slot with `"slot"`.
--- - `categories`: The categories, in this order, in place of those that fitting meets. Any other value is unknown. Gaps still get a slot, if fitting meets any.
---```lua
---f = T.frame{job = {"cook", "clerk"}}
---e = F.encoder{F.one_hot("job", {unknown = "slot"})}:fit(f)
---print(e:transform_row{job = "pilot"}) --> {0, 0, 1}
---```
---@param cols string|string[] A column's name, or a list of them.
---@param options? { min_count?: integer, max_size?: integer, unknown?: "error"|"zero"|"slot", categories?: (string|number)[] }
---@return lutensor.Step
function Features.one_hot(cols, options) end

---A step that gives the position of the slot that `F.one_hot` would set, as `int64`, for labels and embeddings. It mixes with no other step. `unknown = "zero"` gives the id 0, and so needs `base = 1`.
--- - `min_count`: Cut the categories that occur less often.
--- - `max_size`: Keep only so many categories: the commonest, and among equals those that sort first.
--- - `unknown`: A value that fitting did not meet is an error, or gives zeros with `"zero"`, or has a slot with `"slot"`.
--- - `categories`: The categories, in this order, in place of those that fitting meets. Any other value is unknown. Gaps still get a slot, if fitting meets any.
--- - `base`: The first id; by default 1.
---```lua
---f = T.frame{label = {"yes", "no", "yes"}}
---print(F.encoder{F.ids("label", {base = 0})}:fit(f):transform(f)) --> {{1}, {0}, {1}}
---```
---@param cols string|string[] A column's name, or a list of them.
---@param options? { min_count?: integer, max_size?: integer, unknown?: "error"|"zero"|"slot", categories?: (string|number)[], base?: 0|1 }
---@return lutensor.Step
function Features.ids(cols, options) end

---A step with the slots of `F.one_hot`, for several values in a field. Each is trimmed, and a repeat counts once. It also takes tokens from `derive`.
--- - `min_count`: Cut the categories that occur less often.
--- - `max_size`: Keep only so many categories: the commonest, and among equals those that sort first.
--- - `unknown`: A value that fitting did not meet is an error, or gives zeros with `"zero"`, or has a slot with `"slot"`.
--- - `categories`: The categories, in this order, in place of those that fitting meets. Any other value is unknown. Gaps still get a slot, if fitting meets any.
--- - `split`: What separates the values; by default `"|"`.
---```lua
---f = T.frame{tags = {"a|c", "b"}}
---print(F.encoder{F.multi_hot "tags"}:fit(f):transform(f)) --> {{1, 0, 1}, {0, 1, 0}}
---```
---@param cols string|string[] A column's name, or a list of them.
---@param options? { min_count?: integer, max_size?: integer, unknown?: "error"|"zero"|"slot", categories?: (string|number)[], split?: string }
---@return lutensor.Step
function Features.multi_hot(cols, options) end

---A step that bins numbers into the buckets of `batch_bucket_one_hot`; then comes a slot for missing, if fitting met any or `unknown` is `"slot"`. It takes one of `quantiles`, `uniform` and `bounds`.
--- - `quantiles`: So many buckets, with equal shares of the values.
--- - `uniform`: So many buckets, of equal width.
--- - `bounds`: The sorted bounds themselves.
--- - `unknown`: A value that fitting did not meet is an error, or gives zeros with `"zero"`, or has a slot with `"slot"`.
---```lua
---f = T.frame{age = {20, 30, 40, 90}}
---e = F.encoder{F.buckets("age", {quantiles = 2})}:fit(f)
---print(e:transform(f)) --> {{1, 0}, {1, 0}, {0, 1}, {0, 1}}
---```
---@param cols string|string[] A column's name, or a list of them.
---@param options? { quantiles?: integer, uniform?: integer, bounds?: number[]|lutensor.Tensor, unknown?: "error"|"zero"|"slot" }
---@return lutensor.Step
function Features.buckets(cols, options) end

---A step that gives `size` counts for all its columns together. Each `column=value` goes where scikit-learn's `FeatureHasher(size, alternate_sign=False)` puts it, and a gap goes nowhere.
--- - `size`: The number of slots, which must be given.
---```lua
---f = T.frame{city = {"Oslo"}, job = {"cook"}}
---x = F.encoder{F.hashed({"city", "job"}, {size = 16})}:fit(f):transform(f)
---print(x.shape, x:sum()) --> {1, 16}, 2
---```
---@param cols string|string[] A column's name, or a list of them.
---@param options? { size?: integer }
---@return lutensor.Step
function Features.hashed(cols, options) end

---A step that gives the mean of a label within the value's category, drawn towards the overall mean: `(sum + smooth * mean) / (count + smooth)`. A gap is one more category, and an unknown one gives the overall mean. Rows with no label are left out. Encode the training rows with `e:fit_transform`, since `transform` would leak their own labels into them.
--- - `label`: A column of numbers or booleans, which must be given. Only fitting reads it.
--- - `smooth`: How many rows the overall mean counts as; by default 10.
--- - `folds`: For `fit_transform`; by default 5.
---```lua
---f = T.frame{shop = {"a", "a", "b", "b"}, sold = {1, 1, 0, 0}}
---e = F.encoder{F.target("shop", {label = "sold", smooth = 2})}:fit(f)
---print(e:transform(T.frame{shop = {"a", "b", "c"}})) --> {{0.75}, {0.25}, {0.5}}
---```
---@param cols string|string[] A column's name, or a list of them.
---@param options? { label?: string, smooth?: number, folds?: integer }
---@return lutensor.Step
function Features.target(cols, options) end

---A step that gives how many of the fitted rows had the value. A gap is a value too.
---```lua
---f = T.frame{job = {"cook", "clerk", "cook"}}
---print(F.encoder{F.count "job"}:fit_transform(f)) --> {{2}, {1}, {2}}
---```
---@param cols string|string[] A column's name, or a list of them.
---@return lutensor.Step
function Features.count(cols) end

---A step that gives the sine and the cosine of `2 * pi * x / period`, so that hour 23 lies beside hour 0. A gap gives two zeros.
--- - `period`: The length of one turn, which must be given.
---```lua
---e = F.encoder{F.cyclic("hour", {period = 24})}:fit(T.frame{hour = {6}})
---print(e:transform_row{hour = 0}) --> {0, 1}
---```
---@param cols string|string[] A column's name, or a list of them.
---@param options? { period?: number }
---@return lutensor.Step
function Features.cyclic(cols, options) end

---A step that gives a weight to each term of a text, as scikit-learn's `TfidfVectorizer` does by default. Terms are in lower case and sorted, unknown ones are ignored, and each row has length 1 unless it has no terms. For a large vocabulary, transform with `{sparse = true}`.
--- - `ngrams`: The most words in a term, so 2 adds pairs; by default 1.
--- - `min_count`: Cut the terms that are in fewer rows.
--- - `max_size`: Keep only so many terms: those that occur most often in all, and among equals those that sort first.
--- - `pattern`: A PCRE2 pattern for a word, or with a group for one. By default, a word is two or more letters, digits or underscores.
---```lua
---e = F.encoder{F.tfidf "note"}:fit(T.frame{note = {"Red wine", "red hat"}})
---print(e:feature_names()) --> {"note=hat", "note=red", "note=wine"}
---print(e:transform_row{note = "A HAT"}) --> {1, 0, 0}
---```
---@param cols string|string[] A column's name, or a list of them.
---@param options? { ngrams?: integer, min_count?: integer, max_size?: integer, pattern?: string }
---@return lutensor.Step
function Features.tfidf(cols, options) end

---Learns from the source in one streaming pass, which replaces any earlier fit.
---```lua
---e = F.encoder{F.numeric "age"}:fit(T.frame{age = {30, 50}})
---print(e:transform_row{age = 60}) --> {2}
---```
---@param self lutensor.Encoder
---@param source lutensor.Source A frame; the path of CSV, JSON lines or Parquet, or a list of such paths; or an iterator of frames.
---@return lutensor.Encoder
function Encoder.fit(self, source) end

---Adds data to a fit. The result is that of one fit on all of it, with moments to rounding and sketched quantiles to their error. Rare values are cut afterwards.
---```lua
---e = F.encoder{F.one_hot "job"}:fit(T.frame{job = {"cook"}})
---print(e:update(T.frame{job = {"clerk"}}):sizes().job) --> 2
---```
---@param self lutensor.Encoder
---@param source lutensor.Source A frame; the path of CSV, JSON lines or Parquet, or a list of such paths; or an iterator of frames.
---@return lutensor.Encoder
function Encoder.update(self, source) end

---Adds the data of another fitted encoder with the same steps and `derive`, as `update` would have.
---```lua
---north = F.encoder{F.one_hot "job"}:fit(T.frame{job = {"cook"}})
---south = F.encoder{F.one_hot "job"}:fit(T.frame{job = {"clerk"}})
---print(north:merge(south):feature_names()) --> {"job=clerk", "job=cook"}
---```
---@param self lutensor.Encoder
---@param other lutensor.Encoder
---@return lutensor.Encoder
function Encoder.merge(self, other) end

---Encodes the source as an unnamed matrix, with a row for each of its rows.
--- - `dtype`: By default `float32`, or `int64` for `F.ids`.
--- - `sparse`: Give sparse rows instead: a table of `indptr`, `indices`, `data` and `shape`, in CSR form counted from 0. `T.matmul`, `T.minibatches`, `T.dense` and `T.save` take it.
---```lua
---f = T.frame{job = {"cook", "clerk"}}
---e = F.encoder{F.one_hot "job"}:fit(f)
---print(e:transform(f)) --> {{0, 1}, {1, 0}}
---print(e:transform(f, {sparse = true}).indices) --> {1, 0}
---```
---@param self lutensor.Encoder
---@param source lutensor.Source A frame; the path of CSV, JSON lines or Parquet, or a list of such paths; or an iterator of frames.
---@param options? { dtype?: lutensor.Dtype, sparse?: boolean }
---@return lutensor.Encoded
function Encoder.transform(self, source, options) end

---Fits and transforms a source, which it reads once. It differs from those two calls only in `F.target`, which encodes each row from the labels of the other folds. Row `i` is in fold `floor(i * 0.6180339887498949 % 1 * folds)`.
--- - `dtype`: By default `float32`, or `int64` for `F.ids`.
--- - `sparse`: Give sparse rows instead: a table of `indptr`, `indices`, `data` and `shape`, in CSR form counted from 0. `T.matmul`, `T.minibatches`, `T.dense` and `T.save` take it.
---```lua
---f = T.frame{shop = {"a", "a"}, sold = {1, 0}}
---print(F.encoder{F.target("shop", {label = "sold"})}:fit_transform(f)) --> {{0}, {1}}
---```
---@param self lutensor.Encoder
---@param source lutensor.Source A frame; the path of CSV, JSON lines or Parquet, or a list of such paths; or an iterator of frames.
---@param options? { dtype?: lutensor.Dtype, sparse?: boolean }
---@return lutensor.Encoded
function Encoder.fit_transform(self, source, options) end

---The matrix that some sparse rows stand for.
---```lua
---s = {indptr = {0, 1, 1}, indices = {2}, data = {5}, shape = {2, 3}}
---print(T.dense(s)) --> {{0, 0, 5}, {0, 0, 0}}
---print(T.matmul(s, {1, 1, 2})) --> {10, 0}
---```
---@param rows table `indptr`, `indices`, `data` and `shape`, from an encoder or from a file of SciPy's.
---@return lutensor.Tensor
function Library.dense(rows) end

---Encodes one table by column name, bit for bit as `transform` would that row. Strings are read as the fields of the fitted file were.
--- - `out`: A vector to write the result to, which is then returned.
--- - `strict`: An absent key is an error, so that a mistyped one is not taken for a gap. Write a gap as `""`, NaN or `cjson.null`.
---```lua
---e = F.encoder{F.numeric "age"}:fit(T.frame{age = {30, 50}})
---print(e:transform_row{age = "45"}) --> {0.5}
---```
---@param self lutensor.Encoder
---@param record table<string, any>
---@param options? { out?: lutensor.Tensor, strict?: boolean }
---@return lutensor.Tensor
function Encoder.transform_row(self, record, options) end

---A name for each column of the output, such as `age`, `sex=Male`, `job=<rare>` or `age in (22, 26]`.
---```lua
---e = F.encoder{F.one_hot "job"}:fit(T.frame{job = {"cook", "clerk"}})
---print(e:feature_names()) --> {"job=clerk", "job=cook"}
---```
---@param self lutensor.Encoder
---@return string[]
function Encoder.feature_names(self) end

---Decodes a matrix into a frame. A bucket gives its interval, a slot that is no category gives a gap, and the columns of `F.hashed`, `F.target`, `F.count` and `F.tfidf` are left out.
---```lua
---e = F.encoder{F.one_hot "job"}:fit(T.frame{job = {"cook", "clerk"}})
---print(e:inverse(T.tensor{{0, 1}}).job[1]) --> "cook"
---```
---@param self lutensor.Encoder
---@param x lutensor.Operand
---@return lutensor.Frame
function Encoder.inverse(self, x) end

---By column, its count of slots.
---```lua
---e = F.encoder{F.one_hot "job"}:fit(T.frame{job = {"cook", "clerk"}})
---print(e:sizes().job) --> 2
---```
---@param self lutensor.Encoder
---@return table<string, integer>
function Encoder.sizes(self) end

---By column, how many rows have a value that fitting did not meet.
---```lua
---e = F.encoder{F.one_hot "job"}:fit(T.frame{job = {"cook"}})
---print(e:unknown_counts(T.frame{job = {"cook", "pilot", "vet"}}).job) --> 2
---```
---@param self lutensor.Encoder
---@param source lutensor.Source A frame; the path of CSV, JSON lines or Parquet, or a list of such paths; or an iterator of frames.
---@return table<string, integer>
function Encoder.unknown_counts(self, source) end

---Writes a fitted encoder as JSON, for `F.load`. Floats keep every bit.
--- - `state`: With `false`, leave out what only `update` and `merge` need.
---```lua
---F.encoder{F.numeric "age"}:fit(T.frame{age = {30, 50}}):save "example.json"
---print(F.load "example.json":transform_row{age = 50}) --> {1}
---```
---@param self lutensor.Encoder
---@param path string
---@param options? { state?: boolean }
function Encoder.save(self, path, options) end

---Reads an encoder or a vocabulary that was saved.
---```lua
---T.vocab{"a", "b"}:save "example.json"
---print(#F.load "example.json") --> 3
---```
---@param path string
---@return any
function Features.load(path) end

---A vocabulary from a list of strings, a list of such lists, a tokens column, or an iterator of any of those. Id 1 is `"<unk>"`; then come `specials`; then the rest, by falling count and then bytewise. 0 stays free for padding.
--- - `min_count`: Leave out the tokens that occur less often.
--- - `max_size`: A limit on `#v`, the count of all the ids.
--- - `specials`: Tokens that get the ids from 2, whatever their counts.
---```lua
---v = T.vocab({"to", "be", "to"}, {specials = {"<s>"}})
---print(v:decode{1, 2, 3, 4}) --> {"<unk>", "<s>", "to", "be"}
---```
---@param tokens string[]|string[][]|lutensor.Tokens|function
---@param options? { min_count?: integer, max_size?: integer, specials?: string[] }
---@return lutensor.Vocab
function Library.vocab(tokens, options) end

---The ids of tokens: an `int64` vector for a list, and a batch for a list of lists or a tokens column. An unknown token gives 1.
---```lua
---print(T.vocab{"to", "be", "to"}:encode{{"to", "be"}, {"or"}}) --> {{2, 3}, {1}}
---```
---@param self lutensor.Vocab
---@param tokens string[]|string[][]
---@return lutensor.Tensor
function Vocab.encode(self, tokens) end

---The tokens of ids, without padding: the inverse of `encode`.
---```lua
---print(T.vocab{"to", "be", "to"}:decode{3, 2, 0}) --> {"be", "to"}
---```
---@param self lutensor.Vocab
---@param ids lutensor.Operand
---@return table
function Vocab.decode(self, ids) end

---Writes a vocabulary as JSON, for `F.load`.
---```lua
---T.vocab{"to", "be", "to"}:save "example.json"
---print(F.load "example.json":encode{"be"}) --> {3}
---```
---@param self lutensor.Vocab
---@param path string
function Vocab.save(self, path) end

---Plots a histogram of all the elements of `x`; or for text or tokens, the counts of the commonest values.
--- - `bins`: A count of equal bins, or a list of edges, up to 10,000. By default the edges are round numbers.
--- - `title`: A line above the plot.
--- - `xlabel`: The label of the horizontal axis; by default a dim's name, and `""` for none.
--- - `ylabel`: The same, for the vertical axis.
--- - `width`: The most characters to use across, labels included: 20 to 1,000. By default the plot fits the terminal.
--- - `height`: The most lines to use, labels included: 10 to 500.
---```lua
---print(T.plot.hist(T.randn{1000}, {bins = 20, title = "Normal"}))
---```
---@param x lutensor.Operand|lutensor.Text|lutensor.Tokens|lutensor.Time
---@param options? { bins?: lutensor.Operand, title?: string, xlabel?: string, ylabel?: string, width?: integer, height?: integer }
---@return lutensor.Plot
function Plots.hist(x, options) end

---Plots a line through the values of `y`, against `x` or by default 1, 2, 3 and so on. A matrix gives a line for each column, up to 1,000, with the column's number at its end.
--- - `title`: A line above the plot.
--- - `xlabel`: The label of the horizontal axis; by default a dim's name, and `""` for none.
--- - `ylabel`: The same, for the vertical axis.
--- - `width`: The most characters to use across, labels included: 20 to 1,000. By default the plot fits the terminal.
--- - `height`: The most lines to use, labels included: 10 to 500.
---```lua
---x = T.linspace(0, 6, 50)
---print(T.plot.line(x, x:sin(), {xlabel = "x", ylabel = "sin x"}))
---```
---@param x? lutensor.Operand
---@param y lutensor.Operand
---@param options? { title?: string, xlabel?: string, ylabel?: string, width?: integer, height?: integer }
---@return lutensor.Plot
---@overload fun(y: lutensor.Operand, options?: { title?: string, xlabel?: string, ylabel?: string, width?: integer, height?: integer }): lutensor.Plot
function Plots.line(x, y, options) end

---Plots a dot for each pair of values of the vectors `x` and `y`.
--- - `title`: A line above the plot.
--- - `xlabel`: The label of the horizontal axis; by default a dim's name, and `""` for none.
--- - `ylabel`: The same, for the vertical axis.
--- - `width`: The most characters to use across, labels included: 20 to 1,000. By default the plot fits the terminal.
--- - `height`: The most lines to use, labels included: 10 to 500.
---```lua
---x = T.randn{200}
---print(T.plot.scatter(x, x + T.randn{200}))
---```
---@param x lutensor.Operand
---@param y lutensor.Operand
---@param options? { title?: string, xlabel?: string, ylabel?: string, width?: integer, height?: integer }
---@return lutensor.Plot
function Plots.scatter(x, y, options) end

---Plots a matrix, with a shade for each element, and row 1 at the top.
--- - `title`: A line above the plot.
--- - `xlabel`: The label of the horizontal axis; by default a dim's name, and `""` for none.
--- - `ylabel`: The same, for the vertical axis.
--- - `width`: The most characters to use across, labels included: 20 to 1,000. By default the plot fits the terminal.
--- - `height`: The most lines to use, labels included: 10 to 500.
---```lua
---print(T.plot.heatmap(T.outer(T.range(8), T.range(8))))
---```
---@param matrix lutensor.Operand
---@param options? { title?: string, xlabel?: string, ylabel?: string, width?: integer, height?: integer }
---@return lutensor.Plot
function Plots.heatmap(matrix, options) end

---Writes a plot as a `.png` or `.svg` image, through gnuplot. Without gnuplot, it raises an error.
---```lua
---plot = T.plot.line{1, 4, 9}
---print(pcall(plot.save, plot, "example.svg")) -- false and why, if it fails
---```
---@param self lutensor.Plot
---@param path string
function Plot.save(self, path) end

---What the library runs on: the instruction set `isa`, OpenBLAS's kernel `blas`, and `threads`.
---```lua
---print(T.info().isa, T.info().threads)
---```
---@return {isa: string, blas: string, threads: integer}
function Library.info() end

---The `bytes` of an element, the finite `min` and `max` and, for a float, `eps`: the step above 1.
---```lua
---print(T.dtype_info "int8".min, T.dtype_info "float16".max) --> -128, 65504
---```
---@param dtype lutensor.Dtype
---@return {bytes: integer, min: number, max: number, eps: number?}
function Library.dtype_info(dtype) end

---Sets how tensors and batches print. It returns the earlier settings, which it also takes.
--- - `digits`: The most digits after the point, from 0 to 17; by default 4.
--- - `elements`: Up to this many are shown in full. With `false`, the default, what fits the terminal is shown.
---```lua
---earlier = T.set_print{digits = 2, elements = 1000}
---print(T.tensor{math.pi})
---T.set_print(earlier)
---```
---@param options? { digits?: integer, elements?: number|false }
---@return table
function Library.set_print(options) end

---Sets the number of threads for the whole process, products included; at most 64. The default is the cores that affinity and any cgroup quota allow.
---```lua
---T.set_threads(2)
---print(T.info().threads) --> 2
---```
---@param n lutensor.Whole
function Library.set_threads(n) end

---The bytes of tensor memory in the whole process: `live`, `cached` for reuse, and the `peak`.
---```lua
---x = T.zeros{1000}
---print(T.memory().live >= 8000) --> true
---```
---@return {live: integer, cached: integer, peak: integer}
function Library.memory() end

---Releases this handle now, without waiting for the garbage collector. Views stay valid, freeing twice is harmless, and other use is an error.
---```lua
---x = T.eye(2)
---row = x[1]
---x:free()
---print(row) --> {1, 0}
---```
---@param x lutensor.Operand
function Library.free(x) end
Tensor.free = Library.free

---Computes its arguments now, inside tables and frames too, and returns them. A large result may be computed later than its call, together with the operations that use it. That never changes a value, so this is needed only to time some work, or to let go of the inputs that a result is waiting on.
---```lua
---x = T.ones{100000}
---print(T.eval(x * 2 + 1)[1]) --> 3
---```
---@param ... any
---@return ...
function Library.eval(...) end

---Sends every later warning to `fn(message)`, and returns the handler that it replaces. `nil` restores the default, which writes to standard error, and `error` makes every warning an error.
---```lua
---before = T.on_warning(error)
---ok = pcall(T.sub, T.zeros({1}, {dtype = "uint8"}), 1)
---T.on_warning(before)
---print(ok) --> false
---```
---@param fn? fun(message: string)
---@return fun(message: string)
function Library.on_warning(fn) end

---The signature, description and example of a name, as text; or with no name, a list of the families. At the prompt, `?name` prints it, and `??word` searches names and descriptions.
---```lua
---print(T.help "sum")
---```
---@param name? string|function|table Such as `"sum"`, `"f:select"` or `"F.one_hot"`; a family; or the function itself.
---@return string
function Library.help(name) end

return Library
