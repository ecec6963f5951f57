-- Makes a call that has a tracked tensor, and adds it to the tapes. The dispatcher calls this in
-- place of the function.
local align = require "lutensor.grad.align"
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local nested = require "lutensor.control.nested"
local operations = require "lutensor.grad.operations"
local scope = require "lutensor.control.scope"
local tables = require "lutensor.base.tables"
local tapes = require "lutensor.grad.tapes"
local taping = require "lutensor.base.taping"
local writes = require "lutensor.grad.writes"
local pack, pairs, unpack = compat.pack, compat.pairs, compat.unpack
local T, is_tracked, type = core.public, tapes.is_tracked, type

local DEEPEST = 18 -- more than a nested list can be

---@param value any
---@param depth integer
---@return boolean
local function holds_tracked(value, depth)
  if type(value) == "userdata" then return is_tracked(value) end
  if type(value) ~= "table" then return false end
  if depth > DEEPEST then check.fail("grad", "a table is nested too deep, or holds itself") end
  for _, item in pairs(value) do
    if holds_tracked(item, depth + 1) then return true end
  end
  return false
end

---A nested list with a tracked tensor in it becomes one tensor, so that no rule has to look inside.
---@param value any
local function as_one_tensor(value)
  if type(value) == "table" and holds_tracked(value, 1) then return T.tensor(value) end
  return value
end

---@param value any
---@param is_list boolean Whether its parameter takes a list of tensors.
local function with_lists_joined(value, is_list)
  if not is_list or type(value) ~= "table" then return as_one_tensor(value) end
  for place = 1, #value do
    value[place] = as_one_tensor(value[place])
  end
  return value
end

---A tensor as the call saw it. Control flow narrows a batch, and a pointer could change a constant.
---@param x any Or any value that is no table.
---@param narrowed table<any, any>
local function as_used(x, narrowed)
  if type(x) ~= "userdata" then return x end
  x = narrowed[x] or x
  if core.is_exposed(x) and not is_tracked(x) then return core.private.snapshot(x) end
  return x
end

---The same for any value. The caller may change a table later.
---@param value any
---@param narrowed table<any, any>
---@param depth integer
local function as_seen(value, narrowed, depth)
  if type(value) ~= "table" then return as_used(value, narrowed) end
  if depth > DEEPEST then return value end
  local copy = {}
  for key, item in pairs(value) do
    copy[key] = as_seen(item, narrowed, depth + 1)
  end
  return copy
end

local NOT_NARROWED = {}

---@param operation lutensor.Operation
---@param arguments table Packed.
---@param options_place integer?
---@return table<string, any>
local function values_by_name(operation, arguments, options_place)
  local rule, parameters = operation.rule, operation.parameters
  local narrowed = rule.reads_all and NOT_NARROWED or scope.current().narrowed
  local values = options_place and as_seen(arguments[options_place], narrowed, 1) or {}
  if rule.rest then values[rule.rest] = {} end
  for k = 1, (options_place or arguments.n + 1) - 1 do
    local value = as_seen(arguments[k], narrowed, 1)
    if parameters[k] then
      values[parameters[k]] = value
    elseif rule.rest then
      values[rule.rest][k - #parameters] = value
    end
  end
  return values
end

---@param operation lutensor.Operation
---@param parameter string? Or nil, if it has no gradient at all.
local function refuse(operation, parameter)
  local lack = parameter and "no gradient with respect to " .. parameter or "no gradient"
  check.fail(operation.name, "it has %s; for a constant, pass it through T.detach", lack)
end

---@param operation lutensor.Operation
---@param values table<string, any>
---@param results any[]
local function add_entry(operation, values, results)
  local rule = operation.rule
  if not operation.inputs[1] then refuse(operation) end
  for _, parameter in ipairs(operation.fixed) do
    if holds_tracked(values[parameter], 1) then refuse(operation, parameter) end
  end
  for _, parameter in ipairs(operation.inputs) do
    values[parameter] = with_lists_joined(values[parameter], parameter == rule.list_parameter)
  end
  if rule.broadcasts and core.has_names(results[1]) then align(rule, values, results[1].names) end
  tapes.add { operation = operation, values = values, results = results }
end

---A call that fills integers with a tracked value would lose its gradient.
---@param operation lutensor.Operation
---@param values table<string, any>
local function check_not_stored(operation, values)
  if not holds_tracked(values.value, 1) then return end
  check.fail(operation.name, 'integers have no gradient; convert them first, with x:to "float64"')
end

---Whether any is a float tensor or batch that is new. A call may give back its argument.
---@param results any[]
---@return boolean
local function has_new_floats(results)
  for _, result in ipairs(results) do
    if core.is_float(result) and not is_tracked(result) then return true end
  end
  return false
end

---A function in Lua runs with the tape paused, so its batches must be narrowed beforehand.
---@param value any
local function narrow_now(value)
  if T.is_batch(value) then T.numel(value) end
  return value
end

---@param operation lutensor.Operation
---@param kind string
---@param arguments table Packed.
---@return table results Packed.
local function make_call(operation, kind, arguments)
  if kind ~= "lua" then
    return pack(core.call_seen(true, operation.fn, unpack(arguments, 1, arguments.n)))
  end
  if scope.current().parent then nested.map_tensors(arguments, narrow_now) end
  return pack(taping.pause(operation.fn, unpack(arguments, 1, arguments.n)))
end

---The commonest call is elementwise, on one or two operands that are no lists. It needs few tables.
---@param operation lutensor.Operation
local function record_simple(operation, ...)
  local result = core.call_seen(true, operation.fn, ...)
  if not core.is_float(result) then return result end
  local first, second = ...
  local narrowed, parameters = scope.current().narrowed, operation.parameters
  local values = { [parameters[1]] = as_used(first, narrowed) }
  if parameters[2] then values[parameters[2]] = as_used(second, narrowed) end
  local is_ready = not core.has_names(result)
  if not is_ready then align(operation.rule, values, result.names) end
  values.result = result
  tapes.add { operation = operation, values = values, results = { result }, is_ready = is_ready }
  return result
end

---@param operation lutensor.Operation
---@param first any
---@param second any
---@param third any
---@return boolean
local function is_simple(operation, first, second, third)
  local has_lists = type(first) == "table" or type(second) == "table"
  return operation.rule.broadcasts == 0 and third == nil and not has_lists
end

---@param fn function
---@param name string
---@param kind string As src/bind/call/modes.c gives it; or "lua", from taping.as_one.
return function(fn, name, kind, ...)
  local operation = operations.of(fn, name, ...)
  local rule = operation.rule
  if rule.is_constant then return core.call_seen(false, fn, ...) end
  if rule.is_skipped then return end
  if is_simple(operation, ...) then return record_simple(operation, ...) end
  local arguments = pack(...)
  local options_place = operations.place_of_options(operation, arguments)
  local has_target = options_place and arguments[options_place].out
  if kind == "write" or name == "assignment" or has_target then writes.refuse(name) end
  if rule.is_refused then refuse(operation) end
  local results = make_call(operation, kind, arguments)
  local tensors = rule.gives_list and tables.copy_list(results[1]) or results
  if has_new_floats(tensors) then
    add_entry(operation, values_by_name(operation, arguments, options_place), tensors)
  elseif rule.value and not core.is_float(results[1]) then
    check_not_stored(operation, values_by_name(operation, arguments, options_place))
  end
  return unpack(results, 1, results.n)
end
