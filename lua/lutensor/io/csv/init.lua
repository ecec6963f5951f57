-- Reading CSV files: names and types the columns that the C parser fills.
local check = require "lutensor.base.check"
local csv_options = require "lutensor.io.csv.options"
local reading = require "lutensor.io.reading"
local several = require "lutensor.io.several"
local text_file = require "lutensor.io.text_file"
local warnings = require "lutensor.io.csv.warnings"
local private = require("lutensor.core").private

local csv = { KEYS = csv_options.KEYS }

---@class lutensor.CsvFile: lutensor.TextFile
---@field parser table The options that the C parser is given.
---@field kept (string|false)[]
---@field has_commas boolean As its separator.
---@field guesses_header boolean Whether it takes the first row for names without being told to.
---@field header string[] As it was written; or empty.
---@field title_rows integer
---@field last_label string? In the first column of the latest row.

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
---@param file lutensor.CsvFile
---@param places integer[] Of those that are selected.
---@return (string|false)[]
local function column_types(file, places)
  local chosen = {}
  for place in ipairs(file.names) do
    chosen[place] = false
  end
  for _, place in ipairs(places) do
    local asked = reading.type_of(file.options, file.known, file.names[place])
    chosen[place] = text_file.type_for_core(asked)
  end
  return chosen
end

---Where commas separate the fields, one column's marks do not follow another's.
---@param file lutensor.CsvFile
---@return (string|false)[] types, table<integer, string> marks
local function apply_foreknowledge(file)
  local MOST_WITNESSES = 128 -- columns that are read only for what they show of the marks
  local known = file.known
  local types, marks = {}, {}
  for i, name in ipairs(file.names) do
    local is_witness = known.wants_evidence and not file.has_commas and i <= MOST_WITNESSES
    types[i] = file.kept[i] or (is_witness and "auto")
    marks[i] = known.marks and known.marks[name]
  end
  return types, marks
end

---@param operation string
---@param path string
---@param options table
---@param known lutensor.Foreknowledge
---@return lutensor.CsvFile
local function open(operation, path, options, known)
  local rules = csv_options.rules_of(operation, options)
  local file = text_file.new(warnings, operation, path, rules, known)
  local subject = known.may_lack_columns and operation .. ": " .. path or operation
  file.parser = csv_options.for_parser(rules)
  file.guesses_header = not rules.column_names and rules.header == nil
  file.origin.options = rules
  local function choose_columns(header, has_commas)
    local places
    file.names, file.has_commas = unique_names(rules.column_names or header), has_commas
    file.header = file.parser.header and header or {}
    if known.check_names then known.check_names(file.names) end
    file.selected, places = reading.selection(subject, options, file.names)
    reading.check_typed_names(subject, rules, file.names)
    file.kept = column_types(file, places)
    return file.names, apply_foreknowledge(file)
  end
  file.reader = check.as(operation, private.open_csv, path, choose_columns, file.parser)
  reading.guard(file.reader, warnings.of_layout, file)
  return file
end

---@param operation string
---@param path string
---@param options table
---@param known lutensor.Foreknowledge
---@return userdata frame
function csv.read(operation, path, options, known)
  return text_file.read(open(operation, path, options, known))
end

---@param operation string
---@param path string
---@param options table
---@param known lutensor.Foreknowledge
---@return (fun(): userdata?) frames, userdata reader
function csv.scan(operation, path, options, known)
  local limit = reading.rows(operation, options)
  return text_file.scan(open(operation, path, options, known), limit)
end

---@param path string|string[]
---@param options table?
---@return userdata frame
function csv.read_csv(path, options, ...)
  return several.read("read_csv", csv, path, options, ...)
end

---@param path string|string[]
---@param options table?
---@return fun(): userdata?
function csv.scan_csv(path, options, ...)
  return several.scan("scan_csv", csv, path, options, ...)
end

return csv
