-- Axes: where a value falls, and which round numbers to mark.
local calendar = require "lutensor.display.plot.calendar"
local float_text = require("lutensor.base.compat").float_text

local axis = {}

---@class lutensor.Axis
---@field low number
---@field high number
---@field is_whole boolean? Only whole numbers are marked.
---@field zone string? If its values are times, as seconds.

---@alias lutensor.Tick { at: number, label: string }

---Where values fall, from 0 to 1. Constant data goes in the middle.
---@param range lutensor.Axis
---@param values any A number, or a float64 tensor.
---@return any
function axis.fraction(range, values)
  local low, high = range.low, range.high
  if low == high then return values * 0 + 0.5 end
  if high - low == math.huge then return (values / 2 - low / 2) / (high / 2 - low / 2) end
  return (values - low) / (high - low)
end

---The inverse of `fraction`. It never falls as the fraction rises, however narrow the range.
---@param range lutensor.Axis
---@param fraction number
---@return number
function axis.value(range, fraction)
  local low, high = range.low, range.high
  if fraction >= 1 then return high end
  if high - low == math.huge then return low * (1 - fraction) + high * fraction end
  return math.min(high, low + (high - low) * fraction)
end

---Which of `count` equal cells holds a fraction, from 0.
---@param fraction number
---@param count integer
---@return integer
function axis.cell(fraction, count)
  return math.max(0, math.min(count - 1, math.floor(fraction * count)))
end

---@param value number
---@return integer
local function exponent_of(value)
  return math.floor(tonumber(("%.14e"):format(value):match "e(.*)") or 0)
end

---The float nearest to digits times a power of ten. It is read from text, since 3 * 0.1 is not 0.3.
---@param digits number
---@param exponent integer
---@return number
local function decimal(digits, exponent)
  if digits == 0 then digits = 0 end -- not -0
  return tonumber(("%.0fe%d"):format(digits, exponent)) or 0
end

---@class lutensor.RoundStep
---@field size number
---@field exponent integer Of its power of ten.
---@field times fun(k: number): number The kth multiple, without the error of a product.

---The least of 1, 2 and 5 times a power of ten that cuts the range into at most `count` parts.
---@param range lutensor.Axis
---@param count number
---@return lutensor.RoundStep? step None if floats are too coarse there for round numbers.
function axis.round_step(range, count)
  local least = range.high / count - range.low / count -- high - low could overflow
  if range.is_whole then least = math.max(least, 1) end
  local size = math.max(math.abs(range.low), math.abs(range.high))
  if least < 1e-300 or least < size * 1e-14 or least > 1e308 then return nil end
  local exponent = exponent_of(least)
  local digit = 1
  while decimal(digit, exponent) < least * (1 - 1e-9) do -- `least` has some rounding error
    if digit == 1 then
      digit = 2
    elseif digit == 2 then
      digit = 5
    else
      digit = 1
      exponent = exponent + 1
    end
  end
  local function times(k)
    return decimal(k * digit, exponent)
  end
  return { size = times(1), exponent = exponent, times = times }
end

---@param value number
---@param digits integer
---@return string
local function significant(value, digits)
  if value == 0 then return "0" end -- not "-0"
  local size = math.abs(value)
  if size >= 10 ^ digits and size < 1e9 then return float_text("%.0f", value) end -- not "1.235e+04"
  return float_text("%." .. digits .. "g", value)
end

---The two ends, with enough digits to tell them apart.
---@param range lutensor.Axis
---@return string low, string high
function axis.end_labels(range)
  if range.low == range.high then return significant(range.low, 6), significant(range.high, 6) end
  local digits = 4
  while significant(range.low, digits) == significant(range.high, digits) do
    digits = digits + 1
  end
  return significant(range.low, digits), significant(range.high, digits)
end

---A format that shows every digit of the step. It has an exponent only for very small values, and
---for large ones that would end in many zeros.
---@param range lutensor.Axis
---@param exponent integer Of the step.
---@return string
local function label_pattern(range, exponent)
  local top = exponent_of(math.max(math.abs(range.low), math.abs(range.high)))
  if top >= -4 and (top < 8 or exponent <= 3) then
    return ("%%.%df"):format(math.max(0, -exponent))
  end
  return ("%%.%de"):format(math.max(0, top - exponent))
end

---@param range lutensor.Axis
---@param step lutensor.RoundStep
---@return lutensor.Tick[]
local function round_ticks(range, step)
  local pattern = label_pattern(range, step.exponent)
  local ticks = {}
  for k = math.floor(range.low / step.size), math.ceil(range.high / step.size) do
    local value = step.times(k)
    if value >= range.low and value <= range.high then
      local label = float_text(pattern, value)
      if value == 0 and pattern:find "e" then label = "0" end
      ticks[#ticks + 1] = { at = axis.fraction(range, value), label = label }
    end
  end
  return ticks
end

---@param range lutensor.Axis
---@param count number
---@return lutensor.Tick[]
local function time_ticks(range, count)
  local seconds, format = calendar.steps(range, math.max(3, count))
  seconds = seconds[seconds:ge(range.low):logical_and(seconds:le(range.high))]:totable()
  if #seconds < 2 then
    seconds = range.low < range.high and { range.low, range.high } or { range.low }
    format = range.high - range.low < 600 and "%H:%M:%S" or "%d %b %H:%M"
  end
  local ticks = {}
  for k, label in ipairs(calendar.labels(range, seconds, format)) do
    ticks[k] = { at = axis.fraction(range, seconds[k]), label = label }
  end
  return ticks
end

---Round numbers if at least two are in range, and otherwise the ends.
---@param range lutensor.Axis
---@param count number About how many there is room for.
---@return lutensor.Tick[]
function axis.ticks(range, count)
  if range.zone then return time_ticks(range, count) end
  local low, high = axis.end_labels(range)
  if range.low == range.high then return { { at = 0.5, label = low } } end
  local least_ticks = 2
  if range.is_whole and range.high - range.low <= 1 then least_ticks = 1 end
  for parts = math.max(2, math.floor(count)), math.max(5, count) do
    local step = axis.round_step(range, parts)
    local ticks = step and round_ticks(range, step) or {}
    if #ticks >= least_ticks then return ticks end
  end
  return { { at = 0, label = low }, { at = 1, label = high } }
end

return axis
