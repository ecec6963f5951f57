-- The recipe for an encoder's derived columns, as the plain data that is saved.
--
--   calls.lua    what it may hold
--   trace.lua    records it from the user's function
--   program.lua  turns it into instructions for the C core, by the rules in lowering/
--   run.lua      runs those on the chunks of a source
local calls = require "lutensor.features.recipe.calls"
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local document = require "lutensor.features.document"
local literal = require "lutensor.features.literal"
local node_text = require "lutensor.features.recipe.node_text"
local tables = require "lutensor.base.tables"
local trace = require "lutensor.features.recipe.trace"

local recipe = {}

local MOST_NODES = 2000
local MOST_ARGUMENTS = 7
local WIDEST_TEXT = 300

---One call. The op "column" has a raw column's name as its argument, and "constant" its value.
---@class lutensor.Node
---@field op string
---@field inputs integer[] Earlier nodes.
---@field arguments any[]

---It never changes. Equal recipes have the same nodes, in whatever order they were traced.
---@class lutensor.Recipe
---@field nodes lutensor.Node[]
---@field outputs { name: string, node: integer }[] Sorted by name.

---@param depth integer
local function check_size(depth)
  if depth <= MOST_NODES then return end
  check.fail("encoder", "derive makes more than %d operations, which is the limit", MOST_NODES)
end

---Adds a node after its inputs, unless an equal one is there.
---@param nodes lutensor.Node[]
---@param places table<lutensor.TracedNode|string, integer> By node, and by its text.
---@param traced lutensor.TracedNode
---@param depth integer
---@return integer place
local function add_node(nodes, places, traced, depth)
  if places[traced] then return places[traced] end
  check_size(depth)
  local node = { op = traced.op, inputs = {}, arguments = traced.arguments }
  for k, input in ipairs(traced.inputs) do
    node.inputs[k] = add_node(nodes, places, input, depth + 1)
  end
  local key = literal(node)
  if not places[key] then
    table.insert(nodes, node)
    check_size(#nodes)
    places[key] = #nodes
  end
  places[traced] = places[key]
  return places[key]
end

---@param derive function
---@param is_wanted table<string, boolean> The columns that the steps name. Others are left out.
---@return lutensor.Recipe? recipe Or nil, if it derives none of those.
function recipe.new(derive, is_wanted)
  local traced = trace(derive)
  local new, places = { nodes = {}, outputs = {} }, {}
  for _, name in ipairs(tables.sorted_keys(traced)) do
    if is_wanted[name] then
      table.insert(
        new.outputs,
        { name = name, node = add_node(new.nodes, places, traced[name], 1) }
      )
    end
  end
  return #new.outputs > 0 and new or nil
end

---@param of lutensor.Recipe
---@param wanted integer[] Nodes.
---@return integer[] needed Those and all that they come from, in order.
function recipe.needed_for(of, wanted)
  local is_needed, needed = tables.places_of(wanted), {}
  for place = #of.nodes, 1, -1 do
    if is_needed[place] then
      table.insert(needed, place)
      for _, input in ipairs(of.nodes[place].inputs) do
        is_needed[input] = place
      end
    end
  end
  tables.reverse(needed)
  return needed
end

---@param of lutensor.Recipe
---@param wanted integer[] Nodes.
---@return string[] names Of the raw columns that they come from.
function recipe.columns_for(of, wanted)
  local names = {}
  for _, place in ipairs(recipe.needed_for(of, wanted)) do
    local node = of.nodes[place]
    if node.op == "column" then table.insert(names, node.arguments[1]) end
  end
  return names
end

---@param node lutensor.Node
---@return boolean
function recipe.gives_tokens(node)
  return node.op == "split" or node.op == "tokens"
end

---@type table<lutensor.Recipe, string[]>
local known_texts = setmetatable({}, { __mode = "k" })

---Each node as it would be written. Long texts are cut, since using a node twice doubles them.
---@param of lutensor.Recipe
---@return string[]
function recipe.texts(of)
  if known_texts[of] then return known_texts[of] end
  local texts = {}
  for place, node in ipairs(of.nodes) do
    texts[place] = cells.fit(node_text(of.nodes, texts, node), WIDEST_TEXT)
  end
  known_texts[of] = texts
  return texts
end

---@param of lutensor.Recipe?
---@return string[] lines Such as "b = r.a + 1".
function recipe.lines(of)
  local lines = {}
  for k, output in ipairs(of and of.outputs or {}) do
    lines[k] = cells.escape(output.name) .. " = " .. recipe.texts(of --[[@as table]])[output.node]
  end
  return lines
end

---@param a lutensor.Recipe?
---@param b lutensor.Recipe?
---@return string? mine, string? theirs Where they differ; or nothing, if they do not.
function recipe.difference(a, b)
  if a == b or literal(a) == literal(b) then return nil end
  local mine, theirs = recipe.lines(a), recipe.lines(b)
  for k = 1, math.max(#mine, #theirs) do
    if mine[k] ~= theirs[k] then return mine[k] or "absent", theirs[k] or "absent" end
  end
  return mine[1], "the same, but for some detail"
end

local FORM = {
  nodes = { { op = "string", inputs = { "count" }, arguments = {} } },
  outputs = { { name = "string", node = "count" } },
}

---@param node lutensor.Node
local function check_leaf(node)
  local value = node.arguments[1]
  local is_usable = type(value) == "string" or (node.op == "constant" and type(value) ~= "table")
  document.expect(is_usable and #node.inputs == 0 and #node.arguments <= 1, "recipe")
end

---@param node lutensor.Node
---@param place integer
---@return lutensor.Node
local function restored_node(node, place)
  local count = check.list_length("load", "a node's arguments", node.arguments)
  document.expect(count <= MOST_ARGUMENTS, "recipe")
  if node.op == "column" or node.op == "constant" then
    check_leaf(node)
  else
    local call = calls.by_name[node.op]
    document.expect(call and #node.inputs == (call.inputs or math.max(1, #node.inputs)), "recipe")
    check.as("load: recipe", call.check, node.op, compat.unpack(node.arguments, 1, count))
  end
  local inputs = {}
  for k, input in ipairs(node.inputs) do
    document.expect(input >= 1 and input < place, "recipe")
    inputs[k] = math.floor(input)
  end
  return { op = node.op, inputs = inputs, arguments = node.arguments }
end

---@param saved any
---@return lutensor.Recipe
function recipe.restore(saved)
  saved = document.take(saved, FORM, "recipe")
  document.expect(#saved.nodes <= MOST_NODES and #saved.outputs > 0, "recipe")
  local restored, is_taken = { nodes = {}, outputs = {} }, {}
  for place, node in ipairs(saved.nodes) do
    restored.nodes[place] = restored_node(node, place)
  end
  for k, output in ipairs(saved.outputs) do
    document.expect(restored.nodes[output.node] and not is_taken[output.name], "recipe")
    is_taken[output.name] = true
    restored.outputs[k] = { name = output.name, node = math.floor(output.node) }
  end
  return restored
end

return recipe
