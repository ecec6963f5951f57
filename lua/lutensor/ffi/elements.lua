-- x[i] and methods, in Lua that LuaJIT compiles into the caller's loop. Anything unusual goes to
-- the C core, which is complete by itself.
local core = require "lutensor.core"
local found, ffi = pcall(require, "ffi")
if not (found and rawget(_G, "jit") and jit.status()) then return end

local metatable, methods = core.metatable, core.methods
local cast, getmetatable, tonumber, type = ffi.cast, getmetatable, tonumber, type

local band, copy, NAN = require("bit").band, ffi.copy, 0 / 0

local declaration, mode_address, dtypes, GUARD = core.private.box_layout()
local box_of, mode = ffi.typeof(declaration), cast("const int *", mode_address)

-- A host may load this file again, and must not wrap the wrappers.
core.index, core.assign = core.index or metatable.__index, core.assign or metatable.__newindex
local index, assign = core.index, core.assign

local ELEMENTS = {
  bool = { "bool" },
  int8 = { "int8_t", -2 ^ 7, 2 ^ 7 - 1 },
  int16 = { "int16_t", -2 ^ 15, 2 ^ 15 - 1 },
  int32 = { "int32_t", -2 ^ 31, 2 ^ 31 - 1 },
  int64 = { "int64_t", -2 ^ 53 + 1, 2 ^ 53 - 1 },
  uint8 = { "uint8_t", 0, 2 ^ 8 - 1 },
  uint16 = { "uint16_t", 0, 2 ^ 16 - 1 },
  uint32 = { "uint32_t", 0, 2 ^ 32 - 1 },
  float32 = { "float" },
  float64 = { "double" },
}

---By the number of a dtype: its pointer type, the Lua type of its values, and an integer's range.
local kinds = {}
for number, dtype in ipairs(dtypes) do
  local element = ELEMENTS[dtype]
  kinds[number - 1] = element
    and {
      pointer = ffi.typeof(element[1] .. " *"),
      type = dtype == "bool" and "boolean" or "number",
      is_double = dtype == "float64",
      low = element[2],
      high = element[3],
    }
end

---A pointer to element i of a plain vector, its kind and its box; or nothing.
---@param x any
---@param i number
---@return any, any, any
local function locate(x, i)
  if getmetatable(x) ~= metatable or mode[0] ~= 0 then return end
  ---@type any
  local box = cast(box_of, x)
  local kind = kinds[box.dtype]
  if not kind or box.ndim ~= 1 or box.freed or box.sizes ~= nil or box.data == nil then return end
  if box.stride == 0 then return end -- whose elements cannot be written to
  if not (i >= 1 and i <= tonumber(box.length) and i % 1 == 0) then return end
  return cast(kind.pointer, box.data) + (i - 1) * box.stride, kind, box
end

---@type any
local cell = ffi.new "union { double wide; float narrow; int32_t words[2]; }"

---LuaJIT keeps its other values in the bits of NaNs, so a NaN from memory could pass for a string
---or a table. The bits are therefore looked at first, in a copy, which no compiled store can
---outdate.
---@return number
local function load_float(element, is_double)
  if is_double then
    copy(cell, element, 8)
    return band(cell.words[1], 0x7fffffff) > 0x7ff00000 and NAN or cell.wide
  end
  copy(cell, element, 4)
  return band(cell.words[0], 0x7fffffff) > 0x7f800000 and NAN or cell.narrow
end

function metatable.__index(x, key)
  if type(key) ~= "number" then return methods[key] or index(x, key) end
  local element, kind = locate(x, key)
  if not element then return index(x, key) end
  if kind.type == "boolean" then return element[0] end
  if not kind.low then return load_float(element, kind.is_double) end
  local value = tonumber(element[0])
  if value < kind.low or value > kind.high then return index(x, key) end
  return value
end

function metatable.__newindex(x, key, value)
  if type(key) ~= "number" then return assign(x, key, value) end
  local element, kind, box = locate(x, key)
  if not element or type(value) ~= kind.type then return assign(x, key, value) end
  if box.storage[GUARD] then return assign(x, key, value) end -- it may be read-only
  if kind.low and not (value >= kind.low and value <= kind.high and value % 1 == 0) then
    return assign(x, key, value)
  end
  element[0] = value
end
