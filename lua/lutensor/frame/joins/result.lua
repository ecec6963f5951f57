-- The frame that a join makes. The join finds the two rows behind each row, with 0 for none, and
-- this takes the columns at those.
local check = require "lutensor.base.check"
local frame = require "lutensor.frame"
local kinds = require "lutensor.frame.columns.kinds"
local tables = require "lutensor.base.tables"

local result = {}

---@class lutensor.Join
---@field operation string
---@field left lutensor.FrameState
---@field right lutensor.FrameState
---@field is_key table<string, any> The columns that the result has only once.
---@field new_names table<string, string> For each of the right's other columns.

---@param operation string
---@param left lutensor.FrameState
---@param right lutensor.FrameState
---@param key_names string[]
---@param suffix any
---@return lutensor.Join
function result.new(operation, left, right, key_names, suffix)
  if suffix == nil then suffix = "_right" end
  check.that(type(suffix) == "string", operation, "suffix", "a string", suffix)
  local is_key, new_names = tables.places_of(key_names), {}
  local is_taken = tables.places_of(left.names)
  for _, name in ipairs(right.names) do
    if not is_key[name] then
      local new_name = left.columns[name] and name .. suffix or name
      if is_taken[new_name] then
        local message = "two columns would be named %s; pass another suffix"
        check.fail(operation, message, check.show(new_name))
      end
      new_names[name], is_taken[new_name] = new_name, 0
    end
  end
  return {
    operation = operation,
    left = left,
    right = right,
    is_key = is_key,
    new_names = new_names,
  }
end

---@param join lutensor.Join
---@param name string
---@return string
function result.subject_of(join, name)
  return join.operation .. ": column " .. check.show(name)
end

---@param join lutensor.Join
---@param rows any? Or nil, for all of them in order.
---@return fun(name: string, column: any): any
local function taker(join, rows)
  local has_gaps = rows and not rows:all()
  return function(name, column)
    if not has_gaps then return rows and column[rows] or column end
    return check.as(result.subject_of(join, name), kinds.of(column).take_or_gap, column, rows)
  end
end

---@param join lutensor.Join
---@param left_rows any?
---@param right_rows any
---@param key_columns table<string, any>? If they are not the left's.
---@return userdata
function result.assemble(join, left_rows, right_rows, key_columns)
  local names, columns = tables.copy_list(join.left.names), {}
  local take_left, take_right = taker(join, left_rows), taker(join, right_rows)
  for _, name in ipairs(names) do
    columns[name] = key_columns and key_columns[name] or take_left(name, join.left.columns[name])
  end
  for _, name in ipairs(join.right.names) do
    local new_name = join.new_names[name]
    if new_name then
      names[#names + 1] = new_name
      columns[new_name] = take_right(name, join.right.columns[name])
    end
  end
  return frame.from_columns(names, columns, #right_rows, join.left.origin)
end

return result
