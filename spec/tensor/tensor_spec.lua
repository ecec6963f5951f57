local T = require "lutensor"
local expect = require "spec.support.expect"
local same = expect.same

local function grid()
  return T.tensor({ { 11, 12, 13 }, { 21, 22, 23 } }, { names = { "row", "col" } })
end

describe("a tensor", function()
  it("has properties", function()
    local x = grid():transpose()
    same(
      { x.shape, x.strides, x.dtype, x.ndim, x.names, #x },
      { { 3, 2 }, { 1, 3 }, "float64", 2, { "col", "row" }, 3 }
    )
    same(
      { T.is_tensor(x), T.is_tensor {}, T.is_tensor(), x:is_contiguous() },
      { true, false, false, false }
    )
  end)

  it("gives its values out", function()
    local rows = {}
    for i, row in grid():rows() do
      rows[i] = row:totable()
    end
    same(rows, { { 11, 12, 13 }, { 21, 22, 23 } })
    same(grid():to("uint8"):transpose():bytes(), "\11\21\12\22\13\23")
  end)

  it("has operators", function()
    local x = T.tensor { 1, -2 }
    same(
      { x + 1, 1 - x, x * x, x / 2, x % 3, x ^ 3, -x },
      { { 2, -1 }, { 0, 3 }, { 1, 4 }, { 0.5, -1 }, { 1, 1 }, { 1, -8 }, { -1, 2 } }
    )
    same({ x .. { 5 }, "x = " .. x }, { { 1, -2, 5 }, "x = " .. tostring(x) })
    same({ x == x:to "int8", x == x:unsqueeze(1), x == -x }, { true, false, false })
    same({ T.tensor { 1 } < T.tensor(2), T.tensor { 3 } <= T.tensor(2) }, { true, false })
  end)
end)

describe("brackets", function()
  local ids, mask = T.tensor { 3, 1 }, T.tensor { true, false, true }
  -- An index, what it reads, and the first row after 0 is assigned through it.
  local FORMS = {
    { -1, { 21, 22, 23 }, { 11, 12, 13 } },
    { { 1, 2 }, 12, { 11, 0, 13 } },
    { { { 1 }, { 2, 99 } }, { { 12, 13 } }, { 11, 0, 0 } },
    { { 1, { step = -2 } }, { 13, 11 }, { 0, 12, 0 } },
    { { 1, { 1, 0 } }, {}, { 11, 12, 13 } },
    { { 1, { -math.huge, 1 } }, { 11 }, { 0, 12, 13 } },
    { { col = 2 }, { 12, 22 }, { 11, 0, 13 } },
    { { {}, ids }, { { 13, 11 }, { 23, 21 } }, { 0, 12, 0 } },
    { { T.tensor { 2, 1 }, ids }, { { 23, 21 }, { 13, 11 } }, { 0, 12, 0 } },
    { { 1, mask }, { 11, 13 }, { 0, 12, 0 } },
    { T.tensor { { 2 } }, { { { 21, 22, 23 } } }, { 11, 12, 13 } },
    { grid():mod(2):eq(0), { 12, 22 }, { 11, 0, 13 } },
  }

  it("read and write in every form", function()
    for _, form in ipairs(FORMS) do
      local x = grid()
      same(x[form[1]], form[2])
      x[form[1]] = 0
      same(x[1], form[3])
    end
  end)

  it("give views, except for ids and masks", function()
    local x = grid()
    x[2]:fill_(0)
    x[{ {}, ids }]:fill_(7)
    same(x, { { 11, 12, 13 }, { 0, 0, 0 } })
  end)

  it("let the last write to a position win", function()
    local x = T.zeros { 2 }
    x[T.tensor { 1, 1 }] = { 5, 6 }
    same(x, { 6, 0 })
  end)
end)

describe("writes", function()
  it("give what copies would, whatever overlaps", function()
    local a = T.range(300 * 300):reshape { 300, 300 }
    local want = a + a:transpose() + a[1]
    assert.is_true(T.add(a + a:transpose(), a[1], { out = a }) == want)
    want = a + a:transpose()
    assert.is_true(a:add_(a:transpose()) == want)
    local x = T.range(4)
    x[{ { 2, 4 } }] = x[{ { 1, 3 } }]
    x[T.tensor { 4, 3, 2, 1 }] = x
    same(x, { 3, 2, 1, 1 })
    local m = T.tensor { { 1, 2 }, { 3, 4 } }
    same(T.matmul(m, m, { out = m }), { { 7, 10 }, { 15, 22 } })
  end)

  it("are allowed where windows interleave without touching", function()
    local x = T.zeros { 8 }
    x:unfold(1, 4, 2)[{ {}, { step = 3 } }]:add_(1)
    same(x, { 1, 0, 1, 1, 1, 1, 0, 1 })
  end)

  it("stream large results whole", function()
    local x = T.range(2 ^ 21 + 3)
    local y = (x[{ { 2, -1 } }] + 1):clone()
    same({ y[1], y[-1], y:sum() }, { 3, #x + 1, (#x + 4) * (#x - 1) / 2 })
  end)
end)

it("misuse is explained at the caller's line", function()
  expect.refusals({ x = grid() }, {
    { "x[0]", "count from 1" },
    { "x[{1, 4}]", "dim 2 (col)", "4 is outside 1..3" },
    { "x[1.5]", "whole number" },
    { "x[{1, 1, 1}]", "2 dims" },
    { "x[{{1, 2, 3}}]", "index_select" },
    { "x[{nil, 2}]", "write {}" },
    { "x[{1, row = 2}]", "twice" },
    { "x[T.tensor{1, 5}]", "id 5 at position 2" },
    { "x[T.tensor{true}]", "mask" },
    { "x[1] = {1, 2}", "{2}", "3" },
    { "x:to('int8')[1] = 0.5", "int8", "0.5" },
    { "x.shape = {}", "cannot be set" },
    { "x:sume()", 'did you mean "sum"' },
    { "x:cat{x}", "T.cat(" },
    { "x + T.ones{2}", "add: ", "{row = 2, col = 3} and {2}" },
    { "x + 'a'", "b must be a tensor" },
    { "x < x", "lt" },
    { "#T.tensor(1)", "scalar" },
    { "x:mean(3)", "mean: dim 3" },
    { "x:sum(0)", "dims count from 1" },
    { "x:sum{1, 1}", "twice" },
    { "x:reshape(3, 2)", "x:reshape{3, 2}" },
    { "x:reshape{4, -1}", "6 elements" },
    { "x:narrow(2, 3, 2)", "do not fit" },
    { "x:matmul(T.ones{2, 2})", "3 columns", "2 rows" },
    { "x:add(1, {out = T.ones{3, 2}})", "target" },
    { "x:bitwise_not()", "float64" },
    { "T.zeros{1}:expand{4}:add_(1)", "share memory" },
    { "T.zeros{1}:expand{4}[1] = 1", "share memory" },
    { "x:to('int8'):scatter_add_(1, {{1}}, T.tensor(0.5))", "float64", "int8" },
    { "x:sum(1, true)", "keepdim" },
    { "T.zeros{5}:unfold(1, 3, 1):fill_(1)", "share memory" },
    { "T.cat{x, T.ones{2, 2}}", "tensor 2" },
    { "T.zeros{0}:max()", "empty" },
  })
end)
