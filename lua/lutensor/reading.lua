-- What the readers of CSV and Parquet files share.
local check = require "lutensor.check"
local tables = require "lutensor.tables"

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

---@param operation string
---@param reader any
---@param ok boolean
local function finish(operation, reader, ok, ...)
  if ok then return ... end
  reader:free()
  check.blame(operation, (...))
end

---Calls one of the C core's functions on a reader, and closes the file if that fails.
---@param operation string
---@param fn function
---@param path string
---@param reader any
function reading.call(operation, fn, path, reader, ...)
  return finish(operation, reader, pcall(fn, path, reader, ...))
end

return reading
