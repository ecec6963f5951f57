-- What an encoder knows: its steps, its columns' types, and statistics that grow and merge.
local check = require "lutensor.base.check"
local columns = require "lutensor.features.reading.columns"
local compat = require "lutensor.base.compat"
local recipe = require "lutensor.features.recipe"
local run = require "lutensor.features.recipe.run"
local source = require "lutensor.features.reading.source"
local steps = require "lutensor.features.model.steps"
local structure = require "lutensor.features.model.structure"
local tables = require "lutensor.base.tables"
local pairs = compat.pairs

local model = {}

---One column, going through one step.
---@class lutensor.Part
---@field step lutensor.Step
---@field kind lutensor.Kind
---@field column lutensor.Column
---@field companion lutensor.Column? The second column that its step reads.
---@field stats table? Absent if it was saved without its state.
---@field fitted table? Worked out from the statistics when it is first needed.
---@field values any? Its categories as a column, kept once `inverse` has needed them.

---@class lutensor.Model
---@field steps lutensor.Step[]
---@field recipe lutensor.Recipe?
---@field columns lutensor.Column[] Each once.
---@field raw table<string, lutensor.Column> Those that come from a source.
---@field derived lutensor.Column[] The others.
---@field date_orders table<integer, "day_first"|"month_first"> By node of the recipe, once learnt.
---@field plans table<string, lutensor.RecipePass[]> The recipe as it runs on frames, once it has.
---@field parts lutensor.Part[] Each column of each step, in order.
---@field csv table? The options that read its files.
---@field rows integer? How many it was fitted on; absent until it is fitted.
---@field is_learning boolean? It is in the middle of reading a source, in model.learn.
---@field layout lutensor.Layout? Worked out when it is first needed.

model.new = structure.new

---A fitted model that has other parts, and shares all else.
---@param of lutensor.Model
---@param parts lutensor.Part[]
---@return lutensor.Model
function model.with_parts(of, parts)
  local changed = tables.deep_copy(of, 1)
  changed.parts, changed.layout = parts, nil
  return changed
end

---What stands between derived tokens, as in src/encoder/recipe/texts.c.
local TOKEN_SEPARATOR = "\31"

---@param of lutensor.Model
---@param part lutensor.Part
---@return lutensor.Rules
function model.rules_for(of, part)
  local column = part.column
  local rules = columns.rules(column, of.csv)
  if part.kind.add_rules then part.kind.add_rules(rules, part.step.options) end
  if column.node and recipe.gives_tokens(of.recipe.nodes[column.node]) then
    rules.split = TOKEN_SEPARATOR
  end
  return rules
end

---@param of lutensor.Model
---@param chunk lutensor.Chunk
local function add_derived(of, chunk)
  if not of.recipe then return end
  local derived = (of.is_learning and run.derive_and_learn or run.derive)(of, chunk)
  for _, column in ipairs(of.derived) do
    if derived[column] then
      columns.blaming(chunk.operation, column, source.put, chunk, column, derived[column])
    end
  end
end

---Calls `visit` on each chunk of a source, with the columns that a fitted model transforms.
---@param operation string
---@param of lutensor.Model
---@param given any
---@param visit fun(chunk: lutensor.Chunk)
function model.each_chunk(operation, of, given, visit)
  source.each_chunk(operation, of, given, function(chunk)
    add_derived(of, chunk)
    visit(chunk)
  end)
end

---@param list lutensor.Column[]
---@param chunk lutensor.Chunk
local function learn_types(list, chunk)
  for _, column in ipairs(list) do
    local united =
      columns.blaming(chunk.operation, column, columns.unite, column, chunk.seen[column])
    columns.copy_learnt(united, column)
  end
end

---@param chunk lutensor.Chunk
---@param column lutensor.Column
---@param rules lutensor.Rules
---@return lutensor.Given
local function given_of(chunk, column, rules)
  local function distinct()
    return source.distinct(chunk, column)
  end
  return { values = chunk.values[column], distinct = distinct, rules = rules }
end

---@param of lutensor.Model
---@param part lutensor.Part
---@param chunk lutensor.Chunk
---@return lutensor.Given
function model.given_to(of, part, chunk)
  local given = given_of(chunk, part.column, model.rules_for(of, part))
  given.companion = part.companion
    and given_of(chunk, part.companion, columns.rules(part.companion, of.csv))
  return given
end

---@param learner lutensor.Model
---@param chunk lutensor.Chunk
local function add_chunk(learner, chunk)
  if not learner.csv and chunk.origin then learner.csv = chunk.origin.options end
  learn_types(source.columns_of(learner), chunk)
  add_derived(learner, chunk)
  learn_types(learner.derived, chunk)
  for _, part in ipairs(learner.parts) do
    local given = model.given_to(learner, part, chunk)
    columns.blaming(chunk.operation, part.column, part.kind.add, part.stats, part, given)
  end
  learner.rows = learner.rows + chunk.rows
end

---A new model of just this source, read by the rules that `like` has learnt.
---@param operation string
---@param like lutensor.Model
---@param given any
---@param watch fun(chunk: lutensor.Chunk)? Told of each one that has been added.
---@return lutensor.Model
function model.learn(operation, like, given, watch)
  local learner = model.new(like.steps, like.csv, like.recipe)
  if source.is_csv(learner, given) and not learner.csv then learner.csv = {} end
  learner.rows = 0
  learner.is_learning = true
  learner.date_orders = tables.deep_copy(like.date_orders)
  for i, column in ipairs(like.columns) do
    columns.copy_learnt(column, learner.columns[i])
  end
  source.each_chunk(operation, learner, given, function(chunk)
    add_chunk(learner, chunk)
    if watch then watch(chunk) end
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

local ORDER_TEXTS = { day_first = "day first", month_first = "month first" }

---@param a lutensor.Model
---@param b lutensor.Model
local function check_recipes_alike(a, b)
  local mine, theirs = recipe.difference(a.recipe, b.recipe)
  if mine then
    refuse_unlike("the recipe", mine, theirs --[[@as string]], "the same derive")
  end
  for place, order in pairs(a.date_orders) do
    local other = b.date_orders[place] or order
    if order ~= other then
      refuse_unlike(
        recipe.texts(a.recipe)[place],
        ORDER_TEXTS[order],
        ORDER_TEXTS[other],
        "a format"
      )
    end
  end
end

---@param a lutensor.Model
---@param b lutensor.Model
local function check_alike(a, b)
  for i = 1, math.max(#a.steps, #b.steps) do
    local mine, theirs = step_text(a.steps[i]), step_text(b.steps[i])
    if mine ~= theirs then refuse_unlike("step " .. i, mine, theirs, "the same steps") end
  end
  check_recipes_alike(a, b)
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
  for place, order in pairs(other.date_orders) do
    into.date_orders[place] = order
  end
  into.csv = into.csv or other.csv
  into.rows = (into.rows or 0) + other.rows
  into.layout, into.plans = nil, {}
end

---Gives every part its `fitted`. Rare values are cut here, and so only after any merging.
---@param operation string
---@param of lutensor.Model
function model.settle(operation, of)
  if not of.rows then check.fail(operation, "the encoder is not fitted; call fit first") end
  for _, part in ipairs(of.parts) do
    part.fitted = part.fitted
      or columns.blaming(operation, part.column, part.kind.settle, part, model.rules_for(of, part))
  end
end

return model
