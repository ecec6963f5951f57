-- What cond, while_loop and scan share: calling a function on the active examples, keeping a loop's
-- state as those grow fewer, and merging the results of them all.
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local nested = require "lutensor.control.nested"
local scope = require "lutensor.control.scope"
local pack, unpack = compat.pack, compat.unpack
local T, private = core.public, core.private

local active = {}

local no_parts, add_part, map_tensors = nested.no_parts, nested.add_part, nested.map_tensors
local in_scope, result_in_scope = private.in_scope, private.result_in_scope

---@alias lutensor.Values { n: integer }

---@param name string The operation.
---@param fn any
function active.check_function(name, fn)
  if type(fn) == "function" then return end
  -- Tensors and columns have `__call` only to explain a mistake.
  local is_ours = getmetatable(fn) == core.metatable or check.metafield(fn, "__methods")
  local is_callable = check.metafield(fn, "__call") and not is_ours
  check.that(is_callable, name, "what it calls", "a function", fn)
end

---@param values lutensor.Values
---@param fn function
---@return lutensor.Values
local function map_values(values, fn)
  local mapped = { n = values.n }
  for k = 1, values.n do
    mapped[k] = map_tensors(values[k], fn, 1)
  end
  return mapped
end

---@param fn function
---@param values lutensor.Values
local function call_with_active(fn, values)
  local arguments = map_values(values, in_scope)
  local results = pack(fn(unpack(arguments, 1, values.n)))
  return map_values(results, result_in_scope)
end

---Calls fn in a scope. Its results hold just that scope's examples, even if they came from outside.
---@param inner lutensor.Scope
---@param fn function
---@param values lutensor.Values
---@return lutensor.Values
function active.call_in(inner, fn, values)
  return scope.call(inner, call_with_active, fn, values)
end

---Gives the results of all the examples, as batches.
---@param name string The operation.
---@param parts lutensor.Parts Of packed values.
---@param count integer Of examples.
function active.merge_results(name, parts, count)
  local n = parts.values[1].n
  for _, results in ipairs(parts.values) do
    if results.n ~= n then
      check.fail(name, "there are %d results for some examples, but %d for others", n, results.n)
    end
  end
  local merged = {}
  for k = 1, n do
    merged[k] = nested.assemble(name, private.merge, nested.entries_at(parts, k), count, 1)
  end
  return unpack(merged, 1, n)
end

---The running examples of a loop, in two lists of positions among them.
---@class lutensor.Split
---@field going any
---@field stopping any
---@field going_count integer
---@field count integer Of both.

---@param flags any A bool for each running example, as a vector or as a batch.
---@return lutensor.Split
function active.split(flags)
  local going, stopping, going_count, stopping_count = private.partition(flags)
  return {
    going = going,
    stopping = stopping,
    going_count = going_count,
    count = going_count + stopping_count,
  }
end

---A loop over a shrinking set of examples.
---@class lutensor.Loop
---@field scope lutensor.Scope That of the running examples.
---@field count integer? Of examples at the start; nil until a test has given a batch.
---@field ids any The running examples, among those at the start.
---@field state lutensor.Values The state of the running examples.
---@field finished lutensor.Parts The last states of the others.

---@param state lutensor.Values
---@return lutensor.Loop
function active.new_loop(state)
  return { scope = scope.current(), state = state, finished = no_parts() }
end

---The state of the examples at these positions, among `count`.
---@param inner lutensor.Scope
---@param state lutensor.Values
---@param positions any
---@param count integer
local function take_state(inner, state, positions, count)
  return scope.call(inner, map_values, state, function(x)
    if not T.is_batch(x) then return x end
    return check.as("control flow", private.take, x, positions, count)
  end)
end

---Sets aside the state of each running example that stops. Gives whether any goes on.
---@param loop lutensor.Loop
---@param split lutensor.Split
---@return boolean
function active.continue_with(loop, split)
  if not loop.count then
    loop.count = split.count
    loop.ids = T.range(split.count, { dtype = "int64" })
    loop.state = map_values(loop.state, in_scope)
  end
  if split.count > 0 and split.going_count == split.count then return true end
  local last_state = take_state(loop.scope, loop.state, split.stopping, split.count)
  add_part(loop.finished, loop.ids[split.stopping], last_state)
  if split.going_count == 0 then return false end
  loop.ids = loop.ids[split.going]
  loop.scope = scope.new(loop.ids, loop.count)
  loop.state = take_state(loop.scope, loop.state, split.going, split.count)
  return true
end

return active
