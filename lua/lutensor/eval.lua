-- T.eval: computes deferred results now.
local core = require "lutensor.core"
local elements = require "lutensor.ffi.elements"
local frame = require "lutensor.frame"

local compute, is_stored = core.private.compute, elements.is_stored
local select, type = select, type

---@param value any
---@param seen table<table, boolean>? The tables that have been met, since one may hold itself.
local function compute_within(value, seen)
  if type(value) == "table" then
    seen = seen or {}
    if seen[value] then return end
    seen[value] = true
    for _, item in next, value do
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
  for k = 1, select("#", ...) do
    compute_within((select(k, ...)))
  end
  return ...
end
