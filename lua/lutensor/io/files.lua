-- save and load. The extension chooses the format. Names and batches, which the formats lack,
-- go in a JSON text of our own.
local check = require "lutensor.base.check"
local core = require "lutensor.core"
local extensions = require "lutensor.io.extensions"
local tables = require "lutensor.base.tables"
local warning = require "lutensor.base.warning"
local T, private = core.public, core.private

local files = {}

local METADATA_VERSION = 1

---A .t7 file does not say how long a C long was where it was written. That is 4 bytes on Windows
---and on 32-bit systems, which is tried if the usual 8 do not account for the whole file.
---@param path string
local function load_t7(path)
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
  error(not short_ok and short_value:find ": it holds an? " and short_value or value, 0)
end

local FORMATS = {
  npy = { load = private.load_npy, save = private.save_npy },
  npz = { load = private.load_npz, save = private.save_npz },
  safetensors = { load = private.load_safetensors, save = private.save_safetensors },
  t7 = { load = load_t7 },
}

---@param operation "load"|"save"
---@param path any
---@return string
local function format_of(operation, path)
  check.that(type(path) == "string", operation, "path", "a string", path)
  local extension = extensions.of(path)
  if FORMATS[extension] and FORMATS[extension][operation] then return extension end
  local known = operation == "load" and ".npy, .npz, .safetensors or .t7"
    or ".npy, .npz or .safetensors"
  return check.fail(operation, "%s: the extension chooses the format, and must be %s", path, known)
end

---@param given table<string, any>
---@return table<string, any> tensors, string? metadata
local function flatten(given)
  local tensors, names, batches = {}, {}, {}
  local function add(key, tensor)
    if tensors[key] then
      check.fail("save", "the key %s is also that of a batch's part", check.show(key))
    end
    tensors[key] = tensor
  end
  for key, value in pairs(given) do
    check.that(type(key) == "string", "save", "each key", "a string", key)
    if T.is_batch(value) then
      add(key .. ".data", value:rename().data)
      add(key .. ".sizes", value.sizes)
      batches[key] = { dims = value.dims }
    else
      local what = "save: " .. check.show(key)
      add(key, T.is_tensor(value) and value or check.as(what, T.tensor, value))
    end
    names[key] = type(value) == "userdata" and value.names or nil
  end
  if not (next(names) or next(batches)) then return tensors end
  local metadata = { lutensor = METADATA_VERSION, names = names, batches = batches }
  return tensors, check.as("save", private.to_json, metadata)
end

---@param path string
---@param value any
function files.save(path, value, ...)
  check.no_more("save", ...)
  local format = format_of("save", path)
  if format == "npy" then
    if T.is_batch(value) or (type(value) == "table" and type(next(value)) == "string") then
      local remedy = "for a batch or several, save a table as .npz"
      check.fail("save", "a .npy file holds one tensor; %s", remedy)
    end
    check.as("save", FORMATS.npy.save, path, value)
    return
  end
  check.that(type(value) == "table", "save", "value", "a table by name, such as {x = x}", value)
  local tensors, metadata = flatten(value)
  local keys, list = tables.sorted_keys(tensors), {}
  for i, key in ipairs(keys) do
    list[i] = tensors[key]
  end
  check.as("save", FORMATS[format].save, path, keys, list, metadata)
end

---@param tensors table<string, any>
---@param key string
local function take(tensors, key)
  local tensor = tensors[key]
    or error("it lists " .. check.show(key) .. ", which is not in the file", 0)
  tensors[key] = nil
  return tensor
end

---@param value any
---@return table
local function as_table(value)
  return type(value) == "table" and value or error("it is damaged", 0)
end

---@param tensors table<string, any>
---@param json string
local function restore(tensors, json)
  local metadata, batches = private.from_json(json), {}
  if metadata.lutensor ~= METADATA_VERSION then
    local message = "it has version %s, and this lutensor reads version %d"
    error(message:format(check.show(metadata.lutensor), METADATA_VERSION), 0)
  end
  for key, batch in pairs(as_table(metadata.batches)) do
    batches[key] = private.batch_from_sizes(
      take(tensors, key .. ".data"),
      take(tensors, key .. ".sizes"),
      as_table(batch).dims
    )
  end
  for key, batch in pairs(batches) do
    tensors[key] = batch
  end
  for key, names in pairs(as_table(metadata.names)) do
    tensors[key] = take(tensors, key):rename(names)
  end
end

---@param path string
---@param options { mmap: boolean? }?
---@return any
function files.load(path, options, ...)
  local mmap = check.flag("load", check.options("load", options, "mmap", ...), "mmap")
  local value, metadata = check.as("load", FORMATS[format_of("load", path)].load, path, mmap)
  if metadata then check.as("load: " .. path .. ": its metadata", restore, value, metadata) end
  return value
end

return files
