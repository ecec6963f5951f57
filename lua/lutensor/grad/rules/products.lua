-- The rules of products.
local common = require "lutensor.grad.rules.common"
local core = require "lutensor.core"
local products = require "lutensor.grad.products"
local tables = require "lutensor.base.tables"
local T = core.public

local rules = {}

-- stylua: ignore start
rules.matmul = {
  broadcasts = 2,
  a = function(g, c) return products.of_left(g, c, c.a, c.b) end,
  b = function(g, c) return products.of_right(g, c, c.a, c.b) end,
}
rules.dot = {
  a = function(g, c) return common.as(g, c.a.dtype) * c.b end,
  b = function(g, c) return common.as(g, c.b.dtype) * c.a end,
}
rules.outer = {
  a = function(g, c) return g:matmul(c.b) end,
  b = function(g, c) return c.a:matmul(g) end,
}
-- stylua: ignore end

---The letters of each operand and of the result, with spare ones in place of "...".
---@param spec string
---@param operands any[]
---@return string[] inputs, string output
local function letters_of(spec, operands)
  local spare = products.spare_letters(spec)
  local left, output = spec:gsub("%s", ""):match "^([^-]*)%-?>?(.*)$"
  local inputs, most = {}, 0
  for term in (left .. ","):gmatch "([^,]*)," do
    local count = term:find "%." and operands[#inputs + 1].ndim - #term + #"..." or 0
    inputs[#inputs + 1] = term:gsub("%.%.%.", spare:sub(1, count):reverse())
    most = math.max(most, count)
  end
  if not spec:find ">" then
    local singles = {}
    for letter in left:gmatch "%a" do
      singles[letter] = select(2, left:gsub(letter, "")) == 1 or nil
    end
    output = "..." .. table.concat(tables.sorted_keys(singles))
  end
  return inputs, (output:gsub("%.%.%.", spare:sub(1, most):reverse()))
end

---The gradient of one operand of a sum of products.
---@param g any
---@param c lutensor.RuleCall
---@param terms lutensor.Term[]
---@param output string
---@param place integer
local function of_operand(g, c, terms, output, place)
  local others, in_others = { { letters = output, x = g } }, output
  for k, term in ipairs(terms) do
    if k ~= place then
      others[#others + 1], in_others = term, in_others .. term.letters
    end
  end
  local x, own = terms[place].x, terms[place].letters
  local distinct, kept = "", ""
  for letter in own:gmatch "." do
    if not distinct:find(letter) then
      distinct = distinct .. letter
      if in_others:find(letter) then kept = kept .. letter end
    end
  end
  local gradient = products.contracted(c, x, others, kept)
  for dim = 1, #distinct do
    if not kept:find(distinct:sub(dim, dim)) then gradient = gradient:unsqueeze(dim) end
  end
  if distinct == own then return gradient end
  local diagonal = T.einsum(own .. "->" .. distinct, common.positions(x))
  return common.at_positions(gradient:expand(diagonal.shape), c, x, diagonal)
end

rules.einsum = {
  parameters = "spec",
  rest = "operands",
  list_parameter = "operands",
  operands = function(g, c, place)
    local operands, terms = {}, {}
    for k, operand in ipairs(c.operands) do
      operands[k] = common.operand(operand)
    end
    local inputs, output = letters_of(c.spec, operands)
    for k, operand in ipairs(operands) do
      terms[k] = { letters = inputs[k], x = operand }
    end
    return of_operand(g, c, terms, output, place)
  end,
}

---Dims of one name get one letter. All but the contracted one are in the result.
---@param place integer
local function rule_of_contract(place)
  return function(g, c)
    local spare, letter_of = products.spare_letters "", {}
    local terms, output = {}, ""
    for k, parameter in ipairs { "a", "b" } do
      terms[k] = { letters = "", x = c[parameter] }
      for _, name in ipairs(c.given[parameter].names) do
        if name == "*" or not letter_of[name] then
          letter_of[name], spare = spare:sub(1, 1), spare:sub(2)
          if name ~= c.name then output = output .. letter_of[name] end
        end
        terms[k].letters = terms[k].letters .. letter_of[name]
      end
    end
    return of_operand(g, c, terms, output, place)
  end
end

rules.contract = { a = rule_of_contract(1), b = rule_of_contract(2) }

rules.multiply_sparse = {
  w = function(g, c)
    local columns = not c.columns and #c.w or nil
    return core.private.multiply_sparse(c.indptr, c.indices, c.data, g, c.dtype, columns)
  end,
  data = function(g, c)
    local by_row, by_column = c.columns and c.w or g, c.columns and g or c.w
    by_row = by_row:repeat_interleave(c.indptr:diff())
    return (by_row * by_column:index_select(1, c.indices + 1)):sum(2)
  end,
}

return rules
