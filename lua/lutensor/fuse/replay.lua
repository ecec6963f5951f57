-- Makes the calls of a trace again, on other tensors.
local core = require "lutensor.core"
local deferred = require "lutensor.fuse.deferred"
local values = require "lutensor.fuse.values"

local replay = {}

---@param recorded lutensor.Trace
---@param arguments table Packed.
---@param waiting lutensor.Deferred
---@return table? results
local function run_calls(recorded, arguments, waiting)
  local tensors = {} -- by slot
  local function tensor_for(item)
    if values.is_slot(item) then return tensors[item.id] end
    return item
  end
  values.match(recorded.arguments, arguments, tensors)
  for _, call in ipairs(recorded.calls) do
    local call_arguments = values.map(call.arguments, tensor_for)
    local results = values.pack(call.fn(values.unpack(call_arguments)))
    deferred.note_result(waiting, call.kind, results[1])
    if not values.match(call.results, results, tensors) then return nil end
    for _, id in ipairs(call.spent) do
      tensors[id] = nil
    end
  end
  return values.map(recorded.results, tensor_for)
end

---@param recorded lutensor.Trace
---@param arguments table Packed, and of the signature that the trace was recorded for.
---@return table? results Or nil, if some call gives another Lua value this time, or fails.
function replay.run(recorded, arguments)
  local waiting = deferred.new()
  local ok, results = core.run_fused(nil, run_calls, recorded, arguments, waiting)
  if not ok then results = nil end
  local computed, fault = deferred.finish(waiting, results or {})
  if not computed then error(fault, 0) end
  return results
end

return replay
