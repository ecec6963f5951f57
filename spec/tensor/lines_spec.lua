-- Operations along a dim, at the sizes where each of their routes begins.
local R = require "spec.support.reference"
local T = require "lutensor"
local expect = require "spec.support.expect"
local layouts = require "spec.support.layouts"
local order = require "spec.support.order"
local same = expect.same

local function listed(x)
  return x:to("float64"):totable()
end

-- Each gives float64 values of a shape, which every dtype that is tried can be cast from.
local SPREADS = {
  wide = function(shape)
    return T.randn(shape) * 1e5
  end,
  few = function(shape)
    return T.randint(shape, 0, 5):to "float64"
  end,
  -- Keys that differ only in their lowest bits, beside others that are far away.
  clustered = function(shape)
    return (T.randint(shape, 0, 300) * 2 ^ -52 + 1) * (T.randint(shape, 0, 1) * 2 - 1)
  end,
  special = function(shape)
    local values = T.tensor { 0 / 0, -1 / math.huge, 0, math.huge, -math.huge, 1 }
    return values:index_select(1, T.randint(shape, 1, 6):flatten()):reshape(shape)
  end,
  falling = function(shape)
    return T.randint(shape, 0, 200):sort { descending = true }
  end,
}

local SPREAD_NAMES = { "wide", "few", "clustered", "special", "falling" }

local function check_order(x, descending)
  local n = x:size(2)
  local sorted = x:sort { descending = descending }
  local positions = x:argsort { descending = descending }
  local k = math.ceil(n / 20)
  local _, first = x:topk(k, { largest = descending })
  local medians = x:median(2)
  for _, i in ipairs(#x > 1 and { 1, #x } or { 1 }) do
    local list = listed(x[i])
    local wanted = T.tensor(order.positions(list, descending), { dtype = "int64" })
    assert(positions[i] == wanted, "argsort")
    assert(first[i] == wanted:narrow(1, 1, k), "topk")
    assert(sorted[i]:bytes() == x[i]:index_select(1, wanted):bytes(), "sort")
    if x[i]:isfinite():all() then same(medians[i], order.quantile(list, 0.5), 1e-6) end
  end
end

describe("lines", function()
  before_each(function()
    T.seed(3)
  end)

  for _, dtype in ipairs { "float32", "float64", "int64", "uint8" } do
    it("of " .. dtype .. " are put in order, whatever their length and spread", function()
      for turn, n in ipairs { 2, 3, 7, 17, 32, 33, 64, 65, 129, 256, 300, 2100 } do
        for k, name in ipairs(SPREAD_NAMES) do
          local x = SPREADS[name]({ n > 32 and 2 or 37, n }):to(dtype)
          check_order(x, (turn + k) % 2 == 0)
        end
      end
    end)
  end

  -- Sorting so many in Lua would be slow, and checking each pair of neighbours is enough.
  local function check_long(x)
    local list, positions = listed(x), listed(x:argsort())
    local seen = {}
    for rank, position in ipairs(positions) do
      assert(not seen[position], "a position is repeated")
      seen[position] = true
      local previous = positions[rank - 1]
      if previous then
        local a, b = list[previous], list[position]
        local ties = a == b or (a ~= a and b ~= b)
        assert(ties and previous < position or not ties and (a < b or b ~= b), "out of order")
      end
    end
    local wanted = T.tensor(positions, { dtype = "int64" })
    assert(x:sort():bytes() == x:index_select(1, wanted):bytes(), "sort")
    assert(select(2, x:topk(50, { largest = false })) == wanted:narrow(1, 1, 50), "topk")
  end

  it("that are long are shared between threads", function()
    for _, dtype in ipairs { "float32", "float64", "int32" } do
      for _, name in ipairs(SPREAD_NAMES) do
        check_long(SPREADS[name]({ 70001 }):to(dtype))
      end
      check_long(T.where(T.rand({ 20000 }):lt(0.9), 7, SPREADS.wide { 20000 }):to(dtype))
      check_long(T.range(20000):to(dtype))
    end
    check_long(SPREADS.wide({ 2 ^ 19 + 1 }):to "float32")
  end)

  it("give quantiles that skip NaN, by selection", function()
    for _, dtype in ipairs { "float32", "float64" } do
      local x = T.randn({ 5000 }, { dtype = dtype })
      local list = x:totable()
      local holed = x .. T.full({ 700 }, 0 / 0, { dtype = dtype })
      for _, qs in ipairs { { 0 }, { 1 }, { 0.31, 0.3 }, { 0.9, 0.1, 0.5 } } do
        local wanted = R.map_list(qs, function(q)
          return order.quantile(list, q)
        end)
        same(holed:quantile(qs, { skipnan = true }), wanted, 1e-6)
      end
    end
  end)

  local function running(list, multiply)
    local total = multiply and 1 or 0
    return R.map_list(list, function(value)
      total = multiply and total * value or total + value
      return total
    end)
  end

  local function log_softmax(list)
    local sum = 0
    for _, value in ipairs(list) do
      sum = sum + math.exp(value)
    end
    return R.map_list(list, function(value)
      return value - math.log(sum)
    end)
  end

  local SHAPES = {
    { 300, 3 },
    { 2, 9 },
    { 3, 7 },
    { 4, 50 },
    { 17, 13 },
    { 5, 24 },
    { 70, 29 },
    { 19, 517 },
    { 16, 33001 },
  }

  for _, dtype in ipairs { "float16", "float32", "float64" } do
    it("of " .. dtype .. " give the same bits one by one as side by side", function()
      for _, shape in ipairs(SHAPES) do
        local x = (T.randn(shape) * 0.002 + 1):to(dtype)
        x[{ 1 }] = -math.huge
        local columns = x:transpose():contiguous()
        for _, op in ipairs { "cumsum", "cumprod", "softmax", "log_softmax" } do
          local by_rows = x[op](x, 2)
          assert(columns[op](columns, 1):transpose():bytes() == by_rows:bytes(), op)
          assert(x[-1][op](x[-1]):bytes() == by_rows[-1]:bytes(), op)
        end
        local list, tolerance = listed(x[-1]), layouts.TOLERANCE[dtype]
        same(listed(x:cumsum(2)[-1]), running(list), tolerance)
        same(listed(x:cumprod(2)[-1]), running(list, true), tolerance)
        same(listed(x:log_softmax(2)[-1]), log_softmax(list), tolerance)
        same(x:softmax(2)[-1]:to("float64"):sum(), 1, tolerance)
        same(x:softmax(2)[1]:count_nonzero(), 0)
      end
    end)
  end

  it("run along the middle dim of a stack, in any layout", function()
    for _, inner in ipairs { 3, 21, 300 } do
      local x = T.randint({ 7, 40, inner }, -9, 9, { dtype = "int32" })
      local last = x:transpose(2, 3):contiguous()
      for _, layout in ipairs { "contiguous", "transposed", "reversed", "stepped" } do
        local y = layouts.arrange[layout](x)
        assert(y:cumsum(2) == last:cumsum(3):transpose(2, 3), layout)
        assert(y:softmax(2) == last:softmax(3):transpose(2, 3), layout)
      end
      same(x:cumsum(2)[7]:select(2, inner), running(last[7][inner]:totable()))
    end
  end)
end)
