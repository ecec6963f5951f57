-- For the formats that hold tensors by name. Dims' names and batches, which those formats lack, go
-- in a JSON text of our own.
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local tables = require "lutensor.base.tables"
local pairs = compat.pairs
local T, private = core.public, core.private

local bundle = {}

local METADATA_VERSION = 1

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

---@param write fun(path: string, keys: string[], tensors: any[], metadata: string?)
---@param path string
---@param value any
function bundle.save(write, path, value)
  check.that(type(value) == "table", "save", "value", "a table by name, such as {x = x}", value)
  local tensors, metadata = flatten(value)
  local keys = tables.sorted_keys(tensors)
  local in_order = {}
  for i, key in ipairs(keys) do
    in_order[i] = tensors[key]
  end
  check.as("save", write, path, keys, in_order, metadata)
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

---@param read fun(path: string, mmap: boolean?): table<string, any>, string?
---@param path string
---@param mmap boolean?
---@return table<string, any>
function bundle.load(read, path, mmap)
  local tensors, metadata = check.as("load", read, path, mmap)
  if metadata then check.as("load: " .. path .. ": its metadata", restore, tensors, metadata) end
  return tensors
end

return bundle
