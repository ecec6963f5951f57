-- What the readers of every format of frames share.
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local tables = require "lutensor.base.tables"
local pairs = compat.pairs

local reading = {}

local USUAL_ROWS = 65536

---What a caller inside the library knows of a file beforehand.
---@class lutensor.Foreknowledge
---@field as_text table<string, true>? Columns to read as text, unless `types` says otherwise.
---@field as_numbers table<string, true>? Columns that must be numbers, even if rounded.
---@field marks table<string, string>? Of the numbers in some columns.
---@field check_names fun(names: string[])?
---@field wants_evidence boolean? Whether unselected columns count towards detecting marks.
---@field is_quiet boolean? The file's warnings have been given already.
---@field may_lack_columns boolean? Other files may have those that `select` and `types` name.

---@param operation string
---@param types any
function reading.check_types(operation, types)
  if types == nil or type(types) == "string" then return end
  check.that(type(types) == "table", operation, "types", "a string or a table", types)
  for name, dtype in pairs(types) do
    check.that(type(name) == "string", operation, "each key of types", "a column's name", name)
    local is_word = type(dtype) == "string"
    check.that(is_word, operation, "each entry of types", 'a dtype, "text" or "time"', dtype)
  end
end

---Refuses a name in the option `types` that is no column's.
---@param operation string
---@param options table
---@param names string[]
function reading.check_typed_names(operation, options, names)
  if type(options.types) ~= "table" then return end
  local place_of = tables.places_of(names)
  for name in pairs(options.types) do
    if not place_of[name] then
      check.no_such(operation, "types: there is no column", name, place_of)
    end
  end
end

---The type that is asked for a column, if any.
---@param options table
---@param known lutensor.Foreknowledge
---@param name string
---@return string?
function reading.type_of(options, known, name)
  local stated = options.types
  if type(stated) == "table" then stated = stated[name] end
  if stated and stated ~= "auto" then return stated end
  return known.as_text and known.as_text[name] and "text" or nil
end

---How many rows each frame of a scan has.
---@param operation string
---@param options table
---@return integer
function reading.rows(operation, options)
  return check.count(operation, options, "rows", 1) or USUAL_ROWS
end

---An iterator of frames, which ends after one of fewer than `limit` rows.
---@param read_some fun(): userdata
---@param limit integer
---@return fun(): userdata?
function reading.frames(read_some, limit)
  local is_done = false
  return function()
    if is_done then return nil end
    local part = read_some()
    is_done = #part < limit
    return #part > 0 and part or nil
  end
end

---The columns that the option `select` asks for, or by default all.
---@param operation string
---@param options table
---@param names string[] Those in the file.
---@return string[] selected, integer[] places
function reading.selection(operation, options, names)
  local selected = options.select == nil and names
    or check.strings(operation, "select", options.select)
  local place_of, places, is_taken = tables.places_of(names), {}, {}
  for i, name in ipairs(selected) do
    if is_taken[name] then check.fail(operation, "select lists %s twice", check.show(name)) end
    is_taken[name] = true
    places[i] = place_of[name]
      or check.no_such(operation, "select: there is no column", name, place_of)
  end
  return selected, places
end

---@param reader any
---@param ok boolean
local function finish(reader, ok, ...)
  if ok then return ... end
  reader:free()
  error((...), 0)
end

---Calls a function, and closes the reader's file if that raises.
---@param reader any
---@param fn function
function reading.guard(reader, fn, ...)
  return finish(reader, pcall(fn, ...))
end

---The same for one of the C core's functions, whose error takes the name of this operation.
---@param operation string
---@param fn function
---@param path string
---@param reader any
function reading.call(operation, fn, path, reader, ...)
  return reading.guard(reader, check.as, operation, fn, path, reader, ...)
end

return reading
