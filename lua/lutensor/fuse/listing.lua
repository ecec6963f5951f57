-- A trace as text, for T.explain.
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local tables = require "lutensor.base.tables"
local values = require "lutensor.fuse.values"
local pairs = compat.pairs

local ASKS_OF_SHAPE = { size = true, numel = true, ["#"] = true, is_tensor = true, is_batch = true }

---@param pattern any
---@return string
local function written(pattern)
  if values.is_slot(pattern) then return "%" .. pattern.id end
  if type(pattern) ~= "table" then return check.show(pattern) end
  local entries, named = {}, {}
  for i = 1, pattern.n or #pattern do
    entries[i] = written(pattern[i])
  end
  for key, item in pairs(pattern) do
    if type(key) == "string" and key ~= "n" then named[key .. " = " .. written(item)] = true end
  end
  for _, entry in ipairs(tables.sorted_keys(named)) do
    entries[#entries + 1] = entry
  end
  local list = table.concat(entries, ", ")
  if pattern.n then return list end -- packed arguments or results
  return "{" .. list .. "}"
end

---@param call lutensor.Call
---@return boolean
local function reads_elements(call)
  if #values.slots_in(call.results) > 0 then return true end
  local gets_property = call.name == "index" and type(call.arguments[2]) == "string"
  return not (ASKS_OF_SHAPE[call.name] or gets_property)
end

---The slots that some result, or some call that is not elementwise, needs in memory.
---@param recorded lutensor.Trace
---@return table<integer, boolean>
local function stored_slots(recorded)
  local needed = { recorded.results or {} }
  for _, call in ipairs(recorded.calls) do
    if call.kind ~= "elementwise" and reads_elements(call) then
      needed[#needed + 1] = call.arguments
    end
  end
  local stored = {}
  for _, id in ipairs(values.slots_in(needed)) do
    stored[id] = true
  end
  return stored
end

---@param call lutensor.Call
---@param stored table<integer, boolean>
---@return string[] cells The call, and what becomes of it.
local function row_of(call, stored)
  local results = written(call.results)
  local expression = ("%s(%s)"):format(call.name, written(call.arguments))
  local id = values.slots_in(call.results)[1]
  if not id then return { results .. " == " .. expression, "checked on each call" } end
  local assignment = results .. " = " .. expression
  if call.kind ~= "elementwise" then return { assignment, "runs as usual" } end
  return { assignment, stored[id] and "ends a chain" or "fused" }
end

---@param recorded lutensor.Trace
---@return string
return function(recorded)
  local stored = stored_slots(recorded)
  local rows = {}
  for i, call in ipairs(recorded.calls) do
    rows[i] = row_of(call, stored)
  end
  local lines = cells.table(rows)
  table.insert(lines, 1, "function(" .. written(recorded.arguments or { n = 0 }) .. ")")
  if recorded.obstacle then
    table.insert(lines, "  ... and it is traced on every call, since " .. recorded.obstacle)
  else
    table.insert(lines, "  return " .. written(recorded.results))
  end
  return table.concat(lines, "\n")
end
