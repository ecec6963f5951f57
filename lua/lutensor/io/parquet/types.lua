-- The option `types`, for columns that are stored with a type of their own.
local check = require "lutensor.base.check"
local kinds = require "lutensor.frame.columns.kinds"
local text = require "lutensor.frame.columns.text"
local time = require "lutensor.frame.columns.time"
local T = require("lutensor.core").public

---@param numbers any
---@param dtype string
local function cast(numbers, dtype)
  if dtype:find "float" then return numbers:to(dtype) end
  local gaps = numbers:isnan()
  local converted = numbers:masked_fill(gaps, 0):to(dtype)
  local is_kept = converted:to(numbers.dtype):eq(numbers) * converted:lt(0):eq(numbers:lt(0))
  if is_kept:all() then return converted end
  local row = is_kept:argmin()
  local shown = gaps[row] and "a gap" or text.new(numbers:narrow(1, row, 1))[1]
  error(("%s cannot hold %s; choose another type in the option types"):format(dtype, shown), 0)
end

---@param column any
---@param type string
local function converted(column, type)
  local kind = kinds.of(column)
  if kind == kinds.tokens and type == "text" then return column end
  if kind == kinds.lists and type ~= "text" and type ~= "time" then
    local items, lengths = column:packed()
    return T.batch_from_packed(cast(items, type), lengths)
  end
  if kind.elements then error(("it holds %s, which cannot be %s"):format(kind.noun, type), 0) end
  if type == "text" then return text.new(column) end
  if type ~= "time" then return kind == kinds.text and column:to(type) or cast(column, type) end
  if kind == kinds.numbers then
    error("it holds numbers with no unit of time; read it as it is, and use T.time", 0)
  end
  return time.new(column)
end

---@param subject string The operation and the path.
---@param name string
---@param column any
---@param type string?
---@return any column
return function(subject, name, column, type)
  if not type then return column end
  return check.as(subject .. ": column " .. check.show(name), converted, column, type)
end
