-- The class of encoders. Every method is here: it finds the model, and leaves the work to a module.
local check = require "lutensor.base.check"
local class = require "lutensor.base.class"
local csv_options = require "lutensor.io.csv.options"
local explain = require "lutensor.features.methods.explain"
local model = require "lutensor.features.model"
local printing = require "lutensor.features.methods.printing"
local recipe = require "lutensor.features.recipe"
local saved = require "lutensor.features.model.saved"
local steps = require "lutensor.features.model.steps"
local structure = require "lutensor.features.model.structure"
local style = require "lutensor.base.style"
local transform = require "lutensor.features.methods.transform"
local transform_record = require "lutensor.features.methods.record"
local unknowns = require "lutensor.features.methods.unknowns"

local encoder = {}

---@class lutensor.EncoderState
---@field model lutensor.Model
---@field csv table? The CSV options that it was made with, from which `fit` starts again.
---@field watch fun(chunk: lutensor.Chunk)? Told of each one that is fitted.

local Encoder = class.new("encoder", "e")
local methods = Encoder.methods

---Finding a state here costs no call to C, which matters to transform_row.
---@type table<any, lutensor.EncoderState>
local states = setmetatable({}, { __mode = "k" })

---@param operation string
---@param value any
---@return lutensor.EncoderState
local function state_of(operation, value)
  return states[value] or Encoder.state_of(operation, value)
end

encoder.state_of = state_of

---@type fun(value: any): lutensor.EncoderState?
encoder.unwrap = Encoder.unwrap

---@param of lutensor.Model
---@return userdata
local function wrap(of)
  local state = { model = of, csv = of.csv }
  local e = Encoder.wrap(state)
  states[e] = state
  return e
end

---@param list userdata[] Of steps.
---@param options { csv: table?, derive: function? }?
---@return userdata
function encoder.new(list, options, ...)
  options = check.options("encoder", options, "csv derive", ...)
  local csv, derive = options.csv, options.derive
  if csv ~= nil then csv = csv_options.check("encoder: csv", csv) end
  check.that(derive == nil or type(derive) == "function", "encoder", "derive", "a function", derive)
  local own_steps = steps.unwrap_all(list)
  local traced = derive and recipe.new(derive, structure.names_in(own_steps))
  return wrap(model.new(own_steps, csv, traced))
end

---@param content table Of a saved file.
---@return userdata
function encoder.restore(content)
  return wrap(saved.restore(content))
end

---@param state lutensor.EncoderState
---@return lutensor.Model
local function unfitted(state)
  return model.new(state.model.steps, state.csv, state.model.recipe)
end

---Forgets any earlier fit, unless this one fails.
---@param source any
function methods:fit(source, ...)
  local state = state_of("fit", self)
  check.no_more("fit", ...)
  state.model = model.learn("fit", unfitted(state), source, state.watch)
  return self
end

---@param source any
---@param options { dtype: string?, sparse: boolean? }?
function methods:fit_transform(source, options, ...)
  local state = state_of("fit_transform", self)
  options = check.options("fit_transform", options, "dtype sparse", ...)
  local chunks = {}
  local learnt = model.learn("fit_transform", unfitted(state), source, function(chunk)
    table.insert(chunks, chunk)
  end)
  local encoded = transform.own_chunks(learnt, chunks, options)
  state.model = learnt
  return encoded
end

---@param source any
function methods:update(source, ...)
  local state = state_of("update", self)
  check.no_more("update", ...)
  model.check_state("update", state.model)
  local learnt = model.learn("update", state.model, source, state.watch)
  model.absorb("update", state.model, learnt)
  return self
end

---@param other userdata
function methods:merge(other, ...)
  check.no_more("merge", ...)
  local mine = state_of("merge", self).model
  check.that(encoder.unwrap(other), "merge", "other", "an encoder", other)
  local theirs = state_of("merge", other).model
  if not theirs.rows then check.fail("merge", "the other encoder is not fitted; call fit first") end
  model.check_state("merge", mine)
  model.check_state("merge", theirs)
  model.absorb("merge", mine, theirs)
  return self
end

---@param source any
---@param options { dtype: string?, sparse: boolean? }?
function methods:transform(source, options, ...)
  local of = state_of("transform", self).model
  return transform.source(of, source, check.options("transform", options, "dtype sparse", ...))
end

---@param record table<string, any>
---@param options { out: any, strict: boolean? }?
---@param surplus nil Named, since `...` would slow every call.
function methods:transform_row(record, options, surplus)
  local state = states[self] or Encoder.state_of("transform_row", self) -- state_of, less a call
  if surplus ~= nil then check.options("transform_row", options, "out strict", surplus) end
  return transform_record(state.model, record, options)
end

---@param source any
---@return table<string, integer>
function methods:unknown_counts(source, ...)
  check.no_more("unknown_counts", ...)
  return unknowns.count(state_of("unknown_counts", self).model, source)
end

---@return string[]
function methods:feature_names(...)
  check.no_more("feature_names", ...)
  return explain.feature_names(state_of("feature_names", self).model)
end

---@return table<string, integer>
function methods:sizes(...)
  check.no_more("sizes", ...)
  return explain.sizes(state_of("sizes", self).model)
end

---@param x any
---@return userdata frame
function methods:inverse(x, ...)
  check.no_more("inverse", ...)
  return explain.inverse(state_of("inverse", self).model, x)
end

---@param path string
---@param options { state: boolean? }?
function methods:save(path, options, ...)
  local of = state_of("save", self).model
  options = check.options("save", options, "state", ...)
  local with_state = check.flag("save", options, "state") ~= false
  saved.write(of, path, with_state)
end

style.attach(Encoder.metatable, function(self, look)
  return printing.text(state_of("tostring", self).model, look)
end)

return encoder
