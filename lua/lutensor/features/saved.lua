-- An encoder as a document. docs/preprocessing.md describes the format.
local check = require "lutensor.base.check"
local columns = require "lutensor.features.columns"
local csv_options = require "lutensor.io.csv_options"
local document = require "lutensor.features.document"
local encoder = require "lutensor.features.encoder"
local model = require "lutensor.features.model"
local steps = require "lutensor.features.steps"
local tables = require "lutensor.base.tables"

local saved = {}

---Types by name become a list, since a name may be no valid key in JSON.
---@param options table
---@return table
local function saved_csv(options)
  local copy = tables.deep_copy(options)
  if type(options.types) ~= "table" then return copy end
  copy.types = {}
  for i, name in ipairs(tables.sorted_keys(options.types)) do
    copy.types[i] = { name = name, type = options.types[name] }
  end
  return copy
end

---@param given any
---@return table
local function restored_csv(given)
  local options = document.take(given, {}, "csv")
  if type(options.types) == "table" then
    local listed = document.take(options.types, { { name = "string", type = "string" } }, "types")
    options.types = {}
    for _, entry in ipairs(listed) do
      options.types[entry.name] = entry.type
    end
  end
  return csv_options.check("csv", options)
end

---@param path string
---@param options { state: boolean? }?
function encoder.methods:save(path, options, ...)
  local of = encoder.state_of("save", self).model
  local with_state = check.flag("save", check.options("save", options, "state", ...), "state")
    ~= false
  model.settle("save", of)
  local content = { rows = of.rows, steps = of.steps, columns = {}, parts = {} }
  content.has_csv, content.csv = of.csv ~= nil, of.csv and saved_csv(of.csv)
  content.has_state = with_state and of.parts[1].stats ~= nil
  for i, column in ipairs(of.columns) do
    content.columns[i] = columns.copy_learnt(column, { name = column.name })
  end
  for i, part in ipairs(of.parts) do
    content.parts[i] =
      { fitted = part.fitted, state = content.has_state and part.kind.save(part.stats) or nil }
  end
  document.write(path, "encoder", content)
end

local FORM = {
  rows = "count",
  has_csv = "boolean",
  has_state = "boolean",
  steps = { { step = "string", columns = { "string" }, options = {} } },
  columns = { { name = "string", type = "string?", marks = "string?", only_words = "boolean?" } },
  parts = { {} },
}

---@param content table
---@return lutensor.Model
local function restored_model(content)
  for i, step in ipairs(content.steps) do
    document.expect(steps.kinds[step.step], "steps")
    content.steps[i] = steps.new(step.step, step.columns, step.options)
  end
  steps.check_together(content.steps)
  local of = model.new(content.steps, content.has_csv and restored_csv(content.csv) or nil)
  document.expect(#content.columns == #of.columns and #content.parts == #of.parts, "columns")
  for i, column in ipairs(of.columns) do
    local type, marks = content.columns[i].type, content.columns[i].marks
    document.expect(content.columns[i].name == column.name, "columns")
    document.expect((not type or columns.TYPES[type]) and marks ~= "", "columns")
    document.expect(not (type == "text" and column.needs_numbers), "columns")
    columns.copy_learnt(content.columns[i], column)
  end
  return of
end

---@param content table
---@return userdata
function saved.restore(content)
  local of = restored_model(document.take(content, FORM, "encoder"))
  for i, part in ipairs(of.parts) do
    part.fitted = document.take(content.parts[i].fitted, part.kind.FITTED, "fitted")
    part.stats = content.has_state and part.kind.restore(content.parts[i].state, part.step.options)
      or nil
    if part.kind.check_fitted then part.kind.check_fitted(part) end
  end
  of.rows = content.rows
  return encoder.wrap(of)
end

return saved
