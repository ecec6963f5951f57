-- The first argument of a differentiated function: a variable for each float in it, and afterwards
-- a gradient of the same form.
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local fit = require "lutensor.grad.fit"
local sums = require "lutensor.grad.sums"
local tapes = require "lutensor.grad.tapes"
local pairs = compat.raw_pairs
local T, private = core.public, core.private

local variables = {}

local DEEPEST = 100

---Where the variables lie: one itself, or a table of more.
---@alias lutensor.Variables userdata|table<any, lutensor.Variables>

---A new handle, so that the same tensor is a constant if it is reached another way.
---@param value any A number, or a float tensor or batch.
local function new_handle(value)
  if type(value) == "number" then return core.call_seen(true, T.max, T.tensor(value + 0.0)) end
  if core.is_exposed(value) then value = value:clone() end -- which no pointer can change
  if core.is_weak(value) and not tapes.is_tracked(value) then
    return core.call_seen(true, private.alias, value)
  end
  return private.alias(value)
end

---@param tape lutensor.Tape
---@param value any
---@param depth integer
---@return any argument, lutensor.Variables? variables
local function make(tape, value, depth)
  if type(value) == "number" or core.is_float(value) then
    local variable = new_handle(value)
    tapes.track(tape, variable)
    table.insert(tape.lent, variable)
    return variable, variable
  end
  if type(value) ~= "table" then return value, nil end
  if depth == DEEPEST then
    check.fail("grad", "the first argument is nested too deep, or holds itself")
  end
  local argument, own = {}, {}
  for key, item in pairs(value) do
    argument[key], own[key] = make(tape, item, depth + 1)
  end
  local metatable = getmetatable(value)
  return setmetatable(argument, type(metatable) == "table" and metatable or nil), own
end

---Gives what the function gets in place of its first argument.
---@param tape lutensor.Tape
---@param first any
function variables.make(tape, first)
  local argument
  argument, tape.variables = make(tape, first, 0)
  local wanted = "a number, a float tensor or batch, or a table of those"
  check.that(tape.variables, "grad", "the first argument", wanted, first)
  return argument
end

---The user may write to a gradient, so each has elements of its own.
---@param g any
---@param is_taken table<lightuserdata, boolean> By storage.
local function unshared(g, is_taken)
  local is_packed = T.is_batch(g) or g:is_contiguous()
  local storage = private.storage_of(g)
  if not is_packed or is_taken[storage] then return g:clone() end
  is_taken[storage] = true
  return g
end

---@param pass lutensor.Pass
---@param x any A variable.
---@param is_taken table<lightuserdata, boolean>
local function gradient_of(pass, x, is_taken)
  local g = fit.with_dims_of(sums.take_whole(pass, x), x)
  if core.is_weak(x) then return g:sum() end
  g = unshared(g, is_taken)
  return core.has_names(x) and g:rename(x.names) or g
end

---@param tape lutensor.Tape
---@param pass lutensor.Pass
function variables.gradient(tape, pass)
  local is_taken = {}
  local function gradients_in(own)
    if type(own) ~= "table" then return gradient_of(pass, own, is_taken) end
    local gradients = {}
    for key, item in pairs(own) do
      gradients[key] = gradients_in(item)
    end
    return gradients
  end
  return gradients_in(tape.variables)
end

return variables
