-- Makes a frame's column from what the user gives: a list, a vector or a text column.
local T = require("lutensor.core").public
local check = require "lutensor.base.check"
local text = require "lutensor.frame.text"

local number_type = rawget(math, "type") or type

---Whether `value` is a 64-bit integer from the range in which float64 has gaps.
---@param value any
---@return boolean
local function is_large_integer(value)
  local exact = type(value) == "cdata" or number_type(value) == "integer"
  return exact and math.abs((tonumber(value) or 0) + 0.0) >= 2 ^ 53
end

---A list with a string in it is text. In any other, nil is a missing number.
---@param operation string
---@param what string
---@param list table
local function from_list(operation, what, list)
  local numbers = {}
  local missing, large -- the first row with each
  for i = 1, check.list_length(operation, what, list) do
    local value = list[i]
    if type(value) == "string" then return check.as(operation .. ": " .. what, text.new, list) end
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
  return check.as(operation .. ": " .. what, T.tensor, numbers)
end

---@param operation string
---@param name string
---@param values any
return function(operation, name, values)
  local what = "column " .. check.show(name)
  if type(values) == "table" then values = from_list(operation, what, values) end
  if text.is_text(values) then return values end
  local is_vector = T.is_tensor(values) and values.ndim == 1
  check.that(is_vector, operation, what, "a flat list or a vector", values)
  return values:slice {} -- a handle of its own, in case the user frees theirs
end
