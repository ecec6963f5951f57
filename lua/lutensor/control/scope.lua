-- Which examples are active, inside a function that control flow has called. The C core notices a
-- batch from an enclosing scope, and asks `narrow` for its active examples.
local check = require "lutensor.base.check"
local core = require "lutensor.core"
local T, private = core.public, core.private

local scope = {}

---@class lutensor.Scope
---@field number integer What batches that are made in it carry; 0 if all examples are active.
---@field parent lutensor.Scope? The scope that was running when this one was made.
---@field ids any The active examples among the parent's.
---@field count integer? How many the parent has.
---@field narrowed table<userdata, userdata> The active examples of each outer batch met so far.

---@type lutensor.Scope
local EVERYTHING = { number = 0, narrowed = {} }

---The innermost scope of each coroutine that is inside control flow.
---@type table<any, lutensor.Scope>
local running = setmetatable({}, { __mode = "k" })
local scopes_made = 0

---The key into `running`. On Lua 5.1 the main thread has no value, so the table stands for it.
local function thread()
  return coroutine.running() or running
end

---The innermost scope of this coroutine, or EVERYTHING outside control flow.
---@return lutensor.Scope
function scope.current()
  return running[thread()] or EVERYTHING
end

---@param ids any Some of the examples that are active now.
---@param count integer How many are active now.
---@return lutensor.Scope
function scope.new(ids, count)
  scopes_made = scopes_made + 1
  return { number = scopes_made, parent = scope.current(), ids = ids, count = count, narrowed = {} }
end

---@param outer lutensor.Scope?
---@param ok boolean
local function leave(outer, ok, ...)
  running[thread()] = outer
  private.set_scope(outer and outer.number)
  if not ok then error((...), 0) end
  return ...
end

---Calls fn in a scope, and goes back to the present one even if fn raises.
---@param inner lutensor.Scope
---@param fn function
function scope.call(inner, fn, ...)
  local outer = running[thread()]
  running[thread()] = inner
  private.set_scope(inner.number)
  return leave(outer, pcall(fn, ...))
end

---Calls fn as if outside all control flow, so that it narrows no batch.
---@param fn function
function scope.call_outside(fn, ...)
  local outer = running[thread()]
  if not outer then return fn(...) end
  running[thread()] = nil
  private.set_scope(nil)
  return leave(outer, pcall(fn, ...))
end

---The examples of a batch that are active now. If `made_in` is not one of the enclosing scopes,
---the batch is treated as if it were made outside all control flow.
---@param batch userdata
---@param made_in integer The number of its scope.
---@return userdata
function scope.narrow(batch, made_in)
  local inner = scope.current()
  if inner.narrowed[batch] then return inner.narrowed[batch] end
  -- Each step outwards turns the ids into positions among the examples of one more parent.
  local outer, ids = inner, inner.ids
  while outer.parent.number ~= made_in and outer.parent ~= EVERYTHING do
    outer = outer.parent --[[@as lutensor.Scope]]
    ids = outer.ids[ids]
  end
  inner.narrowed[batch] = check.as("control flow", private.take, batch, ids, outer.count)
  return inner.narrowed[batch]
end

---The number that an active example has outside all scopes, for an error to show.
---@param example integer
---@return integer
function scope.outermost(example)
  local inner = scope.current()
  while inner ~= EVERYTHING and example <= T.numel(inner.ids) do
    example = inner.ids[example]
    inner = inner.parent --[[@as lutensor.Scope]]
  end
  return example
end

return scope
