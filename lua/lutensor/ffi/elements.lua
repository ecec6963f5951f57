-- Reading and writing one element through the FFI. Each function declines what is unusual.
--
-- Making a pointer can run a finaliser that frees the tensor, so that is tested after the last one.
local boxes = require "lutensor.ffi.boxes"
local ffi = require "ffi"

local elements = {}

local cast, copy, band = ffi.cast, ffi.copy, require("bit").band
local is_private, tonumber, type = boxes.is_private, tonumber, type

local NAN = 0 / 0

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
  uint64 = { c_type = "uint64_t", low = 0, high = 2 ^ 53 - 1 },
  float32 = { c_type = "float" },
  float64 = { c_type = "double" },
}

---By the core's number for a dtype: its pointer type, the Lua type of its values, and its range.
local kinds = {}
for position, dtype in ipairs(boxes.layout.dtypes) do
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

---(box, to_write, i, j, k, l) gives the address of an element by a position for each dim, or NULL.
---@type any
elements.find =
  cast("void *(*)(void *, bool, double, double, double, double)", boxes.layout.find_element)

---The same for a vector. With no call of C, the compiler can lift most of this out of a loop.
---@param box any
---@param i number
---@return any address
function elements.find_in_vector(box, i)
  local kind = kinds[box.dtype]
  local stride = box.strides[0]
  if not kind or stride == 0 then return nil end -- the core refuses writes to an expanded vector
  local length = tonumber(box.shape[0])
  if i < 0 then i = i + length + 1 end
  if not (i >= 1 and i <= length and i % 1 == 0) then return nil end
  return cast(kind.pointer, box.data) + (i - 1) * stride
end

---@type any
local cell = ffi.new "char[1]"
local words = ffi.typeof "const int32_t *"

---LuaJIT assumes that a store of one type does not change a value of another, and so may reuse an
---earlier load. A copy makes it load everything again, which slows the caller's loop.
local function forget_earlier_loads(element)
  copy(cell, element, 1)
end

---Without its sign, the high word of a NaN is above that of infinity.
---@return boolean
local function is_nan(bits, is_double)
  if is_double then return band(bits[1], 0x7fffffff) > 0x7ff00000 end
  return band(bits[0], 0x7fffffff) > 0x7f800000
end

---LuaJIT keeps its other values in the bits of NaNs, so a NaN from memory could pass for a string
---or a table. So the bits are tested first.
---@return number
local function load_float(element, bits, is_double)
  if not is_nan(bits, is_double) then return element[0] end
  forget_earlier_loads(element) -- a number may have been stored over the NaN
  return is_nan(bits, is_double) and NAN or element[0]
end

---@param box any
---@param address any Of one of its elements; or nil, or NULL.
---@return number|boolean|nil value Or nil, to decline.
function elements.load(box, address)
  local kind = kinds[box.dtype]
  if not kind or address == nil then return nil end
  local element, bits = cast(kind.pointer, address), cast(words, address)
  local may_have_other_types = not is_private(box)
  if box.freed then return nil end
  if may_have_other_types then forget_earlier_loads(element) end
  if kind.type == "boolean" then return element[0] end
  if not kind.low then return (load_float(element, bits, kind.is_double)) end
  local value = tonumber(element[0])
  if value < kind.low or value > kind.high then return nil end
  return value
end

---@param box any
---@param address any As for `load`.
---@param value any
---@return boolean stored
function elements.store(box, address, value)
  local kind = kinds[box.dtype]
  if not kind or address == nil or type(value) ~= kind.type then return false end
  if kind.low and not (value >= kind.low and value <= kind.high and value % 1 == 0) then
    return false
  end
  local element = cast(kind.pointer, address)
  if box.freed then return false end
  element[0] = value
  return true
end

return elements
