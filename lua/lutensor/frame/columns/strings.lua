-- The methods of a text column that work on its strings. Each does so once for a string of the
-- pool, however many rows have it.
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local pool = require "lutensor.frame.columns.pool"
local text = require "lutensor.frame.columns.text"
local tokens = require "lutensor.frame.columns.tokens"
local warning = require "lutensor.base.warning"
local T, private = core.public, core.private
local pairs = compat.pairs

local methods = {}

---Calls a function of src/bind/data/text.c.
---@param operation string
---@param column any
---@param fn function
---@return any places For each row, its entry in the results, from 0.
---@return any ... results
local function for_each_string(operation, column, fn, ...)
  local strings, places = text.used_parts(operation, column)
  return places, check.as(operation, fn, strings, ...)
end

---@param operation string
---@param column any
---@param fn function
local function values_from(operation, column, fn, ...)
  local places, values = for_each_string(operation, column, fn, ...)
  return pool.look_up(values, places)
end

---@param operation string
---@param column any
---@param fn function
local function text_from(operation, column, fn, ...)
  local places, strings, new_places = for_each_string(operation, column, fn, ...)
  return text.from_parts(strings, pool.look_up(new_places, places))
end

---@param operation string
---@param column any
---@param fn function
local function tokens_from(operation, column, fn, ...)
  local places, lengths, strings, pieces = for_each_string(operation, column, fn, ...)
  return tokens.from_parts(strings, T.batch_from_packed(pieces, lengths)[places + 1])
end

---@param operation string
---@param pattern any
local function check_pattern(operation, pattern)
  check.that(type(pattern) == "string", operation, "pattern", "a string", pattern)
  local class = pattern:match "%%([dsw])[+*]" or pattern:match "^%%([dsw])$"
  if not class then return end
  local message = "the pattern %s is PCRE2's and not Lua's, so %%%s is no class; write [[\\%s]]"
  warning.issue(operation, message:format(check.show(pattern), class, class))
end

function methods:lower(...)
  check.no_more("lower", ...)
  return text_from("lower", self, private.lower_strings)
end

function methods:upper(...)
  check.no_more("upper", ...)
  return text_from("upper", self, private.upper_strings)
end

function methods:strip(...)
  check.no_more("strip", ...)
  return text_from("strip", self, private.strip_strings)
end

function methods:length(...)
  check.no_more("length", ...)
  return values_from("length", self, private.count_characters)
end

---@param pattern string
function methods:contains(pattern, ...)
  check.no_more("contains", ...)
  check_pattern("contains", pattern)
  return values_from("contains", self, private.find_pattern, pattern)
end

---@param pattern string
function methods:extract(pattern, ...)
  check.no_more("extract", ...)
  check_pattern("extract", pattern)
  return text_from("extract", self, private.extract_pattern, pattern)
end

---@param pattern string
---@param with string
function methods:replace(pattern, with, ...)
  check.no_more("replace", ...)
  check_pattern("replace", pattern)
  check.that(type(with) == "string", "replace", "with", "a string", with)
  local group = pattern:find "%(" and (with:match "\\([1-9])" or with:match "%%([1-9])")
  if group then
    local message = "the replacement %s is put in as it stands; for a group, write $%s"
    warning.issue("replace", message:format(check.show(with), group))
  end
  return text_from("replace", self, private.replace_pattern, pattern, with)
end

---@param sep string
function methods:split(sep, ...)
  check.no_more("split", ...)
  check.that(type(sep) == "string", "split", "sep", "a string", sep)
  return tokens_from("split", self, private.split_strings, sep)
end

---@param pattern string?
function methods:tokens(pattern, ...)
  check.no_more("tokens", ...)
  if pattern == nil then pattern = [[\w+]] end
  check_pattern("tokens", pattern)
  return tokens_from("tokens", self, private.find_matches, pattern)
end

---@param dtype string
function methods:to(dtype, ...)
  check.no_more("to", ...)
  if dtype == "time" then check.fail("to", "dtype must be one of numbers; write T.time(c)") end
  text.state_of("to", self)
  local strings, places = text.parts(text.without_spare_levels(self))
  local numbers, is_misfit = check.as("to", private.numbers_of_text, strings, dtype)
  local is_bad_row = is_misfit:any() and pool.look_up(is_misfit, places)
  if not (is_bad_row and is_bad_row:any()) then return pool.look_up(numbers, places) end
  local row = is_bad_row:argmax()
  if self[row] then check.fail("to", "%s in row %d is no %s", check.show(self[row]), row, dtype) end
  local message = 'row %d is a gap, which %s cannot hold; use "float64", or fill_missing first'
  return check.fail("to", message, row, dtype)
end

---What a table or a function has given for the strings.
---@class lutensor.Mapped
---@field operation string
---@field what string How a message speaks of the values.
---@field samples table<string, any> A value of each kind: "text" and "numbers".

---@param mapped lutensor.Mapped
---@param value any
local function note_value(mapped, value)
  if not value or value ~= value or value == "" then return end -- a gap suits both
  local is_number = type(value) == "number" or type(value) == "cdata"
  local wanted = "strings or numbers"
  check.that(is_number or type(value) == "string", mapped.operation, mapped.what, wanted, value)
  local samples = mapped.samples
  samples[is_number and "numbers" or "text"] = value
  if not (samples.numbers and samples.text) then return end
  local message = "%s must be all strings or all numbers, not both %s and %s"
  local word, number = check.show(samples.text), tostring(samples.numbers)
  check.fail(mapped.operation, message, mapped.what, word, number)
end

---@param mapped lutensor.Mapped
---@param values any[] For each place from 0, with false for a gap.
---@param places any
local function column_of_values(mapped, values, places)
  if not mapped.samples.numbers then return text.new(values)[places + 1] end
  for k, value in ipairs(values) do
    if not value or value == "" then values[k] = 0 / 0 end
  end
  return pool.look_up(T.tensor(values, { dtype = "float64" }), places)
end

---Calls fn once for each level. It may give nil, to make that level missing.
---@param fn any
function methods:map(fn, ...)
  check.no_more("map", ...)
  text.state_of("map", self)
  check.that(type(fn) == "function", "map", "fn", "a function", fn)
  local levels, codes = text.sorted_parts(self)
  local mapped = { operation = "map", what = "the results of fn", samples = {} }
  ---@type any[]
  local values = { false }
  for code, level in ipairs(pool.to_list(levels)) do
    values[code + 1] = fn(level) or false
    note_value(mapped, values[code + 1])
  end
  return column_of_values(mapped, values, codes)
end

---@param value any
---@return any
local function number_if_boolean(value)
  if type(value) ~= "boolean" then return value end
  return value and 1 or 0
end

---@param entries table<string, string|number>
---@param options { default: any }?
function methods:lookup(entries, options, ...)
  local default = number_if_boolean(check.options("lookup", options, "default", ...).default)
  check.that(type(entries) == "table", "lookup", "table", "a table by string", entries)
  local mapped = { operation = "lookup", what = "the table's values and default", samples = {} }
  for key, value in pairs(entries) do
    check.that(type(key) == "string", "lookup", "each key of the table", "a string", key)
    note_value(mapped, number_if_boolean(value))
  end
  note_value(mapped, default)
  local strings, places = text.used_parts("lookup", self)
  ---@type any[]
  local values = { false }
  for place, key in ipairs(pool.to_list(strings)) do
    local value = number_if_boolean(rawget(entries, key)) or default
    if not value then
      local message = "%s in row %d is not in the table; add it, or pass {default = value}"
      check.fail("lookup", message, check.show(key), self:eq(key):argmax())
    end
    values[place + 1] = value
  end
  return column_of_values(mapped, values, places)
end

return methods
