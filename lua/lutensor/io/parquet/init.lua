-- Frames from Parquet files, and from folders of them.
local check = require "lutensor.base.check"
local folder = require "lutensor.io.parquet.folder"
local frame = require "lutensor.frame"
local reading = require "lutensor.io.reading"
local several = require "lutensor.io.several"
local tables = require "lutensor.base.tables"
local text = require "lutensor.frame.columns.text"
local with_type = require "lutensor.io.parquet.types"
local core = require "lutensor.core"
local T, private = core.public, core.private

local parquet = { KEYS = "select types" }

---@class lutensor.ParquetFile
---@field operation string
---@field path string
---@field options table
---@field known lutensor.Foreknowledge
---@field folder lutensor.Folder? That it is in.
---@field selected string[]? Once it is open.
---@field stored string[]? Those that are read from the file itself.

---@param file lutensor.ParquetFile
---@param name string
---@return string? use As open_parquet takes it.
local function use_of(file, name)
  local type = reading.type_of(file.options, file.known, name)
  if type == "text" or type == "time" then return type end
  local needs_numbers = (file.known.as_numbers or {})[name] or (type or ""):find "float"
  return needs_numbers and "arithmetic" or nil
end

---@param file lutensor.ParquetFile
---@param in_file string[] The names of its columns.
---@return integer[] places, table<integer, string> uses
local function choose_columns(file, in_file)
  local names, place_of = tables.copy_list(in_file), tables.places_of(in_file)
  for _, key in ipairs(file.folder and file.folder.keys or {}) do
    if not place_of[key] then table.insert(names, key) end
  end
  local subject = file.operation
  if file.known.may_lack_columns then subject = subject .. ": " .. file.path end
  if file.known.check_names then file.known.check_names(names) end
  file.selected, file.stored = reading.selection(subject, file.options, names), {}
  reading.check_typed_names(subject, file.options, names)
  for _, name in ipairs(file.selected) do
    if place_of[name] then table.insert(file.stored, name) end
  end
  if #file.stored == 0 and #file.selected > 0 then file.stored = { in_file[1] } end -- to count rows
  local places, uses = {}, {}
  for i, name in ipairs(file.stored) do
    places[i], uses[i] = place_of[name], use_of(file, name)
  end
  return places, uses
end

---@param file lutensor.ParquetFile
---@param key string
---@param rows integer
---@param type string?
local function column_of_folder(file, key, rows, type)
  local value = file.folder.values[file.path][key] or ""
  local one = text.new { value }
  if not type and file.folder.has_integers[key] then
    one = one:to(value == "" and "float64" or "int64")
  end
  return one[T.ones({ rows }, { dtype = "int32" })]
end

---@param file lutensor.ParquetFile
---@param reader any
---@param limit integer?
---@return userdata frame
local function read_frame(file, reader, limit)
  local operation = file.operation
  local parts, rows =
    check.as(operation, private.read_parquet, file.path, reader, file.stored, limit)
  if rows ~= limit then reader:free() end
  local stored = frame.state_of(operation, frame.from_parts(file.stored, parts, rows)).columns
  local columns = {}
  for _, name in ipairs(file.selected) do
    local type = reading.type_of(file.options, file.known, name)
    local column = stored[name] or column_of_folder(file, name, rows, type)
    columns[name] = with_type(operation .. ": " .. file.path, name, column, type)
  end
  return frame.from_columns(file.selected, columns, rows)
end

---@param file lutensor.ParquetFile
---@return any reader
local function open(file)
  reading.check_types(file.operation, file.options.types)
  return check.as(file.operation, private.open_parquet, file.path, function(in_file)
    return choose_columns(file, in_file)
  end)
end

---The module for single files.
---@param found lutensor.Folder? That they are in.
---@param outer lutensor.Foreknowledge What is known of them all.
---@return lutensor.FrameModule
local function files_in(found, outer)
  local module = { KEYS = parquet.KEYS }

  local function file_of(operation, path, options, known)
    known = tables.deep_copy(known)
    known.as_numbers = outer.as_numbers
    known.as_text = setmetatable(known.as_text or {}, { __index = outer.as_text })
    return { operation = operation, path = path, options = options, known = known, folder = found }
  end

  function module.read(...)
    local file = file_of(...)
    local reader = open(file)
    return reading.guard(reader, read_frame, file, reader)
  end

  function module.scan(...)
    local file = file_of(...)
    local limit = reading.rows(file.operation, file.options)
    local reader = open(file)
    local function read_some()
      return reading.guard(reader, read_frame, file, reader, limit)
    end
    return reading.frames(read_some, limit), reader
  end

  return module
end

---@param operation string
---@param path string
---@param options table
---@param known lutensor.Foreknowledge
---@return userdata frame
function parquet.read(operation, path, options, known)
  local found = folder.find(operation, path)
  local module = files_in(found, known)
  if found then return several.read_list(operation, module, found.paths, options) end
  return module.read(operation, path, options, known)
end

---@param operation string
---@param path string
---@param options table
---@param known lutensor.Foreknowledge
---@return (fun(): userdata?) frames, any reader
function parquet.scan(operation, path, options, known)
  local found = folder.find(operation, path)
  local module = files_in(found, known)
  if found then return several.scan_list(operation, module, found.paths, options) end
  return module.scan(operation, path, options, known)
end

---@param path string|string[]
---@param options table?
---@return userdata frame
function parquet.read_parquet(path, options, ...)
  return several.read("read_parquet", parquet, path, options, ...)
end

---@param path string|string[]
---@param options table?
---@return fun(): userdata?
function parquet.scan_parquet(path, options, ...)
  return several.scan("scan_parquet", parquet, path, options, ...)
end

return parquet
