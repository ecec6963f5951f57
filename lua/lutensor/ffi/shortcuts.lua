-- Brackets, fields and the smallest calls, in Lua that LuaJIT compiles into the caller's loop.
-- Anything unusual goes to the C core, which is complete by itself.
--
-- The modules that this one uses have no loops, and make no tail calls. Either would keep LuaJIT
-- from compiling them into their caller's loop.
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local pairs = compat.pairs

local shortcuts = {}

if not (pcall(require, "ffi") and rawget(_G, "jit") and jit.status()) then
  ---Without a compiler, the C core is the quicker.
  ---@param _ table
  function shortcuts.install(_) end

  ---@param _ any
  ---@return boolean
  function shortcuts.is_stored(_)
    return false
  end
  return shortcuts
end

local boxes = require "lutensor.ffi.boxes"
local brackets = require "lutensor.ffi.brackets"
local functions = require "lutensor.ffi.functions"

local metatable, methods = core.metatable, core.methods
local box_of, can_read, dtypes = boxes.of_plain, boxes.can_read, boxes.layout.dtypes
local get, set = brackets.get, brackets.set
local tonumber, type = tonumber, type

-- The core's own metamethods. They are kept in `core`, so that a host that loads this file again
-- does not wrap the wrappers.
core.index = core.index or metatable.__index
core.assign = core.assign or metatable.__newindex
core.length = core.length or metatable.__len
local core_index, core_assign, core_length = core.index, core.assign, core.length

---@param numbers any An array of int64_t.
---@param count integer
---@return integer[]? list Or nil, to decline.
local function list_of(numbers, count)
  if count < 1 or count > 4 then return nil end
  local a, b = tonumber(numbers[0]), tonumber(numbers[1])
  local c, d = tonumber(numbers[2]), tonumber(numbers[3])
  if count == 1 then return { a } end
  if count == 2 then return { a, b } end
  if count == 3 then return { a, b, c } end
  return { a, b, c, d }
end

---@param box any
---@param key string
---@return any value Or nil, to decline.
local function field_of(box, key)
  if key == "shape" then return (list_of(box.shape, box.ndim)) end
  if key == "strides" then return (list_of(box.strides, box.ndim)) end
  if key == "ndim" then return box.ndim end
  if key == "dtype" then return dtypes[box.dtype + 1] end
  return nil
end

local function index(x, key)
  local method = type(key) == "string" and methods[key]
  if method then return method end
  local box = box_of(x)
  if not box then return core_index(x, key) end
  if key == "names" and box.names == nil then return nil end
  local result
  if type(key) == "string" then
    result = field_of(box, key)
  else
    result = get(box, key)
  end
  if result == nil then return core_index(x, key) end
  return result
end

local function assign(x, key, value)
  local box = box_of(x)
  if box and set(box, key, value) then return end
  return core_assign(x, key, value)
end

local function length(x)
  local box = box_of(x)
  if not box or box.ndim == 0 then return core_length(x) end
  return (tonumber(box.shape[0]))
end

---Whether the value is known to be a tensor that has its elements.
---@param x any
---@return boolean
function shortcuts.is_stored(x)
  local box = box_of(x)
  return box ~= nil and (can_read(box))
end

---Puts these functions in front of the core's, for every tensor.
---@param T table The library.
function shortcuts.install(T)
  for name, shortcut in pairs(functions) do
    T[name] = shortcut
    if methods[name] then methods[name] = shortcut end
  end
  metatable.__index, metatable.__newindex, metatable.__len = index, assign, length
end

return shortcuts
