-- Plain data as a JSON file. A pool or a vector is written as a list, and a long one comes back as
-- what it was: millions of categories would take ten times their size as Lua or JSON values.
--
-- So a long list is written in slices, one to a line, and the JSON library takes a slice at a time.
-- A tab after the opening bracket marks such a list. To any other reader, all that is white space.
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local pool = require "lutensor.frame.columns.pool"
local T, private = core.public, core.private
local pairs = compat.pairs

local json_file = {}

local SLICE = 2 ^ 14 -- entries
local MOST_READ_AT_ONCE = 2 ^ 20 -- bytes
local LONG_LIST_START = "[\t"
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

---@param value any
---@return boolean
function json_file.is_pool(value)
  return type(value) == "table" and type(value.handle) == "userdata"
end

---@param value any
---@return integer? length If it is a pool or a vector.
local function length_in_c(value)
  if json_file.is_pool(value) then return value.count end
  return type(value) == "userdata" and #value or nil
end

---@param value any A pool or a vector.
---@param first integer
---@return any[]
local function slice_of(value, first)
  local places =
    T.range(first, math.min(first + SLICE - 1, length_in_c(value)), { dtype = "int64" })
  if json_file.is_pool(value) then return pool.to_list(pool.take(value, places)) end
  return value[places]:totable()
end

---An infinity, or a string that is not UTF-8, becomes a table of one key. So does a long list,
---which is added to `long`. A field that is an empty table is left out, since it could be a list or
---a record; document.take puts it back.
---@param value any
---@param long any[]
local function escaped(value, long)
  if value == math.huge then return { infinity = 1 } end
  if value == -math.huge then return { infinity = -1 } end
  if type(value) == "string" and not private.is_utf8(value) then return { hex = to_hex(value) } end
  local length = length_in_c(value)
  if length and length > SLICE then
    table.insert(long, value)
    return { long_list = #long }
  end
  if length then value = length > 0 and slice_of(value, 1) or {} end
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, item in pairs(value) do
    copy[key] = escaped(item, long)
    if type(key) == "string" and type(copy[key]) == "table" and next(copy[key]) == nil then
      copy[key] = nil
    end
  end
  return copy
end

---@param add fun(text: string)
---@param value any A pool or a vector.
local function write_long_list(add, value)
  local count = length_in_c(value)
  add(LONG_LIST_START .. "\n")
  for first = 1, count, SLICE do
    local slice = slice_of(value, first)
    local ok, json = pcall(private.to_json, slice) -- few need escapes
    if not ok then json = private.to_json(escaped(slice, {})) end
    add(json:sub(2, -2) .. (first + SLICE <= count and ",\n" or "\n]"))
  end
end

---@param file userdata
---@param path string
---@param content table
local function write_to(file, path, content)
  local function add(text)
    private.add_text(path, file, text)
  end
  local long, written = {}, 0
  local json = private.to_json(escaped(content, long))
  for start, place, after in json:gmatch '(){"long_list":(%d+)}()' do
    add(json:sub(written + 1, start - 1))
    write_long_list(add, long[tonumber(place)])
    written = after - 1
  end
  add(json:sub(written + 1) .. "\n")
  private.add_text(path, file)
end

---@param path string
---@param content table
function json_file.write(path, content)
  local file = check.as("save", private.open_text, path)
  local ok, fault = pcall(write_to, file, path, content)
  file:free()
  if not ok then check.blame("save", fault) end
end

---@param record table
---@return boolean
local function has_one_key(record)
  local first = next(record)
  return first ~= nil and next(record, first) == nil
end

---Undoes `escaped`, in place. Numbers become floats, so that arithmetic cannot wrap on Lua 5.3+.
---@param value any
---@param long any[]
---@return any
local function unescaped(value, long)
  if type(value) == "number" then return value * 1.0 end
  if type(value) ~= "table" then return value end
  if has_one_key(value) then
    if value.infinity == 1 or value.infinity == -1 then return value.infinity * math.huge end
    if type(value.hex) == "string" then return from_hex(value.hex) end
    if long[value.long_list] then return long[value.long_list] end
  end
  for key, item in pairs(value) do
    value[key] = unescaped(item, long)
  end
  return value
end

---@param lines fun(): string?
---@return any list A pool or a vector.
---@return string rest Of the line on which it ends.
local function read_long_list(lines)
  local slices, has_strings = {}, nil
  for line in lines do
    if line:sub(1, 1) == "]" then
      return has_strings and pool.join(slices) or T.cat(slices), line:sub(2)
    end
    local slice = private.from_json("[" .. line:sub(1, line:sub(-1) == "," and -2 or -1) .. "]")
    for k = 1, #slice do
      if type(slice[k]) == "table" then slice[k] = unescaped(slice[k], {}) end
    end
    if has_strings == nil then has_strings = type(slice[1]) == "string" end
    table.insert(slices, has_strings and pool.of_list(slice) or T.tensor(slice))
  end
  error("it ends within a list", 0)
end

---@param file file*
---@return string json With a table of one key for each long list.
---@return any[] long
local function read_in_slices(file)
  local lines, texts, long = file:lines(), {}, {}
  local line = lines()
  while line do
    if line:sub(-#LONG_LIST_START) == LONG_LIST_START then
      table.insert(
        texts,
        ('%s{"long_list":%d}'):format(line:sub(1, -#LONG_LIST_START - 1), #long + 1)
      )
      long[#long + 1], line = check.as("load: a long list is damaged", read_long_list, lines)
    else
      table.insert(texts, line .. "\n")
      line = lines()
    end
  end
  return table.concat(texts), long
end

---@param path string
---@param json string The start of the file.
---@return table
local function parse(path, json)
  local long = {}
  if #json == MOST_READ_AT_ONCE then
    local file = assert(io.open(path, "rb"))
    local ok
    ok, json, long = pcall(read_in_slices, file)
    file:close()
    if not ok then error(json, 0) end
  end
  json = json:gsub("^" .. BYTE_ORDER_MARK, "")
  return unescaped(private.from_json(json), long)
end

---@param path string
---@return table
function json_file.read(path)
  local start = check.as("load", private.read_text, path, MOST_READ_AT_ONCE)
  return check.as("load: " .. path, parse, path, start)
end

return json_file
