-- Indexing by positions and ranges, through the FFI. Each function declines what is unusual.
--
-- There are no loops and no tail calls here, since either would keep LuaJIT from compiling these
-- functions into their caller's loop. Tables are read with `next`, so that no stray key is missed.
local boxes = require "lutensor.ffi.boxes"
local elements = require "lutensor.ffi.elements"
local ffi = require "ffi"
local private = require("lutensor.core").private

local brackets = {}

local can_read, can_write = boxes.can_read, boxes.can_write
local find, find_in_vector = elements.find, elements.find_in_vector
local load, store = elements.load, elements.store
local next, type = next, type

---(blank, box, count, from, to, step, ...) takes four entries, and gives whether it made the view.
---@type any
local make_view =
  ffi.cast("bool (*)(void *, void *, int" .. (", double"):rep(12) .. ")", boxes.layout.make_view)

local POSITION = 0 -- in the place of a step

-- Only the C API can make a userdata, and compiled code must stop to call it. So it makes many.
local BLANKS_AT_ONCE = 128
local blanks, blanks_left = {}, 0

---@return userdata? blank An empty tensor, unless memory is short.
local function take_blank()
  if blanks_left == 0 then
    blanks = private.blank_tensors(BLANKS_AT_ONCE)
    blanks_left = BLANKS_AT_ONCE
  end
  local blank = blanks[blanks_left]
  blanks[blanks_left] = nil
  blanks_left = blanks_left - 1
  return blank
end

---@param index table
---@return integer? count Or nil, unless it is a list of at most four entries.
---@return any, any, any, any entries
local function entries_of(index)
  local key1, first = next(index)
  if key1 ~= 1 then return nil end
  local key2, second = next(index, 1)
  if key2 == nil then return 1, first end
  if key2 ~= 2 then return nil end
  local key3, third = next(index, 2)
  if key3 == nil then return 2, first, second end
  if key3 ~= 3 then return nil end
  local key4, fourth = next(index, 3)
  if key4 == nil then return 3, first, second, third end
  if key4 ~= 4 or next(index, 4) ~= nil then return nil end
  return 4, first, second, third, fourth
end

---Reads {}, {from, to}, or either with a step.
---@param range table
---@return number? from, number? to, number? step
local function read_range(range)
  local from, to, step = 1, -1, 1
  local key, value = next(range)
  local has_ends = key == 1
  if has_ends then
    from = value
    key, to = next(range, 1)
    if key ~= 2 or type(from) ~= "number" or type(to) ~= "number" then return nil end
    key, value = next(range, 2)
  end
  if key == "step" then
    step = value
    if type(step) ~= "number" or step == 0 then return nil end
    if step < 0 and not has_ends then
      from, to = -1, 1
    end
    key = next(range, key)
  end
  if key ~= nil then return nil end
  return from, to, step
end

---@param entry any
---@return number? from, number? to, number? step
local function read_entry(entry)
  if entry == nil then return 0, 0, 0 end -- past the last entry, so it is not used
  if type(entry) == "number" then return entry, 0, POSITION end
  if type(entry) ~= "table" then return nil end
  local from, to, step = read_range(entry)
  return from, to, step
end

---@return userdata? view
local function view_of(box, count, a, b, c, d)
  local a1, a2, a3 = read_entry(a)
  local b1, b2, b3 = read_entry(b)
  local c1, c2, c3 = read_entry(c)
  local d1, d2, d3 = read_entry(d)
  if not (a1 and b1 and c1 and d1) or box.names ~= nil then return nil end
  local view = take_blank()
  if view and make_view(view, box, count, a1, a2, a3, b1, b2, b3, c1, c2, c3, d1, d2, d3) then
    return view
  end
  return nil
end

---@param entry any
---@return boolean
local function is_position_or_nil(entry)
  return entry == nil or type(entry) == "number"
end

---@return boolean
local function reaches_element(box, count, a, b, c, d)
  if count ~= box.ndim or type(a) ~= "number" then return false end
  return is_position_or_nil(b) and is_position_or_nil(c) and (is_position_or_nil(d))
end

---@param box any Of a plain tensor.
---@param index any
---@return any result Or nil, to decline.
function brackets.get(box, index)
  if not can_read(box) then return nil end
  if type(index) == "number" then
    if box.ndim == 1 then return (load(box, find_in_vector(box, index))) end
    return (view_of(box, 1, index))
  end
  if type(index) ~= "table" then return nil end
  local count, a, b, c, d = entries_of(index)
  if not count then return nil end
  if not reaches_element(box, count, a, b, c, d) then return (view_of(box, count, a, b, c, d)) end
  return (load(box, find(box, false, a, b or 0, c or 0, d or 0)))
end

---@param box any Of a plain tensor.
---@param index any
---@param value any
---@return boolean done
function brackets.set(box, index, value)
  if not can_write(box) then return false end
  if type(index) == "number" then
    return box.ndim == 1 and (store(box, find_in_vector(box, index), value))
  end
  if type(index) ~= "table" then return false end
  local count, a, b, c, d = entries_of(index)
  if not reaches_element(box, count, a, b, c, d) then return false end
  return (store(box, find(box, true, a, b or 0, c or 0, d or 0), value))
end

return brackets
