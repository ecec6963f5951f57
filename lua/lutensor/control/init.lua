-- cond and while_loop. Each calls the user's functions on only the examples that are active,
-- so one that has finished, or takes the other branch, can neither change nor raise.
local active = require "lutensor.control.active"
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local nested = require "lutensor.control.nested"
local scope = require "lutensor.control.scope"
local pack, pairs, unpack = compat.pack, compat.pairs, compat.unpack
local T, private = core.public, core.private

local control = { scan = require "lutensor.control.scan" }

local no_parts, add_part, is_data = nested.no_parts, nested.add_part, nested.is_data
local call_in, merge_results = active.call_in, active.merge_results

---The value of a test: a Lua boolean, or a batch with one bool for each example.
---@param name string The operation.
---@param test any
local function verdict_of(name, test)
  if type(test) == "boolean" then return test end
  if private.is_verdict(test) then return test end
  local is_bool = nested.is_tensor_or_batch(test) and test.dtype == "bool"
  local wanted = "a boolean, or a bool tensor or batch, as lt and eq give"
  check.that(is_bool, name, "a test", wanted, test)
  if T.is_tensor(test) and test:numel() ~= 1 then
    check.fail(
      name,
      "a test must have one element, but is %s; use any, all or T.where",
      check.show(test)
    )
  end
  return check.as(name .. ": the test", T.item, test)
end

---@param test any
---@param f function
---@param g function
function control.cond(test, f, g, ...)
  active.check_function("cond", f)
  active.check_function("cond", g)
  local verdict = verdict_of("cond", test)
  if verdict == true then return scope.call(scope.current(), f, ...) end
  if verdict == false then return scope.call(scope.current(), g, ...) end
  local f_ids, g_ids, f_count, g_count = private.partition(verdict)
  local count = f_count + g_count
  local parts, arguments = no_parts(), pack(...)
  -- With no examples at all, f still runs, to show what form the results have.
  if f_count > 0 or count == 0 then
    add_part(parts, f_ids, call_in(scope.new(f_ids, count), f, arguments))
  end
  if g_count > 0 then add_part(parts, g_ids, call_in(scope.new(g_ids, count), g, arguments)) end
  return merge_results("cond", parts, count)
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

---Runs in the loop's scope, since a test's batch is narrowed to that.
---@param loop lutensor.Loop
---@param test function
---@return boolean|lutensor.Split
local function run_test(loop, test)
  local verdict = verdict_of("while_loop", (test(unpack(loop.state, 1, loop.state.n))))
  if type(verdict) == "boolean" then return verdict end
  return active.split(verdict)
end

---@param test function
---@param body function
function control.while_loop(test, body, ...)
  active.check_function("while_loop", test)
  active.check_function("while_loop", body)
  local loop = active.new_loop(pack(...))
  while true do
    local verdict = scope.call(loop.scope, run_test, loop, test)
    if verdict == false then
      -- If no test has given a batch, this was an ordinary loop. Otherwise all the rest stop here.
      if not loop.count then return unpack(loop.state, 1, loop.state.n) end
      verdict = active.split(T.zeros_like(loop.ids, { dtype = "bool" }))
    end
    if verdict ~= true and not active.continue_with(loop, verdict) then break end
    loop.state = call_in(loop.scope, body, loop.state)
  end
  add_first_state(loop, pack(...))
  return merge_results("while_loop", loop.finished, loop.count)
end

return control
