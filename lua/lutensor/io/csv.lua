-- CSV files: names and types the columns that the C parser fills.
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local counted = require("lutensor.base.number_format").counted
local csv_options = require "lutensor.io.csv_options"
local formats = require "lutensor.io.formats"
local frame = require "lutensor.frame"
local kinds = require "lutensor.frame.columns.kinds"
local reading = require "lutensor.io.reading"
local tables = require "lutensor.base.tables"
local time = require "lutensor.frame.columns.time"
local time_input = require "lutensor.frame.columns.time_input"
local warning = require "lutensor.base.warning"
local private = require("lutensor.core").private
local pairs = compat.pairs

local csv = {}

---An empty name becomes c1, c2 and so on by its place. A repeated one gains _2, _3 and so on.
---@param header string[]
---@return string[]
local function unique_names(header)
  local taken, names, copies = {}, {}, {}
  for i, name in ipairs(header) do
    if name ~= "" and not taken[name] then
      taken[name], names[i] = true, name
    end
  end
  for i, given in ipairs(header) do
    local stem = given == "" and "c" .. i or given
    local name = names[i] or stem
    while not names[i] and taken[name] do
      copies[stem] = (copies[stem] or 1) + 1
      name = stem .. "_" .. copies[stem]
    end
    taken[name], names[i] = true, name
  end
  return names
end

---For each column, its type or "auto"; or false to skip it.
---@param operation string
---@param names string[]
---@param places integer[] Of those that are selected.
---@param types table<string, string>|string|nil
---@return (string|false)[]
local function column_types(operation, names, places, types)
  local by_name = type(types) == "table" and types or {}
  local otherwise = type(types) == "string" and types or "auto"
  local place_of = tables.places_of(names)
  local chosen = {}
  for name in pairs(by_name) do
    if not place_of[name] then
      check.no_such(operation, "types: there is no column", name, place_of)
    end
  end
  for place in ipairs(names) do
    chosen[place] = false
  end
  for _, place in ipairs(places) do
    chosen[place] = by_name[names[place]] or otherwise
  end
  return chosen
end

---How a frame's file was read. An encoder reads later text in the same way.
---@class lutensor.Origin
---@field options table
---@field findings table<string, lutensor.Finding>

---@class lutensor.Finding
---@field doubt string?
---@field marks string? Its decimal mark and any thousands mark, if the file shows them.
---@field has_missing_words boolean

---What a reader inside the library knows beforehand.
---@class lutensor.Foreknowledge
---@field marks table<string, string>
---@field check_names fun(names: string[])
---@field wants_evidence boolean Whether unselected columns count towards detecting marks.

---@class lutensor.CsvFile
---@field operation string
---@field path string
---@field parser table The options that the C parser is given.
---@field reader any
---@field names string[]
---@field selected string[]
---@field guesses_header boolean Whether it takes the first row for names without being told to.
---@field header string[] As it was written; or empty.
---@field title_lines integer
---@field origin lutensor.Origin
---@field kept (string|false)[] The type of each column, or false if it is not selected.
---@field times table<string, lutensor.TimeRules> For each column of time, which C reads as text.

---Where commas separate the fields, one column's marks do not follow another's.
---@param file lutensor.CsvFile
---@param known lutensor.Foreknowledge
---@param has_commas boolean
---@return (string|false)[] types, table<integer, string> marks
local function apply_foreknowledge(file, known, has_commas)
  local MOST_WITNESSES = 128 -- columns that are read only for what they show of the marks
  local types, marks = {}, {}
  for i, name in ipairs(file.names) do
    local is_witness = known.wants_evidence and not has_commas and i <= MOST_WITNESSES
    types[i] = file.kept[i] or (is_witness and "auto")
    marks[i] = known.marks[name]
  end
  return types, marks
end

---@param file lutensor.CsvFile
---@return table<string, lutensor.TimeRules>
local function read_times_as_text(file)
  local times = {}
  for i, name in ipairs(file.names) do
    if file.kept[i] == "time" then
      file.kept[i] = "text"
      times[name] =
        { zone = time.zone(file.operation, "UTC"), has_missing_words = true, rows_before = 0 }
    end
  end
  return times
end

---@param operation string
---@param path string
---@param options table
---@param known lutensor.Foreknowledge?
---@return lutensor.CsvFile
local function open(operation, path, options, known)
  local rules = csv_options.rules_of(operation, options)
  local file = { operation = operation, path = path, parser = csv_options.for_parser(rules) }
  file.guesses_header = not rules.column_names and rules.header == nil
  file.origin = { options = rules, findings = {} }
  local function choose_columns(header, title_lines, has_commas)
    local places
    file.names, file.title_lines = unique_names(rules.column_names or header), title_lines
    file.header = file.parser.header and header or {}
    if known then known.check_names(file.names) end
    file.selected, places = reading.selection(operation, options, file.names)
    file.kept = column_types(operation, file.names, places, rules.types)
    file.times = read_times_as_text(file)
    if not known then return file.names, file.kept, {} end
    return file.names, apply_foreknowledge(file, known, has_commas)
  end
  file.reader = check.as(operation, private.open_csv, path, choose_columns, file.parser)
  return file
end

---@param file lutensor.CsvFile
---@param fn function One of the parser's.
---@param argument any
local function parse(file, fn, argument)
  return reading.call(file.operation, fn, file.path, file.reader, argument, file.parser)
end

---@param file lutensor.CsvFile
---@param message string
local function warn(file, message, ...)
  warning.issue(file.operation, file.path .. ": " .. message:format(...))
end

---@param file lutensor.CsvFile
---@param findings lutensor.Finding[]
local function warn_of_doubts(file, findings)
  for i, name in ipairs(file.names) do
    if file.kept[i] and findings[i].doubt then
      warn(file, "column %s %s; pass decimal or thousands", check.show(name), findings[i].doubt)
    end
  end
end

---On Lua 5.1, tonumber would go by the locale.
---@param name string
---@return boolean
local function is_decimal(name)
  local mantissa = name:gsub("[eE][-+]?%d+$", "")
  return mantissa:find "%d" ~= nil and mantissa:find "^[-+]?%d*%.?%d*$" ~= nil
end

---@param file lutensor.CsvFile
---@param vectors any[]
---@param pools table<integer, lutensor.Pool>
---@return string? name One that is a number, over a column of numbers.
local function numeric_name(file, vectors, pools)
  for i, name in ipairs(file.guesses_header and file.names or {}) do
    if vectors[i] and not pools[i] and is_decimal(name) then return name end
  end
end

---With no numbers to tell them apart, the first values of a column look just like a title.
---@param vectors any[]
---@param pools table<integer, lutensor.Pool>
---@return boolean
local function is_all_text(vectors, pools)
  for i in pairs(vectors) do
    if not pools[i] then return false end
  end
  return true
end

---A header with a missing value may be the first row, under names that were taken for a title.
---@param file lutensor.CsvFile
---@param vectors any[]
---@return boolean
local function has_missing_name(file, vectors)
  for i, name in ipairs(file.header) do
    if vectors[i] and (name == "" or private.is_missing_word(name)) then return true end
  end
  return false
end

---@param file lutensor.CsvFile
---@param vectors any[]
---@param pools table<integer, lutensor.Pool>
local function warn_of_header(file, vectors, pools)
  local name = numeric_name(file, vectors, pools)
  if name then
    local advice = "pass {header = false} or column_names, or {header = true} if it is right"
    warn(file, "the header looks like data, with %s over numbers; %s", check.show(name), advice)
  end
  local lines = file.title_lines
  if lines > 0 and (name or has_missing_name(file, vectors) or is_all_text(vectors, pools)) then
    local advice = "if that is right, pass skip; for a header, pass skip and column_names; "
      .. "for data, pass sep or {header = false}"
    warn(file, "it skipped %s as a title; %s", counted(lines, "leading line"), advice)
  end
  file.guesses_header, file.title_lines = false, 0
end

---@param file lutensor.CsvFile
---@param name string
---@param column any The next rows of that column, as text.
local function read_time(file, name, column)
  local rules = file.times[name]
  local subject = ("%s: %s: column %s"):format(file.operation, file.path, check.show(name))
  local instants = time_input.read(subject, column, rules)
  rules.rows_before = rules.rows_before + #column
  return time.from_parts(instants, rules.zone)
end

---@param file lutensor.CsvFile
---@return userdata frame
local function frame_of(file, vectors, pools, rows, findings)
  for i, name in ipairs(file.names) do
    file.origin.findings[name] = findings[i]
  end
  warn_of_header(file, vectors, pools)
  local result = frame.from_lists(file.names, vectors, pools, rows, file.selected)
  local state = frame.state_of(file.operation, result)
  state.origin = file.origin
  for _, name in ipairs(state.names) do
    if file.times[name] then state.columns[name] = read_time(file, name, state.columns[name]) end
  end
  return result
end

---@param path string
---@param options table?
---@return userdata frame
function csv.read_csv(path, options, ...)
  local file = open("read_csv", path, check.options("read_csv", options, csv_options.KEYS, ...))
  local vectors, pools, rows, findings = parse(file, private.read_csv)
  file.reader:free()
  warn_of_doubts(file, findings)
  return frame_of(file, vectors, pools, rows, findings)
end

---@param operation string
---@param path string
---@param options table
---@param known lutensor.Foreknowledge?
---@return (fun(): userdata?) frames, userdata reader To free, if the frames are not all taken.
function csv.scan(operation, path, options, known)
  local limit = reading.rows(operation, options)
  local file, done = open(operation, path, options, known), false
  local first_findings = parse(file, private.fix_csv_types, file.kept)
  reading.guard(file.reader, warn_of_doubts, file, first_findings)
  local function next_frame()
    if done then return nil end
    local vectors, pools, rows, findings = parse(file, private.read_csv, limit)
    done = rows < limit
    if done then file.reader:free() end
    local part = reading.guard(file.reader, frame_of, file, vectors, pools, rows, findings)
    return rows > 0 and part or nil
  end
  return next_frame, file.reader
end

---@param path string
---@param options table?
---@return fun(): userdata?
function csv.scan_csv(path, options, ...)
  options = check.options("scan_csv", options, csv_options.KEYS .. " rows", ...)
  local frames = csv.scan("scan_csv", path, options)
  return frames
end

---@param path string
---@param extension string
---@param sep string?
local function warn_of_name(path, extension, sep)
  formats.warn_unless_fit("write_csv", path, extension, formats.CSV)
  if extension == "tsv" and not sep then
    warning.issue("write_csv", path .. ': it will hold commas; for tabs, pass {sep = "\\t"}')
  end
end

---@param state lutensor.FrameState
---@return lutensor.FrameState state With time as text.
local function writable(state)
  local columns = {}
  for _, name in ipairs(state.names) do
    local column = state.columns[name]
    if kinds.of(column).elements then
      kinds.refuse(
        "write_csv",
        name,
        column,
        "CSV has one value in a field, so explode it or drop it"
      )
    end
    columns[name] = time.is_time(column) and column:format() or column
  end
  return { names = state.names, columns = columns, rows = state.rows }
end

---@param path string
---@param rows userdata A frame.
---@param options { sep: string?, escape_formulas: boolean? }?
function csv.write_csv(path, rows, options, ...)
  options = check.options("write_csv", options, "sep escape_formulas", ...)
  csv_options.check_mark("write_csv", options, "sep")
  local is_usable = not (options.sep or ""):find '["%.+-]'
  check.that(is_usable, "write_csv", "sep", "no part of a number, and no quote", options.sep)
  local names, vectors, pools =
    frame.to_lists(writable(frame.state_of_argument("write_csv", "frame", rows)))
  check.that(type(path) == "string", "write_csv", "path", "a string", path)
  local is_gzip, extension = formats.inside_gzip(path)
  warn_of_name(path, extension, options.sep)
  local style = { sep = options.sep, escape_formulas = options.escape_formulas, gzip = is_gzip }
  private.write_csv(path, names, vectors, pools, style)
end

csv.read = csv.read_csv

return csv
