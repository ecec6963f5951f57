-- Chooses what a call becomes by the types of its inputs, as the real columns do by their methods.
local Builder = require "lutensor.features.recipe.lowering.builder"
local unpack = require("lutensor.base.compat").unpack

---Takes the values of a node's inputs and then its arguments, and gives its own value.
---@alias lutensor.Lowering fun(b: lutensor.Builder, inputs: lutensor.Value[], ...): lutensor.Value

local BY_TYPE = {
  numbers = require "lutensor.features.recipe.lowering.numbers",
  text = require "lutensor.features.recipe.lowering.text",
  time = require "lutensor.features.recipe.lowering.time",
}

---Time comes before text, since a string may stand for a time.
local PRECEDENCE = { "time", "text", "numbers" }

---@param values lutensor.Value[]
---@param op string
---@return string? type The first among theirs that has the operation.
local function type_for(values, op)
  for _, type in ipairs(PRECEDENCE) do
    for _, value in ipairs(values) do
      if value.type == type and BY_TYPE[type][op] then return type end
    end
  end
  return nil
end

---For inputs that have no type yet, or none that suits. The rule that is chosen refuses the latter.
---@param op string
---@param first any The node's first argument.
---@return string
local function usual_type(op, first)
  if op == "floor" and first then return "time" end
  if op == "isin" and type(first[1]) == "string" then return "text" end
  local takes_any_field = op == "missing" or op == "text" or op == "to"
  if takes_any_field then return "text" end
  return BY_TYPE.numbers[op] and "numbers" or BY_TYPE.text[op] and "text" or "time"
end

---@type table<string, lutensor.Lowering>
local for_any_type = {}

---@param b lutensor.Builder
---@param op string
---@param inputs lutensor.Value[]
---@param ... any The arguments.
---@return lutensor.Value
local function lower(b, op, inputs, ...)
  if for_any_type[op] then return for_any_type[op](b, inputs, ...) end
  return BY_TYPE[type_for(inputs, op) or usual_type(op, ...)][op](b, inputs, ...)
end

function for_any_type.where(b, inputs)
  local function choose(type)
    return BY_TYPE[type].where(b, inputs)
  end
  local type = type_for({ inputs[2], inputs[3] }, "where")
  return type and choose(type) or Builder.later(nil, choose)
end

function for_any_type.masked_fill(b, inputs)
  return lower(b, "where", { inputs[2], inputs[3], inputs[1] })
end

function for_any_type.fill_missing(b, inputs)
  return lower(b, "where", { lower(b, "missing", { inputs[1] }), inputs[2], inputs[1] })
end

function for_any_type.paste(b, inputs, sep)
  local parts = {}
  for k, input in ipairs(inputs) do
    parts[k] = lower(b, "text", { input })
  end
  return b:add("paste", parts, { text = sep })
end

---@param b lutensor.Builder
---@param constant any Or nil, for NaN.
---@return lutensor.Value
local function lower_constant(b, constant)
  local value
  if type(constant) == "string" then
    value = b:text(constant)
  elseif type(constant) == "boolean" then
    value = b:add("number", {}, { number = constant and 1 or 0, is_boolean = true })
  else
    value = b:number(constant or (0 / 0))
  end
  value.constant = constant
  return value
end

---@param b lutensor.Builder
---@param node lutensor.Node Any but a raw column.
---@param inputs lutensor.Value[]
---@return lutensor.Value
return function(b, node, inputs)
  if node.op == "constant" then return lower_constant(b, node.arguments[1]) end
  return lower(b, node.op, inputs, unpack(node.arguments))
end
