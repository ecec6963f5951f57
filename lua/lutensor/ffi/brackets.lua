-- Indexing by positions and ranges, through the FFI. Each function declines what is unusual.
local boxes = require "lutensor.ffi.boxes"
local elements = require "lutensor.ffi.elements"
local ffi = require "ffi"
local lists = require "lutensor.ffi.lists"

local brackets = {}

local can_read, can_write, next_blank = boxes.can_read, boxes.can_write, boxes.next_blank
local entries_of, are_numbers = lists.entries_of, lists.are_numbers
local find, find_in_vector = elements.find, elements.find_in_vector
local load, store = elements.load, elements.store
local next, type = next, type

---@type any
local make_slice =
  ffi.cast("bool (*)(void *, void *, int" .. (", double"):rep(12) .. ")", boxes.layout.make_slice)
---@type any
local make_row = ffi.cast("bool (*)(void *, void *, double)", boxes.layout.make_row)

local POSITION = 0 -- in the place of a step

---Reads {}, {from, to}, or either with a step.
---@param range table
---@return number? from, number? to, number? step
local function read_range(range)
  ---@type any, any, any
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
  local view = next_blank()
  if view and make_slice(view, box, count, a1, a2, a3, b1, b2, b3, c1, c2, c3, d1, d2, d3) then
    return view
  end
  return nil
end

---@param box any
---@param position number
---@return userdata? view
local function row_of(box, position)
  if box.ndim == 0 or box.names ~= nil then return nil end
  local row = next_blank()
  if row and make_row(row, box, position) then return row end
  return nil
end

---@param box any Of a plain tensor.
---@param index any
---@return any result Or nil, to decline.
function brackets.get(box, index)
  if not can_read(box) then return nil end
  if type(index) == "number" then
    if box.ndim == 1 then return (load(box, find_in_vector(box, index))) end
    return (row_of(box, index))
  end
  if type(index) ~= "table" then return nil end
  local count, a, b, c, d = entries_of(index)
  if not count then return nil end
  if count == box.ndim and are_numbers(a, b, c, d) then
    return (load(box, find(box, false, a, b, c, d)))
  end
  return (view_of(box, count, a, b, c, d))
end

---As `get`, but it always gives a tensor.
---@param box any Of a plain tensor.
---@param index any
---@return userdata? view Or nil, to decline.
function brackets.slice(box, index)
  if not can_read(box) or type(index) ~= "table" then return nil end
  local count, a, b, c, d = entries_of(index)
  if not count then return nil end
  return (view_of(box, count, a, b, c, d))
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
  if count ~= box.ndim or not are_numbers(a, b, c, d) then return false end
  return (store(box, find(box, true, a, b, c, d), value))
end

return brackets
