-- What differs between the Luas that the library runs on.
local compat = {}

---@type fun(list: table, first: integer?, last: integer?): ...
compat.unpack = rawget(_G, "unpack") or rawget(table, "unpack")

---@return { n: integer }
function compat.pack(...)
  return { n = select("#", ...), ... }
end

-- LuaJIT of early 2022, which Debian 12 has, sometimes compiles a loop over `next` itself to code
-- that crashes: https://github.com/LuaJIT/LuaJIT/issues/829. A loop over another function is safe.
local function step(list, key)
  return next(list, key)
end

local lua_pairs = pairs -- luacheck: ignore

---What the library uses in place of Lua's `pairs`.
---@generic K, V
---@param list table<K, V>
---@return fun(list: table<K, V>, key: K?): K, V
---@return table<K, V>
---@return any
function compat.pairs(list)
  local iterator, state, first = lua_pairs(list)
  return iterator == next and step or iterator, state, first
end

---The same, but it runs no `__pairs` metamethod.
---@generic K, V
---@param list table<K, V>
---@return fun(list: table<K, V>, key: K?): K, V
---@return table<K, V>
function compat.raw_pairs(list)
  return step, list
end

---Formats one number with a point, where PUC Lua would take the locale's decimal mark.
---@param pattern string A single conversion, such as "%.4g".
---@param value number
---@return string
function compat.float_text(pattern, value)
  return (pattern:format(value):gsub("[^0-9a-z+-]+", "."))
end

return compat
