-- x[i] and methods, in Lua that LuaJIT compiles into the caller's loop. Anything unusual goes to
-- the C core, which is complete by itself.
local core = require "lutensor.core"

local elements = {}

local found, ffi = pcall(require, "ffi")
if not (found and rawget(_G, "jit") and jit.status()) then
  ---Without a compiler, the C core is the quicker.
  function elements.install() end

  ---@param _ any
  ---@return boolean
  function elements.is_stored(_)
    return false
  end
  return elements
end

local metatable, methods = core.metatable, core.methods
local cast, copy, band = ffi.cast, ffi.copy, require("bit").band
local getmetatable, tonumber, type = getmetatable, tonumber, type

local NAN = 0 / 0

-- A box is the C struct inside a tensor's userdata. MARKS is the offset, from a box's storage, of
-- the marks that say whether a read or a write needs the core's attention.
local box_declaration, mode_address, dtypes, MARKS, STOPS_READS, STOPS_WRITES =
  core.private.box_layout()
local box_pointer = ffi.typeof(box_declaration)
local mode = cast("const int *", mode_address) -- not zero inside a fused function

-- The core's own metamethods. `install` keeps them in `core`, so that a host that loads this file
-- again does not wrap the wrappers.
local core_index = core.index or metatable.__index
local core_assign = core.assign or metatable.__newindex

-- An integer type has the range of its values that a Lua number holds exactly.
local ELEMENTS = {
  bool = { c_type = "bool" },
  int8 = { c_type = "int8_t", low = -2 ^ 7, high = 2 ^ 7 - 1 },
  int16 = { c_type = "int16_t", low = -2 ^ 15, high = 2 ^ 15 - 1 },
  int32 = { c_type = "int32_t", low = -2 ^ 31, high = 2 ^ 31 - 1 },
  int64 = { c_type = "int64_t", low = -2 ^ 53 + 1, high = 2 ^ 53 - 1 },
  uint8 = { c_type = "uint8_t", low = 0, high = 2 ^ 8 - 1 },
  uint16 = { c_type = "uint16_t", low = 0, high = 2 ^ 16 - 1 },
  uint32 = { c_type = "uint32_t", low = 0, high = 2 ^ 32 - 1 },
  float32 = { c_type = "float" },
  float64 = { c_type = "double" },
}

---By the core's number for a dtype: its pointer type, the Lua type of its values, and its range.
local kinds = {}
for position, dtype in ipairs(dtypes) do
  local element = ELEMENTS[dtype]
  if element then
    kinds[position - 1] = {
      pointer = ffi.typeof(element.c_type .. " *"),
      type = dtype == "bool" and "boolean" or "number",
      is_double = dtype == "float64",
      low = element.low,
      high = element.high,
    }
  end
end

---A pointer to element i of a plain vector, its kind and its box; or nothing.
---@param x any
---@param i number
---@return any, any, any
local function locate(x, i)
  if getmetatable(x) ~= metatable or mode[0] ~= 0 then return end
  ---@type any
  local box = cast(box_pointer, x)
  local kind = kinds[box.dtype]
  if not kind or box.ndim ~= 1 or box.freed then return end
  if box.sizes ~= nil or box.data == nil then return end -- a batch, or no elements are stored
  if band(box.storage[MARKS], STOPS_READS) ~= 0 then return end
  if box.stride == 0 then return end -- an expanded vector, to which the core refuses writes
  if not (i >= 1 and i <= tonumber(box.length) and i % 1 == 0) then return end
  return cast(kind.pointer, box.data) + (i - 1) * box.stride, kind, box
end

---@type any
local cell = ffi.new "union { double wide; float narrow; int32_t words[2]; }"

---LuaJIT keeps its other values in the bits of NaNs, so a NaN from memory could pass for a string
---or a table. So the bits are tested first: without its sign, a NaN's high word is above that of
---infinity. They are read from a copy, since the compiler assumes that a store of a float does not
---change an integer at the same address.
---@return number
local function load_float(element, is_double)
  if is_double then
    copy(cell, element, 8)
    return band(cell.words[1], 0x7fffffff) > 0x7ff00000 and NAN or cell.wide
  end
  copy(cell, element, 4)
  return band(cell.words[0], 0x7fffffff) > 0x7f800000 and NAN or cell.narrow
end

local function index(x, key)
  if type(key) ~= "number" then return methods[key] or core_index(x, key) end
  local element, kind = locate(x, key)
  if not element then return core_index(x, key) end
  if kind.type == "boolean" then return element[0] end
  if not kind.low then return load_float(element, kind.is_double) end
  local value = tonumber(element[0])
  if value < kind.low or value > kind.high then return core_index(x, key) end
  return value
end

local function assign(x, key, value)
  if type(key) ~= "number" then return core_assign(x, key, value) end
  local element, kind, box = locate(x, key)
  if not element or type(value) ~= kind.type then return core_assign(x, key, value) end
  if band(box.storage[MARKS], STOPS_WRITES) ~= 0 then return core_assign(x, key, value) end
  if kind.low and not (value >= kind.low and value <= kind.high and value % 1 == 0) then
    return core_assign(x, key, value)
  end
  element[0] = value
end

---Whether the value is known to be a tensor that has its elements.
---@param x any
---@return boolean
function elements.is_stored(x)
  if getmetatable(x) ~= metatable then return false end
  ---@type any
  local box = cast(box_pointer, x)
  return box.storage ~= nil and band(box.storage[MARKS], STOPS_READS) == 0
end

---Puts these functions in front of the core's, for every tensor.
function elements.install()
  core.index, core.assign = core_index, core_assign
  metatable.__index, metatable.__newindex = index, assign
end

return elements
