-- Searches and counts, against plain Lua, with the sizes and values that lead to each route.
local R = require "spec.support.reference"
local T = require "lutensor"
local expect = require "spec.support.expect"
local trials = require "spec.support.trials"
local any_of, check = trials.any_of, trials.check

local NAN, MINUS_ZERO = 0 / 0, -1 / math.huge

before_each(function()
  math.randomseed(1)
end)

local function vector(dtype, count, draw)
  return trials.drawn(dtype, { count }, function(_, i)
    return draw(i)
  end)
end

local function between(low, high, scale)
  return function()
    return math.random(low, high) * (scale or 1)
  end
end

-- An array with fn of each value of x.
local function mapped(dtype, x, fn)
  return R.build(dtype, x.dims, function(_, i)
    return fn(x.values[i])
  end)
end

describe("unique", function()
  local function check_unique(x)
    local distinct, counts, nans = {}, {}, 0
    for _, value in ipairs(x.values) do
      if value ~= value then
        nans = nans + 1
      elseif counts[value] then
        counts[value] = counts[value] + 1
      else
        distinct[#distinct + 1], counts[value] = value, 1
      end
    end
    table.sort(distinct)
    if nans > 0 then distinct[#distinct + 1] = NAN end
    local want = R.from_list(x.dtype, distinct)
    local values, totals = trials.tensor(x):unique { counts = true }
    check(values, want)
    check(trials.tensor(x):unique(), want)
    check(
      totals,
      mapped("int64", want, function(value)
        return counts[value] or nans
      end)
    )
  end

  it("takes every dtype and shape", function()
    for _, dtype in ipairs(R.ALL) do
      for _, shape in ipairs { { 0 }, { 1 }, { 63 }, { 7, 30 }, { 40, 51 } } do
        check_unique(R.random(dtype, trials.dims_of(shape), -20, 20))
      end
    end
  end)

  it("counts close integers, hashes few values, and sorts many", function()
    check_unique(vector("int8", 40001, between(-128, 127)))
    check_unique(vector("int32", 40001, between(-5000, 5000)))
    check_unique(vector("int64", 70001, between(-300, 300, 2 ^ 40)))
    check_unique(vector("float32", 70001, between(-300, 300, 0.25)))
    check_unique(vector("float64", 9001, between(1, 30000, 0.5)))
  end)

  it("stops hashing when the later values turn out to be varied", function()
    check_unique(vector("float64", 40001, function(i)
      return i < 33000 and 0.5 or i
    end))
  end)

  it("keeps one NaN, and the first of the two zeros", function()
    for _, count in ipairs { 30, 3000, 40001 } do
      for _, zero in ipairs { 0, MINUS_ZERO } do
        local special = { 0, MINUS_ZERO, NAN, math.huge, -math.huge, 1.5 }
        check_unique(vector("float64", count, function(i)
          return i == 1 and zero or any_of(special)
        end))
      end
    end
  end)

  it("counts integers at the ends of 64 bits", function()
    local offsets = T.range(0, 999, { dtype = "int64" }) % 10
    for _, dtype in ipairs { "int64", "uint64" } do
      -- These pass 2 ^ 63, where int64 wraps.
      local x = (offsets - 5 + T.tensor(-2 ^ 63, { dtype = "int64" })):to(dtype)
      local values, counts = x:unique { counts = true }
      assert(values == x:narrow(1, 1, 10):sort())
      assert(counts:eq(100):all())
    end
  end)
end)

describe("bincount", function()
  it("counts into few bins and many", function()
    for _, case in ipairs { { 0, 3 }, { 7, 1 }, { 3001, 9 }, { 50001, 300 }, { 50001, 9000 } } do
      local count, bins = case[1], case[2]
      local ids = vector(any_of { "int64", "int16", "float32" }, count, between(0, bins - 1))
      local want = vector("int64", bins, between(0, 0))
      for _, id in ipairs(ids.values) do
        want.values[id + 1] = want.values[id + 1] + 1
      end
      check(trials.tensor(ids):bincount(bins, { base = 0 }), want)
    end
  end)

  it("reports the first bad id", function()
    local ids = T.ones({ 50000 }, { dtype = "int64" })
    ids[20000], ids[40000] = 4, -1
    expect.refusals({ ids = ids }, { { "ids:bincount(3)", "id 4 at position 20000" } })
  end)
end)

describe("placing values among bounds", function()
  -- How many bounds are below the value, or with `or_equal` not above it. NaN is above them all.
  local function rank(bounds, value, or_equal)
    local count = 0
    for _, bound in ipairs(bounds.values) do
      if value < bound or (value == bound and not or_equal) then break end
      count = count + 1
    end
    return count
  end

  -- Each gives the gap from one bound to the next.
  local GAPS = { between(4, 4), between(3, 5), between(0, 9) }

  local function random_bounds(dtype, count, gap)
    local bound = dtype:find "^u" and 10 or -300
    return vector(dtype, count, function()
      bound = bound + gap()
      return bound
    end)
  end

  local function values_around(bounds, count)
    local low, high = bounds.values[1] - 5, bounds.values[#bounds.values] + 5
    return vector(bounds.dtype, count, function()
      if not R.is_float(bounds.dtype) then return math.random(low, high) end
      if math.random(30) == 1 then return any_of { NAN, math.huge, -math.huge } end
      return math.random(2 * low, 2 * high) / 2
    end)
  end

  local function check_searches(bounds, x)
    local bounds_tensor, x_tensor = trials.tensor(bounds), trials.tensor(x)
    for side, closed in pairs { left = "right", right = "left" } do
      local want = mapped("int64", x, function(value)
        return rank(bounds, value, side == "right") + 1
      end)
      check(bounds_tensor:searchsorted(x_tensor, { side = side }), want)
      if not x_tensor:isnan():any() then
        check(T.bucketize(x_tensor, bounds_tensor, { closed = closed }), want)
      end
    end
  end

  local function check_histogram(edges, x)
    local bins = #edges.values - 1
    local want = vector("int64", bins, between(0, 0))
    for _, value in ipairs(x.values) do
      local bin = value == edges.values[bins + 1] and bins or rank(edges, value, true)
      if want.values[bin] then want.values[bin] = want.values[bin] + 1 end
    end
    check(trials.tensor(x):histogram(trials.tensor(edges)), want)
  end

  it("compares with few, searches many, and measures along even ones", function()
    for _, dtype in ipairs { "float32", "float64", "int16", "int32", "int64", "uint64" } do
      for _, count in ipairs { 2, 9, 13, 16, 17, 33, 64, 97, 256, 257, 512, 513 } do
        for _, gap in ipairs(GAPS) do
          local bounds = random_bounds(dtype, count, gap)
          local x = values_around(bounds, any_of { 7, 150, 301 })
          check_searches(bounds, x)
          check_histogram(bounds, x)
        end
      end
    end
  end)

  it("is shared among threads", function()
    for _, gap in ipairs(GAPS) do
      local bounds = random_bounds(any_of { "float32", "int64" }, 20, gap)
      local x = values_around(bounds, 35001)
      check_searches(bounds, x)
      check_histogram(bounds, x)
    end
  end)

  it("compares integers exactly with bounds that their dtype cannot hold", function()
    local x = vector("int32", 200, between(-2 ^ 15, 2 ^ 15 - 1, 2 ^ 16))
    check_searches(R.from_list("int64", { -2 ^ 40, -2 ^ 31, 5, 2 ^ 31, 2 ^ 40 }), x)
    check_searches(R.from_list("float64", { -0.5, 2.5, 3 }), vector("int8", 200, between(-4, 4)))
    check_searches(
      R.from_list("int8", { -3, 0, 100 }),
      vector("int64", 200, between(-3, 3, 2 ^ 32))
    )
  end)

  it("finds the first NaN that bucketize is given", function()
    local x = T.zeros({ 400, 400 }, { dtype = "float16" }):transpose()
    x[{ 200, 7 }], x[{ 390, 1 }] = NAN, NAN
    expect.refusals({ x = x }, { { "T.bucketize(x, {1})", "NaN at position {200, 7}" } })
  end)

  it("finds the first value that is out of order in a long vector", function()
    local sorted = T.range(200000)
    sorted[70000], sorted[190000] = 1, 1
    expect.refusals({ sorted = sorted }, { { "sorted:searchsorted(1)", "1 at position 70000" } })
  end)
end)

describe("isin and index_of", function()
  local function check_look_up(keys, x)
    local first = {}
    for i = #keys.values, 1, -1 do
      local key = keys.values[i]
      if key == key then first[key] = i end
    end
    local positions = mapped("int64", x, function(value)
      return first[value] or 0
    end)
    check(trials.tensor(keys):index_of(trials.tensor(x), { unknown = "zero" }), positions)
    check(trials.tensor(x):isin(trials.tensor(keys)), mapped("bool", positions, math.abs))
  end

  it("find any number of keys, close together or far apart", function()
    for _, case in ipairs {
      { "int8", 1 },
      { "int32", 1 },
      { "int32", 100 },
      { "int64", 2 ^ 40 },
      { "uint64", 3 },
      { "float32", 0.25 },
      { "float64", 0.1 },
    } do
      for _, count in ipairs { 0, 1, 5, 8, 9, 16, 17, 64, 65, 300 } do
        local dtype, scale = case[1], case[2]
        local draw = between(dtype == "uint64" and 0 or -count - 1, count + 1, scale)
        check_look_up(vector(dtype, count, draw), vector(dtype, any_of { 9, 1100 }, draw))
      end
    end
  end)

  it("find a few values among many keys", function()
    for _, dtype in ipairs { "int32", "uint64", "float32" } do
      for _, range in ipairs { 5, 2000, 1e6 } do
        local draw = between(0, range, 1)
        check_look_up(vector(dtype, 5000, draw), vector(dtype, any_of { 1, 40 }, draw))
      end
    end
    local keys = T.range(0, 99)
    expect.same(keys:index_of({ 0 / 0, -1 / math.huge, 7 }, { unknown = "zero" }), { 0, 1, 8 })
    expect.refusals({ keys = keys }, { { "keys:index_of{5, 0.5}", "0.5 at position 2" } })
  end)

  it("are shared among threads", function()
    for _, count in ipairs { 3, 40, 3000 } do
      local draw = between(-count, count, any_of { 1, 2 ^ 30 })
      check_look_up(vector("int64", count, draw), vector("int64", 40001, draw))
    end
  end)

  it("match both zeros, never NaN, and no key that the dtype cannot hold", function()
    local odd = { MINUS_ZERO, NAN, 0.1, 2.5, -1, 256, 2 ^ 32 + 1, math.huge, 7 }
    for _, count in ipairs { 4, 8, 30, 100 } do
      local keys = vector("float64", count, function(i)
        return odd[i] or any_of(odd)
      end)
      check_look_up(keys, vector("uint8", 600, between(0, 255)))
      check_look_up(keys, vector("int32", 600, between(-2, 8)))
      check_look_up(
        keys,
        vector("float32", 600, function()
          return any_of { 0, MINUS_ZERO, NAN, 2.5, 2 ^ 32, math.huge, 3 }
        end)
      )
    end
  end)
end)
