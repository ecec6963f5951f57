-- The results that one run of a fused function has deferred: tensors that may have no elements yet.
local private = require("lutensor.core").private
local values = require "lutensor.fuse.values"

local deferred = {}

---A set with weak keys, so that a result that the function has dropped costs nothing.
---@alias lutensor.Deferred table<userdata, boolean>

local WEAK_KEYS = { __mode = "k" }

---@return lutensor.Deferred
function deferred.new()
  return setmetatable({}, WEAK_KEYS)
end

---Only an elementwise call defers its result.
---@param waiting lutensor.Deferred
---@param kind string Of the call.
---@param result any
function deferred.note_result(waiting, kind, result)
  if kind == "elementwise" and values.is_tensor(result) then waiting[result] = true end
end

---@param waiting lutensor.Deferred
function deferred.compute_all(waiting)
  for tensor in pairs(waiting) do
    private.realise(tensor)
    waiting[tensor] = nil
  end
end

---Ends the run: computes the tensors in `kept`, and abandons the rest, whose use is then an error.
---@param waiting lutensor.Deferred
---@param kept table What outlives the function.
---@return boolean ok, any fault
function deferred.finish(waiting, kept)
  local ok, fault = pcall(values.each_tensor, kept, private.realise)
  for tensor in pairs(waiting) do
    private.abandon(tensor)
  end
  return ok, fault
end

return deferred
