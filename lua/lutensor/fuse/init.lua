-- T.fuse and T.explain.
local check = require "lutensor.base.check"
local core = require "lutensor.core"
local trace = require "lutensor.fuse.trace"
local values = require "lutensor.fuse.values"
local T = core.public

local fuse = {}

local MOST_SIGNATURES = 64

---Numbers count by their values, since the function may branch on them.
---@param value any A tensor or a simple value.
---@return string
local function described(value)
  if type(value) == "number" then
    return ("%.17g %s"):format(value, tostring(value)) -- 1 is not 1.0 on Lua 5.3+
  end
  if type(value) == "string" then return ("%q"):format(value) end
  if not values.is_tensor(value) then return tostring(value) end
  local words = { value.dtype, value.ndim, described(table.concat(value.names or {}, ",")) }
  for _, is_dynamic in ipairs(T.is_batch(value) and value.dims or {}) do
    words[#words + 1] = tostring(is_dynamic)
  end
  return (T.is_batch(value) and "batch " or "tensor ") .. table.concat(words, " ")
end

---A tensor that comes twice counts as such, since the function can tell.
---@param arguments table Packed and flat.
---@return string
local function signature_of(arguments)
  local words, places = {}, {}
  for k = 1, arguments.n do
    local argument = arguments[k]
    words[k] = places[argument] or described(argument)
    if type(argument) == "userdata" then places[argument] = places[argument] or ("as " .. k) end
  end
  return table.concat(words, "; ")
end

---@type table<function, function>
local originals = setmetatable({}, { __mode = "kv" })

---@param fn function
---@return function
function fuse.fuse(fn, ...)
  check.that(type(fn) == "function", "fuse", "fn", "a function", fn)
  check.no_more("fuse", ...)
  local traces, count = {}, 0 -- by signature; false once one has failed to hold
  local function fused(...)
    if not core.can_fuse() then return fn(...) end
    local arguments = values.pack(...)
    local is_flat = values.is_flat(arguments)
    local signature = is_flat and signature_of(arguments)
    local known = signature and traces[signature]
    local replayed = known and trace.replay(known, arguments)
    if replayed then return values.unpack(replayed) end
    local results, recorded = trace.record(fn, arguments, is_flat, is_flat and known == nil)
    if count == MOST_SIGNATURES then
      traces, count = {}, 0
    end
    if signature and known ~= false then
      traces[signature], count = not recorded.obstacle and recorded, count + 1
    end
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
    check.fail("explain", "it cannot run inside a fused function or a callback")
  end
  local arguments = values.pack(...)
  local _, recorded = trace.record(originals[fused], arguments, values.is_flat(arguments), true)
  return require "lutensor.fuse.listing"(recorded)
end

return fuse
