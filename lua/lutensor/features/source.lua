-- Reads a frame, a file or an iterator of frames, as an encoder's columns.
local T = require("lutensor.core").public
local check = require "lutensor.base.check"
local columnar = require "lutensor.io.columnar"
local columns = require "lutensor.features.columns"
local csv = require "lutensor.io.csv"
local frame = require "lutensor.frame"
local tables = require "lutensor.base.tables"
local text = require "lutensor.frame.text"
local private = require("lutensor.core").private

local source = {}

---Some rows of a source.
---@class lutensor.Chunk
---@field values table<string, any>
---@field seen table<string, lutensor.Column> What they show of each column.
---@field is_raw boolean Whether text comes straight from a file, and so may stand for numbers.
---@field rows integer
---@field first_row integer
---@field origin lutensor.Origin?
---@field operation string For messages, with any path.

---@param operation string
---@param model lutensor.Model
---@param names string[] Those in the source.
local function check_names(operation, model, names)
  local present = tables.places_of(names)
  for _, column in ipairs(model.columns) do
    if not present[column.name] then
      local message =
        "the source has no column %s; add it, or leave it out of the encoder's steps%s"
      local hint = check.suggestion(column.name, present)
      check.fail(operation, message, check.show(column.name), hint)
    end
  end
end

---While a model learns, a file shows its own numbers, so that any conflict is seen. After that, its
---categories are read as text, whatever they look like, so that no integer is rounded.
---@param model lutensor.Model
---@param column lutensor.Column
---@return string?
local function type_to_read(model, column)
  local stated, precision = (model.csv or {}).types, columns.precision(column)
  if type(stated) == "table" then stated = stated[column.name] end
  if column.type == "text" or column.is_split then return "text" end
  if not model.is_learning then return column.needs_numbers and precision or "text" end
  return stated or precision ~= "float64" and precision or nil
end

---@param path string
---@return boolean
function source.is_parquet(path)
  return path:lower():find "%.parquet$" ~= nil
end

---@param operation string
---@param model lutensor.Model
---@param path string
---@return (fun(): userdata?) frames, userdata? reader
local function scan(operation, model, path)
  local options, marks, types, names = tables.deep_copy(model.csv or {}), {}, {}, {}
  for i, column in ipairs(model.columns) do
    names[i], marks[column.name], types[column.name] =
      column.name, column.marks, type_to_read(model, column)
  end
  if source.is_parquet(path) then
    local quantities = {}
    for i, column in ipairs(model.columns) do
      quantities[i] = column.needs_numbers
    end
    return check.as(operation .. ": " .. path, columnar.scan, path, { select = names }, quantities)
  end
  options.select, options.types = names, types
  return csv.scan(operation, path, options, {
    marks = marks,
    wants_evidence = model.is_learning == true,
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
  local wanted = "a frame, a path or an iterator of frames"
  check.that(frame.is_frame(given), operation, "source", wanted, given)
  return function()
    local only = given
    given = nil
    return only
  end
end

---A number is missing if a missing token is that number, as in frame/missing.c.
---@param values any
---@param tokens string[]?
local function without_missing_numbers(values, tokens)
  if not tokens or values.dtype == "text" or values.dtype == "bool" then return values end
  local gaps = values:isin(private.missing_numbers { missing = tokens })
  if not gaps:any() then return values end
  if not values.dtype:find "float" and values:to("float64"):abs():max() >= 2 ^ 53 then
    error("it has gaps, and integers too long for float64; read it as text", 0)
  end
  return values
    :to(values.dtype:find "float" and values.dtype or "float64")
    :masked_fill_(gaps, 0 / 0)
end

---@param chunk lutensor.Chunk
---@param model lutensor.Model
---@param column lutensor.Column
---@param values any
local function add_column(chunk, model, column, values)
  local rules = model.csv or model.is_learning and chunk.origin and chunk.origin.options or {}
  values = without_missing_numbers(values, rules.missing)
  if text.is_text(values) then values = text.without_spare_levels(values) end
  local seen = columns.observe(column, values, chunk.origin and chunk.origin.findings[column.name])
  if not chunk.is_raw then columns.check_type(column, seen) end
  chunk.seen[column.name] = seen
  chunk.values[column.name] = seen.type and values or T.full({ 1 }, 0 / 0):expand { #values }
end

---@param chunk lutensor.Chunk
---@param model lutensor.Model
---@param part any
local function fill(chunk, model, part)
  check.that(frame.is_frame(part), chunk.operation, "what the iterator gives", "a frame", part)
  local state = frame.state_of(chunk.operation, part)
  check_names(chunk.operation, model, state.names)
  chunk.rows, chunk.origin, chunk.values, chunk.seen = state.rows, state.origin, {}, {}
  for _, column in ipairs(model.columns) do
    local values = state.columns[column.name]
    columns.blaming(chunk.operation, column, add_column, chunk, model, column, values)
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
      local chunk = {
        operation = label,
        first_row = first_row,
        is_raw = reader ~= nil and not model.is_learning,
      }
      fill(chunk, model, part)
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
