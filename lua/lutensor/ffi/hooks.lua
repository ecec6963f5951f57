-- What the C core asks of LuaJIT's FFI. On other Luas, the core does without.
local found, ffi = pcall(require, "ffi")
if not (found and rawget(_G, "jit")) then return {} end

local hooks = {}

local int64, uint64 = ffi.typeof "int64_t", ffi.typeof "uint64_t"
local pointer_to = { int64 = ffi.typeof "int64_t *", uint64 = ffi.typeof "uint64_t *" }
local doubles = ffi.typeof "double *"
local cast, next, rawget, tonumber, type = ffi.cast, next, rawget, tonumber, type

---@param value ffi.cdata*
---@return "int64"|"uint64"|nil
function hooks.integer_dtype(value)
  if tostring(value):find "^ctype" then return nil end -- istype accepts the type itself too
  if ffi.istype(int64, value) then return "int64" end
  if ffi.istype(uint64, value) then return "uint64" end
  return nil
end

---@param pointer lightuserdata
---@param dtype "int64"|"uint64"
---@return ffi.cdata*
function hooks.box_integer(pointer, dtype)
  return cast(pointer_to[dtype], pointer)[0]
end

---The C types of the dtypes, other than the integers.
local C_TYPES = {
  bool = "bool",
  float16 = "uint16_t",
  bfloat16 = "uint16_t",
  float32 = "float",
  float64 = "double",
}

---@param dtype string
---@return string
local function c_type_of(dtype)
  return C_TYPES[dtype] or dtype .. "_t"
end

---@param address lightuserdata
---@param dtype string
---@return ffi.cdata*
function hooks.pointer(address, dtype)
  return cast(c_type_of(dtype) .. " *", address)
end

local ELEMENT_DTYPES = "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64"

---By the name that LuaJIT prints for a C type, such as "unsigned short".
local dtype_of_element = { void = "float64", ["signed char"] = "int8", ["unsigned char"] = "uint8" }
for dtype in ELEMENT_DTYPES:gmatch "%S+" do
  local element = ffi.typeof(c_type_of(dtype))
  dtype_of_element[tostring(element):match "^ctype<(.*)>$"] = dtype
end

---What a pointer, an array or a reference to one holds. LuaJIT tells that only by printing its
---type: a struct's array, for example, is "ctype<const float (&)[4]>".
---@param value ffi.cdata*
---@return string? dtype Or nil, if the elements are not numbers of any dtype.
---@return integer? bytes If it is an array of its own, whose end is therefore known.
function hooks.pointed_type(value)
  local name = tostring(ffi.typeof(value)):match "^ctype<(.*)>$"
  local bare = name:gsub("%f[%w]const ?", ""):gsub("%f[%w]volatile ?", "")
  local element, declarator = bare:match "^([%w_ ]-) ?([*&([].*)$"
  if not element or declarator:find "^%*." then return nil end -- no pointer, or one to pointers
  local is_array = declarator:find "^%["
  return dtype_of_element[element], is_array and ffi.sizeof(value) or nil
end

---Stores the address that a pointer, an array or a struct stands for. Anything else is left alone.
---@param value ffi.cdata*
---@param slot lightuserdata
function hooks.address(value, slot)
  pcall(function()
    cast("const volatile void **", slot)[0] = value
  end)
end

---Compiled, this reads a list many times faster than the C API can.
---@param list table
---@param first integer
---@param count integer
---@param pointer lightuserdata
---@return integer copied How many entries were numbers, before one that was not.
function hooks.copy_numbers(list, first, count, pointer)
  local out = cast(doubles, pointer)
  for i = 0, count - 1 do
    local value = rawget(list, first + i)
    if type(value) ~= "number" then return i end
    out[i] = value
  end
  return count
end

---@param list table
---@param first integer
---@param count integer
---@param pointer lightuserdata
function hooks.set_numbers(list, first, count, pointer)
  local numbers = cast(doubles, pointer)
  for i = 0, count - 1 do
    list[first + i] = numbers[i]
  end
end

---@param rows table
---@param count integer
---@param pointer lightuserdata Where the lengths go.
---@return boolean ok Whether every row is a table.
function hooks.measure_rows(rows, count, pointer)
  local lengths = cast(pointer_to.int64, pointer)
  for i = 0, count - 1 do
    local row = rawget(rows, i + 1)
    if type(row) ~= "table" then return false end
    lengths[i] = #row
  end
  return true
end

---Copies rows one after another. `lengths` starts with that of row `first`.
---@param rows table
---@param first integer
---@param count integer
---@param lengths lightuserdata
---@param pointer lightuserdata
---@return boolean ok Whether the rows held those numbers, and nothing after them.
function hooks.copy_rows(rows, first, count, lengths, pointer)
  local length_of = cast(pointer_to.int64, lengths)
  local out = cast(doubles, pointer)
  local last_filled = -1 -- of `out`, which counts from 0
  for k = 0, count - 1 do
    local row = rawget(rows, first + k)
    local length = tonumber(length_of[k])
    for i = 1, length do
      local value = rawget(row, i)
      if type(value) ~= "number" then return false end
      out[last_filled + i] = value
    end
    local last_key = length > 0 and length or nil
    if next(row, last_key) ~= nil or rawget(row, 0) then return false end -- it has other keys
    last_filled = last_filled + length
  end
  return true
end

-- Interpreted, these are slower than the C API.
if not jit.status() then
  hooks.copy_numbers, hooks.set_numbers, hooks.measure_rows, hooks.copy_rows = nil, nil, nil, nil
end

return hooks
