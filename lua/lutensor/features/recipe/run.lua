-- Computes the derived columns of a chunk.
local check = require "lutensor.base.check"
local private = require("lutensor.core").private
local program = require "lutensor.features.recipe.program"
local recipe = require "lutensor.features.recipe"
local tables = require "lutensor.base.tables"
local text = require "lutensor.frame.columns.text"
local time = require "lutensor.frame.columns.time"
local time_input = require "lutensor.frame.columns.time_input"

local run = {}

local TRIAL_ROWS = 20000
local FEWEST_ROWS_TO_SHARE = 1000

---@param compiled lutensor.Program
---@param vectors any[]
---@param levels table<integer, lutensor.Pool>
---@param rows integer
---@param first_row integer
---@return any[] columns
local function compute(compiled, vectors, levels, rows, first_row)
  if compiled.gives_text then
    return { text.from_parts(private.derive_text(compiled.core, vectors, levels, rows, first_row)) }
  end
  return private.derive_numbers(compiled.core, vectors, levels, rows, first_row, compiled.outputs)
end

---@param vectors any[]
---@param index any
---@return any[]
local function rows_of(vectors, index)
  local taken = {}
  for k, vector in ipairs(vectors) do
    taken[k] = vector[index]
  end
  return taken
end

---Computes each distinct row once, if the first rows show that many repeat.
---@param compiled lutensor.Program
---@param vectors any[]
---@param levels table<integer, lutensor.Pool>
---@return any[]? columns Or nil if few repeat, or to leave an error to a run that knows its row.
local function compute_distinct(compiled, vectors, levels)
  local trial = rows_of(vectors, { { 1, TRIAL_ROWS } })
  local _, distinct = private.number_keys(trial)
  if #distinct > #trial[1] / 2 then return nil end
  local keys = tables.copy_list(vectors)
  for _, vector in ipairs(vectors) do
    -- 0 and -0 are one key, but atan2 and division tell them apart.
    if vector.dtype:find "float" then table.insert(keys, vector:signbit()) end
  end
  local ids, firsts = private.number_keys(keys)
  local ok, results = pcall(compute, compiled, rows_of(vectors, firsts), levels, #firsts, 1)
  return ok and rows_of(results, ids) or nil
end

---@param compiled lutensor.Program
---@param chunk lutensor.Chunk
---@return any[] columns One for each output.
local function run_program(compiled, chunk)
  local vectors, levels = {}, {}
  for k, column in ipairs(compiled.inputs) do
    local values = chunk.values[column]
    if text.is_text(values) then
      levels[k], vectors[k] = text.parts(values)
    else
      vectors[k] = time.is_time(values) and time.parts(values) or values
    end
  end
  local is_costly = #vectors > 0 and (compiled.gives_text or next(levels))
  local shared = is_costly
    and chunk.rows >= FEWEST_ROWS_TO_SHARE
    and compute_distinct(compiled, vectors, levels)
  return shared
    or check.as(chunk.operation, compute, compiled, vectors, levels, chunk.rows, chunk.first_row)
end

---One program, and the columns that it gives.
---@alias lutensor.RecipePass { program: lutensor.Program, columns: lutensor.Column[] }

---Numbers that come from the same raw columns are computed together, and each text by itself.
---@param operation string
---@param of lutensor.Model
---@param with_instants table<lutensor.Column, boolean>
---@return lutensor.RecipePass[]
local function plan(operation, of, with_instants)
  local passes, by_inputs = {}, {}
  for _, column in ipairs(of.derived) do
    if of.is_learning or column.is_transformed then
      local alone = program.new(operation, of, { column }, with_instants)
      local key = alone.gives_text and column
        or table.concat(recipe.columns_for(of.recipe, { column.node }), "\0")
      if not by_inputs[key] then
        by_inputs[key] = { columns = {} }
        table.insert(passes, by_inputs[key])
      end
      table.insert(by_inputs[key].columns, column)
    end
  end
  for _, pass in ipairs(passes) do
    pass.program =
      program.compile(operation, program.new(operation, of, pass.columns, with_instants))
  end
  return passes
end

---@param of lutensor.Model
---@param chunk lutensor.Chunk
---@return table<lutensor.Column, boolean> with_instants, string key The same, as a text.
local function find_instants(of, chunk)
  local with_instants, places = {}, {}
  for place, column in ipairs(of.columns) do
    with_instants[column] = time.is_time(chunk.values[column])
    if with_instants[column] then table.insert(places, place) end
  end
  return with_instants, table.concat(places, " ")
end

---A model that is learning keeps no plans, since its columns' types may still change.
---@param of lutensor.Model
---@param chunk lutensor.Chunk
---@return table<lutensor.Column, any> derived
function run.derive(of, chunk)
  local with_instants, key = find_instants(of, chunk)
  local passes = of.plans[key] or plan(chunk.operation, of, with_instants)
  if not of.is_learning then of.plans[key] = passes end
  local derived = {}
  for _, pass in ipairs(passes) do
    for k, values in ipairs(run_program(pass.program, chunk)) do
      derived[pass.columns[k]] = values
    end
  end
  return derived
end

---Learns whether the day or the month comes first, for a T.time whose text shows that.
---@param of lutensor.Model
---@param chunk lutensor.Chunk
---@param place integer The node.
local function settle_date_order(of, chunk, place)
  local node = of.recipe.nodes[place]
  local options = node.arguments[1] or {}
  if options.format or of.date_orders[place] then return end
  local operation = chunk.operation .. ": " .. recipe.texts(of.recipe)[place]
  local output = { name = "", node = node.inputs[1] }
  local ok, written = pcall(program.new, operation, of, { output }, (find_instants(of, chunk)))
  if not (ok and written.gives_text) then return end -- it is time already, or numbers
  local rules =
    { zone = time.zone(operation, options.zone or "UTC"), rows_before = chunk.first_row - 1 }
  time_input.read(operation, run_program(program.compile(operation, written), chunk)[1], rules)
  if rules.is_month_first == nil then return end
  of.date_orders[place] = rules.is_month_first and "month_first" or "day_first"
end

---As run.derive, for a model that is learning. Most dates have the year first and need no order, so
---one is looked for only after a failure.
---@param of lutensor.Model
---@param chunk lutensor.Chunk
---@return table<lutensor.Column, any> derived
function run.derive_and_learn(of, chunk)
  local ok, derived = pcall(run.derive, of, chunk)
  if ok then return derived end
  for place, node in ipairs(of.recipe.nodes) do
    if node.op == "time" then settle_date_order(of, chunk, place) end
  end
  return run.derive(of, chunk)
end

return run
