-- Runs a function while the C core defers its elementwise work, and records its calls to run again.
--
-- The function sees real tensors and real Lua values, so it may branch on them. Each Lua value that
-- a call gave is part of the record, which holds only for as long as that call gives it again.
local core = require "lutensor.core"
local values = require "lutensor.fuse.values"
local private = core.private

local trace = {}

local MOST_CALLS, MOST_VALUES = 2000, 1000

---@class lutensor.Call
---@field fn function
---@field name string
---@field kind "elementwise"|"other"
---@field arguments table A pattern.
---@field results table A pattern.
---@field spent integer[] The slots that no later call needs.

---@class lutensor.Trace
---@field arguments table?
---@field calls lutensor.Call[]
---@field results table?
---@field obstacle string? Why it cannot be run again.

---Computes the tensors that can still be reached. The others that are deferred never will be.
---@param made table<userdata, any>
---@param kept table What outlives the function.
---@return boolean ok, any fault
local function settle(made, kept)
  local ok, fault = pcall(values.each_tensor, kept, private.realise)
  for tensor in pairs(made) do
    private.abandon(tensor)
  end
  return ok, fault
end

---@class lutensor.Recorder: lutensor.Trace
---@field ids table<userdata, integer> With weak keys.
---@field count integer

---@param recorder lutensor.Recorder
---@param value any
local function defining(recorder, value)
  return values.map(value, function(tensor)
    recorder.count = recorder.count + 1
    recorder.ids[tensor] = recorder.count
    return values.slot(recorder.count)
  end)
end

---A tensor from outside the function stays in the pattern as itself.
---@param recorder lutensor.Recorder
---@param value any
local function using(recorder, value)
  return values.map(value, function(tensor)
    return recorder.ids[tensor] and values.slot(recorder.ids[tensor]) or tensor
  end)
end

---@param kind string
---@param arguments table
---@return boolean
local function may_write(kind, arguments)
  for k = 1, arguments.n do
    local argument = arguments[k]
    if type(argument) == "function" or (type(argument) == "table" and rawget(argument, "out")) then
      return true
    end
  end
  return kind == "effect"
end

---@param recorder lutensor.Recorder
---@param call table
---@param arguments table
---@param results table
local function note(recorder, call, arguments, results)
  if recorder.obstacle then return end
  if #recorder.calls == MOST_CALLS or not values.is_plain({ arguments, results }, MOST_VALUES) then
    recorder.obstacle = "it is too long to record, at " .. call.name
    return
  end
  call.arguments, call.results = using(recorder, arguments), defining(recorder, results)
  table.insert(recorder.calls, call)
end

---@param recorder lutensor.Recorder
---@param made table<userdata, boolean>
---@param originals table<userdata, userdata> The arguments, by the handles that stand for them.
---@return function hook For the dispatcher.
local function hook_for(recorder, made, originals)
  return function(fn, name, kind, ...)
    local arguments, obstacle = values.pack(...), recorder.obstacle
    local writes = may_write(kind, arguments)
    if writes then
      obstacle = obstacle or name .. " does more than compute a result"
      for tensor in pairs(made) do
        private.realise(tensor)
        made[tensor] = nil
      end
    end
    recorder.obstacle = obstacle or name .. " failed" -- unless it returns
    local results = values.pack(fn(...))
    recorder.obstacle = obstacle
    for alias, original in pairs(writes and originals or {}) do
      private.reconcile(alias, original)
    end
    if kind == "elementwise" and values.is_tensor(results[1]) then made[results[1]] = true end
    note(recorder, { fn = fn, name = name, kind = kind, spent = {} }, arguments, results)
    return values.unpack(results)
  end
end

---@param recorded lutensor.Trace
local function note_last_uses(recorded)
  local needed = {}
  local function need(spent)
    return function(slot)
      if not values.is_slot(slot) or needed[slot.id] then return end
      needed[slot.id], spent[#spent + 1] = true, slot.id
    end
  end
  values.map(recorded.results, need {})
  for i = #recorded.calls, 1, -1 do
    local call = recorded.calls[i]
    values.map({ call.results, call.arguments }, need(call.spent))
  end
end

---@param recorder lutensor.Recorder
---@param results table
---@param is_flat boolean Whether the arguments are.
local function conclude(recorder, results, is_flat)
  if recorder.obstacle then return end
  if not values.is_plain(results, MOST_VALUES) then
    recorder.obstacle = "a result is no tensor, simple value or small table of those"
    return
  end
  recorder.results = using(recorder, results)
  note_last_uses(recorder)
  if not is_flat then recorder.obstacle = "it could write to the table that it takes" end
end

---@param packed { n: integer }
---@param replacements table<userdata, userdata>
local function replace(packed, replacements)
  for k = 1, packed.n do
    packed[k] = replacements[packed[k]] or packed[k]
  end
end

---Gives each tensor a new handle, so that it can be told from the same one held by the function.
---@param arguments table Packed and flat.
---@return table<userdata, userdata> originals By their new handles.
local function disguise(arguments)
  local aliases, originals = {}, {}
  values.each_tensor(arguments, function(tensor)
    aliases[tensor] = aliases[tensor] or private.alias(tensor)
    originals[aliases[tensor]] = tensor
  end)
  replace(arguments, aliases)
  return originals
end

---@param fn function
---@param arguments table Packed.
---@param is_flat boolean Whether they are.
---@param keeps_calls boolean
---@return table results, lutensor.Trace
function trace.record(fn, arguments, is_flat, keeps_calls)
  local recorder = { calls = {}, ids = setmetatable({}, { __mode = "k" }), count = 0 }
  local made = setmetatable({}, { __mode = "k" })
  local originals = keeps_calls and is_flat and disguise(arguments) or {}
  if keeps_calls and values.is_plain(arguments, MOST_VALUES) then
    recorder.arguments = defining(recorder, arguments)
  else
    recorder.obstacle = "an argument is no tensor, simple value or small table of those"
  end
  local ok, results = core.run_fused(hook_for(recorder, made, originals), function()
    return values.pack(fn(values.unpack(arguments)))
  end)
  local computed, fault = settle(made, { arguments, results })
  if not ok then error(results, 0) end
  if not computed then error(fault, 0) end
  conclude(recorder, results, is_flat)
  replace(results, originals)
  return results, recorder
end

---@param recorded lutensor.Trace
---@param arguments table
---@param made table<userdata, boolean>
---@return table? results
local function run_calls(recorded, arguments, made)
  local slots = {}
  local function filled(slot)
    return values.is_slot(slot) and slots[slot.id] or slot
  end
  values.match(recorded.arguments, arguments, slots)
  for _, call in ipairs(recorded.calls) do
    local results = values.pack(call.fn(values.unpack(values.map(call.arguments, filled))))
    if call.kind == "elementwise" and values.is_tensor(results[1]) then made[results[1]] = true end
    if not values.match(call.results, results, slots) then return nil end
    for _, id in ipairs(call.spent) do
      slots[id] = nil
    end
  end
  return values.map(recorded.results, filled)
end

---@param recorded lutensor.Trace
---@param arguments table Packed, and of its signature.
---@return table? results Or nil, if some call gives another Lua value this time, or fails.
function trace.replay(recorded, arguments)
  local made = setmetatable({}, { __mode = "k" })
  local ok, results = core.run_fused(nil, run_calls, recorded, arguments, made)
  results = ok and results or nil
  local computed, fault = settle(made, results or {})
  if not computed then error(fault, 0) end
  return results
end

return trace
