-- Makes a frame's column from what the user gives.
local T = require("lutensor.core").public
local check = require "lutensor.base.check"
local kinds = require "lutensor.frame.columns.kinds"
local text = require "lutensor.frame.columns.text"
local tokens = require "lutensor.frame.columns.tokens"

local given = {}

local number_type = rawget(math, "type") or type

---Whether `value` is a 64-bit integer from the range in which float64 has gaps.
---@param value any
---@return boolean
local function is_large_integer(value)
  local exact = type(value) == "cdata" or number_type(value) == "integer"
  return exact and math.abs((tonumber(value) or 0) + 0.0) >= 2 ^ 53
end

---Lists of strings are tokens, and other lists are a batch. A nil is an empty list.
---@param subject string
---@param list table
---@param count integer
local function from_lists(subject, list, count)
  local rows, has_strings = {}, false
  for i = 1, count do
    rows[i] = list[i] or {}
    has_strings = has_strings or (type(rows[i]) == "table" and type(rows[i][1]) == "string")
  end
  if not has_strings then return check.as(subject, T.batch, rows) end
  local strings, lengths, total = {}, {}, 0
  for i, row in ipairs(rows) do
    lengths[i] = check.list_length(subject, "row " .. i, row)
    for k = 1, lengths[i] do
      strings[total + k] = row[k] or ""
    end
    total = total + lengths[i]
  end
  return tokens.from_text(check.as(subject, text.new, strings), lengths)
end

---@param subject string
---@param list table
---@param count integer
local function from_strings(subject, list, count)
  local strings = {}
  for i = 1, count do
    strings[i] = list[i] or false
  end
  return check.as(subject, text.new, strings)
end

---A list with a string in it is text. Among numbers, nil is a missing one.
---@param operation string
---@param name string
---@param list table
---@param count integer Of its rows, the last of which may be nil.
function given.from_list(operation, name, list, count)
  local what = "column " .. check.show(name)
  local subject = operation .. ": " .. what
  local numbers = {}
  local missing, large -- the first row with each
  for i = 1, count do
    local value = list[i]
    if type(value) == "string" then return from_strings(subject, list, count) end
    if type(value) == "table" or (T.is_tensor(value) and value.ndim > 0) then
      return from_lists(subject, list, count)
    end
    if value == nil then
      missing = missing or i
      value = 0 / 0
    elseif is_large_integer(value) then
      large = large or i
    end
    numbers[i] = value
  end
  if missing and large then
    local message = "%s needs float64 for row %d's nil, which may round row %d's integer"
    check.fail(operation, message, what, missing, large)
  end
  return check.as(subject, T.tensor, numbers)
end

---@param value any
---@return boolean
local function is_one_value(value)
  if T.is_tensor(value) then return value.ndim == 0 end
  local kind = type(value)
  return kind == "number" or kind == "boolean" or kind == "string" or kind == "cdata"
end

---@param operation string
---@param name string
---@param value any
---@param rows integer
local function filled(operation, name, value, rows)
  local one = given.from_list(operation, name, { value }, 1)
  return one[T.ones({ 1 }, { dtype = "int64" }):expand { rows }]
end

---@param operation string
---@param name string
---@param values any A column, a list, or a batch of scalars.
---@param rows integer? If it is given, one value may stand for so many.
---@return any column
function given.column(operation, name, values, rows)
  local what = "column " .. check.show(name)
  if rows and is_one_value(values) then return filled(operation, name, values, rows) end
  if type(values) == "table" then
    values = given.from_list(operation, name, values, check.list_length(operation, what, values))
  end
  if T.is_batch(values) and values.ndim == 0 then values = values.data end
  local wanted = "a list, a vector, a batch of vectors, or a column of text, tokens or time"
  check.that(kinds.find(values), operation, what, wanted, values)
  return kinds.handle_on(values)
end

return given
