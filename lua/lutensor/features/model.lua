-- What an encoder knows: its steps, its columns' types, and statistics that grow and merge.
local check = require "lutensor.base.check"
local columns = require "lutensor.features.columns"
local csv_options = require "lutensor.io.csv_options"
local source = require "lutensor.features.source"
local steps = require "lutensor.features.steps"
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
---@field parts lutensor.Part[]
---@field csv table? The options that read its files.
---@field rows integer? How many it was fitted on.
---@field is_learning boolean?
---@field layout lutensor.Layout? Worked out when it is first needed.

---@param list lutensor.Step[]
---@param csv table?
---@return lutensor.Model
function model.new(list, csv)
  local new, by_name = { steps = list, columns = {}, parts = {}, csv = csv }, {}
  for _, step in ipairs(list) do
    local kind = steps.kinds[step.step]
    for _, name in ipairs(step.columns) do
      local column = by_name[name] or { name = name }
      if not by_name[name] then
        by_name[name], new.columns[#new.columns + 1] = column, column
      end
      column.needs_numbers = column.needs_numbers or kind.needs_numbers
      column.is_split = column.is_split or step.step == "multi_hot"
      local stats = kind.start(step.options)
      table.insert(new.parts, { step = step, kind = kind, column = column, stats = stats })
    end
  end
  for _, column in ipairs(new.columns) do
    column.is_split = column.is_split and not column.needs_numbers
  end
  return new
end

---How the C core is to read a part's values.
---@param of lutensor.Model
---@param part lutensor.Part
---@return table
function model.rules_for(of, part)
  local column = part.column
  return {
    step = part.step.step,
    column = column.name,
    is_text = column.type == "text" or not (column.type or column.needs_numbers),
    dtype = columns.precision(column),
    marks = column.marks or of.csv and csv_options.number_marks(of.csv),
    split = part.step.options.split,
  }
end

---@param learner lutensor.Model
---@param chunk lutensor.Chunk
local function add_chunk(learner, chunk)
  local operation = chunk.operation
  learner.csv = learner.csv or (chunk.origin and chunk.origin.options)
  for _, column in ipairs(learner.columns) do
    local seen = chunk.seen[column.name]
    columns.copy_learnt(columns.blaming(operation, column, columns.unite, column, seen), column)
  end
  for _, part in ipairs(learner.parts) do
    local rules = { model.rules_for(learner, part), missing = (learner.csv or {}).missing }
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
  local is_csv = type(given) == "string" and not source.is_parquet(given)
  local learner = model.new(like.steps, like.csv or is_csv and {} or nil)
  learner.rows, learner.is_learning = 0, true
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

---@param operation string
---@param of lutensor.Model
function model.check_state(operation, of)
  if of.parts[1].stats then return end
  local remedy = "fit it again, and save it with its state"
  check.fail(operation, "the encoder was saved with {state = false}; %s", remedy)
end

---@param options table?
---@return string
local function missing_tokens(options)
  local tokens = {}
  for _, token in ipairs(options and options.missing or {}) do
    tokens[("%q"):format(token)] = true
  end
  return "{" .. table.concat(tables.sorted_keys(tokens), ", ") .. "}"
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
    local mine = a.steps[i] and steps.text(a.steps[i]) or "absent"
    local theirs = b.steps[i] and steps.text(b.steps[i]) or "absent"
    if mine ~= theirs then refuse_unlike("step " .. i, mine, theirs, "the same steps") end
  end
  local mine, theirs = missing_tokens(a.csv), missing_tokens(b.csv)
  if a.csv and b.csv and mine ~= theirs then
    refuse_unlike("the CSV option missing", mine, theirs, "the same")
  end
end

---Adds what `other` has learnt. Everything that can be refused is, before anything changes.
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
  into.csv, into.rows, into.layout = into.csv or other.csv, (into.rows or 0) + other.rows, nil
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
