-- Plain data as it would be written in Lua. Two values are alike if they read the same.
local private = require("lutensor.core").private
local tables = require "lutensor.base.tables"

---@param value any A string, a number, a boolean, or a list or a record of those.
---@return string
local function literal(value)
  if type(value) == "string" then return ("%q"):format(value) end
  if type(value) == "number" then return private.number_text(value) end
  if type(value) ~= "table" then return tostring(value) end
  local items = {}
  if value[1] == nil then
    for i, key in ipairs(tables.sorted_keys(value)) do
      items[i] = key .. " = " .. literal(value[key])
    end
  end
  for i, item in ipairs(value) do
    items[i] = literal(item)
  end
  return "{" .. table.concat(items, ", ") .. "}"
end

return literal
