-- The JSON files of encoders and vocabularies: their version, and checks of what they hold.
local T = require("lutensor.core").public
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local formats = require "lutensor.io.formats"
local json_file = require "lutensor.features.json_file"
local pool = require "lutensor.frame.columns.pool"
local pairs = compat.pairs

local document = {}

local NEWEST_VERSIONS = { encoder = 2, vocab = 1 }

---@param path string
---@param holds "encoder"|"vocab"
---@param version integer
---@param content table
function document.write(path, holds, version, content)
  check.that(type(path) == "string", "save", "path", "a string", path)
  formats.warn_unless_fit("save", path, formats.extension_of(path), formats.JSON)
  content.lutensor = holds
  content.format_version = version
  json_file.write(path, content)
end

---@param content any
---@param readers table<string, fun(content: table): userdata>
local function interpret(content, readers)
  if type(content) ~= "table" then content = {} end
  local version = content.format_version
  local newest = NEWEST_VERSIONS[content.lutensor] or NEWEST_VERSIONS.encoder
  if check.is_whole(version) and version > newest then
    local message = "it has format_version %.0f, and this lutensor reads up to %d; upgrade lutensor"
    error(message:format(version, newest), 0)
  end
  local reader = readers[content.lutensor]
  if not (reader and check.is_whole(version) and version >= 1) then
    error("it is not a saved encoder or vocabulary", 0)
  end
  return reader(content)
end

---@param path string
---@param readers table<string, fun(content: table): userdata> By what the file holds.
---@return userdata
function document.read(path, readers)
  local content = json_file.read(path) -- which checks the path
  return check.as("load: " .. path, interpret, content, readers)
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

---@param value any
---@param form "strings"|"numbers"|"counts"
---@param what string
---@return any
local function take_in_c(value, form, what)
  if form == "strings" then
    return json_file.is_pool(value) and value
      or pool.of_list(document.take(value, { "string" }, what))
  end
  if not T.is_tensor(value) then value = T.tensor(document.take(value, { "number" }, what)) end
  document.expect(value.ndim == 1 and value.dtype == "float64", what)
  if form == "numbers" then return value end
  document.expect(value:eq(value:clamp(0, 2 ^ 53):floor()):all(), what)
  return value:to "int64"
end

---Checks a value that was read, and gives it with any empty list or record put back. A form is:
---  * the name of a Lua type, or "count", with "?" after it if the value may be absent;
---  * "strings" for a list that is given as a pool, and "numbers" or "counts" for a vector;
---  * `{ form }`, for a list of such values; or
---  * `{ key = form, ... }`, for a record, which may have other keys too.
---@param value any
---@param form string|table
---@param what string The part of the file, for the message.
---@return any
function document.take(value, form, what)
  if form == "strings" or form == "numbers" or form == "counts" then
    return take_in_c(value, form, what)
  end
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
