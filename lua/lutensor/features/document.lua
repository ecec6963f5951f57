-- The JSON files of encoders and vocabularies: their version, and what JSON itself cannot hold.
local check = require "lutensor.base.check"
local extensions = require "lutensor.io.extensions"
local private = require("lutensor.core").private

local document = {}

local FORMAT_VERSION = 1

---An infinity, or a string that is not UTF-8, becomes a table. An empty list is left out.
---@param value any
local function escaped(value)
  if value == math.huge or value == -math.huge then return { infinity = value > 0 and 1 or -1 } end
  if type(value) == "string" and not private.is_utf8(value) then
    local hex = value:gsub(".", function(c)
      return ("%02x"):format(c:byte())
    end)
    return { hex = hex }
  end
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, item in pairs(value) do
    local is_empty = type(item) == "table" and type(key) == "string" and next(item) == nil
    if not is_empty then copy[key] = escaped(item) end
  end
  return copy
end

---Numbers become floats, so that arithmetic on them cannot wrap on Lua 5.3+.
---@param value any
local function unescaped(value)
  if type(value) == "number" then return value * 1.0 end
  if type(value) ~= "table" then return value end
  local escape = next(value, (next(value))) == nil and value or {} -- which has only one key
  if escape.infinity == 1 or escape.infinity == -1 then return escape.infinity * math.huge end
  if type(escape.hex) == "string" then
    return (
      escape.hex:gsub("%x%x", function(digits)
        return string.char(tonumber(digits, 16))
      end)
    )
  end
  for key, item in pairs(value) do
    value[key] = unescaped(item)
  end
  return value
end

---@param path string
---@param holds "encoder"|"vocab"
---@param content table
function document.write(path, holds, content)
  check.that(type(path) == "string", "save", "path", "a string", path)
  extensions.warn_unless_fit("save", path, extensions.of(path), "JSON")
  content = escaped(content)
  content.lutensor, content.format_version = holds, FORMAT_VERSION
  check.as("save", private.write_text, path, check.as("save", private.to_json, content) .. "\n")
end

---@param json string
---@param readers table<string, fun(content: table): userdata>
local function interpret(json, readers)
  local content = private.from_json((json:gsub("^\239\187\191", ""))) -- a byte order mark
  local version = content.format_version
  if check.is_whole(version) and version > FORMAT_VERSION then
    local message = "it has format_version %.0f, and this lutensor reads up to %d; upgrade lutensor"
    error(message:format(version, FORMAT_VERSION), 0)
  end
  if version ~= FORMAT_VERSION or not readers[content.lutensor or false] then
    error("it is not a saved encoder or vocabulary", 0)
  end
  return readers[content.lutensor](unescaped(content))
end

---@param path string
---@param readers table<string, fun(content: table): userdata> By what the file holds.
---@return userdata
function document.read(path, readers)
  local json = check.as("load", private.read_text, path)
  return check.as("load: " .. path, interpret, json, readers)
end

---@param ok any
---@param what string
function document.expect(ok, what)
  if not ok then error("it is damaged, at " .. what, 0) end
end

---Checks a value that was read, and gives it with any empty list or record put back.
---@param value any
---@param form string|table A type, or "count", with "?" if it may be absent; { form }; or a record.
---@param what string
---@return any
function document.take(value, form, what)
  if type(form) == "string" then
    local wanted, optional = form:match "^(%a+)(%??)$"
    local fits = type(value) == wanted
      or (wanted == "count" and check.is_whole(value) and value >= 0 and value <= 2 ^ 53)
    document.expect(fits or (value == nil and optional ~= ""), what)
    return value
  end
  value = value == nil and {} or value
  document.expect(type(value) == "table", what)
  if not form[1] then
    for key, inner in pairs(form) do
      value[key] = document.take(value[key], inner, key)
    end
    return value
  end
  for i = 1, check.list_length("load", what, value) do
    document.expect(value[i] ~= nil, what)
    value[i] = document.take(value[i], form[1], what)
  end
  return value
end

return document
