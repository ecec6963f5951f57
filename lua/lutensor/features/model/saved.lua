-- An encoder's model as a document. docs/preprocessing.md describes the format.
local columns = require "lutensor.features.reading.columns"
local csv_options = require "lutensor.io.csv.options"
local document = require "lutensor.features.document"
local kinds = require "lutensor.features.model.kinds"
local model = require "lutensor.features.model"
local steps = require "lutensor.features.model.steps"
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

---@param of lutensor.Model
---@param path string
---@param with_state boolean Whether to save its statistics, if it has them.
function saved.write(of, path, with_state)
  model.settle("save", of)
  local content = {
    rows = of.rows,
    steps = of.steps,
    has_csv = of.csv ~= nil,
    csv = of.csv and saved_csv(of.csv),
    has_state = with_state and of.parts[1].stats ~= nil,
    columns = {},
    parts = {},
  }
  for i, column in ipairs(of.columns) do
    content.columns[i] = columns.copy_learnt(column, { name = column.name })
  end
  for i, part in ipairs(of.parts) do
    local fitted = part.fitted --[[@as table]]
    if part.kind.save_fitted then fitted = part.kind.save_fitted(fitted) end
    content.parts[i] = { fitted = fitted }
    if content.has_state then content.parts[i].state = part.kind.save(part.stats) end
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

---They are checked as if the user had just written them.
---@param listed table[]
---@return lutensor.Step[]
local function restored_steps(listed)
  local list = {}
  for i, step in ipairs(listed) do
    document.expect(kinds[step.step], "steps")
    list[i] = steps.new(step.step, step.columns, step.options)
  end
  steps.check_together(list)
  return list
end

---@param column lutensor.Column
---@param entry lutensor.Column What was saved of it.
local function restore_column(column, entry)
  document.expect(entry.name == column.name, "columns")
  document.expect(not entry.type or columns.is_type(entry.type), "columns")
  document.expect(entry.marks ~= "", "columns")
  document.expect(not (entry.type == "text" and column.needs_numbers), "columns")
  columns.copy_learnt(entry, column)
end

---@param part lutensor.Part
---@param entry table What was saved of it.
---@param has_state boolean
local function restore_part(part, entry, has_state)
  local kind = part.kind
  part.fitted = document.take(entry.fitted, kind.fitted_form, "fitted")
  if kind.restore_fitted then part.fitted = kind.restore_fitted(part.fitted) end
  part.stats = nil
  if has_state then part.stats = kind.restore(entry.state, part.step.options) end
  if kind.check_fitted then kind.check_fitted(part) end
end

---@param content table
---@return lutensor.Model
function saved.restore(content)
  content = document.take(content, FORM, "encoder")
  local of = model.new(restored_steps(content.steps))
  if content.has_csv then of.csv = restored_csv(content.csv) end
  document.expect(#content.columns == #of.columns and #content.parts == #of.parts, "columns")
  for i, column in ipairs(of.columns) do
    restore_column(column, content.columns[i])
  end
  for i, part in ipairs(of.parts) do
    restore_part(part, content.parts[i], content.has_state)
  end
  of.rows = content.rows
  return of
end

return saved
