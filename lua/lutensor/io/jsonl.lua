-- JSON lines: one object on each line, or one array of objects.
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local formats = require "lutensor.io.formats"
local frame = require "lutensor.frame"
local reading = require "lutensor.io.reading"
local several = require "lutensor.io.several"
local tables = require "lutensor.base.tables"
local text = require "lutensor.frame.columns.text"
local text_file = require "lutensor.io.text_file"
local warning = require "lutensor.base.warning"
local writing = require "lutensor.io.writing"
local core = require "lutensor.core"
local pairs = compat.pairs
local T, private = core.public, core.private

local jsonl = { KEYS = "select types missing encoding", has_optional_columns = true }

---Refuses a name in `select` or `types` that no object has had.
---@param file lutensor.TextFile
---@param is_whole boolean
local function check_keys(file, is_whole)
  local present = tables.places_of(file.names)
  for _, name in ipairs(file.selected) do
    if not present[name] then
      local place = is_whole and "" or " in the first rows, and types gives it no type"
      local message = "%s: select: there is no key %s%s; a nested key is named as a.b"
      check.fail(file.operation, message, file.path, check.show(name), place)
    end
  end
  if not file.options.select then
    reading.check_typed_names(file.operation, file.options, file.names)
  end
end

---A table may be wrapped in one object, as web services and pandas' defaults do.
---@param file lutensor.TextFile
---@param rows lutensor.FrameState
---@param is_last boolean
local function warn_of_wrapping(file, rows, is_last)
  local is_one_row = is_last and rows.rows == 1 and not file.has_given_rows
  file.has_given_rows = true
  if not is_one_row or file.options.select then return end
  for _, name in ipairs(rows.names) do
    local value = text.is_text(rows.columns[name]) and rows.columns[name][1] or ""
    if value:find "^%[%s*[[{]" or ("." .. name .. "."):find "%.0%." then
      local message = "it is one object, and so one row, though %s looks like part of a table; "
        .. 'save an object for each row, as pandas does with orient="records", or pass select'
      return text_file.warn(file, "wrapped", message, check.show(name))
    end
  end
end

---@type lutensor.TextFormat
local format = {
  inspect = warn_of_wrapping,

  review = function(file, findings, is_whole)
    for _, finding in ipairs(findings) do
      finding.marks = nil -- an encoder would hold later CSV files to them
    end
    if file.names then return end
    file.names = private.jsonl_keys(file.path, file.reader, not is_whole)
    file.selected = file.selected or file.names
    if not file.known.may_lack_columns then check_keys(file, is_whole) end
  end,

  cure_for_strays = function(first)
    local cure = "it mixes strings and other values; if that marks a gap, pass {missing = %s}; "
      .. 'or in types, give it a dtype or "text"'
    return cure:format(first)
  end,
}

---The keys that have a type of their own, or that are selected.
---@param file lutensor.TextFile
---@return string[]
local function named_keys(file)
  if file.selected then return file.selected end
  local named = tables.deep_copy(file.known.as_text or {})
  local types = file.options.types
  for name in pairs(type(types) == "table" and types or {}) do
    named[name] = true
  end
  return tables.sorted_keys(named)
end

---@param operation string
---@param path string
---@param options table
---@param known lutensor.Foreknowledge
---@return lutensor.TextFile
local function open(operation, path, options, known)
  reading.check_types(operation, options.types)
  local file = text_file.new(format, operation, path, tables.deep_copy(options), known)
  if options.select ~= nil then
    local listed = check.strings(operation, "select", options.select)
    file.selected = reading.selection(operation, options, listed)
  end
  local names, types = named_keys(file), {}
  for i, name in ipairs(names) do
    types[i] = text_file.type_for_core(reading.type_of(options, known, name))
  end
  local for_all = type(options.types) == "string" and options.types or nil
  local otherwise = not file.selected and text_file.type_for_core(for_all)
  local parser = { encoding = options.encoding }
  if options.missing ~= nil then
    parser.missing = check.strings(operation, "missing", options.missing)
  end
  file.reader = check.as(operation, private.open_jsonl, path, names, types, otherwise, parser)
  return file
end

---@param operation string
---@param path string
---@param options table
---@param known lutensor.Foreknowledge
---@return userdata frame
function jsonl.read(operation, path, options, known)
  return text_file.read(open(operation, path, options, known))
end

---@param operation string
---@param path string
---@param options table
---@param known lutensor.Foreknowledge
---@return (fun(): userdata?) frames, userdata reader
function jsonl.scan(operation, path, options, known)
  local limit = reading.rows(operation, options)
  return text_file.scan(open(operation, path, options, known), limit)
end

---@param path string|string[]
---@param options table?
---@return userdata frame
function jsonl.read_jsonl(path, options, ...)
  return several.read("read_jsonl", jsonl, path, options, ...)
end

---@param path string|string[]
---@param options table?
---@return fun(): userdata?
function jsonl.scan_jsonl(path, options, ...)
  return several.scan("scan_jsonl", jsonl, path, options, ...)
end

---@param path string
---@param names string[]
---@param vectors any[]
local function warn_of_infinities(path, names, vectors)
  for i, name in ipairs(names) do
    local values = T.is_batch(vectors[i]) and vectors[i]:packed() or vectors[i]
    if values.dtype:find "float" and values:isinf():any() then
      local message = "%s: column %s has infinities, which JSON lacks, so they will be null"
      return warning.issue("write_jsonl", message:format(path, check.show(name)))
    end
  end
end

---@param path string
---@param rows userdata A frame.
function jsonl.write_jsonl(path, rows, ...)
  check.no_more("write_jsonl", ...)
  local state = frame.state_of_argument("write_jsonl", "frame", rows)
  local compression = writing.destination("write_jsonl", path, formats.JSON_LINES)
  local names, vectors, pools = writing.lists_of(state)
  warn_of_infinities(path, names, vectors)
  private.write_jsonl(path, names, vectors, pools, { compression = compression })
end

return jsonl
