-- What the readers of CSV and Parquet files share.
local check = require "lutensor.base.check"
local tables = require "lutensor.base.tables"

local reading = {}

local USUAL_ROWS = 65536

---How many rows each frame of a scan has.
---@param operation string
---@param options table
---@return integer
function reading.rows(operation, options)
  return check.count(operation, options, "rows", 1) or USUAL_ROWS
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
