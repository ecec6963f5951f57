-- The LuaCATS definitions. In the help's types, a word with a capital is declared here.
local catalog = require "lutensor.help.catalog"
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

---@class lutensor.Generator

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

-- Each is the local that stands for it, and the letter or path before the names of its entries.
local CLASSES = {
  { "Tensor", "x", "b", extras = tensor_operators() },
  { "Frame", "f", extras = "---@field [string] any\n---@field [table|Tensor] Frame\n" .. LENGTH },
  {
    "Text",
    "c",
    extras = "---@field [integer] string?\n---@field [table|Tensor] Text\n" .. LENGTH,
  },
  { "Encoder", "e" },
  { "Vocab", "v", extras = LENGTH },
  { "Features", "F" },
  { "Plot", "plot" },
  { "Plots", "T.plot" },
  { "Library", "T" },
}

-- The parameters whose name tells their type, unless a note in the help says otherwise.
local USUAL_PARAMETERS = {
  Operand = "x y a b cond mask lo hi values vals ids lens bounds data src weights keys sorted q xs "
    .. "matrix",
  Whole = "n i k from length size step shift before after",
  ["Whole[]"] = "shape sizes counts",
  ["Operand[]"] = "list",
  Scalar = "value",
  Dim = "dim",
  Dims = "dims",
  Dtype = "dtype",
  Frame = "frame",
  Pointer = "ptr p stream",
  number = "to",
  string = "name path bytes",
  ["function"] = "fn f g body fused",
  any = "... state",
}

local usual_type, class_of = {}, {}
for kind, names in pairs(USUAL_PARAMETERS) do
  for name in names:gmatch "%S+" do
    usual_type[name] = kind
  end
end
for _, class in ipairs(CLASSES) do
  for k = 2, #class do
    class_of[class[k]] = class[1]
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
  local name = written:match "[^%[%]]+"
  local note = signature.note(entry, name) or { type = usual_type[name], text = "" }
  assert(note.type, ("%s: the help gives no type for %s"):format(entry.id, name))
  return { name = name, type = qualified(note.type), text = note.text, optional = name ~= written }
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
    kept = kept - (field.optional and 1 or 0)
    if kept >= 0 or not field.optional then fields[#fields + 1] = field end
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
    local line = ("---@param %s%s %s %s"):format(
      field.name,
      optional and "?" or "",
      field.type,
      field.text
    )
    names[i], lines[#lines + 1] = field.name, line:gsub(" $", "")
  end
  return table.concat(names, ", ")
end

-- Options may follow any number of the optional arguments, so each number is an overload.
local function definition(entry)
  local lines, holder = {}, holder_of(entry)
  local short_result, result = entry.result:match "^(.*) or (.*)$"
  result = result or entry.result
  add_description(lines, entry)
  local names = add_parameters(lines, fields_of(entry, math.huge), short_result)
  if result ~= "nil" then lines[#lines + 1] = "---@return " .. qualified(result) end
  local _, optional_count = table.concat(entry.parameters):gsub("%[", "")
  for kept = 0, entry.options[1] and optional_count - 1 or -1 do
    lines[#lines + 1] = overload(fields_of(entry, kept), short_result or result)
  end
  lines[#lines + 1] = ("function %s.%s(%s) end"):format(holder, entry.name, names)
  if entry.is_operation then
    local other = holder == "Tensor" and "Library" or "Tensor"
    lines[#lines + 1] = ("%s.%s = %s.%s"):format(other, entry.name, holder, entry.name)
  end
  return table.concat(lines, "\n")
end

local function class_definition(class)
  local lines = { "---@class " .. qualified(class[1]) }
  for _, entry in ipairs(catalog.entries) do
    if not entry.parameters and holder_of(entry) == class[1] then
      lines[#lines + 1] = ("---@field %s %s %s"):format(
        entry.name,
        qualified(entry.result),
        entry.text
      )
    end
  end
  lines[#lines + 1] = class.extras and qualified(class.extras)
  lines[#lines + 1] = ("local %s = {}"):format(class[1])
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
