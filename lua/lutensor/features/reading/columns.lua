-- The type that an encoder has learnt for each column, and holding later data to it.
local check = require "lutensor.base.check"
local csv_options = require "lutensor.io.csv.options"
local text = require "lutensor.frame.columns.text"
local time = require "lutensor.frame.columns.time"

local columns = {}

---@class lutensor.Column
---@field name string
---
---What is learnt from data:
---@field type string? "text", "time", "bool", "number" or a narrower float dtype, once known.
---@field marks string? The decimal and thousands marks of its numbers, once a file has shown them.
---@field only_words boolean? It has had only such words as NA, which are missing unless it is text.
---@field zone string? Of time.
---
---What follows from the steps and the recipe:
---@field node integer? The recipe's, if it is derived.
---@field is_in_step boolean? Otherwise only the recipe reads it, and it may be time.
---@field is_transformed boolean? Otherwise only fitting reads it, as it does a label.
---@field needs_numbers boolean? Some step computes with it.
---@field split_by string? The name of a step that splits its text, if no step needs numbers.
---@field takes_tokens boolean? Every step that reads it can take derived tokens.

---How the C core reads a field, as lt_field_rules in src/encoder/field.h.
---@class lutensor.Rules
---@field is_text boolean Otherwise a text is read as a number.
---@field is_derived boolean? It has no tokens for a gap.
---@field precision string The float dtype that numbers are rounded to.
---@field marks string? The decimal mark, and any thousands mark.
---@field split string? What stands between the categories of a field.
---@field words string? The pattern of a word, if the categories are a text's terms.
---@field longest_term integer? In words.
---@field trims boolean? Text loses the spaces around it. Fitting takes it as it comes.
---@field missing string[]? The tokens for a gap, when fitting. A layout has one list for all.

local NARROW_FLOATS = { float32 = true, float16 = true, bfloat16 = true }

local REMEDY = "state its type in the CSV option types, or convert the column"

---Whether a column may have this `type`.
---@param name string
---@return boolean
function columns.is_type(name)
  return name == "text" or name == "bool" or name == "number" or NARROW_FLOATS[name] == true
end

---@param column lutensor.Column
---@return string dtype That its numbers are rounded to.
function columns.precision(column)
  if column.type and NARROW_FLOATS[column.type] then return column.type end
  return "float64"
end

---A column that has had only gaps is taken for text, unless some step needs numbers.
---@param column lutensor.Column
---@return boolean
local function is_text(column)
  if column.type then return column.type == "text" end
  return not column.needs_numbers
end

---@param column lutensor.Column
---@param csv table? The options that read its files.
---@return lutensor.Rules
function columns.rules(column, csv)
  local rules = { is_text = is_text(column), precision = columns.precision(column) }
  if column.node then
    rules.is_derived = true
  elseif csv then
    rules.marks, rules.missing = column.marks or csv_options.number_marks(csv), csv.missing
  else
    rules.marks = column.marks
  end
  return rules
end

---The first value usually settles it, which spares a pass over the rest.
---@param values any
---@return boolean
local function are_all_missing(values)
  if #values == 0 then return true end
  if text.is_text(values) then return not values[1] and values:missing():all() end
  return values:select(1, 1):isnan():item() and values:isnan():all()
end

---@param values any
---@return string? type Or nil, if all the values are missing.
local function type_of(values)
  if time.is_time(values) then return "time" end
  if are_all_missing(values) then return nil end
  if text.is_text(values) then return "text" end
  if values.dtype == "bool" or NARROW_FLOATS[values.dtype] then return values.dtype end
  return "number"
end

---@param type string?
---@return string
local function described(type)
  if type == "text" or type == "time" then
    return type --[[@as string]]
  end
  if type == "number" then return "numbers" end
  return type .. " values"
end

---Integers too large for a float64 are text when a file is scanned, but not when it is read whole.
---@param values any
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
  to.type = from.type
  to.marks = from.marks
  to.only_words = from.only_words
  to.zone = from.zone
  return to
end

---A whole number in a file reads the same as text, so a column of single tags may come as numbers.
---@param values any
---@param finding lutensor.Finding?
local function can_pass_for_text(values, finding)
  if values.dtype == "bool" or (finding and finding.marks) then return false end
  local has_fractions = values:to("float64"):mod(1):gt(0):any()
  return not has_fractions
end

---The type that some values count as, in this column.
---@param column lutensor.Column
---@param values any
---@param finding lutensor.Finding?
---@return string?
local function type_in(column, values, finding)
  local found = type_of(values)
  if not found or found == "time" then return found end
  if found == "text" then
    if column.type == "time" then return "time" end -- as a record has it
    if column.needs_numbers then
      local reason = finding and finding.why_text and " " .. finding.why_text or "; " .. REMEDY
      error("a step needs numbers, but it is text" .. reason, 0)
    end
    return "text"
  end
  if column.split_by then
    if can_pass_for_text(values, finding) then return "text" end
    error(column.split_by .. " needs text; " .. REMEDY, 0)
  end
  if found == "number" and column.type == "text" and are_long_integers(values) then
    return "text"
  end
  return found
end

---What some values show of their column.
---@param column lutensor.Column
---@param values any
---@param finding lutensor.Finding? What the CSV reader noticed, if they came from a file.
---@return lutensor.Column
function columns.observe(column, values, finding)
  local seen = { name = column.name, type = type_in(column, values, finding) }
  if seen.type == "time" then seen.zone = time.is_time(values) and values.zone or column.zone end
  if not finding then return seen end
  if not seen.type then
    if #values > 0 and finding.has_missing_words then seen.only_words = true end
  elseif seen.type ~= "text" and seen.type ~= "time" then
    seen.marks = finding.marks or nil
  end
  return seen
end

---@param type string
---@return string
local function kind_of(type)
  return (type == "text" or type == "time") and type or "numbers"
end

---Refuses one of numbers, text and time for another.
---@param column lutensor.Column
---@param seen lutensor.Column
---@param finding lutensor.Finding?
function columns.check_type(column, seen, finding)
  if column.type and seen.type and kind_of(column.type) ~= kind_of(seen.type) then
    local message = "it was fitted on %s, but now has %s; %s"
    local remedy = finding and finding.why_text and "it is text " .. finding.why_text or REMEDY
    error(message:format(described(column.type), described(seen.type), remedy), 0)
  end
end

---As float64, with the precision that the column was fitted in.
---@param column lutensor.Column
---@param values any
function columns.numbers(column, values)
  local precision = columns.precision(column)
  local x = values
  if x.dtype ~= precision then x = x:to(precision) end
  if precision ~= "float64" then x = x:to "float64" end
  return x
end

---The same, without the gaps.
---@param column lutensor.Column
---@param values any
function columns.present_numbers(column, values)
  local x = columns.numbers(column, values)
  if not values.dtype:find "float" then return x end
  local gaps = x:isnan()
  if not gaps:any() then return x end
  return x[gaps:logical_not_()]
end

---@param a lutensor.Column
---@param b lutensor.Column
---@return string?
local function common_type(a, b)
  if (a.only_words and b.type == "text") or (b.only_words and a.type == "text") then
    error("words such as NA were missing in one part, but are text in another; " .. REMEDY, 0)
  end
  if not a.type then return b.type end
  if not b.type or a.type == b.type then return a.type end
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
  if not (a and b) then return a or b end
  if a:sub(1, #b) == b then return a end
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
  local united = { name = a.name, type = common_type(a, b), marks = common_marks(a.marks, b.marks) }
  if a.zone and b.zone and a.zone ~= b.zone then
    error(
      ("one part is in the zone %s, and another in %s; use t:in_zone"):format(a.zone, b.zone),
      0
    )
  end
  united.zone = a.zone or b.zone
  if not united.type and (a.only_words or b.only_words) then united.only_words = true end
  return united
end

return columns
