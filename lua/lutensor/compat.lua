-- What has a different name, or is absent, in some of the Luas that the library runs on.
local compat = {}

---@type fun(list: table, first: integer?, last: integer?): ...
compat.unpack = rawget(_G, "unpack") or rawget(table, "unpack")

return compat
