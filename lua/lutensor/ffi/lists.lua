-- Reading short lists without a loop. They are read with `next`, so that no stray key is missed.
local lists = {}

local next, type = next, type

---@param list table
---@return integer? count Or nil, unless the table has one to four entries and no other keys.
---@return any, any, any, any entries With 0 for each that is past the last.
function lists.entries_of(list)
  local key1, first = next(list)
  if key1 ~= 1 then return nil end
  local key2, second = next(list, 1)
  if key2 == nil then return 1, first, 0, 0, 0 end
  if key2 ~= 2 then return nil end
  local key3, third = next(list, 2)
  if key3 == nil then return 2, first, second, 0, 0 end
  if key3 ~= 3 then return nil end
  local key4, fourth = next(list, 3)
  if key4 == nil then return 3, first, second, third, 0 end
  if key4 ~= 4 or next(list, 4) ~= nil then return nil end
  return 4, first, second, third, fourth
end

---@return boolean
function lists.are_numbers(a, b, c, d)
  return type(a) == "number" and type(b) == "number" and type(c) == "number" and type(d) == "number"
end

return lists
