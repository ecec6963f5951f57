local R = require "spec.support.reference"
local dialect = require "spec.support.dialect"
local maths = require "spec.support.maths"

-- Most bodies are one expression, so they are written as text.
local function formula(text)
  return assert(dialect.compile("local a, b, c = ...; return " .. text, text, maths))
end

local function same(dtype)
  return dtype
end

local function bool()
  return "bool"
end

local function counted(dtype)
  return dtype == "bool" and "int8" or dtype
end

-- name, dtypes, the result's dtype, body, and the range of the second operand if it needs one
-- stylua: ignore
local UNARY = {
  { "neg", R.NUMBERS, same, "-a" },
  { "abs", R.ALL, same, "abs(a)" },
  { "sign", R.NUMBERS, same, "a > 0 and 1 or a < 0 and -1 or 0" },
  { "square", R.ALL, counted, "a * a" },
  { "reciprocal", R.ALL, R.real, "1 / a" },
  { "sqrt", R.ALL, R.real, "sqrt(a)" },
  { "rsqrt", R.ALL, R.real, "1 / sqrt(a)" },
  { "exp", R.ALL, R.real, "exp(a)" },
  { "expm1", R.ALL, R.real, "exp(a) - 1" },
  { "log", R.ALL, R.real, "log(a)" },
  { "log1p", R.ALL, R.real, "log(1 + a)" },
  { "log2", R.ALL, R.real, "log(a) / log(2)" },
  { "log10", R.ALL, R.real, "log10(a)" },
  { "sin", R.ALL, R.real, "sin(a)" },
  { "cos", R.ALL, R.real, "cos(a)" },
  { "tan", R.ALL, R.real, "tan(a)" },
  { "asin", R.ALL, R.real, "asin(a)" },
  { "acos", R.ALL, R.real, "acos(a)" },
  { "atan", R.ALL, R.real, "atan(a)" },
  { "sinh", R.ALL, R.real, "sinh(a)" },
  { "cosh", R.ALL, R.real, "cosh(a)" },
  { "tanh", R.ALL, R.real, "tanh(a)" },
  { "asinh", R.ALL, R.real, "log(a + sqrt(a * a + 1))" },
  { "acosh", R.ALL, R.real, "log(a + sqrt(a * a - 1))" },
  { "atanh", R.ALL, R.real, "(log(1 + a) - log(1 - a)) / 2" },
  { "erf", R.ALL, R.real, "erf(a)" },
  { "erfinv", R.ALL, R.real, "erfinv(a)" },
  { "lgamma", R.ALL, R.real, "lgamma(a)" },
  { "signbit", R.ALL, bool, "1 / a < 0" },
  { "sigmoid", R.ALL, R.real, "(tanh(a / 2) + 1) / 2" },
  { "relu", R.NUMBERS, same, "max(a, 0)" },
  { "floor", R.ALL, same, "floor(a)" },
  { "ceil", R.ALL, same, "ceil(a)" },
  { "round", R.ALL, same, "rint(a)" },
  { "trunc", R.ALL, same, "(modf(a))" },
  { "logical_not", R.ALL, bool, "a == 0" },
  { "bitwise_not", R.INTEGERS, same, "-a - 1" },
  { "bitwise_not", { "bool" }, same, "a == 0" },
}

-- stylua: ignore
local BINARY = {
  { "add", R.ALL, same, "a + b" },
  { "sub", R.NUMBERS, same, "a - b" },
  { "mul", R.ALL, same, "a * b" },
  { "div", R.ALL, R.real, "a / b" },
  { "idiv", R.ALL, counted, "floor(a / b)", 1, 3 },
  { "idiv", R.join(R.SIGNED, R.FLOATS), same, "floor(a / b)", -3, -1 },
  { "mod", R.ALL, counted, "a % b", 1, 3 },
  { "mod", R.join(R.SIGNED, R.FLOATS), same, "a % b", -3, -1 },
  { "pow", R.ALL, counted, "a ^ b", 0, 4 },
  { "pow", R.FLOATS, same, "a ^ b", -2, 2 },
  { "atan2", R.ALL, R.real, "atan2(a, b)" },
  { "hypot", R.ALL, R.real, "sqrt(a * a + b * b)" },
  { "logaddexp", R.ALL, R.real, "log(exp(a) + exp(b))" },
  { "copysign", R.ALL, R.real, "1 / b < 0 and -abs(a) or abs(a)" },
  { "nextafter", { "float32", "float64", "int32" }, R.real, "a" }, -- extremes_spec has the step
  { "minimum", R.ALL, same, "min(a, b)" },
  { "maximum", R.ALL, same, "max(a, b)" },
  { "eq", R.ALL, bool, "a == b" },
  { "ne", R.ALL, bool, "a ~= b" },
  { "lt", R.ALL, bool, "a < b" },
  { "le", R.ALL, bool, "a <= b" },
  { "gt", R.ALL, bool, "a > b" },
  { "ge", R.ALL, bool, "a >= b" },
  { "logical_and", R.ALL, bool, "a ~= 0 and b ~= 0" },
  { "logical_or", R.ALL, bool, "a ~= 0 or b ~= 0" },
  { "logical_xor", R.ALL, bool, "(a ~= 0) ~= (b ~= 0)" },
  { "bitwise_and", R.BITS, same, "band(a, b)" },
  { "bitwise_or", R.BITS, same, "a + b - band(a, b)" },
  { "bitwise_xor", R.BITS, same, "a + b - 2 * band(a, b)" },
  { "shift_left", R.BITS, counted, "a * 2 ^ b", 0, 9 },
  { "shift_right", R.BITS, counted, "floor(a / 2 ^ b)", 0, 9 },
  { "isclose", R.ALL, bool, "a == b" },
}

-- These get NaN and infinities among their floats.
-- stylua: ignore
local SPECIAL = {
  { "isnan", R.ALL, bool, "a ~= a" },
  { "isinf", R.ALL, bool, "abs(a) == huge" },
  { "isfinite", R.ALL, bool, "abs(a) < huge" },
}

local function with_specials(dtype, dims)
  local specials = R.is_float(dtype) and { 0 / 0, math.huge, -math.huge } or {}
  return R.map(dtype, function(a)
    return specials[math.random(6)] or a
  end, R.random(dtype, dims))
end

-- Three operands of these dtypes, where false is the case's own. The last is broadcast.
local function three(...)
  local dtypes = { ... }
  return function(dtype, dims)
    local a, b = R.random(dtypes[1] or dtype, dims), R.random(dtypes[2] or dtype, dims)
    return a, b, R.random(dtype, { dims[#dims] })
  end
end

return function(case)
  local function row_case(row, label, inputs)
    local name, dtypes, result_dtype, text = R.unpack(row)
    local body = formula(text)
    local function want(a, ...)
      return R.map(result_dtype(a.dtype), body, a, ...)
    end
    case(name, { label = label, dtypes = dtypes, inputs = inputs, want = want, out = true })
  end

  for _, row in ipairs(UNARY) do
    row_case(row, "as " .. row[4])
  end
  for _, row in ipairs(SPECIAL) do
    row_case(row, nil, with_specials)
  end
  for _, row in ipairs(BINARY) do
    row_case(row, row[5] and "from " .. row[5], function(dtype, dims)
      return R.random(dtype, dims), R.random(dtype, dims, row[5], row[6])
    end)
  end
  for label, dims_of in pairs {
    ["of a row"] = function(dims)
      return { dims[#dims] }
    end,
    ["of a column"] = function(dims)
      return #dims > 0 and R.splice(dims, #dims, 1, { size = 1 }) or dims
    end,
  } do
    row_case({ "sub", R.NUMBERS, same, "a - b" }, label, function(dtype, dims)
      return R.random(dtype, dims), R.random(dtype, dims_of(dims))
    end)
  end

  row_case({ "fill_nan", R.ALL, same, "a ~= a and b or a" }, nil, function(dtype, dims)
    return with_specials(dtype, dims), R.random(dtype, {})
  end)
  row_case({ "clamp", R.ALL, same, "min(max(a, b), c)" }, nil, three(false, false))
  row_case({ "masked_fill", R.ALL, same, "b ~= 0 and c or a" }, nil, three(false, "bool"))

  case("where", {
    inputs = three("bool", false),
    out = true,
    want = function(cond, a, b)
      return R.map(a.dtype, formula "a ~= 0 and b or c", cond, a, b)
    end,
  })

  case("isin", {
    inputs = function(dtype, dims)
      return R.random(dtype, dims, 0, 4), R.random(dtype, { { size = 3 } }, 0, 4)
    end,
    out = true,
    want = function(x, values)
      return R.map("bool", function(a)
        return a == values.values[1] or a == values.values[2] or a == values.values[3]
      end, x)
    end,
  })

  case("allclose", {
    options = { atol = 3.5 },
    args = function(x)
      return x, 0
    end,
    want = function(x)
      return R.value("bool", R.sum(R.map("bool", formula "abs(a) > 3.5", x).values) == 0)
    end,
  })
end
