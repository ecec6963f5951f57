-- Says where a guess about a CSV file could be wrong: once for each kind, with the cure.
local check = require "lutensor.base.check"
local counted = require("lutensor.base.number_format").counted
local text = require "lutensor.frame.columns.text"
local text_file = require "lutensor.io.text_file"
local private = require("lutensor.core").private

local warnings = {}

local warn = text_file.warn

---As in src/io/csv/splitter.h. A field is absent where C has 0 or false.
---@class lutensor.CsvNotes
---@field title_rows integer?
---@field may_have_a_title integer?
---@field may_be_aligned integer?
---@field backslash_line integer?
---@field short_rows integer?
---@field short_line integer?
---@field blank_line integer?
---@field notes_line integer?
---@field joined_line integer?

---Warns of what was guessed when the file was opened, which may explain an error later.
---@param file lutensor.CsvFile
function warnings.of_layout(file)
  local notes = private.csv_notes(file.reader)
  file.title_rows = notes.title_rows or 0
  if notes.may_be_aligned then
    local message = 'its columns seem to be aligned with blanks; if so, pass {sep = "whitespace"}, '
      .. "and if not, pass its separator or a tab as sep"
    warn(file, "aligned", message)
  end
  if notes.backslash_line then
    local message = "line %d has a backslash before a quote, which was read as an escape; "
      .. 'to confirm that, pass {escape = "\\\\"}'
    warn(file, "escape", message, notes.backslash_line)
  end
  if notes.may_have_a_title and not file.options.skip then
    local message = "its first row has one field fewer than the rest, and was read as a header "
      .. "with no name for the first column; if it is a title, pass skip; if not, pass {skip = 0}"
    warn(file, "labels", message)
  end
end

---@param file lutensor.CsvFile
---@param is_whole boolean
local function warn_of_rows(file, is_whole)
  local notes = private.csv_notes(file.reader)
  if notes.short_rows then
    local message = "%s%s had too few fields, first on line %d, and got gaps for the rest; "
      .. "if that is wrong, pass sep, or for notes around the table, skip, skip_end or comment"
    local count = counted(notes.short_rows, "row")
    warn(file, "short", message, is_whole and "" or "so far ", count, notes.short_line)
  end
  if notes.notes_line and is_whole and not (file.options.skip_end or file.warned.short) then
    local message = "its rows from line %d on look like notes under the table; "
      .. "to drop them, pass skip_end, and to keep them, {skip_end = 0}"
    warn(file, "notes", message, notes.notes_line)
  end
  if notes.blank_line then
    local message = "it has one column, and blank lines were dropped, first on line %d; "
      .. 'to keep such rows as gaps, write "" on them, or a token that is listed in missing'
    warn(file, "blank", message, notes.blank_line)
  end
  if notes.joined_line and not file.options.quote then
    local message = "a quote on line %d joins what look like whole rows into one field; "
      .. "if quotes are plain text here, pass {quote = false}, and if not, {quote = '\"'}"
    warn(file, "joined", message, notes.joined_line)
  end
end

---@param file lutensor.CsvFile
---@param name string
---@param finding lutensor.Finding
local function warn_of_numbers(file, name, finding)
  local column = check.show(name)
  if finding.doubt then
    warn(file, "doubt " .. name, "column %s %s; pass decimal or thousands", column, finding.doubt)
  end
  if finding.leading_zeros then
    local message = "column %s was read as numbers, so %s lost its leading zeros; "
      .. 'in types, give it "text" for codes, or "float64"'
    warn(file, "zeros", message, column, finding.leading_zeros)
  end
  local has_decimal_comma = finding.has_reals and finding.marks and finding.marks:sub(1, 1) == ","
  local was_told = file.parser.decimal or (file.known.marks or {})[name]
  if has_decimal_comma and file.has_commas and not was_told then
    local message = "column %s was read with decimal commas, though commas separate the fields; "
      .. 'in types, give it "text" if those are lists, or else pass {decimal = ","}'
    warn(file, "comma", message, column)
  end
end

---@param file lutensor.CsvFile
---@param findings lutensor.Finding[]
---@param is_whole boolean
function warnings.review(file, findings, is_whole)
  warn_of_rows(file, is_whole)
  for i, name in ipairs(file.names) do
    if file.kept[i] then warn_of_numbers(file, name, findings[i]) end
  end
end

---@param first string
---@return string
function warnings.cure_for_strays(first)
  local cure = "if that marks a gap, pass {missing = %s}; for rows around the table, skip or "
    .. 'skip_end; for text, give the column "text" in types'
  return cure:format(first)
end

---On Lua 5.1, tonumber would go by the locale.
---@param name string
---@return boolean
local function is_decimal(name)
  local mantissa = name:gsub("[eE][-+]?%d+$", "")
  return mantissa:find "%d" ~= nil and mantissa:find "^[-+]?%d*%.?%d*$" ~= nil
end

---@param file lutensor.CsvFile
---@param rows lutensor.FrameState
---@return string? name One that is a number, over a column of numbers.
local function numeric_name(file, rows)
  if not file.guesses_header then return nil end
  for _, name in ipairs(file.names) do
    local column = rows.columns[name]
    if column and not text.is_text(column) and is_decimal(name) then return name end
  end
end

---With no numbers to tell them apart, the first values of a column look just like a title.
---@param rows lutensor.FrameState
---@return boolean
local function is_all_text(rows)
  for _, name in ipairs(rows.names) do
    if not text.is_text(rows.columns[name]) then return false end
  end
  return true
end

---A header with a missing value may be the first row, under names that were taken for a title.
---@param file lutensor.CsvFile
---@param rows lutensor.FrameState
---@return boolean
local function has_missing_name(file, rows)
  for i, written in ipairs(file.header) do
    local is_missing = written == "" or private.is_missing_word(written)
    if is_missing and rows.columns[file.names[i]] then return true end
  end
  return false
end

---@param file lutensor.CsvFile
---@param rows lutensor.FrameState
local function warn_of_header(file, rows)
  local name = numeric_name(file, rows)
  if name then
    local message = "the header looks like data, with %s over numbers; "
      .. "pass {header = false} or column_names, or {header = true} if it is right"
    warn(file, "header", message, check.show(name))
  end
  if file.title_rows > 0 and (name or has_missing_name(file, rows) or is_all_text(rows)) then
    local message = "it skipped %s as a title; if that is right, pass skip; for a header, "
      .. "pass skip and column_names; for data, pass sep or {header = false}"
    if not file.parser.header then
      message = "it skipped %s as a title; if that is right, pass skip; "
        .. "for data, end each such line with the separator, or for one column, pass another sep"
    end
    warn(file, "title", message, counted(file.title_rows, "leading line"))
  end
  file.guesses_header, file.title_rows = false, 0
end

---A total's label does not show as a stray in a column of text, or among a few numbers.
---@param file lutensor.CsvFile
---@param rows lutensor.FrameState
---@param is_last boolean
local function warn_of_total(file, rows, is_last)
  local labels = rows.columns[file.names[1]]
  if rows.rows > 0 and text.is_text(labels) then
    file.last_label = not is_all_text(rows) and labels[rows.rows] or nil
  end
  local label = file.last_label
  if not (is_last and label) or file.options.skip_end or file.warned.strays then return end
  if label:lower():gsub("^grand ", ""):find "^totals?:?$" then
    local message = "its last row starts with %s; to drop it, pass {skip_end = 1}, "
      .. "and to keep it, {skip_end = 0}"
    warn(file, "total", message, check.show(label))
  end
end

---@param file lutensor.CsvFile
---@param rows lutensor.FrameState
---@param is_last boolean
function warnings.inspect(file, rows, is_last)
  warn_of_header(file, rows)
  warn_of_total(file, rows, is_last)
end

return warnings
