-- The values that pass through a fused function, and their patterns. A pattern is a copy of a value
-- with a numbered slot in place of each tensor, so that a replay can put other tensors there.
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local metafield = require("lutensor.base.check").metafield
local raw_pairs = compat.raw_pairs
local unpack = compat.unpack

local values = {}

---@class lutensor.Slot
---@field id integer
local Slot = {}

---Whether it is a tensor or a batch. T.is_tensor would not do, since its calls are recorded too.
---@param value any
---@return boolean
function values.is_tensor(value)
  return type(value) == "userdata" and metafield(value, "__add") == core.metatable.__add
end

---@param id integer
---@return lutensor.Slot
function values.slot(id)
  return setmetatable({ id = id }, Slot)
end

---@param pattern any
---@return boolean
function values.is_slot(pattern)
  return getmetatable(pattern) == Slot
end

values.pack = compat.pack

---@param packed { n: integer }
function values.unpack(packed)
  return unpack(packed, 1, packed.n)
end

local SIMPLE = { ["nil"] = true, boolean = true, number = true, string = true }

---Whether they are all tensors or simple values.
---@param packed { n: integer }
---@return boolean
function values.is_flat(packed)
  for k = 1, packed.n do
    if not (SIMPLE[type(packed[k])] or values.is_tensor(packed[k])) then return false end
  end
  return true
end

---@param value any
---@param budget integer How many more values may be met.
---@param seen table<table, boolean>
---@return integer? left Of the budget; or nil, if it ran out or the value is not plain.
local function spend_on_plain(value, budget, seen)
  if budget <= 0 then return nil end
  if SIMPLE[type(value)] or values.is_tensor(value) then return budget - 1 end
  if type(value) ~= "table" or getmetatable(value) or seen[value] then return nil end
  seen[value] = true
  budget = budget - 1
  for key, item in raw_pairs(value) do
    if not SIMPLE[type(key)] then return nil end
    local left = spend_on_plain(item, budget, seen)
    if not left then return nil end
    budget = left
  end
  return budget
end

---Whether it is a tree of tensors, simple values and plain tables, so that a copy is as good.
---@param value any
---@param most integer The most values that it may hold, tables included.
---@return boolean
function values.is_plain(value, most)
  return spend_on_plain(value, most, {}) ~= nil
end

---A copy of a plain value or of a pattern, with each tensor or slot replaced.
---@param value any
---@param replace function
function values.map(value, replace)
  if type(value) == "userdata" or values.is_slot(value) then return replace(value) end
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, item in raw_pairs(value) do
    copy[key] = values.map(item, replace)
  end
  return copy
end

---@param pattern any
---@return integer[] ids
function values.slots_in(pattern)
  local ids = {}
  values.map(pattern, function(item)
    if values.is_slot(item) then ids[#ids + 1] = item.id end
  end)
  return ids
end

---Unlike ==, this takes NaN for NaN, and tells 0 from -0.
---@param a number
---@param b number
---@return boolean
local function is_same_number(a, b)
  if a ~= a then return b ~= b end
  return a == b and 1 / a == 1 / b
end

---Whether a value fits a pattern. Its tensors go into `slots`, by their ids.
---@param pattern any
---@param value any
---@param slots any[]
---@return boolean
function values.match(pattern, value, slots)
  if values.is_slot(pattern) then
    slots[pattern.id] = value
    return type(value) == "userdata"
  end
  if type(pattern) ~= type(value) then return false end
  if type(pattern) == "number" then return is_same_number(pattern, value) end
  if type(pattern) ~= "table" then return pattern == value end
  for key, item in raw_pairs(pattern) do
    if not values.match(item, value[key], slots) then return false end
  end
  for key in raw_pairs(value) do
    if pattern[key] == nil then return false end
  end
  return true
end

---Visits each tensor in any tables at all, however deep.
---@param root table
---@param visit function
function values.each_tensor(root, visit)
  local waiting, seen = { root }, {}
  local function reach(value)
    if type(value) == "table" and not seen[value] then
      seen[value] = true
      waiting[#waiting + 1] = value
    elseif values.is_tensor(value) then
      visit(value)
    end
  end
  while waiting[1] do
    for key, item in raw_pairs(table.remove(waiting)) do
      reach(key)
      reach(item)
    end
  end
end

return values
