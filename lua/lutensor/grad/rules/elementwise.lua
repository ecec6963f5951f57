-- The rules of the elementwise operations. Any operand may be a Lua number, so they call T.f(x).
local common = require "lutensor.grad.rules.common"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local T = core.public
local pairs, flat, same, pi = compat.pairs, common.flat, common.same, math.pi

---The slope of lgamma. Its series holds from 10 on, and the left half is a reflection.
local function digamma(x)
  local is_left = T.lt(x, 0.5)
  local z = T.where(is_left, 1 - x, x)
  local sum = -T.where(is_left, pi / T.tan(pi * T.where(is_left, x % 1, 0.5)), 0)
  for k = 0, 9 do
    sum = sum - 1 / (z + k)
  end
  z = z + 10
  local series, square = 0, 1 / (z * z)
  for _, term in ipairs { -691 / 32760, 1 / 132, -1 / 240, 1 / 252, -1 / 120, 1 / 12 } do
    series = (series + term) * square
  end
  return sum + T.log(z) - 0.5 / z - series
end

local function gelu_slope(x)
  local below = 0.5 + 0.5 * T.erf(x * math.sqrt(0.5))
  return below + x * T.exp(-0.5 * x * x) * (1 / math.sqrt(2 * pi))
end

---The slope of x * sigmoid(y).
local function gate_slope(x, y, slope_of_y)
  local gate = T.sigmoid(y)
  return gate * (1 + x * (1 - gate) * slope_of_y)
end

local function gelu_tanh_slope(x)
  local linear = 2 * math.sqrt(2 / pi)
  local cubic = linear * 0.044715 * x * x
  return gate_slope(x, x * (linear + cubic), linear + 3 * cubic)
end

-- stylua: ignore start
---Each takes g, the operand and the result.
local UNARY = {
  neg = function(g) return -g end,
  abs = function(g, x) return g * T.sign(x) end,
  square = function(g, x) return g * (x + x) end,
  reciprocal = function(g, _, y) return -g * y * y end,
  sqrt = function(g, _, y) return g / (2 * y) end,
  rsqrt = function(g, _, y) return -0.5 * g * y * y * y end,
  exp = function(g, _, y) return g * y end,
  expm1 = function(g, x) return g * T.exp(x) end,
  log = function(g, x) return g / x end,
  log1p = function(g, x) return g / (1 + x) end,
  log2 = function(g, x) return g / (x * math.log(2)) end,
  log10 = function(g, x) return g / (x * math.log(10)) end,
  sin = function(g, x) return g * T.cos(x) end,
  cos = function(g, x) return -g * T.sin(x) end,
  tan = function(g, _, y) return g * (1 + y * y) end,
  asin = function(g, x) return g * T.rsqrt((1 - x) * (1 + x)) end,
  acos = function(g, x) return -g * T.rsqrt((1 - x) * (1 + x)) end,
  atan = function(g, x) return g / (1 + T.square(common.wide(x))) end,
  sinh = function(g, x) return g * T.cosh(x) end,
  cosh = function(g, x) return g * T.sinh(x) end,
  tanh = function(g, _, y) return g * (1 - y * y) end,
  asinh = function(g, x) return g / T.hypot(x, 1) end,
  acosh = function(g, x) return g * T.rsqrt((x - 1) * (x + 1)) end,
  atanh = function(g, x) return g / ((1 - x) * (1 + x)) end,
  erf = function(g, x) return g * T.exp(-x * x) * (2 / math.sqrt(pi)) end,
  erfinv = function(g, _, y) return g * T.exp(y * y) * (math.sqrt(pi) / 2) end,
  lgamma = function(g, x) return g * digamma(x) end,
  sigmoid = function(g, _, y) return g * y * (1 - y) end,
  relu = function(g, _, y) return T.where(T.le(y, 0), 0, g) end,
  gelu = function(g, x) return g * gelu_slope(x) end,
  gelu_tanh = function(g, x) return g * gelu_tanh_slope(common.wide(x)) end,
  silu = function(g, x) return g * gate_slope(x, x, 1) end,
  sign = flat, floor = flat, ceil = flat, round = flat, trunc = flat,
}
-- stylua: ignore end

---a ^ 0 has no slope, even at 0.
local function power_by_base(g, a, b)
  if b == 0 then return nil end
  if b == 2 then return g * (a + a) end
  if type(b) == "number" then return g * b * T.pow(a, b - 1) end
  return g * b * T.pow(T.where(T.logical_and(T.eq(a, 0), T.eq(b, 0)), 1, a), b - 1)
end

---What an operand gets of a maximum or a minimum: nothing if it loses, and half in a tie.
local function unless_lost(g, has_lost, is_tie)
  return T.where(is_tie, 0.5 * g, T.where(has_lost, 0, g))
end

local function unless_zero(x)
  return T.where(T.eq(x, 0), 1, x)
end

---x / (a * a + b * b), without overflow.
local function over_square_of_length(x, a, b)
  local length = unless_zero(T.hypot(a, b))
  return x / length / length
end

-- stylua: ignore start
---A function for each operand. Both take g, the two operands and the result.
local BINARY = {
  add = { same, same },
  sub = { same, function(g) return -g end },
  mul = { function(g, _, b) return g * b end,
          function(g, a) return g * a end },
  div = { function(g, _, b) return g / b end,
          function(g, _, b, y) return -g * y / b end },
  idiv = { flat, flat },
  mod = { same, function(g, a, b) return -g * T.idiv(a, b) end },
  pow = { power_by_base,
          function(g, a, _, y) return g * y * T.log(unless_zero(a)) end },
  atan2 = { function(g, a, b) return g * over_square_of_length(b, a, b) end,
            function(g, a, b) return -g * over_square_of_length(a, a, b) end },
  hypot = { function(g, a, _, y) return g * a / unless_zero(y) end,
            function(g, _, b, y) return g * b / unless_zero(y) end },
  logaddexp = { function(g, a, b) return g * T.sigmoid(T.fill_nan(a - b, 0)) end,
                function(g, a, b) return g * T.sigmoid(T.fill_nan(b - a, 0)) end },
  copysign = { function(g, a, _, y) return g * T.sign(a) * T.sign(y) end, flat },
  nextafter = { same, flat },
  minimum = { function(g, a, b) return unless_lost(g, T.gt(a, b), T.eq(a, b)) end,
              function(g, a, b) return unless_lost(g, T.gt(b, a), T.eq(a, b)) end },
  maximum = { function(g, a, b) return unless_lost(g, T.lt(a, b), T.eq(a, b)) end,
              function(g, a, b) return unless_lost(g, T.lt(b, a), T.eq(a, b)) end },
}

---Whether x is raised to `lo`, and whether it is then lowered to `hi`.
local function clamped(c)
  local is_low = c.lo ~= nil and T.lt(c.x, c.lo)
  local is_high = c.hi ~= nil and T.gt(c.lo ~= nil and T.maximum(c.x, c.lo) or c.x, c.hi)
  return is_low, is_high
end

local function is_only_raised(is_low, is_high)
  return T.logical_and(is_low, T.logical_not(is_high))
end

local rules = {
  where = { a = function(g, c) return T.where(c.cond, g, 0) end,
            b = function(g, c) return T.where(c.cond, 0, g) end },
  masked_fill = { x = function(g, c) return T.where(c.mask, 0, g) end,
                  value = function(g, c) return T.where(c.mask, g, 0) end },
  fill_nan = { x = function(g, c) return T.where(T.isnan(c.x), 0, g) end,
               value = function(g, c) return T.where(T.isnan(c.x), g, 0) end },
  clamp = { x = function(g, c) return T.where(T.logical_or(clamped(c)), 0, g) end,
            lo = function(g, c) return T.where(is_only_raised(clamped(c)), g, 0) end,
            hi = function(g, c) return T.where(select(2, clamped(c)), g, 0) end },
}
-- stylua: ignore end

for name, slope in pairs(UNARY) do
  rules[name] = {
    x = function(g, c)
      return slope(g, c.x, c.result)
    end,
  }
end

---An integer or a bool could wrap around in a formula.
---@param operand any
---@param g any
local function as_real(operand, g)
  if type(operand) == "number" or core.is_float(operand) then return operand end
  if type(operand) == "userdata" then return operand:to(g.dtype) end
  return T.tensor(operand):to("float64"):item()
end

---@param slope function
local function of_two(slope)
  if slope == same then return same end
  return function(g, c)
    return slope(g, as_real(c.a, g), as_real(c.b, g), c.result)
  end
end

for name, slopes in pairs(BINARY) do
  rules[name] = { a = of_two(slopes[1]), b = of_two(slopes[2]) }
end

for _, rule in pairs(rules) do
  rule.broadcasts = 0
end
rules.neg.parameters = "x" -- Lua passes the operand of unary minus twice

return rules
