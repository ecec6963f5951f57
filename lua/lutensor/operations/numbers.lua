-- Facts about dtypes, and a window for signals.
local T = require("lutensor.core").public
local check = require "lutensor.base.check"
local common = require "lutensor.operations.common"
local publish = require "lutensor.operations.publish"
local memory = require "lutensor.base.memory"

local numbers = {}

---The bits after the point, and the largest power of 2.
local FLOATS =
  { float16 = { 10, 15 }, bfloat16 = { 7, 127 }, float32 = { 23, 127 }, float64 = { 52, 1023 } }

---@param dtype string
---@return { bytes: integer, min: number, max: number, eps: number? }
function numbers.dtype_info(dtype, ...)
  check.no_more("dtype_info", ...)
  check.that(type(dtype) == "string", "dtype_info", "dtype", 'a name such as "float32"', dtype)
  local zero = T.zeros({}, { dtype = dtype })
  local bytes = memory.element_size(dtype)
  if FLOATS[dtype] then
    local eps = 2 ^ -FLOATS[dtype][1]
    local largest = (2 - eps) * 2 ^ FLOATS[dtype][2]
    return { bytes = bytes, min = -largest, max = largest, eps = eps }
  end
  if dtype == "bool" then return { bytes = bytes, min = 0, max = 1 } end
  local lowest = dtype:find "^u" and zero or (zero + 1):shift_left(8 * bytes - 1)
  return { bytes = bytes, min = lowest:item(), max = lowest:bitwise_not():item() }
end

---It is periodic: one sample short of symmetric, so that windows which overlap add up to a
---constant.
function numbers.hann(n, options, ...)
  options = check.options("hann", options, "dtype names", ...)
  n = common.count("n", n)
  local dtype = options.dtype == nil and "float64" or options.dtype
  check.that(FLOATS[dtype], "hann", "dtype", "a float", dtype)
  local positions = T.range(n, { names = options.names }):to "float64" - 1
  local window = T.sin(positions * math.pi / n):square()
  return common.as(T.where(T.eq(n, 1), 1, window), dtype)
end

return publish(numbers)
