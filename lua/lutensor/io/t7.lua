-- Torch7's .t7 files, which are only read.
local check = require "lutensor.base.check"
local private = require("lutensor.core").private
local warning = require "lutensor.base.warning"

local t7 = {}

---A .t7 file does not say how long a C long was where it was written. That is 4 bytes on Windows
---and on 32-bit systems, which is tried if the usual 8 do not account for the whole file.
---@param path string
local function parse(path)
  local ok, value, is_whole = pcall(private.parse_t7, path, false)
  if ok and is_whole then return value end
  local short_ok, short_value, short_is_whole = pcall(private.parse_t7, path, true)
  if short_ok and short_is_whole then
    warning.issue("load", path .. ": it was read with 4-byte longs, as Windows writes them")
    return short_value
  end
  if ok then return value end
  -- Each way may fail by misreading the sizes, but only the right way gets as far as a class
  -- or a function that follows a tensor.
  local short_got_further = not short_ok and short_value:find ": it holds an? "
  error(short_got_further and short_value or value, 0)
end

---@param path string
---@param select string[]?
function t7.load(path, _, select)
  local value = check.as("load", parse, path)
  if not select then return value end
  if type(value) ~= "table" then
    check.fail("load", "%s holds no table, so select has no use", path)
  end
  local chosen = {}
  for _, key in ipairs(select) do
    if value[key] == nil then
      check.fail("load", "select: there is no member %s", check.show(key))
    end
    chosen[key] = value[key]
  end
  return chosen
end

return t7
