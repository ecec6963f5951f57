-- A node of a recipe, as the Lua that would make it.
local literal = require "lutensor.features.literal"

local SIGNS = { add = "+", sub = "-", mul = "*", div = "/", mod = "%", pow = "^" }
local FUNCTIONS = { where = true, text = true, time = true }

---@param node lutensor.Node
---@return string[]
local function argument_texts(node)
  local texts = {}
  for k, argument in ipairs(node.arguments) do
    texts[k] = literal(argument)
  end
  if node.op ~= "lookup" then return texts end
  local entries = {}
  for k, key in ipairs(node.arguments[1]) do
    entries[k] = ("[%s] = %s"):format(literal(key), literal(node.arguments[2][k]))
  end
  local options = texts[3] and "{default = " .. texts[3] .. "}"
  return { "{" .. table.concat(entries, ", ") .. "}", options }
end

---@param nodes lutensor.Node[]
---@param texts string[] Of the earlier ones.
---@param node lutensor.Node
---@return string
return function(nodes, texts, node)
  local op, arguments = node.op, argument_texts(node)
  if op == "constant" then return arguments[1] or "0/0" end
  if op == "column" then
    local name = node.arguments[1]
    return name:find "^[%a_][%w_]*$" and "r." .. name or "r[" .. arguments[1] .. "]"
  end
  local inputs, enclosed = {}, {}
  for k, input in ipairs(node.inputs) do
    inputs[k] = texts[input]
    enclosed[k] = SIGNS[nodes[input].op] and "(" .. inputs[k] .. ")" or inputs[k]
  end
  if SIGNS[op] then return ("%s %s %s"):format(enclosed[1], SIGNS[op], enclosed[2]) end
  if op == "paste" then
    return ("T.paste({%s}, %s)"):format(table.concat(inputs, ", "), arguments[1])
  end
  table.insert(inputs, arguments[1] and table.concat(arguments, ", "))
  if FUNCTIONS[op] or nodes[node.inputs[1]].op == "constant" then
    return ("T.%s(%s)"):format(op, table.concat(inputs, ", "))
  end
  return ("%s:%s(%s)"):format(enclosed[1], op, table.concat(inputs, ", ", 2))
end
