-- Part of a recipe as instructions for the C core, for the types that its raw columns have.
local Builder = require "lutensor.features.recipe.lowering.builder"
local check = require "lutensor.base.check"
local columns = require "lutensor.features.reading.columns"
local lower = require "lutensor.features.recipe.lowering"
local private = require("lutensor.core").private
local recipe = require "lutensor.features.recipe"

local program = {}

---@class lutensor.Program
---@field instructions table[]
---@field inputs lutensor.Column[] The raw columns that it reads.
---@field input_count integer
---@field missing string[]? The tokens for a gap in those.
---@field outputs integer[] The instruction of each.
---@field gives_text boolean Its last output does.
---@field core userdata? Once it is compiled.

---@param b lutensor.Builder
---@param column lutensor.Column
---@param fields table For the instruction.
---@param has_instants boolean Otherwise time comes as text.
---@return lutensor.Value
local function raw_value(b, column, fields, has_instants)
  local function read(type)
    if type == "numbers" then return b:add("read_numbers", {}, fields) end
    if has_instants then return b:add("read_instants", {}, fields) end
    local text = b:add("read_texts", {}, fields)
    if type == "text" then return text end
    return b:add("read_times", { text }, { zone = column.zone, subject = fields.subject })
  end
  local is_numeric = column.type and column.type ~= "text" and column.type ~= "time"
  local value = Builder.later(is_numeric and "numbers" or column.type, read)
  value.zone, value.precision = column.zone, columns.precision(column)
  return value
end

---@param b lutensor.Builder
---@param output lutensor.Column
---@param value lutensor.Value
---@return integer instruction, string type
local function place_output(b, output, value)
  b.op = "the step of derived column " .. check.show(output.name)
  local type = value.type or "text"
  if output.needs_numbers or type == "time" then type = "numbers" end
  if type == "tokens" and not output.takes_tokens then type = "text" end
  return b:place_of(value, type), type
end

---@param of lutensor.Model
---@param outputs lutensor.Column[] Derived ones.
---@param with_instants table<lutensor.Column, boolean> The raw columns that come as time columns.
---@return lutensor.Program
local function build(of, outputs, with_instants)
  local traced = of.recipe --[[@as lutensor.Recipe]]
  local b, texts = Builder.new(), recipe.texts(traced)
  local wanted, values, inputs = {}, {}, {}
  for k, output in ipairs(outputs) do
    wanted[k] = output.node
  end
  for _, place in ipairs(recipe.needed_for(traced, wanted)) do
    local node = traced.nodes[place]
    b.op, b.subject, b.date_order = node.op, texts[place], of.date_orders[place]
    if node.op == "column" then
      local column = of.raw[node.arguments[1]]
      table.insert(inputs, column)
      local subject = "column " .. check.show(column.name)
      local fields = { input = #inputs, rules = columns.rules(column, of.csv), subject = subject }
      fields.rules.trims = of.csv ~= nil
      values[place] = raw_value(b, column, fields, with_instants[column])
    else
      local operands = {}
      for k, input in ipairs(node.inputs) do
        operands[k] = values[input]
      end
      values[place] = lower(b, node, operands)
    end
    values[place].text = values[place].text or texts[place]
  end
  local new =
    { instructions = b.instructions, inputs = inputs, input_count = #inputs, outputs = {} }
  new.missing = of.csv and of.csv.missing
  for k, output in ipairs(outputs) do
    local type
    new.outputs[k], type = place_output(b, output, values[output.node])
    new.gives_text = type ~= "numbers"
  end
  return new
end

---@param operation string
---@param of lutensor.Model
---@param outputs lutensor.Column[] Derived ones.
---@param with_instants table<lutensor.Column, boolean>
---@return lutensor.Program
function program.new(operation, of, outputs, with_instants)
  return check.as(operation .. ": derive", build, of, outputs, with_instants)
end

---@param operation string
---@param of lutensor.Program
---@return lutensor.Program
function program.compile(operation, of)
  of.core = check.as(operation .. ": derive", private.compile_recipe, of)
  return of
end

return program
