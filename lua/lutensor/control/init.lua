-- cond, while_loop and scan. Each calls the user's functions on only the examples that are active,
-- so one that has finished, or takes the other branch, can neither change nor raise.
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local nested = require "lutensor.control.nested"
local scope = require "lutensor.control.scope"
local pairs = compat.pairs
local pack, unpack = compat.pack, compat.unpack
local T, private = core.public, core.private

local control = {}

local no_parts, add_part, assemble = nested.no_parts, nested.add_part, nested.assemble
local is_data, is_tensor_or_batch = nested.is_data, nested.is_tensor_or_batch
local map_batches = nested.map_batches

---@alias lutensor.Values { n: integer }

---Calls fn in a scope. Its results hold just that scope's examples, even if they came from outside.
---@param inner lutensor.Scope
---@param fn function
---@param values lutensor.Values
---@return lutensor.Values
local function call_in(inner, fn, values)
  return scope.call(inner, function()
    local arguments = map_batches(values, private.in_scope)
    return map_batches(pack(fn(unpack(arguments, 1, values.n))), private.in_scope)
  end)
end

---Gives the results of all the examples, as batches.
---@param name string The operation.
---@param parts lutensor.Parts Of packed values.
---@param count integer Of examples.
local function merge_results(name, parts, count)
  local n = parts.values[1].n
  local lists = no_parts()
  for k, results in ipairs(parts.values) do
    if results.n ~= n then
      check.fail(name, "there are %d results for some examples, but %d for others", n, results.n)
    end
    add_part(lists, parts.ids[k], { unpack(results, 1, n) })
  end
  return unpack(assemble(name, private.merge, lists, count), 1, n)
end

---The value of a test: a Lua boolean; or for a batch, a bool vector with a flag for each example.
---@param name string The operation.
---@param test any
local function verdict_of(name, test)
  if type(test) == "boolean" then return test end
  local is_bool = is_tensor_or_batch(test) and test.dtype == "bool"
  local wanted = "a boolean, or a bool tensor or batch, as lt and eq give"
  check.that(is_bool, name, "a test", wanted, test)
  local value = check.as(name .. ": the test", T.item, test)
  if T.is_batch(value) then return value.data end
  return value
end

---@param flags any
local function positions_of(flags)
  return flags:nonzero():select(2, 1)
end

---@param name string The operation.
local function check_functions(name, ...)
  for k = 1, select("#", ...) do
    local fn = select(k, ...)
    local callable = type(fn) == "function" or check.metafield(fn, "__call")
    check.that(callable, name, "what it calls", "a function", fn)
  end
end

---@param test any
---@param f function
---@param g function
function control.cond(test, f, g, ...)
  check_functions("cond", f, g)
  local verdict = verdict_of("cond", test)
  if verdict == true then return scope.call(scope.current(), f, ...) end
  if verdict == false then return scope.call(scope.current(), g, ...) end
  local count = #verdict
  local takes_g = verdict:logical_not()
  local parts = no_parts()
  local f_ids = positions_of(verdict)
  -- With no examples at all, f still runs, to show what form the results have.
  if #f_ids > 0 or count == 0 then
    add_part(parts, f_ids, call_in(scope.new(f_ids, count), f, pack(...)))
  end
  local g_ids = positions_of(takes_g)
  if #g_ids > 0 then add_part(parts, g_ids, call_in(scope.new(g_ids, count), g, pack(...))) end
  return merge_results("cond", parts, count)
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
local function new_loop(state)
  return { scope = scope.current(), state = state, finished = no_parts() }
end

---The state of the examples whose flag is true.
---@param inner lutensor.Scope
---@param state lutensor.Values
---@param flags any
local function take_state(inner, state, flags)
  return scope.call(inner, map_batches, state, function(batch)
    return check.as("control flow", private.take, batch, flags, #flags)
  end)
end

---Sets aside the state of each running example whose flag is false. Gives whether any goes on.
---@param loop lutensor.Loop
---@param flags any
---@return boolean
local function continue_with(loop, flags)
  if not loop.count then
    loop.count = #flags
    loop.ids = T.range(#flags, { dtype = "int64" })
    loop.state = map_batches(loop.state, private.in_scope)
  end
  if #flags > 0 and flags:all() then return true end
  local stopping = flags:logical_not()
  add_part(loop.finished, loop.ids[stopping], take_state(loop.scope, loop.state, stopping))
  loop.ids = loop.ids[flags]
  loop.scope = scope.new(loop.ids, loop.count)
  loop.state = take_state(loop.scope, loop.state, flags)
  return #loop.ids > 0
end

---Adds the first state to the finished ones, as a part with no examples. The merge then sees any
---size that the loop has changed, and makes its dim dynamic even if all examples stopped together.
---@param loop lutensor.Loop
---@param first lutensor.Values
local function add_first_state(loop, first)
  local state = { n = first.n }
  for k, last in pairs(loop.finished.values[1]) do
    local can_compare = k ~= "n" and is_data(first[k]) and is_data(last)
    state[k] = can_compare and first[k] or last
  end
  local no_ids = loop.ids[{ { 1, 0 } }]
  add_part(loop.finished, no_ids, state)
end

---@param test function
---@param body function
function control.while_loop(test, body, ...)
  check_functions("while_loop", test, body)
  local loop = new_loop(pack(...))
  while true do
    local verdict = scope.call(loop.scope, function()
      return verdict_of("while_loop", (test(unpack(loop.state, 1, loop.state.n))))
    end)
    if verdict == false then
      -- If no test has given a batch, this was an ordinary loop. Otherwise all the rest stop here.
      if not loop.count then return unpack(loop.state, 1, loop.state.n) end
      verdict = T.zeros_like(loop.ids, { dtype = "bool" })
    end
    if verdict ~= true and not continue_with(loop, verdict) then break end
    loop.state = call_in(loop.scope, body, loop.state)
  end
  add_first_state(loop, pack(...))
  return merge_results("while_loop", loop.finished, loop.count)
end

---The steps keep the name of the dim that they came from, unless the results have it already.
---@param ys any
---@param xs any
local function name_steps(ys, xs)
  local name = xs.names and xs.names[1]
  if not (name and is_tensor_or_batch(ys)) then return ys end
  for _, taken in ipairs(ys.names or {}) do
    if taken == name then return ys end
  end
  return ys:refine_names { name, "..." }
end

---@param ys lutensor.Parts
---@param combine function
---@param count integer Of examples.
---@param xs any
local function stack_steps(ys, combine, count, xs)
  return assemble("scan", function(...)
    return name_steps(combine(...), xs)
  end, ys, count)
end

local function stack_plain(values)
  return T.stack(values)
end

---@param step function
---@param state any
---@param xs any
local function scan_plain(step, state, xs)
  local ys = no_parts()
  for i = 1, #xs do
    local y
    state, y = scope.call(scope.current(), step, state, xs:select(1, i))
    add_part(ys, i, y)
  end
  return state, stack_steps(ys, stack_plain, 0, xs)
end

---@param step function
---@param state any
---@param xs any
local function scan_batch(step, state, xs)
  local loop = new_loop(pack(state))
  local ys = no_parts()
  local lengths = xs.sizes:select(2, 1)
  local running_lengths = lengths
  local row = 1
  while continue_with(loop, running_lengths:ge(row)) do
    local x = scope.call(loop.scope, private.rows_at, xs, loop.ids, row)
    local results = call_in(loop.scope, step, pack(loop.state[1], x))
    loop.state = pack(results[1])
    add_part(ys, loop.ids, results[2])
    running_lengths = lengths[loop.ids]
    row = row + 1
  end
  local last_state = merge_results("scan", loop.finished, loop.count)
  return last_state, stack_steps(ys, private.stack_steps, loop.count, xs)
end

---@param step function
---@param state any
---@param xs any
---@return any state, any ys
function control.scan(step, state, xs, ...)
  check.no_more("scan", ...)
  check_functions("scan", step)
  if type(xs) == "table" then xs = check.as("scan", T.tensor, xs) end
  local has_rows = is_tensor_or_batch(xs) and xs.ndim > 0
  check.that(has_rows, "scan", "xs", "a tensor or a batch with rows", xs)
  if T.is_batch(xs) then return scan_batch(step, state, private.in_scope(xs)) end
  return scan_plain(step, state, xs)
end

return control
