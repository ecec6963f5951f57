-- An encoder's model as a document. docs/preprocessing.md describes the format.
local columns = require "lutensor.features.reading.columns"
local csv_options = require "lutensor.io.csv.options"
local document = require "lutensor.features.document"
local kinds = require "lutensor.features.model.kinds"
local model = require "lutensor.features.model"
local program = require "lutensor.features.recipe.program"
local recipe = require "lutensor.features.recipe"
local steps = require "lutensor.features.model.steps"
local tables = require "lutensor.base.tables"
local private = require("lutensor.core").private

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

---The steps of version 1, with their options.
local FIRST_STEPS = {
  numeric = "scale impute min max transform",
  one_hot = "min_count max_size unknown",
  ids = "min_count max_size unknown base",
  multi_hot = "min_count max_size unknown split",
  buckets = "quantiles uniform bounds unknown",
  hashed = "size",
}

---@param step lutensor.Step
---@return boolean
local function is_of_version_1(step)
  local known = FIRST_STEPS[step.step]
  for _, key in ipairs(tables.sorted_keys(step.options)) do
    if known and private.option_fault(key, known) then return false end
  end
  return known ~= nil and step.options.scale ~= "robust"
end

---The earliest that can hold the model, so that as many releases as possible can load it.
---@param of lutensor.Model
---@return integer
local function version_for(of)
  local csv = of.csv or {}
  if of.recipe or csv.escape or csv.skip_end or csv.sep == "whitespace" then return 2 end
  for _, step in ipairs(of.steps) do
    if not is_of_version_1(step) then return 2 end
  end
  return 1
end

---@param of lutensor.Model
---@return table[]
local function saved_date_orders(of)
  local orders = {}
  for place = 1, of.recipe and #of.recipe.nodes or 0 do
    if of.date_orders[place] then
      table.insert(orders, { node = place, order = of.date_orders[place] })
    end
  end
  return orders
end

---@param of lutensor.Model
---@param path string
---@param with_state boolean Whether to save its statistics, if it has them.
function saved.write(of, path, with_state)
  model.settle("save", of)
  local content = {
    rows = of.rows,
    steps = of.steps,
    recipe = of.recipe,
    date_orders = saved_date_orders(of),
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
    content.parts[i] = { fitted = part.fitted }
    if content.has_state then content.parts[i].state = part.kind.save(part.stats) end
  end
  document.write(path, "encoder", version_for(of), content)
end

local FORM = {
  rows = "count",
  has_csv = "boolean",
  has_state = "boolean",
  steps = { { step = "string", columns = { "string" }, options = {} } },
  columns = {
    {
      name = "string",
      type = "string?",
      marks = "string?",
      only_words = "boolean?",
      zone = "string?",
    },
  },
  date_orders = { { node = "count", order = "string" } },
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
  local is_time = entry.type == "time" and not column.is_in_step
  document.expect(not entry.type or is_time or columns.is_type(entry.type), "columns")
  document.expect(is_time == (entry.zone ~= nil), "columns")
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
  part.stats = nil
  if has_state then part.stats = kind.restore(entry.state, part.step.options) end
  if kind.check_fitted then kind.check_fitted(part) end
end

---The recipe must also compile, for the types that its columns have.
---@param of lutensor.Model
---@param date_orders table[]
local function restore_recipe(of, date_orders)
  for _, entry in ipairs(date_orders) do
    local is_order = entry.order == "day_first" or entry.order == "month_first"
    document.expect(is_order and of.recipe and of.recipe.nodes[entry.node], "date_orders")
    of.date_orders[math.floor(entry.node)] = entry.order
  end
  for _, column in ipairs(of.derived) do
    document.expect(column.is_in_step, "recipe")
  end
  if of.recipe then program.compile("load", program.new("load", of, of.derived, {})) end
end

---@param content table
---@return lutensor.Model
function saved.restore(content)
  content = document.take(content, FORM, "encoder")
  local traced = content.recipe ~= nil and recipe.restore(content.recipe) or nil
  local of = model.new(restored_steps(content.steps), nil, traced)
  if content.has_csv then of.csv = restored_csv(content.csv) end
  document.expect(#content.columns == #of.columns and #content.parts == #of.parts, "columns")
  for i, column in ipairs(of.columns) do
    restore_column(column, content.columns[i])
  end
  for i, part in ipairs(of.parts) do
    restore_part(part, content.parts[i], content.has_state)
  end
  restore_recipe(of, content.date_orders)
  of.rows = content.rows
  return of
end

return saved
