-- The options for reading CSV files, which an encoder also keeps.
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local reading = require "lutensor.io.reading"
local tables = require "lutensor.base.tables"
local pairs = compat.pairs

local csv_options = {}

csv_options.KEYS = "sep decimal thousands encoding quote escape comment skip skip_end header "
  .. "column_names select types missing"

---@param operation string
---@param options table
---@param key string
function csv_options.check_mark(operation, options, key)
  local value = options[key]
  local valid = value == nil
    or (type(value) == "string" and value:find "^[\t -/:-@[-`{-~\1-\8\28-\31]$")
  local wanted = "one ASCII character that is no letter or digit"
  if key == "sep" and operation ~= "write_csv" then wanted = wanted .. ', or "whitespace"' end
  check.that(valid, operation, key, wanted, value)
end

---The separator, the quote, and the marks in numbers.
---@param operation string
---@param options table
---@return table
local function marks_in(operation, options)
  local marks = { sep = options.sep, decimal = options.decimal, thousands = options.thousands }
  marks.quote, marks.escape = options.quote or nil, options.escape
  if options.sep == "whitespace" then marks.sep = " " end
  for key in pairs(marks) do
    csv_options.check_mark(operation, marks, key)
  end
  marks.decimal = marks.decimal or (marks.thousands and (marks.thousands == "." and "," or "."))
  if marks.decimal and marks.decimal == marks.thousands then
    check.fail(operation, "decimal and thousands must differ")
  end
  if (marks.sep or ",") == (marks.quote or '"') then
    check.fail(operation, "sep and quote must differ")
  end
  if marks.escape and options.quote == false then
    check.fail(operation, "escape is for quoted fields, so it cannot go with {quote = false}")
  end
  if options.quote == false then marks.quote = "" end
  marks.sep = options.sep
  return marks
end

---@param operation string
---@param options table
local function check_scalars(operation, options)
  local comment, encoding = options.comment, options.encoding
  local is_short = type(comment) == "string" and #comment < 16 and comment:find "^[^\r\n]+$"
  check.that(comment == nil or is_short, operation, "comment", "a string of 1 to 15 bytes", comment)
  check.that(
    encoding == nil or type(encoding) == "string",
    operation,
    "encoding",
    "a string",
    encoding
  )
  check.flag(operation, options, "header")
  check.count(operation, options, "skip", 0)
  check.count(operation, options, "skip_end", 0)
end

---A checked copy of the options that would read another file like this one.
---@param operation string
---@param options table With no unknown keys.
---@return table rules
function csv_options.rules_of(operation, options)
  marks_in(operation, options)
  check_scalars(operation, options)
  reading.check_types(operation, options.types)
  local rules = tables.deep_copy(options)
  rules.select, rules.rows = nil, nil
  for _, key in ipairs { "column_names", "missing" } do
    if rules[key] ~= nil then rules[key] = check.strings(operation, key, rules[key]) end
  end
  local names = rules.column_names
  check.that(not names or #names > 0, operation, "column_names", "a list with some names", names)
  return rules
end

---The same, for options that are given for later.
---@param operation string
---@param given any
---@return table rules
function csv_options.check(operation, given)
  return csv_options.rules_of(operation, check.options(operation, given, csv_options.KEYS))
end

---@param rules table
---@return table options As the parser takes them.
function csv_options.for_parser(rules)
  local parser, names = marks_in("read_csv", rules), rules.column_names
  parser.comment, parser.encoding, parser.skip = rules.comment, rules.encoding, rules.skip
  parser.skip_end = rules.skip_end
  parser.header = rules.header or (rules.header == nil and not names)
  parser.width, parser.missing = names and #names, rules.missing
  return parser
end

---The number marks that the rules state, or else the plain ones.
---@param rules table
---@return string
function csv_options.number_marks(rules)
  return (marks_in("read_csv", rules).decimal or ".") .. (rules.thousands or "")
end

return csv_options
