-- What differs between the Luas that the library runs on.
local compat = {}

---@type fun(list: table, first: integer?, last: integer?): ...
compat.unpack = rawget(_G, "unpack") or rawget(table, "unpack")

---@return { n: integer }
function compat.pack(...)
  return { n = select("#", ...), ... }
end

---Formats one number with a point, where PUC Lua would take the locale's decimal mark.
---@param pattern string A single conversion, such as "%.4g".
---@param value number
---@return string
function compat.float_text(pattern, value)
  return (pattern:format(value):gsub("[^0-9a-z+-]+", "."))
end

return compat
