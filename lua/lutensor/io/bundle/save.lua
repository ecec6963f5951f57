-- Saving a table in a format that holds tensors by name. What such formats lack goes in a JSON text
-- of our own, which docs/files.md describes.
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local sparse = require "lutensor.frame.sparse"
local strings = require "lutensor.io.strings"
local tables = require "lutensor.base.tables"
local text = require "lutensor.frame.columns.text"
local pairs = compat.pairs
local T, private = core.public, core.private

local DEEPEST = 16

---A table, on its way to being flat.
---@class lutensor.Flattening
---@field has_strings boolean The format can say that a member holds strings.
---@field tensors table<string, any>
---@field are_text table<string, true> The format is to say so.
---@field taken table<string, true> The keys of members and of batches.
---@field metadata { names: table, batches: table, strings: string[], nested: string[][] }

---@param flat lutensor.Flattening
---@param key string
local function claim(flat, key)
  if flat.taken[key] then
    local message = "the key %s is also that of a batch's part, or of a nested table's"
    check.fail("save", message, check.show(key))
  end
  flat.taken[key] = true
end

---@param flat lutensor.Flattening
---@param key string
---@param batch any
local function add_batch(flat, key, batch)
  claim(flat, key .. ".data")
  claim(flat, key .. ".sizes")
  flat.tensors[key .. ".data"] = batch:rename().data
  flat.tensors[key .. ".sizes"] = batch.sizes
  flat.metadata.batches[key] = { dims = batch.dims }
end

---@param flat lutensor.Flattening
---@param key string
---@param value any A string, or text.
local function add_strings(flat, key, value)
  local is_one = type(value) == "string"
  local is_native = flat.has_strings and not (is_one and value:byte(-1) == 0)
  if is_native then
    local padded = strings.pad(is_one and text.new { value } or value, true)
    flat.tensors[key] = is_one and padded:select(1, 1) or padded
    flat.are_text[key] = true
  else
    flat.tensors[key] = is_one and strings.to_bytes(value) or strings.pad(value, false)
    table.insert(flat.metadata.strings, key)
  end
end

---@param flat lutensor.Flattening
---@param key string
---@param value any
local function add_value(flat, key, value)
  if type(value) == "table" and type(value[1]) == "string" then value = text.new(value) end
  if type(value) == "string" or text.is_text(value) then return add_strings(flat, key, value) end
  if T.is_batch(value) then
    add_batch(flat, key, value)
  else
    flat.tensors[key] = T.is_tensor(value) and value or T.tensor(value)
  end
  flat.metadata.names[key] = type(value) == "userdata" and value.names or nil
end

---@param flat lutensor.Flattening
---@param given table<string, any>
---@param outer string[] The keys that lead to it.
local function add_table(flat, given, outer)
  if #outer >= DEEPEST then
    check.fail("save", "its tables are nested over %d deep, or one holds itself", DEEPEST)
  end
  given = sparse.as_saved(given, flat.has_strings and #outer == 0)
  for key in pairs(given) do
    check.that(type(key) == "string", "save", "each key", "a string", key)
  end
  for _, key in ipairs(tables.sorted_keys(given)) do
    local value, path = given[key], tables.copy_list(outer)
    table.insert(path, key)
    if type(value) == "table" and value[1] == nil and next(value) ~= nil then
      add_table(flat, value, path)
    else
      local flat_key = table.concat(path, ".")
      claim(flat, flat_key)
      check.as("save: " .. check.show(flat_key), add_value, flat, flat_key, value)
      if #path > 1 then table.insert(flat.metadata.nested, path) end
    end
  end
end

---A table that needs nothing of version 2 is written in version 1, which any release opens.
---@param metadata table
---@return string?
local function json_of(metadata)
  metadata.lutensor = 2
  if #metadata.strings == 0 and #metadata.nested == 0 then
    if not (next(metadata.names) or next(metadata.batches)) then return nil end
    metadata = { lutensor = 1, names = metadata.names, batches = metadata.batches }
  end
  return check.as("save", private.to_json, metadata)
end

---@param write function The C core's.
---@param has_strings boolean Whether the format can say that a member holds strings.
---@param path string
---@param value any
return function(write, has_strings, path, value)
  check.that(type(value) == "table", "save", "value", "a table by name, such as {x = x}", value)
  local flat = { has_strings = has_strings, tensors = {}, are_text = {}, taken = {} }
  flat.metadata = { names = {}, batches = {}, strings = {}, nested = {} }
  add_table(flat, value, {})
  local keys = tables.sorted_keys(flat.tensors)
  local tensors, are_text = {}, {}
  for i, key in ipairs(keys) do
    tensors[i], are_text[i] = flat.tensors[key], flat.are_text[key] or false
  end
  check.as("save", write, path, keys, tensors, are_text, json_of(flat.metadata))
end
