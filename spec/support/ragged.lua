-- Random batches for the property tests, and calls on them, as Lua code that names its inputs.
local R = require "spec.support.reference"
local T = require "lutensor"

local ragged = {}

-- An example has two lengths, n and m. Its inputs are:
--   v, w {n}     u {m}     rows {n, 3}     cols {3, n}     grid {n, m}     cube {n, 2, m}
--   square {n, n}, which is positive definite     one {1, 3}     sorted {n}     mask {n}
--   ids {m} and order {n}, of positions in n     words {n}, of ids up to 5
--   s, a Lua value     t, a tensor of rank 0     i, a position     k, from 0 to n or 40
--   far, an integer of either sign
-- All the examples share p {4}, weights {5, 3} and wide {5, 40}.
local SHAPES = {
  v = { "n" },
  w = { "n" },
  u = { "m" },
  rows = { "n", 3 },
  cols = { 3, "n" },
  grid = { "n", "m" },
  cube = { "n", 2, "m" },
  one = { 1, 3 },
  s = {},
}
local NAMES = { n = "N", m = "M", [3] = "C" }

-- Makes a batch from a vector of all its elements, and the shape of each example.
local function batch_of(values, dims, lengths, named)
  local shapes, rows = {}, T.ones { #lengths.n }
  for d, dim in ipairs(dims) do
    shapes[d] = lengths[dim] and T.batch(lengths[dim]) or dim
    rows = rows * (lengths[dim] or dim)
  end
  local batch = T.batch_from_packed(values(rows:sum()), rows):reshape(shapes)
  if #dims == 0 then return batch:item() end
  if not named then return batch end
  return batch:rename(R.map_list(dims, function(dim)
    return NAMES[dim] or "*"
  end))
end

local function numbers(dtype, options)
  return function(count)
    local values = T.randint({ count }, dtype:find "^[ub]" and 0 or -4, dtype == "bool" and 1 or 6)
    if not R.is_float(dtype) then return values:to(dtype) end
    local is_gap = T.rand({ count }):lt(options.gaps and 0.1 or 0)
    return (values / 2):masked_fill(is_gap, 0 / 0):to(dtype)
  end
end

-- Positions in dims of these sizes, from either end. There is none in an empty dim.
local function positions_in(sizes, fractions)
  local position = (fractions * sizes):floor() + 1
  return T.where((fractions * 1000):floor():mod(2):eq(0), position, position - sizes - 1)
end

local function fractions(count)
  return T.rand { count }
end

local function add_positions(inputs, lengths)
  local n = T.batch(lengths.n)
  local function drawn(dims)
    return batch_of(fractions, dims, lengths)
  end
  inputs.ids = positions_in(n, drawn { "m" }):to "int32"
  inputs.order = drawn({ "n" }):argsort()
  inputs.words = (drawn { "n" } * 5):floor() + 1
  inputs.mask = drawn({ "n" }):lt(0.5)
  inputs.i = positions_in(n, drawn {}):item()
  inputs.k = (drawn {} * (T.minimum(n, 40) + 1)):floor():to("int64"):item()
  inputs.far = (drawn {} * 60 - 30):floor():item()
end

-- `n` and `m` are vectors, with those lengths of each example. The options are `named` and `gaps`.
function ragged.inputs(dtype, n, m, options)
  local lengths, values = { n = n, m = m }, numbers(dtype, options)
  local inputs = {}
  for _, name in ipairs { "v", "w", "u", "rows", "cols", "grid", "cube", "one", "s" } do
    inputs[name] = batch_of(values, SHAPES[name], lengths, options.named)
  end
  inputs.t = inputs.one:select(2, 1):select(1, 1)
  inputs.sorted = inputs.w:sort()
  if n:max() < 50 then
    local root = batch_of(fractions, { "n", "n" }, lengths)
    inputs.square = root:matmul(root:transpose()) + T.eye(root:size(1))
  end
  add_positions(inputs, lengths)
  inputs.p = values(4)
  inputs.weights, inputs.wide = values(15):reshape { 5, 3 }, values(200):reshape { 5, 40 }
  return T.eval(inputs)
end

-- The inputs of one example alone.
function ragged.example(inputs, index)
  local own = {}
  for name, input in pairs(inputs) do
    own[name] = input
    if T.is_batch(input) then own[name] = input[index] end
  end
  own.t = T.tensor(own.t, { dtype = inputs.t.dtype })
  return own
end

-- stylua: ignore
ragged.CALLS = {
  views = {
    "v:reshape { -1, 1 }", "grid:reshape { grid:size(2), grid:size(1) }", "rows:reshape { 2, -1 }",
    "cube:flatten()", "cube:flatten { 2, 3 }", "cube:flatten { 3, 1 }",
    "rows:unflatten(2, { 1, 3 })", "rows:squeeze()", "one:squeeze(1)", "grid:unsqueeze(2)",
    "grid:transpose()", "cube:permute { 3, 1, 2 }", "v:unsqueeze(2):expand { -1, k }",
    "t:expand { k }", "v:unfold(1, 2, 1)", "rows:unfold(1, k, 2)", "rows:split(2, 2)",
    "v:split { k, v:size(1) - k }", "v:split(3)", "rows:unbind(2)", "v:unbind()",
    "grid:flip { 1, 2 }", 'rows:align_to { "C", "N" }', "v:align_as(grid)", "v:item()",
    "one:select(2, 1):item()", "grid:numel()", "v:is_contiguous()", "grid:ndim_legacy_all()",
    "t:bytes()", "p:narrow(1, 1, k):reshape { -1 }", "p:expand { k, 4 }",
    "(rows * 2):unsqueeze(2):expand { -1, 2, -1 }:flatten { 1, 2 } + 1", "(v + w):unsqueeze(2) * p",
    "(cube + 1):flatten { 3, 1 }", "(grid + 1):transpose()", "(rows + 1):rename():flip { 1, 2 }",
    "(rows - 1):unflatten(2, { 3, 1 }):squeeze(3):sum(1)", "rows:tile { 1, 2 }:transpose()",
  },
  indexing = {
    "v:select(1, -1)", "v:select(1, i)", "rows:select(1, i)", "rows:select(2, 2)",
    "cols:select(2, i)", "grid:select(1, 1)", "cube:select(3, -1)", "weights:select(1, i)",
    "v:select(1, t)", "v:narrow(1, 1, k)", "v:narrow(1, i, 1)", "rows:narrow(2, 2, 2)",
    "cols:narrow(2, k + 1, 0)", "weights:narrow(1, 2, k)", "v:flip(1)", "rows:flip(1)",
    "rows:flip(2)", "cube:flip(2)", "cube:flip(3)", "v:truncate(3)", "rows:truncate(k)",
    'v:truncate(k, { keep = "last" })', 'v:truncate(0, { keep = "last" })',
    'grid:truncate(2, { keep = "last" })', "v:slice { {} }", "v:slice { { 2, -2 } }",
    "v:slice { { i, far } }", "v:slice { { i } }", "v:slice { { step = -2 } }",
    "rows:slice { { far, -1, step = 3 } }", "v:slice { { 1, -1, step = i } }",
    "v:slice { { 1, s } }", "v:slice { { 2, 2 ^ 62, step = 2 ^ 62 } }",
    "grid:slice { {}, { 2, k } }", "grid:slice { i, -1 }",
    "cube:slice { { 2, -1 }, 1, { step = -1 } }", "rows:slice { C = { 2, 3 } }", "v:slice(i)",
    "v:slice(ids)", "rows:slice { ids, {} }", "cols:slice { { 1, 2 }, ids }",
    "grid:slice { order }", "rows:slice { ids:unsqueeze(2), T.tensor { 3, 1 } }", "v:slice(mask)",
    "rows:slice { mask }", "grid:slice(mask)", "cols:slice { {}, mask }", "grid:slice(grid:gt(0))",
    "cube:slice(cube:gt(9))", "rows:slice { {}, T.tensor { true, false, true } }",
    "v:slice(u:gt(0))", "v:slice(t:gt(0))", "one:slice(one:gt(0))", "v:index_select(1, ids)",
    "v:index_select(1, i)", "cols:index_select(2, mask)", "rows:index_select(2, { 3, 3, -2 })",
    "v:index_select(1, v)", "weights:index_select(1, words)", "weights[words]", "weights[{ i, 2 }]",
    "p[i]", "p[{ { 1, k } }]", "v:gather(1, ids)", "rows:gather(1, ids:unsqueeze(2))",
    "p:gather(1, ids)", "v:narrow(1, -2, 2)", "rows:narrow(1, 2, 1)",
    "wide:index_select(1, -words)", "rows:select(2, 1) * rows:select(2, -1)",
  },
  joins = {
    "v .. u", "v .. p", "p .. v", "T.cat { v, { 0.5 }, u, words }", "T.cat { rows, one, weights }",
    "T.cat({ rows, grid }, 2)", "T.cat({ rows, rows }, 2)", "T.cat({ cols, cols }, -1)",
    "T.cat { grid, grid }", "T.cat { rows, grid }", "T.cat { one, one }", "T.cat { v }",
    "T.stack { v, w }", "T.stack({ v, w, mask }, 2)", "T.stack({ grid, grid }, 2)",
    "T.stack { v, u }", "T.stack { s, t, 1 }", "T.stack { k * 2 ^ 30, k }",
    'T.stack({ one, one }, { name = "S" })', "T.stack { v:min(), v:max() }", "v:pad(1, 1, 2)",
    "v:pad(1, k, 0, { value = 1 })", "rows:pad(1, 0, 3, { value = s })", "rows:pad(2, 1, 0)",
    "cols:pad(2, 2, k)", "p:pad(1, 0, k)", "v:pad(1, far, 0)", "v:pad(1, 1, 0, { value = 0.5 })",
    "v:roll(1, 1)", "v:roll(far, 1)", "rows:roll(-1, 2)", "cube:roll(i, 3)", "p:roll(far, 1)",
    "v:shift(1)", "v:shift(-2, { value = 1 })", "v:shift(far)", "rows:shift(i, 1, { value = s })",
    "rows:shift(1)", "grid:shift(0)", "v:tile { 2 }", "v:tile { k, 2 }", "grid:tile { 2 }",
    "p:tile { k }", "t:tile { 0 }", "grid:tril()", "cube:triu(1)", "grid:diag()",
    "v:truncate(30):diag()", "rows:roll(2, 1)", "v:roll(-3, 1)", "rows:shift(-2, 1)",
    "rows:tril(-1)", "rows:triu(1)", "rows:tile { 3, 1 }",
  },
  searches = {
    "v:unique()", "grid:unique { counts = true }", "t:unique()", "v:nonzero()", "cube:nonzero()",
    "t:nonzero()", "words:bincount(5)", "words:bincount(k)",
    "(words - 1):bincount(k + 5, { base = 0 })", "v:histogram(3)", "v:histogram(k + 1)",
    "p:histogram(k + 1)", "grid:histogram(2)", "v:histogram { -1, 0, 2 }", "u:histogram(sorted)",
    "sorted:searchsorted(u)", 'sorted:searchsorted(s, { side = "right" })', "v:searchsorted(1)",
    "sorted:searchsorted(ids)", "sorted:searchsorted(s)",
    'sorted:searchsorted(w, { side = "right" })', "sorted:searchsorted(p)", "v:isin(u)",
    "T.isin(1, grid)", "order:isin(w)", "order:isin(words)", "v:isin { 1, 2 }",
    'v:index_of(u, { unknown = "zero" })', "v:index_of(v)", "order:index_of(k)",
    "v:bucketize(sorted)", "v:topk(1)", "v:topk(k)", "rows:topk(k, 1, { largest = false })",
    "rows:topk(2)", "v:median()", "rows:quantile({ 0.1, 0.5 }, 1)", "grid:quantile(0.3, 2)",
    "words:one_hot()", "words:one_hot(k + 5)", "words:one_hot(5)", "words:multi_hot(5)",
  },
  plans = {
    "v / 2 - v:mean()", "(rows - rows:mean(1)):abs()", "grid * s + t", "rows + one",
    "cube:maximum(t)", "grid:gt(grid:max(2, { keepdim = true, empty = 0 }))", "cols + v", "v + u",
    "v:idiv(s)", "cube + cube:sum(1):sum(2):unsqueeze(2)", "T.where(T.gt(s, 0), v, k)",
    "v:to 'uint64':lt(i)", "(v * w + s):sum()", "((rows - one) * t):std(1)", "grid:sum(1)",
    "cols:argmax(2)", "(grid * s):max()", "T.embedding(wide, words)",
    "T.embedding(wide, words):mean(1)", "T.embedding(wide, words):sum(2)",
    "(T.embedding(wide, words - 1, { padding = 0 }) * s):sum(1)", "T.embedding(rows, order)",
    "v:sort()", "rows:argsort(1)", "v:softmax()", "grid:cumsum(1)", "v:diff()", "v:cummax()",
    "v:ranks()", "v:fill_forward()", 'v:rolling("std", 3, { min_count = 1 })', "cols:ewm(0.5)",
    'v:rolling("mean", k + 1)', 'rows:rolling("max", 41, 1, { min_count = k })',
    'p:rolling("sum", far)', "grid:ewm(1 / (k + 1))", "p:ewm(1 / (k + 2))", "v:cummin()",
    "v:log_softmax()", "v:logsumexp()", 'v:rolling("mean", 5, { min_count = 2 })',
    'v:rolling("min", 64, { min_count = 1 })', "rows:cumsum(1)",
    "rows:tile { 1, 3 }:sign():cumprod(1)", "rows:logsumexp(1)", "rows:argmin(1)",
    "rows:tile { 1, 3 }:max(1)", "rows:tile { 1, 3 }:var(1)", "rows:mean(1, { skipnan = true })",
  },
  writes = {
    "v:clone():assign_({ -1 }, 0)", "v:clone():assign_(i, s)", "v:clone():assign_(mask, 1)",
    "v:clone():assign_(mask, s)", "v:clone():assign_(mask, w:slice(mask))",
    "v:clone():assign_(ids, u)", "rows:clone():assign_({ mask }, one)",
    "rows:clone():assign_({ { 2, k }, 2 }, t)", "grid:clone():assign_({ i }, u)",
    "grid:clone():assign_(mask, u)", "v:clone():assign_({}, w)",
    "cols:clone():assign_({ {}, ids }, u)", "v:clone():assign_({ { 1, 2 } }, { 1, 0 })",
    "v:clone():assign_({ 1 }, 0.5)", "v:clone():assign_({ { step = -1 } }, v)",
    "v:clone():scatter_(1, ids, u)", "v:clone():scatter_add_(1, ids, 1)",
    "rows:clone():scatter_(1, ids:unsqueeze(2), one)",
    "grid:clone():scatter_add_(1, ids:unsqueeze(1), u)", "v:clone():fill_(s)",
    "rows:clone():copy_(one)", "v:clone():maximum_(t)", "rows:clone():index_add_(1, order, rows)",
    "v:clone():scatter_add_(1, order, w)",
  },
  algebra = {
    "v:dot(w)", "v:outer(u)", "rows:transpose():matmul(rows)", "rows:matmul(weights:transpose())",
    "square:solve(v)", "square:inv()", "square:det()", "square:cholesky()", "square:eigh()",
    "grid:inv()", "rows:qr()", "grid:svd()", 'T.einsum("ij,ik->jk", rows, grid)',
    'T.einsum("ij,kj", rows, weights)', 'T.einsum("i,i", v, u)', 'T.einsum("...j,->...", cube, t)',
    'T.contract(rows, cols, "C")', 'T.contract(rows, grid, "N")',
    'T.einsum("ij,ki->kj", rows, cols)', 'T.einsum("ij,ik->ik", rows, grid)', "cols:matmul(v)",
    "v:matmul(grid)", "rows:cdist(weights)", "rows:cov()", "square:slogdet()", "square:pinv()",
  },
  constructors = {
    "T.zeros { k, 2 }", 'T.ones({ 2, k }, { dtype = "int8", names = { "a", "b" } })',
    "T.full({ k }, s)", "T.full({ k, 3 }, one)", "T.full({ 2 }, t)", "T.zeros { far }",
    "T.range(k)", "T.range(i, far, -3)", 'T.range(far, 5, { dtype = "uint8" })',
    "T.range(0, s, 0.5)", "T.range(1, 3, far)", "T.eye(k % 9)", "T.linspace(0, s, k)",
    "T.linspace(-1, 2, 1500 + k)", "T.full_like(p, s)",
  },
  refusals = {
    "v:slice(T.gt(s, 0))", "v:tril()", "cube:diag()", "p:clone():assign_(i, 0)", "v:select(1, 0)",
    "v:select(2, 1)", "v:narrow(1, 1, -1)", "s .. v", "T.cat { v, rows }", "v:bincount(-1)",
    "v:ewm(-k)",
  },
  draws = {
    "T.rand { k }", 'T.randn({ k, 3 }, { dtype = "float32" })', "T.randint({ k }, 1, 6)",
    "T.randint({ 2 }, 0, k)", 'T.randint({ k }, far, 100, { dtype = "int8" })',
    "T.randint({}, i, k)", "T.randperm(k)",
  },
}

return ragged
