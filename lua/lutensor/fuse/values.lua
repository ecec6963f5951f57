-- The values that pass through a fused function, and patterns of them in which a tensor is a slot.
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local metafield = require("lutensor.base.check").metafield
local unpack = compat.unpack

local values = {}

---@class lutensor.Slot
---@field id integer
local Slot = {}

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

---Whether it is a tree of tensors, simple values and plain tables, so that a copy is as good.
---@param value any
---@param budget integer For the count of values.
---@param seen table?
---@return integer? left Of the budget, or nil if it is not.
function values.is_plain(value, budget, seen)
  if budget <= 0 then return nil end
  if SIMPLE[type(value)] or values.is_tensor(value) then return budget - 1 end
  seen = seen or {}
  if type(value) ~= "table" or getmetatable(value) or seen[value] then return nil end
  seen[value] = true
  local left = budget - 1
  for key, item in next, value do
    left = SIMPLE[type(key)] and values.is_plain(item, left, seen) --[[@as integer]]
    if not left then return nil end
  end
  return left
end

---A copy of a plain value or of a pattern, with each tensor or slot replaced.
---@param value any
---@param replace function
function values.map(value, replace)
  if type(value) == "userdata" or values.is_slot(value) then return replace(value) end
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, item in next, value do
    copy[key] = values.map(item, replace)
  end
  return copy
end

---Whether a value is as a pattern has it. Its tensors go into `slots`.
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
  if type(pattern) == "number" then
    return (pattern == value and 1 / pattern == 1 / value)
      or (pattern ~= pattern and value ~= value)
  end
  if type(pattern) ~= "table" then return pattern == value end
  for key, item in next, pattern do
    if not values.match(item, value[key], slots) then return false end
  end
  for key in next, value do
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
      waiting[#waiting + 1], seen[value] = value, true
    elseif values.is_tensor(value) then
      visit(value)
    end
  end
  while waiting[1] do
    for key, item in next, table.remove(waiting) do
      reach(key)
      reach(item)
    end
  end
end

return values
