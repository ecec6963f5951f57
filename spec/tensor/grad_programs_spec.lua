-- Finite differences for control flow, for batches as lists, and for the forms of calls that the
-- cases of spec/tensor/operations/ leave out.
local R = require "spec.support.reference"
local T = require "lutensor"
local dialect = require "spec.support.dialect"
local slopes = require "spec.support.slopes"

-- An indented line goes on from the one before.
-- Each is written for one example. x has 1 to 5 rows of 3, w is 3 x 3, and s is of rank 0.
local FOR_ONE_EXAMPLE = [[
T.cond(T.gt(x:size(1), 2), function() return x:matmul(w):sum(1) end, function() return w[1] * s end)
T.cond(T.gt(x:size(1), 1),
  function(y) return T.cond(T.gt(y:size(1), 3),
  function() return y * w:log()[2] end, T.exp, x * s) end, T.sin, x)
T.cond(T.gt(x:size(1), 2), function() return {w, x:sum()} end, function() return {w * w, 1} end)
T.while_loop(function(_, n) return T.gt(n, 1) end,
  function(y, n, unused) return (y:matmul(w) + x):tanh(), n - 1, unused * s end, x, x:size(1), w)
(T.while_loop(function(_, n) return T.gt(n, 0) end,
  function(h, n) return h * s + x:select(1, n), n - 1 end, w[1], x:size(1)))
T.scan(function(h, row) h = (w:matmul(h) + row):tanh() return h, h * s end, w[2], x)
T.scan(function(h, row) return {h[2] * row.a, h[1] + row.b}, w, h[1] end, {w[1], w[2]}, {a = x, b =
    x * s}, {reverse = true, outputs = 2})
T.scan(function(h, row) return T.cond(T.gt(row:sum(), 1.8),
  function() return h * row end,
  function() return h + x:mean(1) end) end, w[1], x)
T.scan(function(h, row) return h + T.scan(function(t, v) return t * v + s end, 1, row) end, 0, x)
T.scan(function(h, id) return h * s + T.embedding(w, id) end, 0, x:argmax(2))
T.cond(T.gt(x:size(1), 2),
  function(parts) return parts[1] end,
  function(parts) return parts[3] end, (x * s):unbind(2))
x * x:narrow(1, 1, T.where(T.gt(x:size(1), 3), 1, x:size(1)))
w:slice(x:argmax(2))
w:select(1, x:size(1) % 3 + 1)
w:narrow(2, -2, x:size(1) % 2 + 1)
w:index_select(2, x:argmin(2))
w:gather(2, x:argsort(2):narrow(1, 1, 1))
w:slice {x:size(1) % 3 + 1, {2, 3}}
w:tile {x:size(1), 1}
w:topk(x:size(1) % 3)
T.embedding(w, x:argsort(2) - 1, {base = 0, padding = 1})
x:slice(x:gt(0.5))
T.embedding(w, x:argmax(2)):mean(1)
T.embedding(w, x:argmax(2) - 1, {base = 0, padding = 1}):sum(1)
x:slice {{step = -1}, T.tensor {3, 3}}
T.tensor {{s, 1}, {x:sum(), w:sum()}}
T.from_data({2}, {s, x:mean()})
T.stack {s, x:max(), 2}
x .. w
T.cat {w[1], {s, 1}}
T.full({x:size(1)}, s)
T.full_like(x, s)
T.linspace(s, x:sum(), 4)
T.range(s, 5.01 + s * 5, 1 + s)
T.one_hot(x:argmax(2), 3, {on = s, off = w:sum(), dtype = "float64"})
x:pad(1, 1, 2, {value = s})
x:shift(1, 1, {value = s})
x:ewm(s / 2, 1)
x:clamp(s / 2, w[1])
x:clamp(nil, s)
T.pow(2, x)
x ^ 0
T.lgamma(x - 3)
x:masked_fill(x:gt(0.9), 0 / 0):ewm(0.3, 1)
x:masked_fill(x:gt(0.9), 0 / 0):fill_forward(1)
x:masked_fill(x:gt(0.9), 0 / 0):rolling("std", 3, 1, {min_count = 2})
x:rolling("max", 2, 1)
x:rolling("mean", 9, 1, {min_count = 1})
x:rolling("min", x:size(1), 1)
x:quantile({0.3, 0.8}, 1)
x:quantile {0.4}
x:flatten {2, 1}
x:unfold(1, 1, 2)
x:flatten():unfold(1, 3, x:size(1))
x:var(1, {correction = 0.5})
x:norm(2, {p = 3})
x:norm {p = 1.5}
T.einsum("ij,jj->i", x, w)
T.einsum("...j,kj", x, w)
T.einsum("ij,kl->k", x, w)
T.einsum("ij,jk,ik->", x, w, x)
T.einsum("ij,jk", x:sum(2, {keepdim = true}), w)
x:matmul(w[1])
w[1]:matmul(x:transpose())
w:matmul(x:mean(1))
w[1]:matmul(x:mean(1))
x:mean(1):matmul(w)
w[1]:dot(x:sum(1))
x:matmul(T.stack {w, w * w})
T.stack({w, w * w}):matmul(x:transpose())
x:mean(1):matmul(T.stack {w, w})
T.stack({w, w}):matmul(x:mean(1))
w[1]:matmul(T.stack({x, x * x}):transpose())
x:qr()
x:svd()
select(2, x:qr())
select(3, x:svd())
x:pinv()
T.lstsq(x, x:square():sum(2))
(w + T.eye(3) * 3):solve(x:transpose())
x:flatten():rfft(4)
x:flatten():rfft(7)
x:narrow(2, 1, 2):irfft(5)
x:narrow(2, 1, 2):irfft(2)
x:flatten():stft(3, {hop = 2, window = w[1]})
T.nn.attention(x, x:matmul(w), x, {causal = true})
T.nn.attention(w, x, x, {mask = x:transpose(), scale = 2})
T.nn.attention(x, w, w, {mask = x:gt(0.7)})
T.nn.conv1d(x:transpose(), w:unsqueeze(2), w[1], {groups = 3, padding = "same", dilation = 2})
T.nn.conv1d(x:transpose(), w:unsqueeze(3), nil, {stride = 4, padding = 3})
T.nn.conv2d(T.stack({x, x * x}):unsqueeze(2), w:narrow(1, 1, 2):reshape {1, 1, 2, 3}, nil, {padding
    = "same"})
T.nn.max_pool2d(x:unsqueeze(1), {1, 2}, {stride = 1})
T.nn.avg_pool2d(x:unsqueeze(1), {1, 2}, {stride = {2, 1}})
T.nn.cross_entropy(x:matmul(w), x:argmax(2) - 1, {base = 0})
T.nn.dropout(x * s, 0)
T.nn.gelu(x:sum())
T.interp(s, {0, 1, 2}, x:sum(1))
T.nn.linear(w, x)
x:rename {"t", "k"} * w:narrow(1, 1, 1):rename({"t", "k"}):transpose()
x:rename {"t", "k"} * x:sum(2):rename {"t"}
x:rename({"t", "k"}):slice {k = 2}
T.stack({x, x * x, x}):rename({"h", "t", "k"}):unsqueeze(1, {name = "a"}):matmul(T.stack({w, w, w *
    w}):unsqueeze(2):rename {"h", "a", "k", "j"})
T.nn.attention(w:rename {"q", "d"}, (w * s):rename {"k", "d"}, w:rename {"k", "v"}, {mask = (w *
    x:sum()):rename {"q", "k"}})
]]

-- These take a batch as a list.
local FOR_BATCHES = [[
x.data
x:packed()
x:padded {side = "left", value = s, length = 7}
x:sum(1).data
x:transpose().data
x:matmul(x:transpose()).data
x[2]
x[{{2, 3}}]
x[T.tensor {3, 1, 3}]
x[x:size(1):gt(2)]
x:sum()[1]
x:examples()
T.batch(w) * s
T.batch {w, w[{{2, 3}}], {{s, 1, 1}}}
T.batch_from_packed(w, {1, 0, 2})
T.batch_from_padded(x.data * s, x.mask, x.dims)
T.batch(w[1]) * s
T.cond(T.gt(x:size(1), 2), function() return x - x.data:mean() end, T.exp, x)
T.matmul({indptr = {0, 2, 2, 3}, indices = {0, 2, 2}, data = w[1], shape = {3, 3}}, w)
T.dense {indptr = {0, 3}, indices = {1, 1, 0}, data = w[2], shape = {1, 2}}
T.frame({key = {1, 2, 1}, value = w[1]}):sort_by("key").value * 1
T.frame({value = w[1]}):tensor()
T.frame({list = x:sum(2)}):head(3).list
T.frame({key = {1, 2, 1}, value = w[1]}):group_by("key").value:cumsum()
(function(g) return g:ungroup({share = g.value / g.value:sum()}).share end)(
  T.frame({key = {2, 1, 2}, value = w[1]}):group_by "key")
T.nn.conv1d(x:narrow(1, 2, x:size(1) - 1):transpose(), w:unsqueeze(1), nil, {padding = 2})
]]

local function compile(line)
  local env = setmetatable({ T = T }, { __index = _G })
  return assert(dialect.compile("local x, w, s = ... return " .. line, "=program", env))
end

local function inputs_with(rows)
  local function random(shape)
    return slopes.noise(T.zeros(shape))
  end
  local function example(count)
    return random { count, 3 }
  end
  local x = type(rows) == "table" and T.batch(R.map_list(rows, example)) or example(rows)
  return { x, random { 3, 3 }, random {} }
end

-- Each result is checked by itself, so that a fault in one is not lost among the others.
local function each_result(fn, inputs, check)
  for k = 1, select("#", fn(R.unpack(inputs))) do
    local ok, fault = pcall(check, function(...)
      return (select(k, fn(...)))
    end)
    if not ok then error(("result %d: %s"):format(k, fault), 0) end
  end
end

for line in FOR_ONE_EXAMPLE:gsub("\n +", " "):gmatch "[^\n]+" do
  it("the gradient of " .. line, function()
    math.randomseed(1)
    local plain, batched = inputs_with(4), inputs_with { 4, 1, 2, 5 }
    each_result(compile(line), plain, function(fn)
      assert(slopes.check(fn, plain) == 3)
      assert(slopes.check(fn, batched) == 3)
      slopes.check_law(fn, batched, 4)
    end)
    if os.getenv "LUTENSOR_SPEC_AGAIN" then return end
    slopes.check_second(compile(line), batched)
    slopes.check(slopes.per_example_gradient(compile(line)), batched)
  end)
end

for line in FOR_BATCHES:gsub("\n +", " "):gmatch "[^\n]+" do
  it("the gradient of " .. line, function()
    math.randomseed(1)
    local inputs = inputs_with { 4, 1, 2, 5 }
    each_result(compile(line), inputs, function(fn)
      local function totals(...)
        return slopes.total_score(fn(...))
      end
      assert(slopes.check(totals, inputs) == 3)
      slopes.check_second(totals, inputs)
    end)
  end)
end
