-- Encoders, and fitting them. transform.lua, unknowns.lua, explain.lua and saved.lua add the other
-- methods.
local check = require "lutensor.base.check"
local class = require "lutensor.base.class"
local csv_options = require "lutensor.io.csv_options"
local model = require "lutensor.features.model"
local steps = require "lutensor.features.steps"

local encoder = {}

---@class lutensor.EncoderState
---@field model lutensor.Model
---@field csv table? The options that it was given.
---@field watch fun(rows: integer)? Told of each chunk that is fitted.

local Encoder = class.new("encoder", "e")
local methods = Encoder.methods

---Finding a state here costs no call to C, which matters to transform_row.
---@type table<any, lutensor.EncoderState>
local states = setmetatable({}, { __mode = "k" })

---@type fun(value: any): lutensor.EncoderState?
encoder.unwrap = Encoder.unwrap

---@param name string The operation.
---@param value any
---@return lutensor.EncoderState
function encoder.state_of(name, value)
  return states[value] or Encoder.state_of(name, value)
end

---@param of lutensor.Model
---@return userdata
function encoder.wrap(of)
  local state = { model = of, csv = of.csv }
  local e = Encoder.wrap(state)
  states[e] = state
  return e
end

---@param list userdata[] Of steps.
---@param options { csv: table? }?
---@return userdata
function encoder.new(list, options, ...)
  local given = check.options("encoder", options, "csv", ...).csv
  local rules = given ~= nil and csv_options.check("encoder: csv", given) or nil
  return encoder.wrap(model.new(steps.unwrap_all(list), rules))
end

---Forgets any earlier fit, unless this one fails.
---@param source any
function methods:fit(source, ...)
  local state = encoder.state_of("fit", self)
  check.no_more("fit", ...)
  state.model = model.learn("fit", model.new(state.model.steps, state.csv), source, state.watch)
  return self
end

---@param source any
function methods:update(source, ...)
  local state = encoder.state_of("update", self)
  check.no_more("update", ...)
  model.check_state("update", state.model)
  model.absorb("update", state.model, model.learn("update", state.model, source, state.watch))
  return self
end

---@param other userdata
function methods:merge(other, ...)
  check.no_more("merge", ...)
  local mine, theirs = encoder.state_of("merge", self).model, encoder.unwrap(other)
  check.that(theirs, "merge", "other", "an encoder", other)
  ---@cast theirs -nil
  if not theirs.model.rows then
    check.fail("merge", "the other encoder is not fitted; call fit first")
  end
  model.check_state("merge", mine)
  model.check_state("merge", theirs.model)
  model.absorb("merge", mine, theirs.model)
  return self
end

encoder.methods, encoder.metatable = methods, Encoder.metatable

return encoder
