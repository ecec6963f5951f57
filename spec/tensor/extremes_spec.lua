-- The maths functions, at the ends of their range and beside unusual neighbours.
local T = require "lutensor"
local expect = require "spec.support.expect"
local same = expect.same

local UNARY = "exp expm1 log log1p log2 log10 sin cos tan asin acos atan sinh cosh tanh erf sigmoid"
local LARGEST = { float32 = (2 - 2 ^ -23) * 2 ^ 127, float64 = (2 - 2 ^ -52) * 2 ^ 1023 }

for dtype, largest in pairs(LARGEST) do
  describe("in " .. dtype, function()
    it("no result depends on its neighbours", function()
      T.seed(1)
      local x = (T.randn { 20000 } * T.rand({ 20000 }):mul(8):exp()):to(dtype)
      local evens = { { 2, -1, step = 2 } }
      for _, neighbour in ipairs { 0, 200, 1e20, largest, 0 / 0 } do
        local y = x:clone()
        y[{ { step = 2 } }] = neighbour
        for name in UNARY:gmatch "%S+" do
          assert(T[name](x)[evens]:fill_nan(0) == T[name](y)[evens]:fill_nan(0), name)
        end
        for _, op in ipairs { T.pow, T.atan2, T.hypot } do
          assert(op(x, x / 99)[evens]:fill_nan(0) == op(y, y / 99)[evens]:fill_nan(0))
        end
      end
    end)

    it("a result that fits does not overflow", function()
      local ends = T.tensor({ largest, -largest }, { dtype = dtype })
      same(ends ^ T.ones_like(ends), { largest, -largest })
      same(ends ^ 3, { math.huge, -math.huge })
      local top = T.tensor({ math.log(largest) * (1 - 1e-7) }, { dtype = dtype })
      same(top:exp(), { math.exp(top[1]) }, 1e-6)
    end)
  end)
end

it("exp and pow reach the very end of float64", function()
  same(T.exp { 709.782712893 }, { math.exp(709.782712893) }, 1e-15)
  same(T.pow({ 2 }, { 1023.9999999 }), { 2 ^ 1023.9999999 }, 1e-15)
end)

describe("at the ends of their ranges", function()
  it("nextafter takes one step, from zero too", function()
    local steps = T.nextafter({ 1, 1, 0, -2 }, { 2, 0, -1, 0 })
    expect.same(steps, { 1 + 2 ^ -52, 1 - 2 ^ -53, -4.9406564584124654e-324, -2 + 2 ^ -52 })
    expect.same(T.ones({ 1 }, { dtype = "float32" }):nextafter(2), { 1 + 2 ^ -23 })
  end)

  it("logaddexp keeps infinities", function()
    local ends = { -math.huge, math.huge }
    expect.same(T.logaddexp(ends, ends), ends)
  end)
end)

it("a norm with a large p neither overflows nor vanishes", function()
  expect.same(T.norm({ 0.1, 0.2 }, { p = 1000 }), 0.2, 1e-15)
  expect.same(T.norm({ 1e200, 1e200 }, { p = 3 }), 2 ^ (1 / 3) * 1e200, 1e-15)
  expect.same(T.norm({ { 0, 0 }, { 1, math.huge } }, 2, { p = 3 }), { 0, math.huge })
end)

it("unique's inverse finds NaN", function()
  local values, inverse = T.unique({ 0 / 0, 1, 0 / 0 }, { inverse = true })
  expect.same(values[inverse], { 0 / 0, 1, 0 / 0 })
end)

it("a constant column has no correlation, even if its mean is rounded", function()
  expect.same(T.corr({ { 0.1, 1 }, { 0.1, 2 }, { 0.1, 4 } })[1], { 0 / 0, 0 / 0 })
end)
