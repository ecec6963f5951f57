-- lutensor.help.catalog describes the form of this text.
return [==[
# Properties, and getting values out
`#x` is the size of the first dim. On a batch, these describe an example, and `#b` counts the
examples.

@ x.shape -> integer[]
The size of each dim. In a batch, that of a dynamic dim is a batch of scalars.
> T.zeros{2, 3}.shape --> {2, 3}

@ x.strides -> integer[]
The step in memory along each dim, in elements. A batch has none.
> T.zeros{2, 3}.strides --> {3, 1}

@ x.dtype -> Dtype
The type of the elements: `bool`, `int8` to `int64`, `uint8` to `uint64`, `float16`, `bfloat16`,
`float32` or `float64`.
> T.tensor{1, 2}.dtype --> "float64"

@ x.ndim -> integer
The number of dims, which is 0 for a scalar.
> T.zeros{3, 0}.ndim, T.tensor(5).ndim --> 2, 0

@ T.ndim_legacy_no_scalars -> Integer
`x.ndim`, but 1 for a scalar.
> T.tensor(5):ndim_legacy_no_scalars() --> 1

@ T.ndim_legacy_all -> Integer
`x.ndim`, but 1 for a scalar and 0 for any empty tensor, as in Torch7.
> T.tensor(5):ndim_legacy_all(), T.zeros{3, 0}:ndim_legacy_all() --> 1, 0

@ T.size -> Integer
The size of one dim. For a dynamic dim of a batch, it is a batch of scalars.
> T.zeros{2, 3}:size(-1) --> 3
> T.batch{{1, 2}, {3}}:size(1) --> {2, 1}

@ T.numel -> Integer
The number of elements.
> T.zeros{2, 3}:numel() --> 6

@ T.is_contiguous -> Boolean
Whether the elements lie in memory in row-major order, with no gaps.
> T.zeros{2, 3}:transpose():is_contiguous() --> false

@ T.is_tensor -> boolean
Whether a value is a tensor. A batch is not one.
> T.is_tensor(T.eye(2)), T.is_tensor{1, 2} --> true, false

@ T.is_batch -> boolean
Whether a value is a batch.
> T.is_batch(T.batch{{1}}), T.is_batch(T.eye(2)) --> true, false

@ T.item -> Number
The only element, as a Lua value.
> T.tensor{{5}}:item() --> 5

@ T.totable -> any
The elements as nested Lua lists, or a Lua value at rank 0. A batch gives a list of its examples'.
- x (Operand|Frame|Text|Tokens|Time)
> T.eye(2):totable()[2][2] --> 1

@ T.bytes -> string
The raw elements as a string, in row-major order. A batch gives a list of strings.
> T.tensor({65, 66}, {dtype = "uint8"}):bytes() --> "AB"

@ T.rows(x) -> fun(): integer, any
An iterator of each position along the first dim, and `x[i]`. A batch gives row `i` of every
example, and they must have equally many.
- x (Operand|Frame)
> for i, row in T.eye(2):rows() do print(i, row) end
]==]
