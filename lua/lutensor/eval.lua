-- T.eval: computes deferred results now.
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local frame = require "lutensor.frame"
local shortcuts = require "lutensor.ffi.shortcuts"
local raw_pairs = compat.raw_pairs

local compute, is_stored = core.private.compute, shortcuts.is_stored
local select, type = select, type

---@param value any
---@param seen table<table, boolean>? The tables that have been met, since one may hold itself.
local function compute_within(value, seen)
  if type(value) == "table" then
    seen = seen or {}
    if seen[value] then return end
    seen[value] = true
    for _, item in raw_pairs(value) do
      compute_within(item, seen)
    end
  elseif type(value) == "userdata" and not is_stored(value) then
    local is_tensor = compute(value)
    if not is_tensor and frame.is_frame(value) then
      compute_within(frame.state_of("eval", value).columns, seen)
    end
  end
end

---@param ... any
---@return any ...
return function(...)
  -- The usual call has no loop, which would keep LuaJIT from compiling the caller's.
  if select("#", ...) == 1 then
    compute_within((...))
    return (...)
  end
  for k = 1, select("#", ...) do
    compute_within((select(k, ...)))
  end
  return ...
end
