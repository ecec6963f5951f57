-- The JSON files of encoders and vocabularies: their version, and what JSON itself cannot hold.
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local formats = require "lutensor.io.formats"
local private = require("lutensor.core").private
local pairs = compat.pairs

local document = {}

local FORMAT_VERSION = 1
local BYTE_ORDER_MARK = "\239\187\191"

---@param bytes string
---@return string
local function to_hex(bytes)
  local hex = bytes:gsub(".", function(byte)
    return ("%02x"):format(byte:byte())
  end)
  return hex
end

---@param hex string
---@return string
local function from_hex(hex)
  local bytes = hex:gsub("%x%x", function(digits)
    return string.char(tonumber(digits, 16))
  end)
  return bytes
end

---An infinity, or a string that is not UTF-8, becomes a table of one key. A field that is an empty
---table is left out, since it could be a list or a record; document.take puts it back.
---@param value any
local function escaped(value)
  if value == math.huge then return { infinity = 1 } end
  if value == -math.huge then return { infinity = -1 } end
  if type(value) == "string" and not private.is_utf8(value) then return { hex = to_hex(value) } end
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, item in pairs(value) do
    local is_empty = type(item) == "table" and type(key) == "string" and next(item) == nil
    if not is_empty then copy[key] = escaped(item) end
  end
  return copy
end

---@param record table
---@return boolean
local function has_one_key(record)
  local first = next(record)
  return first ~= nil and next(record, first) == nil
end

---Undoes `escaped`, in place. Numbers become floats, so that arithmetic cannot wrap on Lua 5.3+.
---@param value any
---@return any
local function unescaped(value)
  if type(value) == "number" then return value * 1.0 end
  if type(value) ~= "table" then return value end
  if has_one_key(value) then
    if value.infinity == 1 or value.infinity == -1 then return value.infinity * math.huge end
    if type(value.hex) == "string" then return from_hex(value.hex) end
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
  formats.warn_unless_fit("save", path, formats.extension_of(path), formats.JSON)
  content = escaped(content)
  content.lutensor = holds
  content.format_version = FORMAT_VERSION
  local json = check.as("save", private.to_json, content)
  check.as("save", private.write_text, path, json .. "\n")
end

---@param json string
---@param readers table<string, fun(content: table): userdata>
local function interpret(json, readers)
  json = json:gsub("^" .. BYTE_ORDER_MARK, "")
  local content = private.from_json(json)
  local version = content.format_version
  if check.is_whole(version) and version > FORMAT_VERSION then
    local message = "it has format_version %.0f, and this lutensor reads up to %d; upgrade lutensor"
    error(message:format(version, FORMAT_VERSION), 0)
  end
  local reader = readers[content.lutensor]
  if version ~= FORMAT_VERSION or not reader then
    error("it is not a saved encoder or vocabulary", 0)
  end
  return reader(unescaped(content))
end

---@param path string
---@param readers table<string, fun(content: table): userdata> By what the file holds.
---@return userdata
function document.read(path, readers)
  local json = check.as("load", private.read_text, path)
  return check.as("load: " .. path, interpret, json, readers)
end

---Refuses a file that is being loaded, unless `ok`.
---@param ok any
---@param what string The part of the file, for the message.
function document.expect(ok, what)
  if not ok then error("it is damaged, at " .. what, 0) end
end

---@param value any
---@param form string
---@return boolean
local function fits(value, form)
  local wanted, question_mark = form:match "^(%a+)(%??)$"
  if value == nil then return question_mark == "?" end
  if wanted == "count" then return check.is_whole(value) and value >= 0 and value <= 2 ^ 53 end
  return type(value) == wanted
end

---Checks a value that was read, and gives it with any empty list or record put back. A form is:
---  * the name of a Lua type, or "count", with "?" after it if the value may be absent;
---  * `{ form }`, for a list of such values; or
---  * `{ key = form, ... }`, for a record, which may have other keys too.
---@param value any
---@param form string|table
---@param what string The part of the file, for the message.
---@return any
function document.take(value, form, what)
  if type(form) == "string" then
    document.expect(fits(value, form), what)
    return value
  end
  if value == nil then value = {} end
  document.expect(type(value) == "table", what)
  local item_form = form[1]
  if item_form then
    for i = 1, check.list_length("load", what, value) do
      document.expect(value[i] ~= nil, what)
      value[i] = document.take(value[i], item_form, what)
    end
  else
    for key, field_form in pairs(form) do
      value[key] = document.take(value[key], field_form, key)
    end
  end
  return value
end

return document
