-- CSV files: checks the options, and names and types the columns that the C parser fills.
local check = require "lutensor.check"
local frame = require "lutensor.frame"
local tables = require "lutensor.tables"
local private = require("lutensor.core").private

local csv = { public = {} }

local OPTIONS =
  "sep decimal thousands encoding quote comment skip header column_names select types missing"

---@param operation string
---@param options table
---@param key string
local function check_mark(operation, options, key)
  local value = options[key]
  local valid = value == nil
    or (type(value) == "string" and value:find "^[\t -/:-@[-`{-~\1-\8\28-\31]$")
  check.that(valid, operation, key, "one ASCII character that is no letter or digit", value)
end

---@param operation string
---@param options table
---@param key string
---@return string[]?
local function string_list(operation, options, key)
  local list = type(options[key]) == "string" and { options[key] } or options[key]
  for i = 1, list ~= nil and check.list_length(operation, key, list) or 0 do
    check.that(type(list[i]) == "string", operation, "each entry of " .. key, "a string", list[i])
  end
  return list
end

---The options as the parser takes them.
---@param operation string
---@param options table
---@return table
local function parser_options(operation, options)
  local given = { sep = options.sep, decimal = options.decimal, thousands = options.thousands }
  given.quote = options.quote ~= true and options.quote or nil
  for key in pairs(given) do
    check_mark(operation, given, key)
  end
  given.decimal = given.decimal or (given.thousands and (given.thousands == "." and "," or "."))
  if given.decimal and given.decimal == given.thousands then
    check.fail(operation, "decimal and thousands must differ")
  end
  if (given.sep or ",") == (given.quote or '"') then
    check.fail(operation, "sep and quote must differ")
  end
  if options.quote == false then given.quote = "" end

  local comment, names = options.comment, string_list(operation, options, "column_names")
  local is_short = type(comment) == "string" and #comment < 16 and comment:find "^[^\r\n]+$"
  check.that(comment == nil or is_short, operation, "comment", "a string of 1 to 15 bytes", comment)
  check.that(not names or #names > 0, operation, "column_names", "a list with some names", names)
  given.header = options.header
  if given.header == nil then given.header = not names end
  given.comment, given.encoding, given.skip = comment, options.encoding, options.skip
  given.width, given.missing = names and #names, string_list(operation, options, "missing")
  return given
end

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
---@param selected string[]
---@param types table<string, string>|string|nil
---@return (string|false)[]
local function column_types(operation, names, selected, types)
  local places, chosen = {}, {}
  for i, name in ipairs(names) do
    places[name], chosen[i] = i, false
  end
  local by_name = type(types) == "table" and types or {}
  check.that(
    types == nil or type(types) == "string" or types == by_name,
    operation,
    "types",
    "a string or a table",
    types
  )
  for name, dtype in pairs(by_name) do
    check.that(type(name) == "string", operation, "each key of types", "a column's name", name)
    check.that(
      type(dtype) == "string",
      operation,
      "each entry of types",
      'a dtype or "text"',
      dtype
    )
    if not places[name] then check.no_such(operation, "types: there is no column", name, places) end
  end
  for _, name in ipairs(selected) do
    local place = places[name]
    if not place then check.no_such(operation, "select: there is no column", name, places) end
    if chosen[place] then check.fail(operation, "select lists %s twice", check.show(name)) end
    chosen[place] = by_name[name] or (type(types) == "string" and types) or "auto"
  end
  return chosen
end

---A checked copy of the options that would read another file like this one.
---@param operation string
---@param options table
---@return table
function csv.rules_of(operation, options)
  parser_options(operation, options)
  local rules = tables.deep_copy(options)
  rules.select, rules.rows = nil, nil
  rules.missing = string_list(operation, rules, "missing")
  return rules
end

---The number marks that some options state, or else the plain ones.
---@param options table
---@return string
function csv.marks_of(options)
  return (parser_options("read_csv", options).decimal or ".") .. (options.thousands or "")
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
---@field parser table Its options.
---@field reader any
---@field names string[]
---@field selected string[]?
---@field has_own_header boolean
---@field title_lines integer
---@field origin lutensor.Origin
---@field kept (string|false)[]

---Where commas separate the fields, one column's marks do not follow another's.
---@param file lutensor.CsvFile
---@param known lutensor.Foreknowledge
---@param has_commas boolean
---@return (string|false)[] types, table<integer, string> marks
local function apply_foreknowledge(file, known, has_commas)
  local MOST_WITNESSES, types, marks = 128, {}, {}
  for i, name in ipairs(file.names) do
    local is_witness = known.wants_evidence and not has_commas and i <= MOST_WITNESSES
    types[i], marks[i] = file.kept[i] or is_witness and "auto", known.marks[name]
  end
  return types, marks
end

---@param operation string
---@param path string
---@param options table
---@param known lutensor.Foreknowledge?
---@return lutensor.CsvFile
local function open(operation, path, options, known)
  local file = { operation = operation, path = path, parser = parser_options(operation, options) }
  local given = string_list(operation, options, "column_names")
  local selected = string_list(operation, options, "select")
  file.selected, file.has_own_header =
    selected and tables.copy_list(selected), not given and options.header == nil
  file.origin = { options = csv.rules_of(operation, options), findings = {} }
  file.reader = check.as(
    operation,
    private.open_csv,
    path,
    function(header, title_lines, has_commas)
      file.names, file.title_lines = unique_names(given or header), title_lines
      if known then known.check_names(file.names) end
      file.kept = column_types(operation, file.names, selected or file.names, options.types)
      if not known then return file.names, file.kept, {} end
      return file.names, apply_foreknowledge(file, known, has_commas)
    end,
    file.parser
  )
  return file
end

---Calls the parser, and closes the file if that fails.
---@param file lutensor.CsvFile
---@param fn function
---@param argument any
local function parse(file, fn, argument)
  local function finish(ok, ...)
    if ok then return ... end
    file.reader:free()
    check.as(file.operation, error, (...), 0)
  end
  return finish(pcall(fn, file.path, file.reader, argument, file.parser))
end

---@param file lutensor.CsvFile
---@param message string
local function warn(file, message, ...)
  io.stderr:write(("%s: warning: %s: %s\n"):format(file.operation, file.path, message:format(...)))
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
---@param levels table<integer, string[]>
local function warn_of_header(file, vectors, levels)
  for i, name in ipairs(file.has_own_header and file.names or {}) do
    if vectors[i] and not levels[i] and is_decimal(name) then
      local advice = "pass {header = false} or column_names, or {header = true} if it is right"
      warn(file, "the header looks like data, with %s over numbers; %s", check.show(name), advice)
      break
    end
  end
  -- With no numbers to tell them apart, the first values of a column look just like a title.
  local all_text = true
  for i in pairs(vectors) do
    all_text = all_text and levels[i] ~= nil
  end
  if file.title_lines > 0 and all_text then
    local advice = "if that is right, pass skip; if they are data, pass sep or {header = false}"
    warn(file, "%d leading lines were skipped as a title; %s", file.title_lines, advice)
  end
  file.has_own_header, file.title_lines = false, 0
end

---@param file lutensor.CsvFile
---@return userdata frame
local function frame_of(file, vectors, levels, rows, findings)
  for i, name in ipairs(file.names) do
    file.origin.findings[name] = findings[i]
  end
  warn_of_header(file, vectors, levels)
  local result = frame.from_lists(file.names, vectors, levels, rows, file.selected)
  frame.state_of(file.operation, result).origin = file.origin
  return result
end

---@param path string
---@param options table?
---@return userdata frame
function csv.public.read_csv(path, options)
  local file = open("read_csv", path, check.options("read_csv", options, OPTIONS))
  local vectors, levels, rows, findings = parse(file, private.read_csv)
  file.reader:free()
  warn_of_doubts(file, findings)
  return frame_of(file, vectors, levels, rows, findings)
end

---@param operation string
---@param path string
---@param options table
---@param known lutensor.Foreknowledge?
---@return (fun(): userdata?) frames, userdata reader To free, if the frames are not all taken.
function csv.scan(operation, path, options, known)
  local limit = frame.rows_option(operation, options)
  local file, done = open(operation, path, options, known), false
  warn_of_doubts(file, parse(file, private.fix_csv_types, file.kept))
  return function()
    if done then return nil end
    local vectors, levels, rows, findings = parse(file, private.read_csv, limit)
    done = rows < limit
    if done then file.reader:free() end
    local part = frame_of(file, vectors, levels, rows, findings)
    return rows > 0 and part or nil
  end,
    file.reader
end

---@param path string
---@param options table?
---@return fun(): userdata?
function csv.public.scan_csv(path, options)
  return (csv.scan("scan_csv", path, check.options("scan_csv", options, OPTIONS .. " rows")))
end

---@param path string
---@param rows userdata A frame.
---@param options { sep: string?, escape_formulas: boolean? }?
function csv.public.write_csv(path, rows, options)
  options = check.options("write_csv", options, "sep escape_formulas")
  check_mark("write_csv", options, "sep")
  check.that(
    not (options.sep or ""):find '["%.+-]',
    "write_csv",
    "sep",
    "no part of a number, and no quote",
    options.sep
  )
  local names, vectors, levels = frame.to_lists("write_csv", rows)
  private.write_csv(path, names, vectors, levels, options)
end

csv.OPTIONS = OPTIONS

return csv
