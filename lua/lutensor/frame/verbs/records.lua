-- A frame's rows as Lua tables by name, with the gaps left out.
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local frame = require "lutensor.frame"
local kinds = require "lutensor.frame.columns.kinds"
local pairs = compat.pairs

local ROWS_AT_ONCE = 4096 -- that an iterator converts

local methods = {}

---@param operation string
---@param state lutensor.FrameState
---@return table[]
local function records_of(operation, state)
  local records = {}
  for i = 1, state.rows do
    records[i] = {}
  end
  for _, name in ipairs(state.names) do
    local column = state.columns[name]
    local subject = operation .. ": column " .. check.show(name)
    for i, value in ipairs(check.as(subject, kinds.of(column).values, column)) do
      if value == value then records[i][name] = value end
    end
  end
  return records
end

---@param i integer
---@return table<string, any>
function methods:row(i, ...)
  check.no_more("row", ...)
  local state, record = frame.state_of("row", self), {}
  local is_row = check.is_whole(i) and i ~= 0 and math.abs(i) <= state.rows
  check.that(is_row, "row", "i", "in 1.." .. state.rows, i)
  for name, column in pairs(state.columns) do
    record[name] = column[i]
  end
  return record
end

---@return table[]
function methods:totable(...)
  check.no_more("totable", ...)
  return records_of("totable", frame.state_of("totable", self))
end

---@return fun(): integer?, table?
function methods:rows(...)
  check.no_more("rows", ...)
  local count = frame.state_of("rows", self).rows
  local i, records = 0, {}
  return function()
    if i >= count then return nil end
    local place = i % ROWS_AT_ONCE
    if place == 0 then
      records = records_of("rows", frame.state_of("rows", self[{ { i + 1, i + ROWS_AT_ONCE } }]))
    end
    i = i + 1
    return i, records[place + 1]
  end
end

return methods
