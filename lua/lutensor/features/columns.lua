-- The type that an encoder has learnt for each column, and holding later data to it.
local T = require("lutensor.core").public
local check = require "lutensor.check"
local text = require "lutensor.text"

local columns = {}

---@class lutensor.Column
---@field name string
---@field type string? "text", "bool", "number" or a narrower float dtype; nil until a value is met.
---@field marks string? Those of its numbers in the file.
---@field needs_numbers boolean? Some step computes with it.
---@field is_split boolean? Some step splits its text.

local NARROW = { float32 = true, float16 = true, bfloat16 = true }
columns.TYPES = setmetatable({ text = true, bool = true, number = true }, { __index = NARROW })

local REMEDY = "state its type in the CSV option types, or convert the column"

---@param column lutensor.Column
---@return string dtype That its numbers are rounded to.
function columns.precision(column)
  return NARROW[column.type or false] and column.type or "float64"
end

---@param values any
---@return string? type Or nil, if all the values are missing.
local function type_of(values)
  if text.is_text(values) then return values.codes:any() and "text" or nil end
  if #values == 0 or (values:select(1, 1):isnan():item() and values:isnan():all()) then
    return nil
  end
  return (values.dtype == "bool" or NARROW[values.dtype]) and values.dtype or "number"
end

---@param type string?
---@return string
local function described(type)
  return type == "text" and "text" or type == "number" and "numbers" or type .. " values"
end

---Integers too large for a float64 are text when a file is scanned, but not when it is read whole.
local function are_long_integers(values)
  return values.dtype:find "int64" and values:to("float64"):abs():max() >= 2 ^ 53
end

---The values, as the column's steps can take them.
---@param column lutensor.Column
---@param values any
---@param is_raw boolean Whether text comes straight from a file, and so may stand for numbers.
---@return any values, string? type
function columns.conform(column, values, is_raw)
  local found, fitted = type_of(values), column.type
  if not found then return T.full({ 1 }, 0 / 0):expand { #values }, fitted end
  if found == "text" and column.needs_numbers then
    error("a step needs numbers, but it is text; " .. REMEDY, 0)
  end
  if column.is_split then return values, "text" end
  if not fitted or found == fitted then return values, found end
  if (found == "text" and is_raw) or (fitted == "text" and are_long_integers(values)) then
    return values, fitted
  end
  if found == "text" or fitted == "text" then
    error(
      ("it was fitted on %s, but now has %s; %s"):format(
        described(fitted),
        described(found),
        REMEDY
      ),
      0
    )
  end
  return values, fitted == "bool" and "number" or fitted
end

---The numbers that are not missing, as float64.
---@param column lutensor.Column
---@param values any
function columns.present_numbers(column, values)
  local precision = columns.precision(column)
  local x = values.dtype == precision and values or values:to(precision)
  if precision ~= "float64" then x = x:to "float64" end
  local gaps = values.dtype:find "float" and x:isnan()
  return gaps and gaps:any() and x[gaps:logical_not_()] or x
end

---What two encoders have learnt of one column, together.
---@param a lutensor.Column
---@param b lutensor.Column
---@return string? type, string? marks
function columns.unite(a, b)
  if not (a.type and b.type) then return a.type or b.type, a.type and a.marks or b.marks end
  local type = a.type
  if a.type ~= b.type then
    if
      not ((a.type == "bool" and b.type == "number") or (a.type == "number" and b.type == "bool"))
    then
      local message = "one has %s, and the other %s; fit both with its type in the CSV option types"
      error(message:format(described(a.type), described(b.type)), 0)
    end
    type = "number"
  end
  if type == "text" or a.marks == b.marks or b.marks == "." then return type, a.marks end
  if a.marks == "." then return type, b.marks end
  local message =
    "its numbers have the marks %s in one, and %s in the other; fit both with the CSV options decimal and thousands"
  error(message:format(check.show(a.marks), check.show(b.marks)), 0)
end

return columns
