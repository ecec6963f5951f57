-- The type that an encoder has learnt for each column, and holding later data to it.
local check = require "lutensor.base.check"
local text = require "lutensor.frame.text"

local columns = {}

---@class lutensor.Column
---@field name string
---@field type string? "text", "bool", "number" or a narrower float dtype; nil until a value is met.
---@field marks string? Those of its numbers, once a file has shown them.
---@field only_words boolean? It has had only such words as NA, which are missing unless it is text.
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
  if text.is_text(values) then
    return #values > 0 and (values[1] or values.codes:any()) and "text" or nil
  end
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

---Calls fn, and names the operation and the column in its error.
---@param operation string
---@param column lutensor.Column
---@param fn function
function columns.blaming(operation, column, fn, ...)
  return check.as(operation .. ": column " .. check.show(column.name), fn, ...)
end

---Copies the fields that are learnt from data, and gives `to`.
---@param from lutensor.Column
---@param to lutensor.Column
---@return lutensor.Column
function columns.copy_learnt(from, to)
  to.type, to.marks, to.only_words = from.type, from.marks, from.only_words
  return to
end

---A whole number in a file reads the same as text, so a column of single tags may come as numbers.
---@param values any
---@param finding lutensor.Finding?
local function can_pass_for_text(values, finding)
  if values.dtype == "bool" or (finding and finding.marks) then return false end
  return not values:to("float64"):mod(1):gt(0):any()
end

---What some values show of their column.
---@param column lutensor.Column
---@param values any
---@param finding lutensor.Finding?
---@return lutensor.Column
function columns.observe(column, values, finding)
  local type = type_of(values)
  if type == "text" and column.needs_numbers then
    error("a step needs numbers, but it is text; " .. REMEDY, 0)
  elseif type and type ~= "text" and column.is_split then
    if not can_pass_for_text(values, finding) then error("multi_hot needs text; " .. REMEDY, 0) end
    type = "text"
  elseif type == "number" and column.type == "text" and are_long_integers(values) then
    type = "text"
  end
  local marks = type and type ~= "text" and finding and finding.marks or nil
  local only_words = not type and #values > 0 and finding and finding.has_missing_words or nil
  return { name = column.name, type = type, marks = marks, only_words = only_words }
end

---Refuses text for numbers, and numbers for text.
---@param column lutensor.Column
---@param seen lutensor.Column
function columns.check_type(column, seen)
  if column.type and seen.type and (column.type == "text") ~= (seen.type == "text") then
    local message = "it was fitted on %s, but now has %s; %s"
    error(message:format(described(column.type), described(seen.type), REMEDY), 0)
  end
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

---@param a lutensor.Column
---@param b lutensor.Column
---@return string?
local function common_type(a, b)
  if a.only_words and b.type == "text" or b.only_words and a.type == "text" then
    error("words such as NA were missing in one part, but are text in another; " .. REMEDY, 0)
  end
  if not (a.type and b.type) or a.type == b.type then return a.type or b.type end
  local pair = { [a.type] = true, [b.type] = true }
  if pair.bool and pair.number then return "number" end -- as a gap among booleans makes them
  local message = "one part has %s, and another %s; %s"
  error(message:format(described(a.type), described(b.type), REMEDY), 0)
end

---Marks agree if the decimal mark does, and at most one has a thousands mark of its own.
---@param a string?
---@param b string?
---@return string?
local function common_marks(a, b)
  if not (a and b) or a:sub(1, #b) == b then return a or b end
  if b:sub(1, #a) == a then return b end
  local message = "its number marks are %s in one part, and %s in another; state the "
    .. "CSV options decimal and thousands"
  error(message:format(check.show(a), check.show(b)), 0)
end

---What two parts of the data show of a column, together.
---@param a lutensor.Column
---@param b lutensor.Column
---@return lutensor.Column
function columns.unite(a, b)
  local type = common_type(a, b)
  local only_words = not type and (a.only_words or b.only_words) or nil
  return {
    name = a.name,
    type = type,
    marks = common_marks(a.marks, b.marks),
    only_words = only_words,
  }
end

return columns
