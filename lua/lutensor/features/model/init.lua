-- What an encoder knows: its steps, its columns' types, and statistics that grow and merge.
local check = require "lutensor.base.check"
local columns = require "lutensor.features.reading.columns"
local csv_options = require "lutensor.io.csv.options"
local kinds = require "lutensor.features.model.kinds"
local source = require "lutensor.features.reading.source"
local steps = require "lutensor.features.model.steps"
local tables = require "lutensor.base.tables"

local model = {}

---One column, going through one step.
---@class lutensor.Part
---@field step lutensor.Step
---@field kind lutensor.Kind
---@field column lutensor.Column
---@field stats table? Absent if it was saved without its state.
---@field fitted table? Worked out from the statistics when it is first needed.
---@field values any? Its categories as a column, kept once `inverse` has needed them.

---@class lutensor.Model
---@field steps lutensor.Step[]
---@field columns lutensor.Column[] Each once.
---@field parts lutensor.Part[] Each column of each step, in order.
---@field csv table? The options that read its files.
---@field rows integer? How many it was fitted on; absent until it is fitted.
---@field is_learning boolean? It is in the middle of reading a source, in model.learn.
---@field layout lutensor.Layout? Worked out when it is first needed.

---How the C core reads a field, as lt_field_rules in src/encoder/field.h.
---@class lutensor.Rules
---@field is_text boolean Otherwise a text is read as a number.
---@field precision string The float dtype that numbers are rounded to.
---@field marks string? The decimal mark, and any thousands mark.
---@field split string? What stands between the categories of a field.
---@field trims boolean? Text loses the spaces around it. Fitting takes it as it comes.
---@field missing string[]? The tokens for a gap, when fitting. A layout has one list for all.

---@param list lutensor.Step[]
---@param csv table?
---@return lutensor.Model
function model.new(list, csv)
  local new = { steps = list, columns = {}, parts = {}, csv = csv }
  local by_name = {}
  for _, step in ipairs(list) do
    local kind = kinds[step.step]
    for _, name in ipairs(step.columns) do
      if not by_name[name] then
        by_name[name] = { name = name }
        table.insert(new.columns, by_name[name])
      end
      local column = by_name[name]
      if kind.needs_numbers then column.needs_numbers = true end
      if kind.splits_text then column.split_by = step.step end
      local stats = kind.start(step.options)
      table.insert(new.parts, { step = step, kind = kind, column = column, stats = stats })
    end
  end
  for _, column in ipairs(new.columns) do
    if column.needs_numbers then column.split_by = nil end
  end
  return new
end

---A column that has had only gaps is taken for text, unless some step needs numbers.
---@param column lutensor.Column
---@return boolean
local function is_text(column)
  if column.type then return column.type == "text" end
  return not column.needs_numbers
end

---@param of lutensor.Model
---@param part lutensor.Part
---@return lutensor.Rules
function model.rules_for(of, part)
  local column = part.column
  local marks = column.marks
  if not marks and of.csv then marks = csv_options.number_marks(of.csv) end
  return {
    is_text = is_text(column),
    precision = columns.precision(column),
    marks = marks,
    split = part.step.options.split,
  }
end

---@param learner lutensor.Model
---@param chunk lutensor.Chunk
local function add_chunk(learner, chunk)
  local operation = chunk.operation
  if not learner.csv and chunk.origin then learner.csv = chunk.origin.options end
  for _, column in ipairs(learner.columns) do
    local seen = chunk.seen[column.name]
    local united = columns.blaming(operation, column, columns.unite, column, seen)
    columns.copy_learnt(united, column)
  end
  for _, part in ipairs(learner.parts) do
    local rules = model.rules_for(learner, part)
    rules.missing = learner.csv and learner.csv.missing
    local values = chunk.values[part.column.name]
    columns.blaming(operation, part.column, part.kind.add, part.stats, part, values, rules)
  end
  learner.rows = learner.rows + chunk.rows
end

---A new model of just this source, read by the rules that `like` has learnt.
---@param operation string
---@param like lutensor.Model
---@param given any
---@param watch fun(rows: integer)?
---@return lutensor.Model
function model.learn(operation, like, given, watch)
  local learner = model.new(like.steps, like.csv)
  if source.is_csv(learner, given) and not learner.csv then learner.csv = {} end
  learner.rows = 0
  learner.is_learning = true
  for i, column in ipairs(like.columns) do
    columns.copy_learnt(column, learner.columns[i])
  end
  source.each_chunk(operation, learner, given, function(chunk)
    add_chunk(learner, chunk)
    if watch then watch(chunk.rows) end
  end)
  learner.is_learning = nil
  return learner
end

---Refuses a model that has no statistics, and so cannot learn more.
---@param operation string
---@param of lutensor.Model
function model.check_state(operation, of)
  if of.parts[1].stats then return end
  local remedy = "fit it again, and save it with its state"
  check.fail(operation, "the encoder was saved with {state = false}; %s", remedy)
end

---The missing tokens as a text, which is the same in whatever order they were given.
---@param options table CSV options.
---@return string
local function tokens_text(options)
  local tokens = {}
  for _, token in ipairs(options.missing or {}) do
    tokens[("%q"):format(token)] = true
  end
  return "{" .. table.concat(tables.sorted_keys(tokens), ", ") .. "}"
end

---@param step lutensor.Step?
---@return string
local function step_text(step)
  if not step then return "absent" end
  return steps.text(step)
end

---@param what string
---@param mine string
---@param theirs string
---@param remedy string
local function refuse_unlike(what, mine, theirs, remedy)
  local message = "the encoders differ: %s is %s in one, and %s in the other; fit both with %s"
  check.fail("merge", message, what, mine, theirs, remedy)
end

---@param a lutensor.Model
---@param b lutensor.Model
local function check_alike(a, b)
  for i = 1, math.max(#a.steps, #b.steps) do
    local mine, theirs = step_text(a.steps[i]), step_text(b.steps[i])
    if mine ~= theirs then refuse_unlike("step " .. i, mine, theirs, "the same steps") end
  end
  if not (a.csv and b.csv) then return end
  local mine, theirs = tokens_text(a.csv), tokens_text(b.csv)
  if mine ~= theirs then refuse_unlike("the CSV option missing", mine, theirs, "the same") end
end

---Adds what `other` has learnt. All the checks come first, so a refusal changes nothing.
---@param operation string
---@param into lutensor.Model
---@param other lutensor.Model
function model.absorb(operation, into, other)
  check_alike(into, other)
  local united = {}
  for i, column in ipairs(into.columns) do
    united[i] = columns.blaming(operation, column, columns.unite, column, other.columns[i])
  end
  for i, column in ipairs(into.columns) do
    columns.copy_learnt(united[i], column)
  end
  for i, part in ipairs(into.parts) do
    part.kind.absorb(part.stats, other.parts[i].stats)
    part.fitted, part.values = nil, nil
  end
  into.csv = into.csv or other.csv
  into.rows = (into.rows or 0) + other.rows
  into.layout = nil
end

---Gives every part its `fitted`. Rare values are cut here, and so only after any merging.
---@param operation string
---@param of lutensor.Model
function model.settle(operation, of)
  if not of.rows then check.fail(operation, "the encoder is not fitted; call fit first") end
  for _, part in ipairs(of.parts) do
    part.fitted = part.fitted or part.kind.settle(part)
  end
end

return model
