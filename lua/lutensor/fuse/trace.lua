-- Records the library calls that a function makes, while the C core defers its elementwise work.
-- The record is a trace, which replay.lua runs again without the function.
--
-- The function sees real tensors and real Lua values, so it may branch on them. So a trace also has
-- each Lua value that a call gave, and is valid only while that call gives the same value again.
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local deferred = require "lutensor.fuse.deferred"
local values = require "lutensor.fuse.values"
local pairs = compat.pairs
local private = core.private

local trace = {}

local MOST_CALLS = 2000
local MOST_VALUES = 1000 -- in the arguments and results of one call

---One call of a library function. Its arguments and results are patterns, as in values.lua.
---@class lutensor.Call
---@field fn function
---@field name string
---@field kind "elementwise"|"other"
---@field arguments table
---@field results table
---@field spent integer[] The slots that no later call needs.

---@class lutensor.Trace
---@field arguments table? The pattern of the function's arguments.
---@field calls lutensor.Call[]
---@field results table? The pattern of the function's results.
---@field obstacle string? Why the trace cannot be run again. Recording stops at the first one.

---A trace that is being recorded.
---@class lutensor.Recorder: lutensor.Trace
---@field slot_ids table<userdata, integer> The latest slot of each tensor. Its keys are weak.
---@field slot_count integer

---The pattern of a value that has just come into the function: each tensor gets a new slot.
---@param recorder lutensor.Recorder
---@param value any
local function with_new_slots(recorder, value)
  return values.map(value, function(tensor)
    recorder.slot_count = recorder.slot_count + 1
    recorder.slot_ids[tensor] = recorder.slot_count
    return values.slot(recorder.slot_count)
  end)
end

---The pattern of a value that the function uses. A tensor that has no slot, such as an upvalue of
---the function, stays in the pattern as itself.
---@param recorder lutensor.Recorder
---@param value any
local function with_known_slots(recorder, value)
  return values.map(value, function(tensor)
    local id = recorder.slot_ids[tensor]
    if id then return values.slot(id) end
    return tensor
  end)
end

---Whether a call may do more than compute a result: it is declared to, or it has a callback or a
---target.
---@param kind string
---@param arguments table Packed.
---@return boolean
local function may_write(kind, arguments)
  if kind == "write" or kind == "effect" then return true end
  for k = 1, arguments.n do
    local argument = arguments[k]
    if type(argument) == "function" then return true end
    if type(argument) == "table" and rawget(argument, "out") then return true end
  end
  return false
end

---@param recorder lutensor.Recorder
---@param call table With its function, name and kind.
---@param arguments table Packed.
---@param results table Packed.
local function add_call(recorder, call, arguments, results)
  if recorder.obstacle then return end
  if #recorder.calls == MOST_CALLS or not values.is_plain({ arguments, results }, MOST_VALUES) then
    recorder.obstacle = "it is too long to record, at " .. call.name
    return
  end
  -- The arguments come first, since a result may be one of them, and then takes a new slot.
  call.arguments = with_known_slots(recorder, arguments)
  call.results = with_new_slots(recorder, results)
  call.spent = {}
  table.insert(recorder.calls, call)
end

---Calls a library function. The user's function may catch its error and go on, so the obstacle is
---set beforehand, and taken back once the call has returned.
---@param recorder lutensor.Recorder
---@param fn function
---@param name string
---@return table results Packed.
local function call_or_obstruct(recorder, fn, name, ...)
  local earlier = recorder.obstacle
  recorder.obstacle = earlier or name .. " failed"
  local results = values.pack(fn(...))
  recorder.obstacle = earlier
  return results
end

---Makes the hook that the dispatcher calls in place of each library function.
---@param recorder lutensor.Recorder
---@param waiting lutensor.Deferred
---@param originals table<userdata, userdata> The function's arguments, by their aliases.
---@return function
local function new_hook(recorder, waiting, originals)
  return function(fn, name, kind, ...)
    local arguments = values.pack(...)
    local writes = may_write(kind, arguments)
    if writes then
      deferred.compute_all(waiting) -- from their inputs as they are before the write
      recorder.obstacle = recorder.obstacle or name .. " does more than compute a result"
    end
    local results = call_or_obstruct(recorder, fn, name, ...)
    if writes then
      -- The call may have renamed or freed an alias, and the caller's tensor must show that.
      for alias, original in pairs(originals) do
        private.reconcile(alias, original)
      end
    end
    deferred.note_result(waiting, kind, results[1])
    add_call(recorder, { fn = fn, name = name, kind = kind }, arguments, results)
    return values.unpack(results)
  end
end

---Fills in each call's `spent`, so that a replay lets go of tensors early. Going from the last call
---to the first, a slot's last use is the first that is met.
---@param recorded lutensor.Trace
local function find_last_uses(recorded)
  local is_met = {}
  local function add_unmet_slots(pattern, ids)
    for _, id in ipairs(values.slots_in(pattern)) do
      if not is_met[id] then table.insert(ids, id) end
      is_met[id] = true
    end
  end
  add_unmet_slots(recorded.results, {}) -- the function's results are never spent
  for i = #recorded.calls, 1, -1 do
    local call = recorded.calls[i]
    add_unmet_slots({ call.results, call.arguments }, call.spent)
  end
end

---@param recorder lutensor.Recorder
---@param results table Packed.
---@param has_flat_arguments boolean
local function finish_trace(recorder, results, has_flat_arguments)
  if recorder.obstacle then return end
  if not values.is_plain(results, MOST_VALUES) then
    recorder.obstacle = "a result is no tensor, simple value or small table of those"
    return
  end
  recorder.results = with_known_slots(recorder, results)
  find_last_uses(recorder)
  if not has_flat_arguments then recorder.obstacle = "it could write to the table that it takes" end
end

---@param packed { n: integer }
---@param replacements table<userdata, userdata>
local function replace_tensors(packed, replacements)
  for k = 1, packed.n do
    packed[k] = replacements[packed[k]] or packed[k]
  end
end

---Replaces each tensor by an alias: a new userdata for the same elements. The trace can then tell a
---use of the argument from a use of the same tensor through an upvalue.
---@param arguments table Packed and flat.
---@return table<userdata, userdata> originals By their aliases.
local function replace_by_aliases(arguments)
  local aliases, originals = {}, {}
  values.each_tensor(arguments, function(tensor)
    if aliases[tensor] then return end
    local alias = private.alias(tensor)
    aliases[tensor] = alias
    originals[alias] = tensor
  end)
  replace_tensors(arguments, aliases)
  return originals
end

---@param arguments table Packed.
---@param keeps_calls boolean
---@return lutensor.Recorder
local function new_recorder(arguments, keeps_calls)
  local recorder = { calls = {}, slot_ids = setmetatable({}, { __mode = "k" }), slot_count = 0 }
  if keeps_calls and values.is_plain(arguments, MOST_VALUES) then
    recorder.arguments = with_new_slots(recorder, arguments)
  else
    recorder.obstacle = "an argument is no tensor, simple value or small table of those"
  end
  return recorder
end

---Runs the function, and gives its packed results and its trace.
---@param fn function
---@param arguments table Packed.
---@param has_flat_arguments boolean As `values.is_flat` says.
---@param keeps_calls boolean If false, the work is deferred as usual, but no call is recorded.
---@return table results, lutensor.Trace
function trace.record(fn, arguments, has_flat_arguments, keeps_calls)
  local originals = {}
  if keeps_calls and has_flat_arguments then originals = replace_by_aliases(arguments) end
  local recorder = new_recorder(arguments, keeps_calls)
  local waiting = deferred.new()
  local ok, results = core.run_fused(new_hook(recorder, waiting, originals), function()
    return values.pack(fn(values.unpack(arguments)))
  end)
  local computed, fault = deferred.finish(waiting, { arguments, results })
  if not ok then error(results, 0) end
  if not computed then error(fault, 0) end
  finish_trace(recorder, results, has_flat_arguments)
  replace_tensors(results, originals)
  return results, recorder
end

return trace
