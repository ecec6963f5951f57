-- Calls `derive` on stand-ins for the columns, and records what it does to them as nodes.
local check = require "lutensor.base.check"
local calls = require "lutensor.features.recipe.calls"
local class = require "lutensor.base.class"
local classes = require "lutensor.frame.classes"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local stand_ins = require "lutensor.frame.columns.stand_ins"
local tables = require "lutensor.base.tables"
local T = core.public
local pairs, unpack = compat.pairs, compat.unpack

---A node as it is recorded. Its inputs are the nodes themselves.
---@class lutensor.TracedNode
---@field op string
---@field inputs lutensor.TracedNode[]
---@field arguments any[]

local Column = class.new("stand-in for a column", "x")
local Rows = class.new("stand-in for a frame", "r")

---@param name string
local function refuse_across_rows(name)
  if calls.READS_SIGNS[name] then
    check.fail(
      name,
      "derive cannot use it, since the sign of a gap differs between machines; use lt(0)"
    )
  end
  local message = "derive sees one row at a time, and %s does not work row by row; "
    .. "compute such a value beforehand, or leave it to a step"
  check.fail(name, message, name)
end

---A constant is a node too. NaN has no argument, since JSON cannot hold it.
---@param name string
---@param value any
---@return lutensor.TracedNode
local function node_of(name, value)
  local node = Column.unwrap(value)
  if node then return node end
  if T.is_tensor(value) and value.ndim == 0 then value = value:item() end
  if type(value) == "number" or type(value) == "cdata" then
    value = calls.exact_number(name, value)
  end
  local is_constant = type(value) == "number" or type(value) == "string" or type(value) == "boolean"
  local wanted = "a column of the same row, a number, a boolean or a string"
  check.that(is_constant, name, "each value in derive", wanted, value)
  return { op = "constant", inputs = {}, arguments = value == value and { value } or {} }
end

---@param name string
local function refuse_lua_test(name)
  local message = "a Lua boolean is the same for every row; in place of a == b, write a:eq(b)"
  check.fail(name, message)
end

---The places of the inputs that are tests.
local TESTS = { where = { 1 }, masked_fill = { 2 }, logical_and = { 1, 2 }, logical_or = { 1, 2 } }

---@param count integer Of inputs.
---@return any[] inputs, any[] arguments
local function take_in_order(count, ...)
  return { ... }, { select(count + 1, ...) }
end

---@param name string
---@return userdata stand_in For the call's result.
local function record(name, ...)
  local call = calls.by_name[name]
  if calls.by_name[name:match "^(.*)_$"] then
    check.fail(name, "derive cannot change a column; write %s", name:sub(1, -2))
  end
  if not call then refuse_across_rows(name) end
  local values, arguments
  if call.take then
    values, arguments = call.take(...)
  else
    values, arguments = take_in_order(call.inputs, ...)
  end
  call.check(name, unpack(arguments, 1, check.list_length(name, "its arguments", arguments)))
  for _, k in ipairs(TESTS[name] or {}) do
    if type(values[k]) == "boolean" then refuse_lua_test(name) end
  end
  local inputs = {}
  for k = 1, call.inputs or check.list_length(name, "columns", values) do
    inputs[k] = node_of(name, values[k])
  end
  return Column.wrap { op = name, inputs = inputs, arguments = tables.deep_copy(arguments) }
end

Column.metatable.__record, Rows.metatable.__record = record, record

local OPERATORS = {
  __add = "add",
  __sub = "sub",
  __mul = "mul",
  __div = "div",
  __mod = "mod",
  __pow = "pow",
  __idiv = "idiv",
  __band = "bitwise_and",
  __bor = "bitwise_or",
  __bxor = "bitwise_xor",
  __shl = "shift_left",
  __shr = "shift_right",
}

for metamethod, name in pairs(OPERATORS) do
  Column.metatable[metamethod] = function(a, b)
    return record(name, a, b)
  end
end

function Column.metatable.__unm(x)
  return record("neg", x)
end

function Column.metatable.__bnot(x)
  return record("bitwise_not", x)
end

local function refuse_comparison()
  check.fail("derive", "Lua's comparisons give one answer for all rows; write x:lt(y) and the like")
end

Column.metatable.__lt, Column.metatable.__le, Column.metatable.__eq =
  refuse_comparison, refuse_comparison, refuse_comparison

function Column.metatable.__concat()
  check.fail("derive", "to join text row by row, write T.paste{a, b}")
end

function Column.metatable.__len()
  check.fail(
    "derive",
    "# counts rows, and derive sees one at a time; for characters, write c:length()"
  )
end

Rows.metatable.__len = Column.metatable.__len

local function refuse_map()
  check.fail("map", "derive is saved as data, which cannot hold a function; use lookup or replace")
end

local function itself(x)
  return x
end

local OWN_METHODS = { map = refuse_map, clone = itself, contiguous = itself, compact = itself }

function Column.metatable.__index(_, key)
  if type(key) ~= "string" then refuse_across_rows "index" end
  if OWN_METHODS[key] then return OWN_METHODS[key] end
  local text_methods, time_methods = classes.Text.methods, classes.Time.methods
  if key == "codes" or key == "levels" then refuse_across_rows(key) end
  if not (core.methods[key] or text_methods[key] or time_methods[key]) then
    local message = "a column in derive has only methods that work row by row, and no field"
    check.no_field("index", message, "text column", key, calls.by_name)
  end
  return function(...)
    return record(key, ...)
  end
end

---@param name any
---@return userdata
local function raw_column(name)
  if type(name) ~= "string" then refuse_across_rows "index" end
  return Column.wrap { op = "column", inputs = {}, arguments = { name } }
end

function Rows.metatable.__index(_, key)
  return raw_column(key)
end

function Rows.metatable.__newindex()
  check.fail("derive", "return the new columns in a table, as in return {b = r.a + 1}")
end

---Every key of the frame is a column, so a call of one is that of a frame's method.
function Column.metatable:__call(rows, name)
  local node = Column.unwrap(self)
  if not (Rows.unwrap(rows) and node.op == "column") then
    check.fail("derive", "a column cannot be called")
  end
  if node.arguments[1] ~= "column" then refuse_across_rows(node.arguments[1]) end
  return raw_column(name)
end

---The C core calls this in place of each of its functions.
---@param fn function
---@param name string
local function divert(fn, name, _, ...)
  local has_stand_in = stand_ins.recorder { ... } or stand_ins.recorder((...))
  local is_ours = core.public[name] == fn or core.methods[name] == fn or calls.ELEMENTWISE[name]
  local is_question = name == "is_tensor" or name == "is_batch"
  if has_stand_in and is_ours and not is_question then return record(name, ...) end
  if name == "where" and type((...)) == "boolean" then refuse_lua_test(name) end
  return fn(...)
end

---@param derive function
---@return table<string, lutensor.TracedNode> outputs By name.
return function(derive)
  if not core.can_fuse() then
    check.fail("encoder", "derive cannot be traced within T.fuse, a callback or another derive")
  end
  local ok, given = core.run_fused(divert, derive, Rows.wrap {})
  -- Before Lua 5.2, a comparison with a number never reaches the metamethod.
  if not ok and tostring(given):find "attempt to compare .*userdata" then refuse_comparison() end
  if not ok then error(given, 0) end
  local wanted = "a table of columns by name, such as {b = r.a + 1}"
  check.that(type(given) == "table", "encoder", "what derive returns", wanted, given)
  local outputs = {}
  for name, value in pairs(given) do
    check.that(type(name) == "string", "encoder", "what derive returns", wanted, given)
    local subject = "encoder: derived column " .. check.show(name)
    if type(value) == "boolean" then refuse_lua_test(subject) end
    outputs[name] = node_of(subject, value)
  end
  return outputs
end
