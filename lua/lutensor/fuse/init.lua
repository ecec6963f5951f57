-- T.fuse and T.explain.
local check = require "lutensor.check"
local core = require "lutensor.core"
local trace = require "lutensor.fuse.trace"
local values = require "lutensor.fuse.values"
local T = core.public

local fuse = {}

local MOST_SIGNATURES, MOST_ARGUMENTS = 64, 256

---Numbers count by their values, since the function may branch on them.
---@param value any Plain.
---@param words string[]
local function describe(value, words)
  if type(value) == "table" then
    words[#words + 1] = "{"
    for key, item in next, value do
      describe(key, words)
      describe(item, words)
    end
    words[#words + 1] = "}"
  elseif type(value) == "userdata" then
    words[#words + 1] = value.dtype .. value.ndim .. "(" .. table.concat(value.names or {}, ",")
    for _, is_dynamic in ipairs(T.is_batch(value) and value.dims or {}) do
      words[#words + 1] = tostring(is_dynamic)
    end
    words[#words + 1] = T.is_batch(value) and ")batch" or ")"
  elseif type(value) == "number" then
    words[#words + 1] = ("%.17g %s"):format(value, tostring(value)) -- 1 is not 1.0 on Lua 5.3+
  else
    words[#words + 1] = type(value) == "string" and ("%q"):format(value) or tostring(value)
  end
  return words
end

---@type table<function, function>
local originals = setmetatable({}, { __mode = "kv" })

---@param fn function
---@return function
function fuse.fuse(fn, options)
  check.that(type(fn) == "function", "fuse", "fn", "a function", fn)
  check.options("fuse", options, "")
  local traces, count = {}, 0 -- by signature; false once one has failed to hold
  local function fused(...)
    if not core.can_fuse() then return fn(...) end
    local arguments = values.pack(...)
    local signature = values.is_plain(arguments, MOST_ARGUMENTS)
      and table.concat(describe(arguments, {}), " ")
    local known = signature and traces[signature]
    local results = known and trace.replay(known, arguments)
    if results then return values.unpack(results) end
    local recorded
    results, recorded = trace.record(fn, arguments, signature and known == nil or false)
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
  local _, recorded =
    trace.record(originals[fused], arguments, values.is_plain(arguments, MOST_ARGUMENTS) ~= nil)
  return require "lutensor.fuse.listing"(recorded)
end

return fuse
