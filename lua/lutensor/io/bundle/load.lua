-- Loading a table from a format that holds tensors by name, with what our metadata adds to them.
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local strings = require "lutensor.io.strings"
local tables = require "lutensor.base.tables"
local private = require("lutensor.core").private
local pairs = compat.pairs

local NEWEST_VERSION = 2

---@class lutensor.Metadata
---@field names table<string, any>
---@field batches table<string, table>
---@field strings string[]
---@field nested string[][]

---@param value any
---@return table
local function as_table(value)
  return type(value) == "table" and value or error("it is damaged", 0)
end

---@param json string?
---@return lutensor.Metadata
local function parse(json)
  if not json then return { names = {}, batches = {}, strings = {}, nested = {} } end
  local given = private.from_json(json)
  if given.lutensor ~= 1 and given.lutensor ~= NEWEST_VERSION then
    local message = "it has version %s, and this lutensor reads up to version %d"
    error(message:format(check.show(given.lutensor), NEWEST_VERSION), 0)
  end
  local metadata = { names = as_table(given.names), batches = as_table(given.batches) }
  metadata.strings = check.strings("load", "strings", as_table(given.strings or {}))
  metadata.nested = {}
  for i, path in ipairs(as_table(given.nested or {})) do
    metadata.nested[i] = check.strings("load", "nested", as_table(path))
    if #path < 2 then error("it is damaged", 0) end
  end
  return metadata
end

---Gives false for a member that was not wanted.
---@param members table<string, any>
---@param key string
local function take(members, key)
  local member = members[key]
  if member == nil then error("it lists " .. check.show(key) .. ", which is not in the file", 0) end
  members[key] = nil
  return member
end

---@param members table<string, any>
---@param metadata lutensor.Metadata
local function restore_batches(members, metadata)
  local batches = {}
  for key, batch in pairs(metadata.batches) do
    local data, sizes = take(members, key .. ".data"), take(members, key .. ".sizes")
    batches[key] = data and sizes and private.batch_from_sizes(data, sizes, as_table(batch).dims)
  end
  for key, batch in pairs(batches) do
    members[key] = batch
  end
end

---@param members table<string, any>
---@param path string[]
---@param value any
local function put_nested(members, path, value)
  local within = members
  for depth = 1, #path - 1 do
    within[path[depth]] = within[path[depth]] or {}
    within = as_table(within[path[depth]])
  end
  if within[path[#path]] then error("it is damaged", 0) end
  within[path[#path]] = value
end

---@param members table<string, any> With false for those that were not wanted.
---@param metadata lutensor.Metadata
local function restore(members, metadata)
  restore_batches(members, metadata)
  for key, names in pairs(metadata.names) do
    local member = take(members, key)
    members[key] = member and member:rename(names)
  end
  for _, key in ipairs(metadata.strings) do
    local bytes = take(members, key)
    members[key] = bytes and (bytes.ndim == 1 and bytes:bytes() or strings.unpad(bytes))
  end
  local nested = {}
  for i, path in ipairs(metadata.nested) do
    nested[i] = take(members, table.concat(path, "."))
  end
  for i, path in ipairs(metadata.nested) do
    if nested[i] then put_nested(members, path, nested[i]) end
  end
end

---For each name that `select` may give, the keys of the values that it stands for.
---@param members table<string, false>
---@param metadata lutensor.Metadata
---@return table<string, string[]>
local function selectable(members, metadata)
  local keys_of = {}
  restore_batches(members, metadata)
  for key in pairs(members) do
    keys_of[key] = { key }
  end
  for _, path in ipairs(metadata.nested) do
    for depth = 1, #path - 1 do
      local outer = table.concat(path, ".", 1, depth)
      keys_of[outer] = keys_of[outer] or {}
      table.insert(keys_of[outer], table.concat(path, "."))
    end
  end
  return keys_of
end

---@param read function The C core's.
---@param path string
---@param select string[]
---@return string[] wanted The names of members.
local function members_for(read, path, select)
  local subject = "load: " .. path .. ": its metadata"
  local members, _, json = check.as("load", read, path, false, {})
  local metadata = check.as(subject, parse, json)
  local keys_of = check.as(subject, selectable, members, metadata)
  local wanted = {}
  for _, name in ipairs(select) do
    if not keys_of[name] then check.no_such("load", "select: there is no member", name, keys_of) end
    for _, key in ipairs(keys_of[name]) do
      if metadata.batches[key] then
        wanted[key .. ".data"], wanted[key .. ".sizes"] = true, true
      else
        wanted[key] = true
      end
    end
  end
  return tables.sorted_keys(wanted)
end

---@param read function The C core's.
---@param path string
---@param mmap boolean?
---@param select string[]?
---@return table<string, any>
return function(read, path, mmap, select)
  local wanted = select and members_for(read, path, select)
  local members, are_text, json = check.as("load", read, path, mmap or false, wanted)
  for key, is_text in pairs(are_text) do
    local subject = ("load: %s: member %s"):format(path, check.show(key))
    if is_text then members[key] = check.as(subject, strings.unpad, members[key]) end
  end
  local subject = "load: " .. path .. ": its metadata"
  check.as(subject, restore, members, check.as(subject, parse, json))
  for key, member in pairs(members) do
    if not member then members[key] = nil end
  end
  return members
end
