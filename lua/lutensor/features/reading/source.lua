-- Reads a frame, a file or an iterator of frames, as an encoder's columns.
local T = require("lutensor.core").public
local check = require "lutensor.base.check"
local columns = require "lutensor.features.reading.columns"
local csv = require "lutensor.io.csv"
local formats = require "lutensor.io.formats"
local frame = require "lutensor.frame"
local kinds = require "lutensor.frame.columns.kinds"
local tables = require "lutensor.base.tables"
local text = require "lutensor.frame.columns.text"
local private = require("lutensor.core").private

local source = {}

---Some rows of a source.
---@class lutensor.Chunk
---@field values table<lutensor.Column, any> Of each column that the encoder reads.
---@field seen table<lutensor.Column, lutensor.Column> What they show of each column.
---@field distinct table<lutensor.Column, any[]> What source.distinct has found.
---@field is_raw boolean Whether text comes straight from a file, and so may stand for numbers.
---@field rows integer
---@field first_row integer Its place in its file or other source, from 1.
---@field origin lutensor.Origin? How it was read, if it came from a file of text.
---@field operation string For messages, with any path.

---Those that come from a source. Labels do so only while the model learns.
---@param model lutensor.Model
---@return lutensor.Column[]
function source.columns_of(model)
  local read = {}
  for _, column in ipairs(model.columns) do
    if not column.node and (model.is_learning or column.is_transformed) then
      table.insert(read, column)
    end
  end
  return read
end

---@param operation string
---@param model lutensor.Model
---@param names string[] Those in the source.
local function check_names(operation, model, names)
  local present = tables.places_of(names)
  for _, column in ipairs(source.columns_of(model)) do
    if not present[column.name] then
      local message = "the source has no column %s; add it, or leave it out of %s%s"
      local reader = column.is_in_step and "the encoder's steps"
        or "derive, which has only raw columns"
      local hint = check.suggestion(column.name, present)
      check.fail(operation, message, check.show(column.name), reader, hint)
    end
  end
end

---The type that the CSV option `types` gives a column, if any.
---@param model lutensor.Model
---@param column lutensor.Column
---@return string?
local function stated_type(model, column)
  local types = model.csv and model.csv.types
  if type(types) == "table" then return types[column.name] end
  return types
end

---While a model learns, the reader infers which columns are numbers, so that any conflict is seen.
---After that, categories are read as text, whatever they look like, so that no integer is rounded.
---@param model lutensor.Model
---@param column lutensor.Column
---@return string? type Or nil, for the reader to infer it.
local function type_to_read(model, column)
  if column.type == "text" or column.split_by then return "text" end
  local precision = columns.precision(column)
  local stated = stated_type(model, column)
  if column.type == "time" then return stated == "time" and stated or "text" end
  if not model.is_learning then return column.needs_numbers and precision or "text" end
  if stated then return stated end
  if precision ~= "float64" then return precision end
  return nil
end

---A program may read lines of JSON as CSV, by naming a separator or turning quotes off.
---@param model lutensor.Model
---@param given any A source.
---@return boolean
function source.is_csv(model, given)
  local path = type(given) == "table" and given[1] or given
  if type(path) ~= "string" then return false end
  local format, options = formats.of_frames(path), model.csv or {}
  local is_said_to_be = options.sep ~= nil or options.quote == false
  local is_only_likely = format == formats.JSON_LINES and not formats.is_named_json(path)
  return format == formats.CSV or (is_said_to_be and is_only_likely)
end

---A format that stores its columns' types gives dates as numbers, and ids may be wanted as text.
---@param model lutensor.Model
---@param column lutensor.Column
---@param format lutensor.Format
---@return string? type
local function type_to_impose(model, column, format)
  if column.type == "time" then return format == formats.PARQUET and "time" or "text" end
  local types = model.csv and model.csv.types
  local stated = type(types) == "table" and types[column.name]
  if stated == "time" and not (column.type or column.is_in_step) then return "time" end
  if stated == "text" and (column.type or "text") == "text" and not column.needs_numbers then
    return "text"
  end
  return nil
end

---For a format that stores its columns' types.
---@param operation string
---@param model lutensor.Model
---@param path string
---@return (fun(): userdata?) frames, userdata? reader
local function scan_typed(operation, model, path)
  local format = formats.of_frames(path)
  local names, types, known = {}, {}, { as_numbers = {}, as_text = {} }
  function known.check_names(found)
    check_names(operation .. ": " .. path, model, found)
  end
  for i, column in ipairs(source.columns_of(model)) do
    names[i] = column.name
    types[column.name] = type_to_impose(model, column, format)
    known.as_numbers[column.name] = column.needs_numbers
    -- A key that is null in the first rows would be fixed as numbers.
    known.as_text[column.name] = format == formats.JSON_LINES and column.type == "text" or nil
  end
  return formats.module_of(format).scan(operation, path, { select = names, types = types }, known)
end

---@param operation string
---@param model lutensor.Model
---@param path string
---@return (fun(): userdata?) frames, userdata? reader
local function scan_csv(operation, model, path)
  local options = tables.deep_copy(model.csv or {})
  options.select, options.types = {}, {}
  local marks = {}
  for i, column in ipairs(source.columns_of(model)) do
    options.select[i] = column.name
    options.types[column.name] = type_to_read(model, column)
    marks[column.name] = column.marks
  end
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
  if source.is_csv(model, given) then return scan_csv(operation, model, given) end
  if type(given) == "string" then return scan_typed(operation, model, given) end
  if type(given) == "function" then return given end
  local wanted = "a frame, a path, a list of paths or an iterator of frames"
  check.that(frame.is_frame(given), operation, "source", wanted, given)
  return function() -- gives the frame, and then nil
    local only = given
    given = nil
    return only
  end
end

---A number is missing if a missing token is that number, as in frame/missing.c.
---@param values any
---@param tokens string[]?
local function without_missing_numbers(values, tokens)
  if not (tokens and T.is_tensor(values)) or values.dtype == "bool" then return values end
  local gaps = values:isin(private.missing_numbers { missing = tokens })
  if not gaps:any() then return values end
  local is_float = values.dtype:find "float"
  if not is_float and values:to("float64"):abs():max() >= 2 ^ 53 then
    error("it has gaps, and integers too long for float64; read it as text", 0)
  end
  local copy = values:to(is_float and values.dtype or "float64")
  return copy:masked_fill_(gaps, 0 / 0)
end

---Those of the model's CSV options. A model that is learning, and has none yet, takes the chunk's.
---@param model lutensor.Model
---@param chunk lutensor.Chunk
---@return string[]?
local function missing_tokens(model, chunk)
  local options = model.csv
  if not options and model.is_learning and chunk.origin then options = chunk.origin.options end
  return options and options.missing
end

local TO_ENCODE = {
  time = "derive a column such as t:hour() or t:seconds()",
  tokens = "give F.multi_hot the text that they came from, or use T.vocab",
  lists = "add a column such as b:mean(), or use b:padded()",
}

---A column as categories. Steps share the work of finding them.
---@param chunk lutensor.Chunk
---@param column lutensor.Column
---@return any distinct Levels, or a vector of numbers.
---@return any places Of each row in those, with 0 for a gap in text.
function source.distinct(chunk, column)
  local values = chunk.values[column]
  if text.is_text(values) then return text.sorted_parts(values) end
  if not chunk.distinct[column] then
    local ids, firsts = private.number_keys { values }
    chunk.distinct[column] = { values[firsts], ids }
  end
  return chunk.distinct[column][1], chunk.distinct[column][2]
end

---Puts a column's values in the chunk, with what they show of it.
---@param chunk lutensor.Chunk
---@param column lutensor.Column
---@param values any
---@param finding lutensor.Finding?
function source.put(chunk, column, values, finding)
  if text.is_text(values) then values = text.without_spare_levels(values) end
  local seen = columns.observe(column, values, finding)
  -- A column of nothing but gaps suits any step, so it goes on as NaNs even if it came as text.
  if not seen.type then values = T.full({ 1 }, 0 / 0):expand { #values } end
  chunk.seen[column] = seen
  chunk.values[column] = values
end

---@param chunk lutensor.Chunk
---@param model lutensor.Model
---@param column lutensor.Column
---@param values any
local function add_column(chunk, model, column, values)
  local kind = kinds.of(values)
  local is_for_derive = kind == kinds.time and not column.is_in_step
  if kind ~= kinds.numbers and kind ~= kinds.text and not is_for_derive then
    check.fail(
      "column",
      "it holds %s, and a step takes numbers or text; %s",
      kind.noun,
      TO_ENCODE[kind.noun]
    )
  end
  values = without_missing_numbers(values, missing_tokens(model, chunk))
  local finding = chunk.origin and chunk.origin.findings[column.name]
  source.put(chunk, column, values, finding)
  if not chunk.is_raw then columns.check_type(column, chunk.seen[column], finding) end
end

---@param operation string
---@param model lutensor.Model
---@param given any What should be a frame.
---@param first_row integer
---@param is_raw boolean
---@return lutensor.Chunk
local function chunk_of(operation, model, given, first_row, is_raw)
  check.that(frame.is_frame(given), operation, "what the iterator gives", "a frame", given)
  local state = frame.state_of(operation, given)
  check_names(operation, model, state.names)
  local chunk = {
    values = {},
    seen = {},
    distinct = {},
    is_raw = is_raw,
    rows = state.rows,
    first_row = first_row,
    origin = state.origin,
    operation = operation,
  }
  for _, column in ipairs(source.columns_of(model)) do
    local values = state.columns[column.name]
    columns.blaming(operation, column, add_column, chunk, model, column, values)
  end
  return chunk
end

---Calls `visit` on each chunk. A file is closed however that ends.
---@param operation string
---@param model lutensor.Model
---@param given any
---@param visit fun(chunk: lutensor.Chunk)
function source.each_chunk(operation, model, given, visit)
  if type(given) == "table" and type(given[1]) == "string" then
    for _, path in ipairs(check.strings(operation, "source", given)) do
      source.each_chunk(operation, model, path, visit)
    end
    return
  end
  local frames, reader = open(operation, model, given)
  if type(given) == "string" then operation = operation .. ": " .. given end
  local is_raw = source.is_csv(model, given) and not model.is_learning
  local function visit_all()
    local first_row = 1
    for rows in frames do
      local chunk = chunk_of(operation, model, rows, first_row, is_raw)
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
