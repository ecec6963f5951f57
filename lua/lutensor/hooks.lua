-- What the C core asks of LuaJIT's FFI. On other Luas, the core does without.
local found, ffi = pcall(require, "ffi")
if not (found and rawget(_G, "jit")) then return {} end

local hooks = {}

local int64, uint64 = ffi.typeof "int64_t", ffi.typeof "uint64_t"
local pointer_to = { int64 = ffi.typeof "int64_t *", uint64 = ffi.typeof "uint64_t *" }
local doubles = ffi.typeof "double *"
local cast, type, rawget = ffi.cast, type, rawget

---@param value ffi.cdata*
---@return "int64"|"uint64"|nil
function hooks.integer_dtype(value)
  if tostring(value):find "^ctype" then return nil end -- istype accepts the type itself too
  return ffi.istype(int64, value) and "int64" or ffi.istype(uint64, value) and "uint64" or nil
end

---@param pointer lightuserdata
---@param dtype "int64"|"uint64"
---@return ffi.cdata*
function hooks.box_integer(pointer, dtype)
  return cast(pointer_to[dtype], pointer)[0]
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

if not jit.status() then hooks.copy_numbers = nil end

return hooks
