-- The options and the hard cases of the series. spec/tensor/operations/along.lua has the rest.
local T = require "lutensor"
local expect = require "spec.support.expect"
local series = require "spec.support.series"

local NAN, INF = 0 / 0, 1 / 0
local STATISTICS = { "sum", "mean", "min", "max", "std" }

-- Gaps come in runs, so that some windows have nothing else.
local function list_with_gaps(length)
  local list, in_gap = {}, false
  for i = 1, length do
    if math.random(5) == 1 then in_gap = math.random(3) == 1 end
    list[i] = in_gap and NAN or math.random(-20, 20) / 4
  end
  return list
end

describe("rolling", function()
  it("agrees with each window worked out alone", function()
    math.randomseed(1)
    for _ = 1, 300 do
      local list = list_with_gaps(math.random(0, 40))
      local statistic, window = STATISTICS[math.random(#STATISTICS)], math.random(45)
      if math.random(2) == 1 then window = math.random(5) end
      local least = math.random(0, window)
      local got = T.tensor(list):rolling(statistic, window, { min_count = least })
      expect.same(got, series.rolling(list, statistic, window, least), 1e-12)
    end
  end)

  it("agrees on a line that the threads share", function()
    math.randomseed(2)
    local list = list_with_gaps(20000)
    for _, statistic in ipairs(STATISTICS) do
      local got = T.tensor(list):rolling(statistic, 7, { min_count = 1 })
      expect.same(got, series.rolling(list, statistic, 7, 1), 1e-12)
    end
  end)

  it("forgets a huge value or an infinity once it has left the window", function()
    local x = T.tensor { 1, 1e30, INF, 0.25, 0.5, 1 }
    expect.same(x:rolling("sum", 2), { NAN, 1e30, INF, INF, 0.75, 1.5 })
    expect.same(x:rolling("std", 2), { NAN, 5e29, NAN, NAN, 0.125, 0.25 }, 1e-15)
  end)

  it("keeps a small spread about a large mean, and gives 0 for none", function()
    local times = T.tensor { 0, NAN, 1, 3, NAN, NAN, 7, 7, 7, 7 } + 1.7e15
    local want = { 0, 0, 0.5, 1, 1, 0, 0, 0, 0, 0 }
    expect.same(times:rolling("std", 3, { min_count = 1 }), want)
  end)

  it("takes a window of any length", function()
    expect.same(T.range(3):rolling("max", 2 ^ 53, { min_count = 2 }), { NAN, 2, 3 })
  end)
end)

describe("ranks", function()
  it("settles ties by each rule", function()
    math.randomseed(3)
    for _, ties in ipairs { "average", "min", "max", "dense", "first" } do
      for _, length in ipairs { 1, 9, 70, 3000 } do
        local list = list_with_gaps(length)
        expect.same(T.ranks(list, { ties = ties }), series.ranks(list, ties))
      end
    end
  end)

  it("ties the two zeros, and tells 64-bit integers apart", function()
    expect.same(T.ranks { 0, -1 / INF, -INF }, { 2.5, 2.5, 1 })
    local large = T.tensor({ 1, 0, 2 }, { dtype = "int64" }) + 2 ^ 60
    expect.same(large:ranks(), { 2, 1, 3 })
    expect.same(large:cummax() - 2 ^ 60, { 1, 1, 2 })
  end)
end)

describe("shift", function()
  it("keeps the dtype only if it is given a value", function()
    local x = T.tensor({ 1, 2, 3 }, { dtype = "int8" })
    local filled, with_nan = x:shift(-1, { value = 9 }), x:shift(0)
    expect.same({ filled, filled.dtype }, { { 2, 3, 9 }, "int8" })
    expect.same({ with_nan, with_nan.dtype }, { { 1, 2, 3 }, "float64" })
  end)

  it("leaves only a gap if it goes past the end", function()
    expect.same(T.range(2):shift(2 ^ 62), { NAN, NAN })
    expect.same(T.range(2):shift(-2 ^ 63), { NAN, NAN })
  end)
end)

describe("ewm", function()
  it("starts at the first number, and with alpha 1 forgets even an infinity", function()
    expect.same(T.ewm({ NAN, 4, NAN, 8 }, 0.5), { NAN, 4, 4, 6 })
    expect.same(T.ewm({ INF, 1, NAN }, 1), { INF, 1, 1 })
  end)
end)

it("a series names what is wrong", function()
  expect.refusals({ x = T.range(3), small = T.zeros({ 2 }, { dtype = "uint8" }) }, {
    { 'x:rolling("median", 2)', 'op must be "sum", "mean", "min", "max" or "std"' },
    { 'x:rolling("sum", 0)', "window must be at least 1" },
    { 'x:rolling("sum", 2, { min_count = 3 })', "min_count must be no more than the window" },
    { "x:ewm(0)", "alpha must be above 0 and at most 1" },
    { "x:ewm(0 / 0)", "alpha must be above 0 and at most 1" },
    { 'x:ranks { ties = "last" }', "ties must be", '"dense"' },
    { "x:shift(0.5)", "n must be a whole number" },
    { "small:shift(1, { value = -1 })", "uint8" },
  })
end)
