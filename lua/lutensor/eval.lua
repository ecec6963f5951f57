-- T.eval: computes deferred results now.
local classes = require "lutensor.frame.classes"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local shortcuts = require "lutensor.ffi.shortcuts"
local raw_pairs = compat.raw_pairs

local compute, is_stored = core.private.compute, shortcuts.is_stored
local select, type = select, type

---@param object userdata
---@return any tensors Those of a frame or of a column.
local function tensors_in(object)
  local state = classes.Frame.unwrap(object)
    or classes.Text.unwrap(object)
    or classes.Tokens.unwrap(object)
    or classes.Time.unwrap(object)
  return state and (state.columns or state.places or state.instants)
end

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
    if not is_tensor then compute_within(tensors_in(value), seen) end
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
