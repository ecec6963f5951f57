-- The tapes of the calls of T.grad that are running their function. There are several if they nest.
local core = require "lutensor.core"

local tapes = {}

---A call that had a tracked tensor, and gave floats.
---@class lutensor.Entry
---@field operation lutensor.Operation
---@field values table<string, any> The arguments and the options, by name.
---@field results any[]
---@field is_ready boolean? Its rule needs only its values, which hold the result and no names.

---@class lutensor.Tape
---@field entries lutensor.Entry[] In the order of their calls.
---@field tracked table<any, boolean> The tensors that depend on the variables.
---@field variables any The function's first argument.
---@field lent any[] Tensors whose storage the function can reach without their being tracked.
---@field holdings lutensor.Holdings? Made at the first write.

---The outermost comes first.
---@type lutensor.Tape[]
local running = {}
tapes.running = running

---@return lutensor.Tape
function tapes.open()
  local tape = { entries = {}, tracked = {}, lent = {} }
  running[#running + 1] = tape
  return tape
end

function tapes.close()
  running[#running] = nil
end

---@param x any Not nil.
---@return boolean
function tapes.is_tracked(x)
  for k = 1, #running do
    if running[k].tracked[x] then return true end
  end
  return false
end

---@param tape lutensor.Tape
---@param x any A float tensor or batch.
function tapes.track(tape, x)
  core.track(x)
  tape.tracked[x] = true
end

---@param x any
function tapes.lend(x)
  for _, tape in ipairs(running) do
    table.insert(tape.lent, x)
  end
end

---Whether the tape tracks a value that the call has a gradient for.
---@param tape lutensor.Tape
---@param entry lutensor.Entry
---@return boolean
local function tracks_input(tape, entry)
  for _, parameter in ipairs(entry.operation.inputs) do
    local value = entry.values[parameter]
    if tape.tracked[value] then return true end
    if type(value) == "table" then
      for _, item in ipairs(value) do
        if tape.tracked[item] then return true end
      end
    end
  end
  return false
end

---@param entry lutensor.Entry
function tapes.add(entry)
  for _, tape in ipairs(running) do
    if tracks_input(tape, entry) then
      tape.entries[#tape.entries + 1] = entry
      for _, result in ipairs(entry.results) do
        if core.track(result) then tape.tracked[result] = true end
      end
    end
  end
end

return tapes
