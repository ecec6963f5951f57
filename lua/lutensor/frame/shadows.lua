-- A column hides a method of its frame that has its name, unless that method is as old as frames
-- are. So a script that reads `f.head` goes on working. This explains the error of calling one.
local check = require "lutensor.base.check"

local shadows = {}

---The methods that yield to a column. Each is also a function of T.
---@type table<string, boolean>
shadows.yields = {}

local NAMES = [[
  head tail sample distinct counts drop rename fill_missing totable rows
  join join_asof explode pivot
]]
for name in NAMES:gmatch "%S+" do
  shadows.yields[name] = true
end

---The method that each column has lately stood in place of.
---@type table<userdata, string>
local hidden_by = setmetatable({}, { __mode = "k" })

---@param column userdata
---@param name string
---@return userdata column
function shadows.note(column, name)
  hidden_by[column] = name
  return column
end

---The `__call` of every kind of column.
---@param column userdata
function shadows.refuse_call(column)
  local name = hidden_by[column]
  if not name then
    check.fail("call", "%s cannot be called; to index it, use brackets", check.show(column))
  end
  local message = "this frame has a column %s, which hides the method; write T.%s(f, ...)"
  check.fail(name, message, check.show(name), name)
end

return shadows
