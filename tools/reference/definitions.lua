-- The LuaCATS definitions. In the help's types, a word with a capital is declared here.
local catalog = require "lutensor.help.catalog"
local core = require "lutensor.core"
local parameters = require "tools.reference.parameters"
local signature = require "lutensor.help.signature"

local ALIASES = [[
---@meta lutensor
-- `make docs` writes this from lua/lutensor/help/families.

---@alias lutensor.IntegerDtype "int8"|"int16"|"int32"|"int64"|"uint8"|"uint16"|"uint32"|"uint64"
---@alias lutensor.Dtype "bool"|lutensor.IntegerDtype|"float16"|"bfloat16"|"float32"|"float64"
---@alias lutensor.Scalar number|boolean|ffi.cdata*
---@alias lutensor.Operand lutensor.Tensor|lutensor.Scalar|table
---@alias lutensor.Whole number|ffi.cdata*|lutensor.Tensor A count or position; or a batch of them.
---@alias lutensor.Dim integer|string
---@alias lutensor.Dims lutensor.Dim|lutensor.Dim[]
---@alias lutensor.Index integer|table|lutensor.Tensor
---@alias lutensor.Pointer lightuserdata|ffi.cdata*
---@alias lutensor.Source lutensor.Frame|string|fun(): lutensor.Frame?
---@alias lutensor.Filler fun(fn: fun(...: integer): lutensor.Scalar): lutensor.Tensor
---@alias lutensor.Batch lutensor.Tensor

---A Lua number; or for a batch, a batch of scalars.
---@class lutensor.Number: number, lutensor.Tensor

---A Lua integer; or for a batch, a batch of scalars.
---@class lutensor.Integer: integer, lutensor.Tensor

---A Lua boolean; or for a batch, a batch of scalars.
---@class lutensor.Boolean: boolean, lutensor.Tensor

---A matrix; or with `sparse`, a table of these fields and `shape`.
---@class lutensor.Encoded: lutensor.Tensor
---@field indptr lutensor.Tensor
---@field indices lutensor.Tensor

---@class lutensor.Step]]

local function tensor_operators()
  local lines = { "---@field [Index] any", "---@operator len: integer" }
  for name in ("unm bnot"):gmatch "%S+" do
    lines[#lines + 1] = ("---@operator %s: Tensor"):format(name)
  end
  for name in ("add sub mul div mod pow idiv band bor bxor shl shr"):gmatch "%S+" do
    lines[#lines + 1] = ("---@operator %s(Operand): Tensor"):format(name)
  end
  lines[#lines + 1] = "---@operator concat(string): string"
  lines[#lines + 1] = "---@operator concat(Tensor|table): Tensor"
  return table.concat(lines, "\n")
end

local LENGTH = "---@operator len: integer"

local TIME_OPERATORS = [[
---@field [integer] string?
---@field [table|Tensor] Time
---@operator add(number|Tensor): Time
---@operator sub(number|Tensor): Time
---@operator sub(Time|string): Tensor
]]

-- `owners` are what the help writes before the names of a class's entries, as `f` in `f:select`.
-- `extras` are annotations that no entry gives.
local CLASSES = {
  { name = "Tensor", owners = { "x", "b" }, extras = tensor_operators() },
  {
    name = "Frame",
    owners = { "f" },
    extras = "---@field [string] any\n---@field [table|Tensor] Frame\n---@operator concat: Frame\n"
      .. LENGTH,
  },
  {
    name = "Text",
    owners = { "c" },
    extras = "---@field [integer] string?\n---@field [table|Tensor] Text\n" .. LENGTH,
  },
  { name = "Groups", owners = { "g" }, extras = "---@field [string] Batch\n" .. LENGTH },
  {
    name = "Tokens",
    owners = { "w" },
    extras = "---@field [integer] string[]\n---@field [table|Tensor] Tokens\n" .. LENGTH,
  },
  { name = "Time", owners = { "t" }, extras = TIME_OPERATORS .. LENGTH },
  { name = "Encoder", owners = { "e" } },
  { name = "Vocab", owners = { "v" }, extras = LENGTH },
  { name = "Features", owners = { "F" } },
  { name = "Layers", owners = { "T.nn" } },
  { name = "Generator", owners = { "generator" } },
  { name = "Plot", owners = { "plot" } },
  { name = "Plots", owners = { "T.plot" } },
  { name = "Library", owners = { "T" } },
}

local class_of = {}
for _, class in ipairs(CLASSES) do
  for _, owner in ipairs(class.owners) do
    class_of[owner] = class.name
  end
end

local function qualified(types)
  return (types:gsub("%f[%w]%u%l+", "lutensor.%0"))
end

local function holder_of(entry)
  return class_of[entry.prefix:sub(1, -2)]
end

-- Each field has a name, a type and some text, and may be optional.
local function field_of(entry, written)
  local field = parameters.describe(entry, written)
  field.type = qualified(field.type)
  return field
end

local function options_field(entry)
  local keys = {}
  for i, key in ipairs(entry.options) do
    assert(signature.note(entry, key), ("%s: the help has no note on %s"):format(entry.id, key))
    keys[i] = ("%s?: %s"):format(key, field_of(entry, key).type)
  end
  local kind = "{ " .. table.concat(keys, ", ") .. " }"
  return { name = "options", type = kind, text = "", optional = true }
end

-- The fields of a call that has only the first `kept` optional parameters, the receiver included.
local function fields_of(entry, kept)
  local fields = {}
  if entry.prefix:find ":$" then
    fields[1] = { name = "self", type = qualified(holder_of(entry)), text = "" }
  end
  for _, written in ipairs(entry.parameters) do
    local field = field_of(entry, written)
    if not field.optional then
      fields[#fields + 1] = field
    elseif kept > 0 then
      fields[#fields + 1] = field
      kept = kept - 1
    end
  end
  if entry.options[1] then fields[#fields + 1] = options_field(entry) end
  return fields
end

local function overload(fields, result)
  local list = {}
  for i, field in ipairs(fields) do
    list[i] = ("%s%s: %s"):format(field.name, field.optional and "?" or "", field.type)
  end
  return ("---@overload fun(%s): %s"):format(table.concat(list, ", "), qualified(result))
end

local function add_description(lines, entry)
  lines[#lines + 1] = "---" .. entry.text
  for _, key in ipairs(entry.options) do
    lines[#lines + 1] = ("--- - `%s`: %s"):format(key, field_of(entry, key).text)
  end
  lines[#lines + 1] = "---```lua\n---" .. table.concat(entry.example, "\n---") .. "\n---```"
end

-- Gives the names for the function's own line.
local function add_parameters(lines, fields, all_required)
  local names = {}
  for i, field in ipairs(fields) do
    local optional = field.optional and (field.name == "options" or not all_required)
    local name = optional and field.name .. "?" or field.name
    local line = ("---@param %s %s %s"):format(name, field.type, field.text)
    lines[#lines + 1] = line:gsub(" $", "")
    names[i] = field.name
  end
  return table.concat(names, ", ")
end

-- Options may follow any number of the optional arguments, so each number is an overload.
local function definition(entry)
  local holder = holder_of(entry)
  local lines = {}
  -- In "A or B", A is the result when the optional arguments are left out.
  local short_result, result = entry.result:match "^(.*) or (.*)$"
  result = result or entry.result
  add_description(lines, entry)
  local names = add_parameters(lines, fields_of(entry, math.huge), short_result)
  if result ~= "nil" then lines[#lines + 1] = "---@return " .. qualified(result) end
  if entry.options[1] then
    local _, optional_count = table.concat(entry.parameters):gsub("%[", "")
    for kept = 0, optional_count - 1 do
      lines[#lines + 1] = overload(fields_of(entry, kept), short_result or result)
    end
  end
  lines[#lines + 1] = ("function %s.%s(%s) end"):format(holder, entry.name, names)
  if entry.is_operation then
    local other = holder == "Tensor" and "Library" or "Tensor"
    lines[#lines + 1] = ("%s.%s = %s.%s"):format(other, entry.name, holder, entry.name)
  end
  if entry.is_also_function and not core.methods[entry.name] then
    lines[#lines + 1] = ("Library.%s = Frame.%s"):format(entry.name, entry.name)
  end
  return table.concat(lines, "\n")
end

local function class_definition(class)
  local lines = { "---@class " .. qualified(class.name) }
  for _, entry in ipairs(catalog.entries) do
    local is_property = not entry.parameters
    if is_property and holder_of(entry) == class.name then
      local kind = qualified(entry.result)
      lines[#lines + 1] = ("---@field %s %s %s"):format(entry.name, kind, entry.text)
    end
  end
  if class.extras then lines[#lines + 1] = qualified(class.extras) end
  lines[#lines + 1] = ("local %s = {}"):format(class.name)
  return table.concat(lines, "\n")
end

return function()
  local parts = { ALIASES }
  for _, class in ipairs(CLASSES) do
    parts[#parts + 1] = class_definition(class)
  end
  for _, entry in ipairs(catalog.entries) do
    if entry.parameters then parts[#parts + 1] = definition(entry) end
  end
  return table.concat(parts, "\n\n") .. "\n\nreturn Library\n"
end
