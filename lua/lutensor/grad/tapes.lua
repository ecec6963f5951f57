-- The tapes of the calls of T.grad that are running their function. There are several if they nest.
local core = require "lutensor.core"

local tapes = {}

---A call that had a tracked tensor, and gave floats.
---@class lutensor.Entry
---@field operation lutensor.Operation
---@field values table<string, any> The arguments and the options, by name.
---@field inputs lutensor.Input[]
---@field results any[]

---A tracked tensor among a call's values.
---@class lutensor.Input
---@field tensor any
---@field parameter string
---@field place integer? In that parameter, if it is a list.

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

---@param tape lutensor.Tape
---@param inputs lutensor.Input[]
---@return boolean
local function tracks_any(tape, inputs)
  for k = 1, #inputs do
    if tape.tracked[inputs[k].tensor] then return true end
  end
  return false
end

---Adds it to each tape that tracks one of its inputs.
---@param entry lutensor.Entry
function tapes.add(entry)
  for k = 1, #running do
    local tape = running[k]
    if tracks_any(tape, entry.inputs) then
      tape.entries[#tape.entries + 1] = entry
      for _, result in ipairs(entry.results) do
        if core.track(result) then tape.tracked[result] = true end
      end
    end
  end
end

return tapes
