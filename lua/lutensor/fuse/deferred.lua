-- Inside a fused function, a result may wait even on memory that another library could write to,
-- such as a mapped file. Those results must not go on waiting after a write, or after the function.
local compat = require "lutensor.base.compat"
local private = require("lutensor.core").private
local values = require "lutensor.fuse.values"
local pairs = compat.pairs

local deferred = {}

---A set with weak keys, so that a result that the function has dropped costs nothing.
---@alias lutensor.Deferred table<userdata, boolean>

local WEAK_KEYS = { __mode = "k" }

---@return lutensor.Deferred
function deferred.new()
  return setmetatable({}, WEAK_KEYS)
end

---Only the result of an elementwise call waits on such memory.
---@param waiting lutensor.Deferred
---@param kind string Of the call.
---@param result any
function deferred.note_result(waiting, kind, result)
  if kind == "elementwise" and values.is_tensor(result) then waiting[result] = true end
end

---@param waiting lutensor.Deferred
function deferred.compute_all(waiting)
  for tensor in pairs(waiting) do
    private.secure(tensor)
    waiting[tensor] = nil
  end
end

---Ends the run: computes the tensors in `kept`, and abandons the others that wait on such memory,
---whose use is then an error.
---@param waiting lutensor.Deferred
---@param kept table What outlives the function.
---@return boolean ok, any fault
function deferred.finish(waiting, kept)
  local ok, fault = pcall(values.each_tensor, kept, private.compute)
  for tensor in pairs(waiting) do
    private.abandon(tensor)
  end
  return ok, fault
end

return deferred
