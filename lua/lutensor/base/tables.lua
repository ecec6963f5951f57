-- Copying and sorting plain tables.
local compat = require "lutensor.base.compat"
local private = require("lutensor.core").private
local pairs = compat.pairs

local tables = {}

local DEEPEST_COPY = 6

---@param list table
---@return table
function tables.copy_list(list)
  local copy = {}
  for i = 1, #list do
    copy[i] = list[i]
  end
  return copy
end

---@param list any[]
---@return table<any, integer> places Of each entry.
function tables.places_of(list)
  local places = {}
  for place, item in ipairs(list) do
    places[item] = place
  end
  return places
end

---In place.
---@param list any[]
function tables.reverse(list)
  for i = 1, math.floor(#list / 2) do
    local mirror = #list + 1 - i
    list[i], list[mirror] = list[mirror], list[i]
  end
end

---Whether the value is a plain table that has keys, all of which are strings.
---@param value any
---@return boolean
function tables.has_string_keys(value)
  if type(value) ~= "table" or getmetatable(value) then return false end
  for key in pairs(value) do
    if type(key) ~= "string" then return false end
  end
  return next(value) ~= nil
end

---Tables below the deepest level are shared, so a cycle does no harm.
---@generic V
---@param value V
---@param levels integer? By default, more than any valid options or statistics have.
---@return V
function tables.deep_copy(value, levels)
  if type(value) ~= "table" or levels == 0 then return value end
  local copy = {}
  for key, item in pairs(value) do
    copy[key] = tables.deep_copy(item, (levels or DEEPEST_COPY) - 1)
  end
  return copy
end

---@param set table<string, any>
---@return string[] keys Sorted bytewise.
function tables.sorted_keys(set)
  local keys = {}
  for key in pairs(set) do
    keys[#keys + 1] = key
  end
  return tables.sorted(keys)
end

---Bytewise, where table.sort would go by the locale.
---@param strings string[] Distinct.
---@return string[]
function tables.sorted(strings)
  -- These are the levels of the strings as a text column, where "" is missing and so has none.
  local _, pool = private.encode_text(strings)
  local _, levels = private.find_levels(pool)
  local sorted = private.pool_to_list(levels)
  if #sorted < #strings then table.insert(sorted, 1, "") end
  return sorted
end

return tables
