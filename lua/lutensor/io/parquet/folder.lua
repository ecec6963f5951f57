-- A folder of Parquet files, as Spark, Hive, pyarrow and polars write one. The names of the folders
-- within it, such as year=2024, hold columns.
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local formats = require "lutensor.io.formats"
local tables = require "lutensor.base.tables"
local private = require("lutensor.core").private
local pairs = compat.pairs

local folder = {}

local DEEPEST = 32
local NO_VALUE = "__HIVE_DEFAULT_PARTITION__"

---@class lutensor.Folder
---@field paths string[] Of its files.
---@field values table<string, table<string, string>> By path and key. A gap is "" or absent.
---@field keys string[]
---@field has_integers table<string, boolean> By key: all its values are.

---@param text string
---@return string
local function unescaped(text)
  return (
    text:gsub("%%(%x%x)", function(digits)
      return string.char(tonumber(digits, 16))
    end)
  )
end

---Puts part-2 before part-10.
---@param names string[]
---@return string[]
local function in_natural_order(names)
  local by_key, sorted = {}, {}
  for _, name in ipairs(names) do
    local padded = name:gsub("%d+", function(digits)
      return ("0"):rep(20 - #digits) .. digits
    end)
    by_key[padded .. "/" .. name] = name
  end
  for i, key in ipairs(tables.sorted_keys(by_key)) do
    sorted[i] = by_key[key]
  end
  return sorted
end

---@param name string
---@return boolean
local function is_hidden(name)
  return name:find "^%." ~= nil or name:find "^_[^=]*$" ~= nil
end

---@param found lutensor.Folder
---@param values table<string, string> Those of the folder above.
---@param name string
---@return table<string, string>
local function values_within(found, values, name)
  local key, value = name:match "^([^=]+)=(.*)$"
  if not key then return values end
  key = unescaped(key)
  if not tables.places_of(found.keys)[key] then table.insert(found.keys, key) end
  values = tables.deep_copy(values)
  values[key] = value == NO_VALUE and "" or unescaped(value)
  return values
end

---@param found lutensor.Folder
---@param path string
---@param names string[] In it.
---@param values table<string, string>
---@param depth integer
local function walk(found, path, names, values, depth)
  if depth > DEEPEST then error(("it has folders over %d deep"):format(DEEPEST), 0) end
  for _, name in ipairs(in_natural_order(names)) do
    if name == "_delta_log" then
      error("it is a Delta table, whose folder also holds deleted rows; list its files", 0)
    end
    local inner = path .. "/" .. name
    local inner_names = not is_hidden(name) and private.list_folder(inner)
    if inner_names then
      walk(found, inner, inner_names, values_within(found, values, name), depth + 1)
    elseif not is_hidden(name) then
      table.insert(found.paths, inner)
      found.values[inner] = values
    end
  end
end

---Any other file is taken for data, since Hive's have no extension.
local NOTES = tables.places_of { "md", "txt", "json", "yaml", "yml", "html", "py", "crc" }

---@param paths string[]
---@return string[]
local function data_files(paths)
  local chosen = {}
  for _, path in ipairs(paths) do
    if not NOTES[formats.extension_of(path)] then table.insert(chosen, path) end
  end
  return chosen
end

---@param value string
---@return boolean
local function is_integer_or_gap(value)
  return value == "" or value == "0" or (value:find "^%-?[1-9]%d*$" ~= nil and #value <= 15)
end

---@param operation string
---@param path string
---@return lutensor.Folder? found Or nil, if the path is not a folder's.
function folder.find(operation, path)
  local names = check.as(operation, private.list_folder, path)
  if not names then return nil end
  local found = { paths = {}, values = {}, keys = {}, has_integers = {} }
  check.as(operation .. ": " .. path, walk, found, (path:gsub("/$", "")), names, {}, 0)
  found.paths = data_files(found.paths)
  if #found.paths == 0 then
    check.fail(operation, "%s: it is a folder with no Parquet files", path)
  end
  for _, file in ipairs(found.paths) do
    for key, value in pairs(found.values[file]) do
      found.has_integers[key] = found.has_integers[key] ~= false and is_integer_or_gap(value)
    end
  end
  return found
end

return folder
