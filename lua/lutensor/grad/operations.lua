-- Finds the rule and the parameters of a function that the tape meets.
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local rules = require "lutensor.grad.rules"
local pairs = compat.pairs

local operations = {}

---@class lutensor.Operation
---@field name string As messages show it.
---@field fn function
---@field rule lutensor.Rule Or an empty one.
---@field parameters string[]
---@field is_parameter table<string, boolean>
---@field required integer How many of those a call must have.
---@field takes_options boolean

---Each C function's key in its table, which may differ from the name that messages show. An
---operator has the rule of its function.
---@type table<function, string>
local keys = { [core.metatable.__concat] = "concat" }
for _, functions in ipairs { core.public, core.inner, core.private } do
  for key, fn in pairs(functions) do
    keys[fn] = key
  end
end

---@param fn function
---@param name string
---@param key string Of its rule.
---@return lutensor.Operation
local function describe(fn, name, key)
  local rule = rules[key] or {}
  local declared, options = core.private.declaration(fn)
  local operation = { name = name, fn = fn, rule = rule, parameters = {}, required = 0 }
  operation.is_parameter = {}
  operation.takes_options = (rule.options or options) ~= nil
  for bracket, parameter in (rule.parameters or declared or ""):gmatch "(%[?)([%w_]+)" do
    table.insert(operation.parameters, parameter)
    operation.is_parameter[parameter] = true
    if bracket == "" then operation.required = operation.required + 1 end
  end
  return operation
end

---@type table<function|string, lutensor.Operation>
local described = {}

---Brackets do several jobs.
---@param x any
---@param index any
---@return string key Of the rule.
local function job_of_brackets(x, index)
  if index == "data" then return "data" end
  if type(index) == "string" then return "field" end
  return core.call_seen(false, core.public.is_batch, x) and "pick_examples" or "index"
end

---@param fn function
---@param name string
---@return lutensor.Operation
function operations.of(fn, name, ...)
  local job = name == "index" and job_of_brackets(...)
  local operation = described[job or fn]
  if not operation then
    operation = describe(fn, name, job or keys[fn] or name)
    described[job or fn] = operation
  end
  return operation
end

---Where a call has its options, or nil.
---@param operation lutensor.Operation
---@param arguments table Packed.
---@return integer?
function operations.place_of_options(operation, arguments)
  if not operation.takes_options then return nil end
  local last = arguments.n
  while last > 0 and arguments[last] == nil do
    last = last - 1
  end
  local options = arguments[last]
  local is_options = last > operation.required and type(options) == "table" and options[1] == nil
  return is_options and last or nil
end

return operations
