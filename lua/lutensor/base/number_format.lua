-- Writes numbers that are shown together in one style, so that their points line up.
local core = require "lutensor.core"
local float_text = require("lutensor.base.compat").float_text

local number_format = {}

local DECIMALS = 4

---@param value number
---@return string?
local function special(value)
  if value ~= value then return "nan" end
  if math.abs(value) == math.huge then return value > 0 and "inf" or "-inf" end
end

---As few decimals as show the values to DECIMALS places; exponents if any would lose most of its
---digits that way. A value is shown as whole only if it is.
---@param values number[]
---@return string
local function pattern_for(values)
  local decimals = 0
  for _, value in ipairs(values) do
    local size = special(value) and 0 or math.abs(value)
    if size >= 1e15 or (size ~= 0 and size < 10 ^ -(DECIMALS - 1)) then
      return "%." .. DECIMALS .. "e"
    end
    if size % 1 ~= 0 then
      local digits = ("%." .. DECIMALS .. "f"):format(size):sub(-DECIMALS):gsub("0+$", "")
      decimals = math.max(decimals, #digits > 0 and #digits or DECIMALS)
    end
  end
  return "%." .. decimals .. "f"
end

---@param scalars any[] Tensors of rank 0.
---@param dtype string
---@return string[]
function number_format.texts(scalars, dtype)
  local is_float, texts = dtype:find "float", {}
  for i, scalar in ipairs(scalars) do
    texts[i] = is_float and scalar:item() or core.private.integer_text(scalar)
  end
  if not is_float then return texts end
  local pattern = pattern_for(texts)
  for i, value in ipairs(texts) do
    texts[i] = special(value) or float_text(pattern, value)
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
