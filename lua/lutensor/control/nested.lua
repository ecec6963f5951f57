-- The values that control flow passes around: tensors, batches, Lua values, and tables of them.
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local pairs = compat.pairs

local nested = {}

local DEEPEST = 16

---@param value any
---@return boolean
function nested.is_tensor_or_batch(value)
  return type(value) == "userdata" and getmetatable(value) == core.metatable
end

---Applies fn to each tensor or batch in a value, which may be a table of values. A table that this
---does not change is given back itself, not copied.
---@param value any
---@param fn function
---@param depth integer?
function nested.map_tensors(value, fn, depth)
  if nested.is_tensor_or_batch(value) then return fn(value) end
  if type(value) ~= "table" or getmetatable(value) or depth == DEEPEST then return value end
  local mapped, changed = {}, false
  for key, item in pairs(value) do
    mapped[key] = nested.map_tensors(item, fn, (depth or 0) + 1)
    changed = changed or not rawequal(mapped[key], item)
  end
  return changed and mapped or value
end

---A result in parts, each from some of the examples.
---@class lutensor.Parts
---@field values any[]
---@field ids any[] For each value, its examples.

---@param parts lutensor.Parts
function nested.add_part(parts, ids, value)
  local k = #parts.ids + 1 -- a value may be nil, so the ids keep the count
  parts.ids[k] = ids
  parts.values[k] = value
end

---@return lutensor.Parts
function nested.no_parts()
  return { values = {}, ids = {} }
end

---The same parts of one entry, for parts that are tables.
---@param parts lutensor.Parts
---@param key any
---@return lutensor.Parts
function nested.entries_at(parts, key)
  local values = {}
  for k, value in ipairs(parts.values) do
    values[k] = value[key]
  end
  return { values = values, ids = parts.ids }
end

local NUMERIC = { number = true, boolean = true, cdata = true }

---@param value any
---@return boolean
function nested.is_data(value)
  return NUMERIC[type(value)] or nested.is_tensor_or_batch(value)
end

---@param name string The operation.
---@param a any
---@param b any
local function check_alike(name, a, b)
  if rawequal(a, b) or (nested.is_data(a) and nested.is_data(b)) then return end
  if type(a) == "table" and type(b) == "table" and not getmetatable(a) then return end
  local message = "a result is %s for some examples, but %s for others"
  check.fail(name, message, check.show(a), check.show(b))
end

---@param tables table[]
---@return table<any, boolean>
local function keys_of_any(tables)
  local keys = {}
  for _, one in ipairs(tables) do
    for key in pairs(one) do
      keys[key] = true
    end
  end
  return keys
end

---Puts the parts together with `combine`, entry by entry if they are tables.
---@param name string The operation.
---@param combine function
---@param parts lutensor.Parts
---@param count integer Of examples.
---@param depth integer?
function nested.assemble(name, combine, parts, count, depth)
  local first = parts.values[1]
  for k = 1, #parts.ids do
    check_alike(name, first, parts.values[k])
  end
  if nested.is_data(first) then return check.as(name, combine, parts.values, parts.ids, count) end
  if type(first) ~= "table" or getmetatable(first) then return first end
  if depth == DEEPEST then check.fail(name, "a result is nested too deep, or holds itself") end
  local whole = {}
  for key in pairs(keys_of_any(parts.values)) do
    local entries = nested.entries_at(parts, key)
    whole[key] = nested.assemble(name, combine, entries, count, (depth or 0) + 1)
  end
  return whole
end

return nested
