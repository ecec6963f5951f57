-- Collects the instructions that a recipe's nodes become, and holds their operands to their types.
local cells = require "lutensor.base.cells"
local compat = require "lutensor.base.compat"
local private = require("lutensor.core").private
local pairs = compat.pairs

---What a node gives. A column that has had only gaps has no type yet, and is read as whatever its
---use needs. So such a value gets its instruction only when it is used.
---@class lutensor.Value
---@field type "numbers"|"text"|"time"|"tokens"|nil
---@field places table<string, integer> Its instruction, by type.
---@field make (fun(type: string): lutensor.Value)? For one that has none yet.
---@field text string? As it is written, for messages.
---@field is_boolean boolean?
---@field precision string? The float dtype that its numbers have been rounded to.
---@field zone string? Of time.
---@field constant any?

---@class lutensor.Builder
---@field instructions table[] As src/bind/encoder/recipe.c reads them.
---@field op string What a message names as the user of a value.
---@field subject string What a message of the C core names.
---@field date_order string? That of the node which is being lowered.
local Builder = {}
Builder.__index = Builder

local TYPES = { n = "numbers", t = "text", i = "time" }
local WIDEST_SUBJECT = 60

local TO_CONVERT = {
  numbers = { text = 'write c:to "float64"', time = "write t:seconds(), t:hour() or the like" },
  text = { numbers = "write T.text(x)", time = "write t:format()" },
  time = { numbers = "write T.time(x)", text = "write T.time(c)" },
}

---@return lutensor.Builder
function Builder.new()
  return setmetatable({ instructions = {}, op = "", subject = "" }, Builder)
end

---@param type string?
---@param make fun(type: string): lutensor.Value
---@return lutensor.Value
function Builder.later(type, make)
  return { type = type, places = {}, make = make }
end

---@param value lutensor.Value
---@param type string
---@return integer instruction
function Builder:place_of(value, type)
  if value.type and value.type ~= type then
    local remedy = TO_CONVERT[type][value.type] or "only F.multi_hot takes those"
    local shown = cells.fit(value.text or self.subject, WIDEST_SUBJECT)
    error(("%s needs %s, but %s holds %s; %s"):format(self.op, type, shown, value.type, remedy), 0)
  end
  value.places[type] = value.places[type] or self:place_of(value.make(type), type)
  return value.places[type]
end

---@param computes string The name of an operation in src/encoder/recipe.
---@param operands lutensor.Value[]
---@param fields table? The instruction's others.
---@return lutensor.Value
function Builder:add(computes, operands, fields)
  local letters, result = private.instruction_signature(computes):match "^(%a*)%*?>(%a)$"
  local instruction = { computes = computes, operands = {} }
  instruction.subject = cells.fit(self.subject, WIDEST_SUBJECT)
  for key, field in pairs(fields or {}) do
    instruction[key] = field
  end
  for k, operand in ipairs(operands) do
    local last = math.min(k, #letters)
    instruction.operands[k] = self:place_of(operand, TYPES[letters:sub(last, last)])
  end
  table.insert(self.instructions, instruction)
  local type = TYPES[result]
  return {
    type = type,
    places = { [type] = #self.instructions },
    is_boolean = instruction.is_boolean,
  }
end

---@param number number
---@return lutensor.Value
function Builder:number(number)
  return self:add("number", {}, { number = number })
end

---@param text string
---@return lutensor.Value
function Builder:text(text)
  return self:add("text", {}, { text = text })
end

---An elementwise operation that gives booleans.
---@param op string
---@param ... lutensor.Value
---@return lutensor.Value
function Builder:test(op, ...)
  return self:add("map", { ... }, { op = op, is_boolean = true })
end

---@param flags lutensor.Value
---@return lutensor.Value
function Builder:negated(flags)
  return self:test("eq", flags, self:number(0))
end

return Builder
