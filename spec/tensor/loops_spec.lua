-- The elementwise loops and casts that have quick forms, against plain Lua. Each input is longer
-- than a group of vectors and has a few elements left over.
local T = require "lutensor"
local expect = require "spec.support.expect"
local maths = require "spec.support.maths"
local same = expect.same

local NAN, HUGE = 0 / 0, math.huge
local FRACTION_BITS = { float32 = 23, float64 = 52 }

local function mapped(fn, x, y)
  local xs, ys, results = x:totable(), y and y:totable(), {}
  for i = 1, #xs do
    results[i] = ys and fn(xs[i], ys[i]) or fn(xs[i])
  end
  return results
end

-- The largest error, in units in the last place.
local function error_of(got, want)
  want = T.tensor(want)
  local unit = T.pow(2, want:abs():log2():floor() - FRACTION_BITS[got.dtype])
  return ((got - want):abs() / unit):fill_nan(HUGE):max()
end

local function spread(from, to, dtype)
  return (T.rand { 1003 } * (to - from) + from):to(dtype)
end

local function repeated(values, dtype)
  return T.tensor(values, { dtype = dtype }):tile { 67 }
end

-- These two cancel the rounding of 1 + x and of e ^ x.
local function log1p(x)
  return math.log(1 + x) * x / ((1 + x) - 1)
end

local function expm1(x)
  return (math.exp(x) - 1) * x / math.log(math.exp(x))
end

-- name, the function, the range, and the error of the function itself in float64
-- stylua: ignore
local FUNCTIONS = {
  { "exp", math.exp, -87, 88.7, 1 },
  { "expm1", expm1, -3, 3, 3 },
  { "expm1", expm1, -80, 88.7, 3 },
  { "log", math.log, 0, 3, 1 },
  { "log", math.log, 0, 1e38, 1 },
  { "log", math.log, 1e-40, 1e-37, 1 },
  { "log1p", log1p, -1, 3, 3 },
  { "log1p", log1p, -1e-5, 1e-5, 3 },
  { "log2", function(x) return math.log(x) / math.log(2) end, 0, 5, 2 },
  { "log10", maths.log10, 0, 5, 2 },
  { "sin", math.sin, -7, 7, 1 },
  { "sin", math.sin, -2e6, 2e6, 1 },
  { "cos", math.cos, -7, 7, 1 },
  { "cos", math.cos, -2e12, 2e12, 1 },
  { "tan", math.tan, -7, 7, 1 },
  { "asin", math.asin, -1, 1, 1 },
  { "acos", math.acos, -1, 1, 1 },
  { "atan", math.atan, -4, 4, 1 },
  { "sinh", function(x) return (expm1(x) - expm1(-x)) / 2 end, -3, 3, 3 },
  { "sinh", maths.sinh, 80, 89.4, 3 },
  { "cosh", maths.cosh, -89.4, 89.4, 3 },
  { "tanh", function(x) return expm1(2 * x) / (expm1(2 * x) + 2) end, -25, 25, 3 },
  { "erf", maths.erf, -2, 2, 12 },
  { "erf", maths.erf, 2, 7, 60 },
}

for dtype in pairs(FRACTION_BITS) do
  describe("in " .. dtype, function()
    before_each(function()
      T.seed(1)
    end)

    it("the maths functions are within 3.5 units in the last place", function()
      for _, row in ipairs(FUNCTIONS) do
        local name, x = row[1], spread(row[3], row[4], dtype)
        local slack = dtype == "float64" and row[5] or 0
        assert(error_of(T[name](x), mapped(row[2], x)) < 3.5 + slack, name)
      end
      local x, y = spread(-5, 5, dtype), spread(-5, 5, dtype)
      assert(error_of(x:atan2(y), mapped(maths.atan2, x, y)) < 3.5)
      assert(error_of(x:hypot(y), (x:to "float64" ^ 2 + y:to "float64" ^ 2):sqrt()) < 3.5)
    end)

    it("exp goes through the subnormal numbers to zero", function()
      local least = dtype == "float32" and 2 ^ -149 or 2 ^ -1074
      local x = spread(-3, 40, dtype) + math.log(least)
      local want = T.tensor(mapped(math.exp, x))
      assert((x:exp() - want):abs():le(want * 2 ^ (2 - FRACTION_BITS[dtype]) + least):all())
      same(repeated({ -1e9, -HUGE, 1e9, NAN }, dtype):exp(), repeated { 0, 0, HUGE, NAN })
    end)

    it("atan2 of two zeros goes by their signs", function()
      local y, x = repeated({ 0, 0, 0, 0 }, dtype), repeated({ 0, 0, 0, 0 }, dtype)
      y, x = y * repeated({ 1, 1, -1, -1 }, dtype), x * repeated({ 1, -1, 1, -1 }, dtype)
      assert(
        y:atan2(x):bytes() == (T.full_like(x, math.pi) * (1 / x):lt(0) * (1 / y):sign()):bytes()
      )
    end)

    it("the well-known values are exact", function()
      local function check(name, x, want)
        same(T[name](repeated(x, dtype)), repeated(want, dtype):totable(), 0)
      end
      check("log", { 1, 0, -1, HUGE, NAN }, { 0, -HUGE, NAN, HUGE, NAN })
      check("log2", { 0, 1, 2, 8, 2 ^ -100, 2 ^ -140 }, { -HUGE, 0, 1, 3, -100, -140 })
      check("log10", { 0, 1, 10, 100, 1e3, 1e6, 1e9, 1e10 }, { -HUGE, 0, 1, 2, 3, 6, 9, 10 })
      check("log1p", { 0, -1, 1e-30, -2 }, { 0, -HUGE, 1e-30, NAN })
      check("sin", { 0, math.pi / 2, 1e-30, HUGE }, { 0, 1, 1e-30, NAN })
      check("cos", { 0, math.pi, NAN }, { 1, -1, NAN })
      check("asin", { 0, 1, 2 }, { 0, math.pi / 2, NAN })
      check("acos", { 1, 0, -1 }, { 0, math.pi / 2, math.pi })
      check("atan", { 0, -HUGE }, { 0, -math.pi / 2 })
      check("tanh", { 0, 30, -HUGE, NAN }, { 0, 1, -1, NAN })
      check("erf", { 0, 7, -HUGE, NAN }, { 0, 1, -1, NAN })
      check("expm1", { 0, -HUGE, HUGE }, { 0, -1, HUGE })
      for name in ("expm1 log1p sin tan asin atan sinh tanh erf"):gmatch "%S+" do
        assert((1 / T[name](-T.zeros({ 67 }, { dtype = dtype }))):max() == -HUGE, name)
      end
    end)

    local function power(a, b)
      return a ^ b
    end

    it("powers are accurate, and exact where the dtype holds them", function()
      local base, exponent = spread(0.3, 3, dtype), spread(-60, 60, dtype)
      assert(error_of(base ^ exponent, mapped(power, base, exponent)) < 2)
      exponent = spread(-125.9, 127.9, dtype)
      assert(error_of(2 ^ exponent, mapped(power, T.full_like(exponent, 2), exponent)) < 2)
      base, exponent = spread(-3, 3, dtype), spread(-9, 9, dtype):round()
      assert(error_of(base ^ exponent, mapped(power, base, exponent)) < 3.5)
      local counts = T.range(0, 10, { dtype = dtype }):tile { 7 }
      for _, whole in ipairs { 2, -3, 5, 10 } do
        same(whole ^ counts, mapped(power, T.full_like(counts, whole), counts), 0)
      end
    end)

    it("a power is the same whether or not an operand is a constant", function()
      local odd = repeated({ 0, -0.0, 1, 2, -2, 1e-20, 1e20, 1e-42, HUGE, -HUGE, NAN }, dtype)
      local x = spread(-5, 5, dtype) .. odd .. T.range(-6, 6, 0.25, { dtype = dtype })
      for _, value in ipairs { 0, 0.5, -0.5, 1, -1, 1.5, 2, -2, 3, -3.5, 4, 5, 1.7, HUGE, NAN } do
        local constant = T.full_like(x, value)
        local mixed = T.stack({ constant, x }, 2):flatten()
        local twice = T.stack({ x, x }, 2):flatten()
        same((twice ^ mixed)[{ { step = 2 } }], (x ^ constant):totable(), 0)
        same((mixed ^ twice)[{ { step = 2 } }], (constant ^ x):totable(), 0)
        local want = T.tensor(mapped(power, odd, T.full_like(odd, value))):to(dtype)
        assert(T.isclose(odd ^ value, want, { atol = 0 }):logical_or(want:isnan()):all(), value)
      end
    end)

    it("mod and idiv agree with fmod, even where the division rounds up", function()
      local b = spread(-3, 3, dtype):tile { 3 }
      local a = b * (spread(-9, 9, dtype):round() .. spread(-9, 9, dtype) .. spread(0, 1e17, dtype))
      local rests = mapped(function(x, y)
        local rest = math.fmod(x, y)
        return rest * y < 0 and rest + y or rest
      end, a, b)
      same(a % b, T.tensor(rests):to(dtype):totable(), 0)
      local small = { { 1, 2006 } }
      same(a:idiv(b)[small], ((a - T.tensor(rests)) / b):round()[small]:totable(), 0)
      local ends = repeated({ HUGE, -HUGE, 0 }, dtype)
      same(3 % ends, repeated({ 3, -HUGE, NAN }):totable())
      same(T.idiv(3, ends), repeated({ 0, -1, HUGE }):totable())
    end)

    it("clamp passes on a NaN from any operand", function()
      local x, low = repeated({ NAN, 5, 5, -5, 0.5 }, dtype), repeated({ 0, NAN, 0, 0, 0 }, dtype)
      same(
        x:clamp(low, repeated({ 1, 1, NAN, 1, 1 }, dtype)),
        repeated({ NAN, NAN, NAN, 0, 0.5 }):totable()
      )
    end)
  end)
end

-- The 64-bit ranges stop where Lua's numbers would round, which is past where the loops change.
local RANGES = {
  int8 = { -2 ^ 7, 2 ^ 7 - 1 },
  uint8 = { 0, 2 ^ 8 - 1 },
  int16 = { -2 ^ 15, 2 ^ 15 - 1 },
  uint16 = { 0, 2 ^ 16 - 1 },
  int32 = { -2 ^ 31, 2 ^ 31 - 1 },
  uint32 = { 0, 2 ^ 32 - 1 },
  int64 = { -2 ^ 52, 2 ^ 52 },
  uint64 = { 0, 2 ^ 52 },
}

local function quotient(a, b)
  return math.floor(a / b)
end

for dtype, range in pairs(RANGES) do
  local low, high = range[1], range[2]

  it(dtype .. " divides by constants and by tensors", function()
    T.seed(1)
    local random = T.randint({ 199 }, low, high) .. T.randint({ 99 }, 0, 99)
    local x = (T.tensor({ high, low + 1 }, { dtype = "int64" }) .. random):to(dtype)
    local divisors = { x:abs():maximum(1):flip(1) }
    for _, divisor in ipairs { 1, 2, 3, 7, 64, 100, high - 1, high, low < 0 and -7 or 9 } do
      divisors[#divisors + 1] = T.full_like(x, divisor)
    end
    for _, b in ipairs(divisors) do
      for _, a in ipairs { x, x:flip(1):contiguous() } do
        local want = T.tensor(mapped(quotient, a, b))
        same(a:idiv(b), want:totable(), 0)
        same(a % b, (a - want * b):totable(), 0)
      end
    end
  end)

  it("floats saturate on the way to " .. dtype, function()
    local values =
      { 0.9, -0.9, 100.5, -100.5, 300, -300, 2 ^ 16, 2 ^ 31, -2 ^ 31, 2 ^ 40, -2 ^ 40, NAN }
    for _, from in ipairs { "bfloat16", "float32", "float64" } do
      local x = repeated(values, from)
      local want = mapped(function(a)
        return a ~= a and 0 or math.max(low, math.min(high, (math.modf(a))))
      end, x)
      same(x:to(dtype), want, 0)
    end
  end)
end

it("64-bit integers divide exactly beyond what a double holds", function()
  local b = T.full({ 67 }, 1000003, { dtype = "int64" })
  local quotients, rests = T.randint({ 67 }, -2 ^ 42, 2 ^ 42), T.randint({ 67 }, 0, 1000002)
  assert((quotients * b + rests):idiv(b) == quotients and (quotients * b + rests) % b == rests)
  assert((quotients * b + rests):idiv(-b) == -quotients - rests:sign())
end)

for dtype, format in pairs {
  float16 = { fraction_bits = 10, bias = 15 },
  bfloat16 = { fraction_bits = 7, bias = 127 },
} do
  local steps = 2 ^ format.fraction_bits
  local finite_count = (2 * format.bias + 1) * steps

  local function value_of(bits)
    local exponent, fraction = math.floor(bits / steps), bits % steps / steps
    if exponent == 0 then return fraction * 2 ^ (1 - format.bias) end
    return (1 + fraction) * 2 ^ (exponent - format.bias)
  end

  local function bits_of(x)
    return T.from_bytes({ #x }, x:to(dtype):bytes(), { dtype = "uint16" })
  end

  it(dtype .. " widens exactly, and rounds to the nearest, with ties to even", function()
    local bits = T.range(0, finite_count - 1)
    local values = bits:map(value_of)
    local halves = T.from_bytes({ #bits }, bits:to("uint16"):bytes(), { dtype = dtype })
    assert(halves:to "float32" == values and halves:to "float64" == values)
    local ties = (values + (bits + 1):map(value_of)) / 2
    for wide, nudge in pairs { float32 = 2 ^ -15, float64 = 2 ^ -50 } do
      assert(bits_of(-values:to(wide)) == bits + 0x8000)
      assert(bits_of(ties:to(wide)) == bits + bits % 2)
      assert(bits_of((ties * (1 + nudge)):to(wide)) == bits + 1)
      assert(bits_of((ties * (1 - nudge)):to(wide)) == bits)
    end
  end)

  it("a NaN stays one as a " .. dtype .. ", whatever its payload", function()
    local payloads = repeated({ 0x7f800001, 0xff800001, 0x7fffffff, 0xffffffff }, "uint32")
    local x = T.from_bytes({ #payloads }, payloads:bytes(), { dtype = "float32" })
    local want = dtype == "float16" and { 0x7e00, 0xfe00, 0x7e00, 0xfe00 }
      or { 0x7fc0, 0xffc0, 0x7fff, 0xffff }
    assert(bits_of(x) == repeated(want))
  end)
end
