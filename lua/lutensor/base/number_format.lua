-- Writes numbers that are shown together in one style, so that their points line up.
local core = require "lutensor.core"
local float_text = require("lutensor.base.compat").float_text

local number_format = {}

---The most digits after the point, which T.set_print sets.
number_format.decimals = 4

local TOO_LARGE_FOR_FIXED = 1e15 -- from which a value is written with an exponent

---@param value number
---@return string?
local function special(value)
  if value ~= value then return "nan" end
  if math.abs(value) == math.huge then return value > 0 and "inf" or "-inf" end
end

---As few decimals as show the value to the most places. A fraction that would round to a whole
---number gets them all, so that it is not taken for one.
---@param size number
---@return integer
local function decimals_for(size)
  if size % 1 == 0 then return 0 end
  local most = number_format.decimals
  local digits = ("%." .. most .. "f"):format(size):match("%d*$"):gsub("0+$", "")
  if digits == "" or most == 0 then return most end
  return #digits
end

---One format for all the values: with exponents if any of them needs one.
---@param values number[]
---@return string
local function pattern_for(values)
  local decimals, most = 0, number_format.decimals
  local least_fixed = 10 ^ -math.min(math.max(most - 1, 1), 3)
  for _, value in ipairs(values) do
    if value ~= 0 and not special(value) then
      local size = math.abs(value)
      if size < least_fixed or size >= TOO_LARGE_FOR_FIXED then return "%." .. most .. "e" end
      decimals = math.max(decimals, decimals_for(size))
    end
  end
  return "%." .. decimals .. "f"
end

---@param scalars any[] Float tensors of rank 0.
---@return string[]
local function float_texts(scalars)
  local values, texts = {}, {}
  for i, scalar in ipairs(scalars) do
    values[i] = scalar:item()
  end
  local pattern = pattern_for(values)
  for i, value in ipairs(values) do
    texts[i] = special(value) or float_text(pattern, value)
  end
  return texts
end

---@param scalars any[] Tensors of rank 0.
---@param dtype string
---@return string[]
function number_format.texts(scalars, dtype)
  if dtype:find "float" then return float_texts(scalars) end
  local texts = {}
  for i, scalar in ipairs(scalars) do
    texts[i] = core.private.integer_text(scalar)
  end
  return texts
end

---Such as "1 row" or "2 rows".
---@param count number
---@param noun string
---@return string
function number_format.counted(count, noun)
  return ("%.0f %s%s"):format(count, noun, count == 1 and "" or "s")
end

return number_format
