-- T.grad and T.detach.
local active = require "lutensor.control.active"
local are_equal = require("lutensor.operations.common").are_equal
local backward = require "lutensor.grad.backward"
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local nested = require "lutensor.control.nested"
local scope = require "lutensor.control.scope"
local tapes = require "lutensor.grad.tapes"
local taping = require "lutensor.base.taping"
local variables = require "lutensor.grad.variables"
local record = require "lutensor.grad.record"
local writes = require "lutensor.grad.writes"
local pack, unpack = compat.pack, compat.unpack
local T, private = core.public, core.private

local grad = {}

---@param loss any
local function check_loss(loss)
  if type(loss) == "number" then return end
  if nested.is_tensor_or_batch(loss) and are_equal(loss:numel(), 1) then return end
  local wanted = "a number, or have one element; reduce it with sum or mean"
  check.fail("grad", "the first result is %s, but must be %s", check.show(loss), wanted)
end

---@param tape lutensor.Tape
---@param fn function
---@param first any
---@return table results Packed.
local function run_forward(tape, fn, first, ...)
  local results = pack(fn(variables.make(tape, first), ...))
  results[1] = private.result_in_scope(results[1] or false) or results[1]
  check_loss(results[1])
  return results
end

---@param record_before function?
---@param ok boolean
local function close_tape(record_before, ok, ...)
  tapes.close()
  return taping.resume(record_before, ok, ...)
end

---A tensor that stands for a Lua number becomes one, unless an enclosing T.grad tracks it.
---@param x any
local function as_returned(x)
  if not core.is_weak(x) or T.is_batch(x) or tapes.is_tracked(x) then return x end
  return x:item()
end

---@param tape lutensor.Tape
---@param loss any
local function find_gradient(tape, loss)
  return variables.gradient(tape, backward.run(tape, loss))
end

---Gives a batch that was made outside control flow to the examples that are active now.
---@param x any
local function into_scope(x)
  if not T.is_batch(x) then return x end
  local count = scope.call_outside(core.metatable.__len, x)
  return private.take(x, T.range(count, { dtype = "int64" }), count)
end

---@param fn function
local function differentiate(fn, ...)
  local tape, record_before = tapes.open(), taping.record
  taping.record = record
  local results =
    close_tape(record_before, core.run_taped(record, writes.prepare, run_forward, tape, fn, ...))
  local gradient = scope.call_outside(find_gradient, tape, results[1])
  if scope.current().parent then gradient = nested.map_tensors(gradient, into_scope) end
  for k = 1, results.n do
    results[k] = nested.map_tensors(results[k], as_returned)
  end
  return gradient, unpack(results, 1, results.n)
end

---@param fn function
---@return function
function grad.grad(fn, ...)
  active.check_function("grad", fn)
  check.no_more("grad", ...)
  return function(...)
    -- Any private call tells an enclosing T.fuse that it cannot replay its trace.
    private.compute(0)
    return taping.resume(taping.record, core.run_gradient(differentiate, fn, ...))
  end
end

---@param x any A tensor or a batch.
local function detached(x)
  check.as("detach", T.numel, x) -- which refuses one that was freed
  if not (taping.record and tapes.is_tracked(x)) then return x end
  local alias = core.call_seen(false, private.alias, x)
  if type(alias) == "userdata" then tapes.lend(alias) end
  return alias
end

---@param x any
function grad.detach(x, ...)
  check.no_more("detach", ...)
  local is_valid = type(x) == "table" or nested.is_data(x)
  check.that(is_valid, "detach", "x", "a number, a tensor, a batch or a table", x)
  return nested.map_tensors(x, detached)
end

return grad
