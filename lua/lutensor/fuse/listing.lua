-- A trace as text, for T.explain.
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local tables = require "lutensor.base.tables"
local values = require "lutensor.fuse.values"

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
  return (pattern.n and "%s" or "{%s}"):format(table.concat(entries, ", "))
end

---@param pattern any
---@return integer[]
local function slots_in(pattern)
  local ids = {}
  values.map(pattern, function(slot)
    ids[#ids + 1] = values.is_slot(slot) and slot.id or nil
  end)
  return ids
end

---The slots that some result, or some call that is not elementwise, needs in memory.
---@param recorded lutensor.Trace
---@return table<integer, boolean>
local function stored_slots(recorded)
  local needs, stored = { recorded.results or {} }, {}
  for _, call in ipairs(recorded.calls) do
    local only_asks = #slots_in(call.results) == 0
      and (ASKS_OF_SHAPE[call.name] or type(call.arguments[2]) == "string" and call.name == "index")
    needs[#needs + 1] = call.kind ~= "elementwise" and not only_asks and call.arguments or nil
  end
  for _, id in ipairs(slots_in(needs)) do
    stored[id] = true
  end
  return stored
end

---@param recorded lutensor.Trace
---@return string
return function(recorded)
  local stored, rows = stored_slots(recorded), {}
  for i, call in ipairs(recorded.calls) do
    local id, made =
      slots_in(call.results)[1], ("%s(%s)"):format(call.name, written(call.arguments))
    local note = not id and "checked on each call"
      or call.kind ~= "elementwise" and "runs as usual"
      or stored[id] and "ends a chain"
      or "fused"
    rows[i] = { (id and "%s = %s" or "%s == %s"):format(written(call.results), made), note }
  end
  local lines = cells.table(rows)
  table.insert(lines, 1, "function(" .. written(recorded.arguments or { n = 0 }) .. ")")
  lines[#lines + 1] = recorded.obstacle
      and "  ... and it is traced on every call, since " .. recorded.obstacle
    or "  return " .. written(recorded.results)
  return table.concat(lines, "\n")
end
