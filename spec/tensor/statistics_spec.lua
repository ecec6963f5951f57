local T = require "lutensor"
local expect = require "spec.support.expect"
local order = require "spec.support.order"
local int64 = require("spec.support.dialect").int64
local same = expect.same

local inf, nan = math.huge, 0 / 0

describe("reductions", function()
  it("give a length whose squares float64 cannot hold", function()
    local sizes = T.tensor { 2 ^ 1000, 2 ^ -1070, 1, 0 }
    local x = T.outer(sizes, { 3, 4, nan })
    assert.is_true(x:norm(2, { skipnan = true }) == sizes * 5)
    local uneven = T.batch { { 3 * 2 ^ 1000, 4 * 2 ^ 1000 }, { inf }, { 2 ^ -1000 } }
    assert.is_true(uneven:norm().data == T.tensor { 5 * 2 ^ 1000, inf, 2 ^ -1000 })
  end)

  it("say which result has nothing but NaN", function()
    local x = T.tensor { { 1, nan }, { 2, nan } }
    expect.refusals({ x = x }, { { "x:min(1, {skipnan = true})", "result 2 of 2" } })
  end)

  it("stay accurate along every dim", function()
    local tenth = T.tensor(0.1, { dtype = "float32" })
    for dim, shape in ipairs { { 2e6, 3 }, { 3, 2e6 } } do
      same(tenth:expand(shape):contiguous():mean(dim), tenth:expand { 3 })
      same(T.full(shape, 0.1):sum(dim), { 2e5, 2e5, 2e5 }, 1e-14)
    end
  end)

  it("keep a small variance about a large offset", function()
    local x = (T.range(4e5):mod(2) + 1e6):to("float32"):unsqueeze(2):tile { 1, 3 }
    same(
      { x:var(1), x:transpose():contiguous():std(2) },
      { { 0.25, 0.25, 0.25 }, { 0.5, 0.5, 0.5 } }
    )
    same(T.var({ 1, 2, 6 }, { correction = 1 }), 7)
  end)

  it("keep it in doubles too, where a mean is rounded more coarsely than the spread", function()
    local x = T.range(39999):mod(3) + 1e12 -- as many of each of three neighbours
    local columns = x:unsqueeze(2):tile { 1, 2 }
    same({ x:var(), x:var { skipnan = true }, columns:var(1)[2] }, { 2 / 3, 2 / 3, 2 / 3 }, 1e-13)
    same(T.full({ 40000 }, 1e305):var(), math.huge) -- as in NumPy, whose sum overflows too
  end)

  it("find the first extreme of a long line, and let NaN through", function()
    local x = T.zeros { 1e6 }
    x[7e5], x[9e5] = 1, 1
    same(x:argmax(), 7e5)
    x[8e5] = nan
    same(
      { x:argmax(), x:argmin(), x:min(), x:median(), x:argmax { skipnan = true } },
      { 8e5, 8e5, nan, nan, 7e5 }
    )
  end)

  it("cope with infinities", function()
    same(
      { T.logsumexp { -inf, -inf }, T.logsumexp { inf, 0 }, T.logsumexp { 1e3, 1e3 } },
      { -inf, inf, 1e3 + math.log(2) }
    )
    same({ T.median { inf, inf }, T.quantile({ 1, inf }, 0) }, { inf, 1 })
    same(
      { T.softmax { -inf, -inf }, T.softmax { 1e3, -inf }, T.log_softmax { -inf } },
      { { 0, 0 }, { 1, 0 }, { -inf } }
    )
    same(T.softmax { -inf, nan }, { nan, nan })
  end)
end)

describe("order", function()
  it("is right across the whole range of each kind of key", function()
    T.seed(1)
    local floats = T.randn { 3000 } * T.randint({ 3000 }, -30, 30):exp()
      .. { inf, -inf, nan, 0, -0.0, 0 }
    for _, x in ipairs { floats, floats:to "float32", floats:to "int32" } do
      for _, descending in ipairs { false, true } do
        local want = order.positions(x:totable(), descending)
        same(x:argsort { descending = descending }, want)
        same(select(2, x:topk(100, { largest = descending })), { unpack(want, 1, 100) })
      end
    end
  end)

  it("orders 64-bit integers that one double stands for #int64", function()
    local big = int64(2 ^ 62)
    same(T.argsort { big + 1, -big, big }, { 2, 3, 1 })
    same(T.tensor({ big + 1, -big, big }):to("uint64"):argsort(), { 3, 1, 2 })
  end)

  it("gives the same quantiles by selection as by sorting", function()
    T.seed(2)
    local x, levels = T.randn { 5001 }, { 0, 0.01, 0.3333, 0.5, 0.9, 0.999, 1 }
    local together = x:quantile(levels)
    for k, q in ipairs(levels) do
      same({ x:quantile(q), together[k] }, { order.quantile(x:totable(), q), x:quantile(q) }, 1e-15)
    end
  end)

  it("counts", function()
    same({ T.unique({ nan, 2, nan, -0.0, 0 }, { counts = true }) }, { { 0, 2, nan }, { 2, 1, 2 } })
    same({ T.histogram({ 0, 1, 2, 4 }, 2) }, { { 2, 2 }, { 0, 2, 4 } })
    same({ T.histogram({ 3, 3 }, 1) }, { { 2 }, { 2.5, 3.5 } })
    same({ T.searchsorted({ 1, 3, nan }, { nan, 3 }), T.index_of({ 5, 7 }, 7) }, { { 3, 2 }, 2 })
  end)

  it("refuses what it cannot answer", function()
    expect.refusals({}, {
      { "T.topk({1, 2}, 3)", "k is 3", "size 2" },
      { "T.quantile({1}, 50)", "0 to 1", "50" },
      { "T.searchsorted({2, 1}, 1)", "sorted" },
      { "T.index_of({5, 7}, {5, 6})", "6 at position 2", "zero" },
      { "T.bincount({1, 0}, 2)", "base" },
      { "T.histogram({1, 0 / 0}, 2)", "NaN" },
      { "T.histogram({1}, 0)", "at least one" },
      { "T.argmax({0 / 0}, {skipnan = true})", "NaN", "empty" },
      { "T.cumsum(1)", "dim" },
    })
  end)
end)
