-- What the operations on numbers become. Booleans are the numbers 0 and 1, and combine as they do
-- in tensors.
local T = require("lutensor.core").public
local calls = require "lutensor.features.recipe.calls"
local pairs = require("lutensor.base.compat").pairs

---@type table<string, lutensor.Lowering>
local numbers = {}

---What each operation is on booleans alone, if it gives booleans then.
local ON_BOOLEANS = {
  add = "maximum",
  maximum = "maximum",
  bitwise_or = "maximum",
  mul = "minimum",
  minimum = "minimum",
  bitwise_and = "minimum",
  bitwise_xor = "ne",
}

---@param inputs lutensor.Value[]
---@return boolean
local function are_booleans(inputs)
  for _, input in ipairs(inputs) do
    if not input.is_boolean then return false end
  end
  return true
end

---Numbers as a column of narrower floats holds them, so that its 0.1 equals a written 0.1.
---@param list number[]
---@param x lutensor.Value
local function as_held_by(list, x)
  return T.tensor(list):to(x.precision or "float64")
end

---@param b lutensor.Builder
---@param value lutensor.Value
---@param other lutensor.Value What it is compared with.
---@return lutensor.Value
local function comparable(b, value, other)
  if type(value.constant) ~= "number" or not other.precision then return value end
  return b:number(as_held_by({ value.constant }, other):item())
end

for op, traits in pairs(calls.ELEMENTWISE) do
  local computes = (op:find "^bitwise_" or op:find "^shift_") and "map_integers" or "map"
  numbers[op] = function(b, inputs)
    if ON_BOOLEANS[op] and are_booleans(inputs) then
      return b:test(ON_BOOLEANS[op], inputs[1], inputs[2])
    end
    if op == "bitwise_not" and are_booleans(inputs) then return b:negated(inputs[1]) end
    if traits.is_test and #inputs == 2 then
      inputs = { comparable(b, inputs[1], inputs[2]), comparable(b, inputs[2], inputs[1]) }
    end
    return b:add(computes, inputs, { op = op, is_boolean = traits.is_test })
  end
end

---@param b lutensor.Builder
---@param x lutensor.Value
---@return lutensor.Value
local function as_booleans(b, x)
  if x.is_boolean then return x end
  return b:test("ne", x, b:number(0))
end

local LOGICAL = { logical_and = "minimum", logical_or = "maximum", logical_xor = "ne" }

for op, on_booleans in pairs(LOGICAL) do
  numbers[op] = function(b, inputs)
    return b:test(on_booleans, as_booleans(b, inputs[1]), as_booleans(b, inputs[2]))
  end
end

function numbers.logical_not(b, inputs)
  return b:negated(inputs[1])
end

function numbers.where(b, inputs)
  return b:add("choose_numbers", inputs, { is_boolean = are_booleans { inputs[2], inputs[3] } })
end

local floor = numbers.floor

function numbers.floor(b, inputs, unit)
  if unit then b:place_of(inputs[1], "time") end -- which refuses it
  return floor(b, inputs)
end

function numbers.missing(b, inputs)
  return b:test("isnan", inputs[1])
end

function numbers.isin(b, inputs, list)
  if type(list[1]) == "string" then b:place_of(inputs[1], "text") end -- which refuses it
  return b:add(
    "find_among",
    inputs,
    { numbers = as_held_by(list, inputs[1]):sort(), is_boolean = true }
  )
end

function numbers.bucketize(b, inputs, bounds, options)
  local includes_left = options ~= nil and options.closed == "left"
  return b:add(
    "bucketize",
    inputs,
    { numbers = as_held_by(bounds, inputs[1]), flag = includes_left }
  )
end

function numbers.to(b, inputs, dtype)
  if dtype == "bool" then return as_booleans(b, inputs[1]) end
  local rounded = b:add("round_to_dtype", inputs, { dtype = dtype })
  rounded.precision = dtype:find "float" and dtype or nil
  return rounded
end

function numbers.text(b, inputs)
  local x = inputs[1]
  return b:add("spell_numbers", inputs, { flag = x.is_boolean, dtype = x.precision })
end

return numbers
