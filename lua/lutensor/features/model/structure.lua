-- Works out a model's columns and parts from its steps and its recipe.
local kinds = require "lutensor.features.model.kinds"
local recipe = require "lutensor.features.recipe"

local structure = {}

---The second column that a step reads beside each of its own, if any.
---@param step lutensor.Step
---@return string?
local function companion_of(step)
  local companion = kinds[step.step].companion
  return companion and step.options[companion.option]
end

---@param list lutensor.Step[]
---@return table<string, boolean> names Of the columns that they read.
function structure.names_in(list)
  local names = {}
  for _, step in ipairs(list) do
    for _, name in ipairs(step.columns) do
      names[name] = true
    end
    if companion_of(step) then names[companion_of(step)] = true end
  end
  return names
end

---@param of lutensor.Model
---@param name string
---@return lutensor.Column
local function raw_column(of, name)
  if not of.raw[name] then
    of.raw[name] = { name = name }
    table.insert(of.columns, of.raw[name])
  end
  return of.raw[name]
end

---A derived column hides a raw one of its name from the steps.
---@param of lutensor.Model
---@param derived table<string, lutensor.Column>
---@param name string
---@param use lutensor.ColumnUse
---@return lutensor.Column
local function column_for(of, derived, name, use)
  local column = derived[name] or raw_column(of, name)
  if column.node and not column.is_in_step then table.insert(of.columns, column) end
  column.takes_tokens = use.takes_tokens and (column.takes_tokens or not column.is_in_step)
  column.is_in_step = true
  column.is_transformed = column.is_transformed or not use.is_for_fitting
  column.needs_numbers = column.needs_numbers or use.needs_numbers
  return column
end

---@param of lutensor.Model
---@param derived table<string, lutensor.Column>
---@param step lutensor.Step
local function add_parts(of, derived, step)
  local kind = kinds[step.step]
  for _, name in ipairs(step.columns) do
    local part = { step = step, kind = kind, stats = kind.start(step.options) }
    part.column = column_for(of, derived, name, kind)
    if kind.splits_text then part.column.split_by = step.step end
    if companion_of(step) then
      part.companion = column_for(of, derived, companion_of(step) --[[@as string]], kind.companion)
    end
    table.insert(of.parts, part)
  end
end

---A model that has learnt nothing.
---@param list lutensor.Step[]
---@param csv table?
---@param traced lutensor.Recipe?
---@return lutensor.Model
function structure.new(list, csv, traced)
  local new = { steps = list, csv = csv, recipe = traced, date_orders = {}, plans = {} }
  new.columns, new.raw, new.derived, new.parts = {}, {}, {}, {}
  local derived = {}
  for k, output in ipairs(traced and traced.outputs or {}) do
    new.derived[k] = { name = output.name, node = output.node }
    derived[output.name] = new.derived[k]
  end
  for _, step in ipairs(list) do
    add_parts(new, derived, step)
  end
  for _, column in ipairs(new.derived) do
    for _, name in ipairs(recipe.columns_for(new.recipe, { column.node })) do
      local input = raw_column(new, name)
      input.is_transformed = input.is_transformed or column.is_transformed
    end
  end
  for _, column in ipairs(new.columns) do
    if column.needs_numbers then column.split_by = nil end
  end
  return new
end

return structure
