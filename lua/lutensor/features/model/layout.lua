-- Places a fitted model's parts side by side in the output, and hands them to the C core.
local check = require "lutensor.base.check"
local columns = require "lutensor.features.reading.columns"
local core = require "lutensor.core"
local kinds = require "lutensor.features.model.kinds"
local model = require "lutensor.features.model"
local program = require "lutensor.features.recipe.program"
local T, private = core.public, core.private

local layout = {}

---The output columns of one part.
---@class lutensor.Block
---@field part lutensor.Part
---@field offset integer How many output columns come before its own.
---@field width integer
---@field is_shared boolean They are those of the block before it.

---src/bind/encoder/feature.c reads `features`, `width`, `missing` and `recipe`.
---@class lutensor.Layout
---@field features lutensor.Feature[] Those of every part, in order.
---@field width integer Of the output.
---@field missing string[]? The tokens that stand for a gap.
---@field blocks lutensor.Block[] One for each part.
---@field recipe userdata? What derives its columns from a record.
---@field keys string[] Of a record: one for each feature, and then those that the recipe reads.
---@field dtype string The output's, by default.
---@field accepts table<string, boolean> The dtypes that have been checked.
---@field core userdata? The encoder in C.
---@field for_unknowns lutensor.Layout? What unknown_counts runs, kept once it has been needed.

---An empty block for the part, after those that the layout has.
---@param laid_out lutensor.Layout
---@param part lutensor.Part
---@return lutensor.Block
local function next_block(laid_out, part)
  local previous = laid_out.blocks[#laid_out.blocks]
  if part.kind.shares_slots and previous and previous.part.step == part.step then
    return { part = part, offset = previous.offset, width = 0, is_shared = true }
  end
  return { part = part, offset = laid_out.width, width = 0, is_shared = false }
end

---@param laid_out lutensor.Layout
---@param of lutensor.Model
---@param part lutensor.Part
local function add_part(laid_out, of, part)
  local block = next_block(laid_out, part)
  for _, feature in ipairs(part.kind.features(part)) do
    local column = feature.reads_companion and part.companion or part.column
    feature.part, feature.source, feature.column = part, column, column.name
    feature.rules = feature.reads_companion and columns.rules(column, of.csv)
      or model.rules_for(of, part)
    feature.rules.trims = of.csv ~= nil and not column.node
    feature.offset = block.offset + block.width
    block.width = block.width + feature.width
    table.insert(laid_out.features, feature)
    table.insert(laid_out.keys, feature.column)
  end
  table.insert(laid_out.blocks, block)
  laid_out.width = block.offset + block.width
end

---The layout without its `core`. An encoder that cannot be run can still be printed from this.
---@param operation string
---@param of lutensor.Model
---@return lutensor.Layout
function layout.arrange(operation, of)
  model.settle(operation, of)
  local laid_out = {
    features = {},
    width = 0,
    missing = of.csv and of.csv.missing,
    blocks = {},
    keys = {},
    dtype = kinds[of.steps[1].step].dtype or "float32",
    accepts = {},
  }
  for _, part in ipairs(of.parts) do
    add_part(laid_out, of, part)
  end
  return laid_out
end

---Gives the layout one program for all the derived columns that its features read.
---@param operation string
---@param laid_out lutensor.Layout
---@param of lutensor.Model
local function add_recipe(operation, laid_out, of)
  local features, outputs = {}, {}
  for _, feature in ipairs(laid_out.features) do
    if feature.source.node then
      table.insert(features, feature)
      table.insert(outputs, feature.source)
    end
  end
  if #outputs == 0 then return end
  local compiled = program.compile(operation, program.new(operation, of, outputs, {}))
  for k, feature in ipairs(features) do
    feature.derived = compiled.outputs[k]
  end
  for _, input in ipairs(compiled.inputs) do
    table.insert(laid_out.keys, input.name)
  end
  laid_out.recipe = compiled.core
end

---The layout, ready to run. The model keeps it until it learns more.
---@param operation string
---@param of lutensor.Model
---@return lutensor.Layout
function layout.of(operation, of)
  if of.layout then return of.layout end
  local laid_out = layout.arrange(operation, of)
  if of.rows == 0 then
    check.fail(operation, "the encoder was fitted on no rows; fit it on some")
  end
  for _, feature in ipairs(laid_out.features) do
    if feature.fault then
      check.fail(operation, "column %s: %s", check.show(feature.column), feature.fault)
    end
  end
  add_recipe(operation, laid_out, of)
  laid_out.core = check.as(operation, private.compile_encoder, laid_out)
  of.layout = laid_out
  return laid_out
end

---@param dtype string
---@param feature lutensor.Feature
---@return boolean
local function can_hold(dtype, feature)
  if feature.needs_float and not dtype:find "float" then return false end
  -- A float may hold a large whole number exactly, and yet round the one before it.
  local largest = feature.largest or 1
  local last_two = T.tensor { math.max(0, largest - 1), largest }
  return last_two:to(dtype):to "float64" == last_two
end

---Refuses a dtype that would change some value by more than rounding.
---@param operation string
---@param of lutensor.Model
---@param dtype any
function layout.check_dtype(operation, of, dtype)
  local laid_out = layout.of(operation, of)
  check.as(operation, T.zeros, {}, { dtype = dtype }) -- which refuses what is no dtype
  for _, feature in ipairs(laid_out.features) do
    if not can_hold(dtype, feature) then
      local message = "%s cannot hold what column %s gives; use %s"
      check.fail(operation, message, dtype, check.show(feature.column), laid_out.dtype)
    end
  end
  laid_out.accepts[dtype] = true
end

return layout
