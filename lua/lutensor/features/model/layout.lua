-- Places a fitted model's parts side by side in the output, and hands them to the C core.
local check = require "lutensor.base.check"
local core = require "lutensor.core"
local kinds = require "lutensor.features.model.kinds"
local model = require "lutensor.features.model"
local T, private = core.public, core.private

local layout = {}

---The output columns of one part.
---@class lutensor.Block
---@field part lutensor.Part
---@field offset integer How many output columns come before its own.
---@field width integer
---@field is_shared boolean They are those of the block before it.

---src/bind/data/feature.c reads `features`, `width` and `missing`.
---@class lutensor.Layout
---@field features lutensor.Feature[] Those of every part, in order.
---@field width integer Of the output.
---@field missing string[]? The tokens that stand for a gap.
---@field blocks lutensor.Block[] One for each part.
---@field columns string[] The name of each feature's column.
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
  local rules = model.rules_for(of, part)
  rules.trims = of.csv ~= nil
  for _, feature in ipairs(part.kind.features(part)) do
    feature.part = part
    feature.column = part.column.name
    feature.rules = rules
    feature.offset = block.offset + block.width
    block.width = block.width + feature.width
    table.insert(laid_out.features, feature)
    table.insert(laid_out.columns, feature.column)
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
    columns = {},
    dtype = kinds[of.steps[1].step].dtype or "float32",
    accepts = {},
  }
  for _, part in ipairs(of.parts) do
    add_part(laid_out, of, part)
  end
  return laid_out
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
