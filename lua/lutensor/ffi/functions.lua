-- Stand-ins for the core's functions whose work is less than the cost of calling C. They do the
-- usual cases through the FFI, and pass on the rest.
local boxes = require "lutensor.ffi.boxes"
local brackets = require "lutensor.ffi.brackets"
local elements = require "lutensor.ffi.elements"
local ffi = require "ffi"
local lists = require "lutensor.ffi.lists"
local originals = require("lutensor.core").public

local functions = {}

local box_of, can_read, next_blank = boxes.of_plain, boxes.can_read, boxes.next_blank
local entries_of, are_numbers = lists.entries_of, lists.are_numbers
local layout = boxes.layout
local next, tonumber, type = next, tonumber, type

local NUMBERS = "int, double, double, double, double" -- their count, and up to four
---@type any
local make_view = ffi.cast("bool (*)(void *, void *, int, " .. NUMBERS .. ")", layout.make_view)
---@type any
local make_zeros = ffi.cast("bool (*)(void *, int, " .. NUMBERS .. ")", layout.make_zeros)
---@type any
local is_contiguous = ffi.cast("bool (*)(void *)", layout.is_contiguous)

---Makes a stand-in. It has fixed parameters, since LuaJIT starts no trace in a function with `...`.
---They are more than any of these functions takes, so the core still refuses too many.
---@param name string
---@param try fun(a: any, b: any, c: any, d: any): any Gives nil to decline.
local function stand_in(name, try)
  local original = originals[name]
  functions[name] = function(a, b, c, d, e, f)
    if e ~= nil or f ~= nil then return original(a, b, c, d, e, f) end
    local result = try(a, b, c, d)
    if result ~= nil then return result end
    -- T.explain shows each argument, so no nil is added.
    if d ~= nil then return original(a, b, c, d) end
    if c ~= nil then return original(a, b, c) end
    if b ~= nil then return original(a, b) end
    return original(a)
  end
end

stand_in("size", function(x, dim, c, d)
  local box = box_of(x)
  if not box or type(dim) ~= "number" or c ~= nil or d ~= nil then return nil end
  if dim < 0 then dim = dim + box.ndim + 1 end
  if not (dim >= 1 and dim <= box.ndim and dim % 1 == 0) then return nil end
  return (tonumber(box.shape[dim - 1]))
end)

---@param box any
---@return integer? count Or nil, if it has more than three dims.
local function count_elements(box)
  local ndim, count = box.ndim, 1
  if ndim >= 1 then count = count * box.shape[0] end
  if ndim >= 2 then count = count * box.shape[1] end
  if ndim >= 3 then count = count * box.shape[2] end
  return ndim <= 3 and count < 2 ^ 53 and tonumber(count) or nil
end

stand_in("numel", function(x, b, c, d)
  local box = box_of(x)
  if not box or b ~= nil or c ~= nil or d ~= nil then return nil end
  return (count_elements(box))
end)

stand_in("is_contiguous", function(x, b, c, d)
  local box = box_of(x)
  if not box or b ~= nil or c ~= nil or d ~= nil then return nil end
  return (is_contiguous(box))
end)

stand_in("item", function(x, b, c, d)
  local box = box_of(x)
  if not box or b ~= nil or c ~= nil or d ~= nil then return nil end
  if not can_read(box) or count_elements(box) ~= 1 then return nil end
  return (elements.load(box, box.data))
end)

stand_in("slice", function(x, index, c, d)
  local box = box_of(x)
  if not box or c ~= nil or d ~= nil then return nil end
  return (brackets.slice(box, index))
end)

stand_in("is_tensor", function(x)
  if type(x) ~= "userdata" and not boxes.is_fusing() then return false end
  return box_of(x) and true
end)

---@return integer? count, any, any, any, any entries As lists.entries_of gives them.
local function read_list(list, c, d)
  if type(list) ~= "table" or c ~= nil or d ~= nil then return nil end
  local count, first, second, third, fourth = entries_of(list)
  return count, first, second, third, fourth
end

---@return integer count, any, any, any, any arguments In the same form.
local function read_arguments(b, c, d)
  if d ~= nil then return 3, b, c, d, 0 end
  if c ~= nil then return 2, b, c, 0, 0 end
  if b ~= nil then return 1, b, 0, 0, 0 end
  return 0, 0, 0, 0, 0
end

---@return integer? count, any, any, any, any numbers In the same form.
local function read_number_and_list(number, list, d)
  local count, first, second, third = read_list(list, d)
  if not count or count > 3 then return nil end
  return count + 1, number, first, second, third
end

local READERS = {
  numbers = read_arguments,
  ["a list"] = read_list,
  ["a number and a list"] = read_number_and_list,
}

for position, view in ipairs(layout.views) do
  local read = READERS[view.takes]
  stand_in(view.name, function(x, b, c, d)
    local box = box_of(x)
    if not box or not can_read(box) then return nil end
    local count, i, j, k, l = read(b, c, d)
    local result = are_numbers(i, j, k, l) and next_blank()
    if result and make_view(result, box, position - 1, count, i, j, k, l) then return result end
    return nil
  end)
end

local number_of_dtype = {}
for position, dtype in ipairs(layout.dtypes) do
  number_of_dtype[dtype] = position - 1
end

---@param options any
---@return integer? dtype Or nil, if there are other options than a dtype.
local function read_dtype(options)
  if options == nil then return number_of_dtype.float64 end
  if type(options) ~= "table" then return nil end
  local key, dtype = next(options)
  if key ~= "dtype" or next(options, key) ~= nil then return nil end
  return number_of_dtype[dtype]
end

stand_in("zeros", function(shape, options, c, d)
  local dtype = read_dtype(options)
  local ndim, i, j, k, l = read_list(shape, c, d)
  if not dtype or not are_numbers(i, j, k, l) or boxes.is_fusing() then return nil end
  local result = next_blank()
  if result and make_zeros(result, dtype, ndim, i, j, k, l) then return result end
  return nil
end)

return functions
