-- Reads a frame, a file or an iterator of frames, as an encoder's columns.
local check = require "lutensor.check"
local columnar = require "lutensor.columnar"
local columns = require "lutensor.features.columns"
local csv = require "lutensor.csv"
local frame = require "lutensor.frame"

local source = {}

---Some rows of a source.
---@class lutensor.Chunk
---@field values table<string, any>
---@field types table<string, string> What each column's type is, now that these have been seen.
---@field rows integer
---@field first_row integer
---@field origin lutensor.Origin?
---@field operation string For messages, with any path.

---@param operation string
---@param model lutensor.Model
---@param names string[] Those in the source.
local function check_names(operation, model, names)
  local present = {}
  for _, name in ipairs(names) do
    present[name] = true
  end
  for _, column in ipairs(model.columns) do
    if not present[column.name] then
      local hint = check.suggestion(column.name, present)
      local remedy = "; add it, or leave it out of the encoder's steps"
      check.fail(
        operation,
        "the source has no column %s%s",
        check.show(column.name),
        hint ~= "" and hint or remedy
      )
    end
  end
end

---Categories are read as text, whatever they look like, so that no integer is rounded.
---@param column lutensor.Column
---@param stated table<string, string>|string|nil
---@return string?
local function type_to_read(column, stated)
  if column.type then return column.needs_numbers and columns.precision(column) or "text" end
  if type(stated) == "table" then stated = stated[column.name] end
  return stated --[[@as string?]] or column.is_split and "text" or nil
end

---@param operation string
---@param model lutensor.Model
---@param path string
---@return (fun(): userdata?) frames, userdata? reader
local function scan(operation, model, path)
  local options, marks, types, names = check.deep_copy(model.csv or {}), {}, {}, {}
  for i, column in ipairs(model.columns) do
    names[i], marks[column.name] = column.name, column.marks
    types[column.name] = type_to_read(column, options.types)
  end
  if path:lower():find "%.parquet$" then
    return check.as(operation, columnar.scan_parquet, path, { select = names })
  end
  options.select, options.types = names, types
  return csv.scan(operation, path, options, {
    marks = marks,
    check_names = function(found)
      check_names(operation .. ": " .. path, model, found)
    end,
  })
end

---@param operation string
---@param model lutensor.Model
---@param given any
---@return (fun(): any) frames, userdata? reader
local function open(operation, model, given)
  if type(given) == "string" then return scan(operation, model, given) end
  if type(given) == "function" then return given end
  check.that(
    frame.is_frame(given),
    operation,
    "source",
    "a frame, a path or an iterator of frames",
    given
  )
  return function()
    local only = given
    given = nil
    return only
  end
end

---@param chunk lutensor.Chunk
---@param column lutensor.Column
---@param fn function
function source.for_column(chunk, column, fn, ...)
  return check.as(chunk.operation .. ": column " .. check.show(column.name), fn, ...)
end

---@param chunk lutensor.Chunk
---@param model lutensor.Model
---@param part any
---@param is_raw boolean
local function fill(chunk, model, part, is_raw)
  check.that(frame.is_frame(part), chunk.operation, "what the iterator gives", "a frame", part)
  local state = frame.state_of(chunk.operation, part)
  check_names(chunk.operation, model, state.names)
  chunk.rows, chunk.origin, chunk.values, chunk.types = state.rows, state.origin, {}, {}
  for _, column in ipairs(model.columns) do
    chunk.values[column.name], chunk.types[column.name] =
      source.for_column(chunk, column, columns.conform, column, state.columns[column.name], is_raw)
  end
end

---Calls `visit` on each chunk. A file is closed however that ends.
---@param operation string
---@param model lutensor.Model
---@param given any
---@param visit fun(chunk: lutensor.Chunk)
function source.each_chunk(operation, model, given, visit)
  local frames, reader = open(operation, model, given)
  local label = type(given) == "string" and operation .. ": " .. given or operation
  local function visit_all()
    local first_row = 1
    for part in frames do
      local chunk = { operation = label, first_row = first_row }
      fill(chunk, model, part, reader ~= nil)
      visit(chunk)
      first_row = first_row + chunk.rows
    end
  end
  if not reader then return visit_all() end
  local ok, fault = pcall(visit_all)
  reader --[[@as any]]:free()
  if not ok then error(fault, 0) end
end

return source
