-- read_csv: checks the options, and names and types the columns that the C parser fills.
local check = require "lutensor.check"
local frame = require "lutensor.frame"
local private = require("lutensor.core").private
local text = require "lutensor.text"

local csv = {}

local NAME = "read_csv"
local OPTIONS =
  "sep decimal thousands encoding quote comment skip header column_names select types missing"

---@param options table
---@param key string
local function check_mark(options, key)
  local value = options[key]
  local valid = value == nil
    or (type(value) == "string" and value:find "^[\t -/:-@[-`{-~\1-\8\28-\31]$")
  check.that(valid, NAME, key, "one ASCII character that is no letter or digit", value)
end

---@param options table
---@param key string
---@return string[]?
local function string_list(options, key)
  local list = type(options[key]) == "string" and { options[key] } or options[key]
  for i = 1, list ~= nil and check.list_length(NAME, key, list) or 0 do
    check.that(type(list[i]) == "string", NAME, "each entry of " .. key, "a string", list[i])
  end
  return list
end

---The options as the parser takes them.
---@param options table
---@return table
local function parser_options(options)
  local given = { sep = options.sep, decimal = options.decimal, thousands = options.thousands }
  given.quote = options.quote ~= true and options.quote or nil
  for key in pairs(given) do
    check_mark(given, key)
  end
  given.decimal = given.decimal or (given.thousands == "." and "," or ".")
  if given.decimal == given.thousands then check.fail(NAME, "decimal and thousands must differ") end
  if (given.sep or ",") == (given.quote or '"') then
    check.fail(NAME, "sep and quote must differ")
  end
  if options.quote == false then given.quote = "" end

  local comment, names = options.comment, string_list(options, "column_names")
  local is_short = type(comment) == "string" and #comment < 16 and comment:find "^[^\r\n]+$"
  check.that(comment == nil or is_short, NAME, "comment", "a string of 1 to 15 bytes", comment)
  check.that(not names or #names > 0, NAME, "column_names", "a list with some names", names)
  given.header = options.header
  if given.header == nil then given.header = not names end
  given.comment, given.encoding, given.skip = comment, options.encoding, options.skip
  given.width, given.missing = names and #names, string_list(options, "missing")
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
---@param names string[]
---@param selected string[]
---@param types table<string, string>|string|nil
---@return (string|false)[]
local function column_types(names, selected, types)
  local places, chosen = {}, {}
  for i, name in ipairs(names) do
    places[name], chosen[i] = i, false
  end
  local by_name = type(types) == "table" and types or {}
  check.that(
    types == nil or type(types) == "string" or types == by_name,
    NAME,
    "types",
    "a string or a table",
    types
  )
  for name, dtype in pairs(by_name) do
    check.that(type(name) == "string", NAME, "each key of types", "a column's name", name)
    check.that(type(dtype) == "string", NAME, "each entry of types", 'a dtype or "text"', dtype)
    if not places[name] then check.no_such(NAME, "types: there is no column", name, places) end
  end
  for _, name in ipairs(selected) do
    local place = places[name]
    if not place then check.no_such(NAME, "select: there is no column", name, places) end
    if chosen[place] then check.fail(NAME, "select lists %s twice", check.show(name)) end
    chosen[place] = by_name[name] or (type(types) == "string" and types) or "auto"
  end
  return chosen
end

---@param path string
---@param options table?
---@return userdata frame
function csv.read(path, options)
  options = check.options(NAME, options, OPTIONS)
  local selected, names = string_list(options, "select"), {}
  local tensors, levels, rows = private.read_csv(path, function(header)
    names = unique_names(string_list(options, "column_names") or header)
    return names, column_types(names, selected or names, options.types)
  end, parser_options(options))
  local columns = {}
  for i, name in ipairs(names) do
    columns[name] = levels[i] and text.from_codes(levels[i], tensors[i]) or tensors[i]
  end
  return frame.from_columns(check.copy_of(selected or names), columns, rows)
end

return csv
