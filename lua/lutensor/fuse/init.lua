-- T.fuse and T.explain.
local check = require "lutensor.base.check"
local core = require "lutensor.core"
local replay = require "lutensor.fuse.replay"
local trace = require "lutensor.fuse.trace"
local values = require "lutensor.fuse.values"
local T = core.public

local fuse = {}

local MOST_SIGNATURES = 64

---@param tensor any A tensor or a batch.
---@return string
local function tensor_signature(tensor)
  local names = table.concat(tensor.names or {}, ",")
  local words = { tensor.dtype, tensor.ndim, ("%q"):format(names) }
  if not T.is_batch(tensor) then return "tensor " .. table.concat(words, " ") end
  for _, is_dynamic in ipairs(tensor.dims) do
    words[#words + 1] = tostring(is_dynamic)
  end
  return "batch " .. table.concat(words, " ")
end

---A simple value is in the signature itself, since the function may branch on it.
---@param value any A tensor or a simple value.
---@return string
local function value_signature(value)
  if type(value) == "number" then
    return ("%.17g %s"):format(value, tostring(value)) -- 1 is not 1.0 on Lua 5.3+
  end
  if type(value) == "string" then return ("%q"):format(value) end
  if values.is_tensor(value) then return tensor_signature(value) end
  return tostring(value)
end

---Calls with one signature share a trace. It shows whether two arguments are the same tensor, since
---the function can find that out.
---@param arguments table Packed and flat.
---@return string
local function signature_of(arguments)
  local words, first_places = {}, {}
  for k = 1, arguments.n do
    local argument = arguments[k]
    if first_places[argument] then
      words[k] = "as " .. first_places[argument]
    else
      words[k] = value_signature(argument)
      if type(argument) == "userdata" then first_places[argument] = k end
    end
  end
  return table.concat(words, "; ")
end

---The traces of one fused function. A signature whose trace cannot be replayed has false.
---@alias lutensor.TraceCache { traces: table<string, lutensor.Trace|false>, count: integer }

---Replays the trace for the arguments' signature if it can, and otherwise runs the function.
---@param fn function
---@param cache lutensor.TraceCache
---@param arguments table Packed and flat.
---@return table results Packed.
local function run_cached(fn, cache, arguments)
  local signature = signature_of(arguments)
  local known = cache.traces[signature]
  if known then
    local replayed = replay.run(known, arguments)
    if replayed then return replayed end
  end
  -- Only a new signature is recorded. One whose replay has failed would likely fail again.
  local results, recorded = trace.record(fn, arguments, true, known == nil)
  if cache.count == MOST_SIGNATURES then
    cache.traces = {}
    cache.count = 0
  end
  if known ~= false then
    local can_replay = not recorded.obstacle
    cache.traces[signature] = can_replay and recorded
    cache.count = cache.count + 1
  end
  return results
end

---The user's functions, by the fused functions that were made of them.
---@type table<function, function>
local originals = setmetatable({}, { __mode = "kv" })

---@param fn function
---@return function
function fuse.fuse(fn, ...)
  check.that(type(fn) == "function", "fuse", "fn", "a function", fn)
  check.no_more("fuse", ...)
  local cache = { traces = {}, count = 0 }
  local function fused(...)
    if not core.can_fuse() then return fn(...) end
    local arguments = values.pack(...)
    if values.is_flat(arguments) then return values.unpack(run_cached(fn, cache, arguments)) end
    local results = trace.record(fn, arguments, false, false)
    return values.unpack(results)
  end
  originals[fused] = fn
  return fused
end

---@param fused function
---@return string
function fuse.explain(fused, ...)
  check.that(originals[fused or false], "explain", "fused", "a function from T.fuse", fused)
  if not core.can_fuse() then
    check.fail("explain", "it cannot run inside a fused function, T.grad or a callback")
  end
  local arguments = values.pack(...)
  local _, recorded = trace.record(originals[fused], arguments, values.is_flat(arguments), true)
  local listing_of = require "lutensor.fuse.listing"
  return listing_of(recorded)
end

return fuse
