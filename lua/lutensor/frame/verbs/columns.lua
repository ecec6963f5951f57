-- The methods of a frame that choose, add, drop, rename and fill its columns.
local check = require "lutensor.base.check"
local combine = require "lutensor.frame.columns.combine"
local compat = require "lutensor.base.compat"
local frame = require "lutensor.frame"
local given = require "lutensor.frame.columns.given"
local kinds = require "lutensor.frame.columns.kinds"
local tables = require "lutensor.base.tables"
local pairs = compat.pairs

local state_of = frame.state_of

local methods = {}

---@param names string|string[]
function methods:select(names, ...)
  check.no_more("select", ...)
  local state, columns = state_of("select", self), {}
  names = frame.distinct_names("select", state, names)
  for _, name in ipairs(names) do
    columns[name] = state.columns[name]
  end
  return frame.from_columns(names, columns, state.rows, state.origin)
end

---The arguments of `with`: a table by name, or a name and its column.
---@param first any
---@return string[] names, table<string, any> by_name
local function columns_to_add(first, ...)
  if type(first) == "table" and first[1] == nil then
    check.no_more("with", ...)
    return frame.names_in("with", "the columns", first), first
  end
  check.no_more("with", select(2, ...))
  check.that(type(first) == "string", "with", "a column's name", "a string", first)
  return { first }, { [first] = (...) }
end

function methods:with(...)
  local state = state_of("with", self)
  local names, by_name = columns_to_add(...)
  local rows, added = state.rows, {}
  local has_rows = #state.names > 0 -- or else the first column settles them
  for _, name in ipairs(names) do
    added[name] = given.column("with", name, by_name[name], rows)
    if has_rows then frame.check_rows("with", name, added[name], "the frame", rows) end
    rows, has_rows = #added[name], true
  end
  return frame.extended(state, names, added)
end

---@param names string|string[]
function methods:drop(names, ...)
  check.no_more("drop", ...)
  local state, kept = state_of("drop", self), {}
  check.that(names, "drop", "names", "a name or a list of them", names)
  local is_dropped = tables.places_of(frame.chosen_names("drop", state, names))
  for _, name in ipairs(state.names) do
    if not is_dropped[name] then kept[#kept + 1] = name end
  end
  return self:select(kept)
end

---@param origin lutensor.Origin?
---@param new_names table<string, string>
---@return lutensor.Origin?
local function renamed_origin(origin, new_names)
  if not origin then return nil end
  local findings = {}
  for name, new_name in pairs(new_names) do
    findings[new_name] = origin.findings[name]
  end
  return { options = origin.options, findings = findings }
end

---@param changes table<string, string>
function methods:rename(changes, ...)
  check.no_more("rename", ...)
  local state = state_of("rename", self)
  local is_by_name = type(changes) == "table" and not changes[1]
  check.that(is_by_name, "rename", "names", '{old = "new"}', changes)
  for _, name in ipairs(frame.names_in("rename", "names", changes)) do
    frame.column_of("rename", state, name)
    local what = "the new name of " .. check.show(name)
    check.that(type(changes[name]) == "string", "rename", what, "a string", changes[name])
  end
  local names, columns, new_names = {}, {}, {}
  for i, name in ipairs(state.names) do
    names[i] = changes[name] or name
    if columns[names[i]] then
      local message = "two columns would be named %s; drop or rename the other"
      check.fail("rename", message, check.show(names[i]))
    end
    columns[names[i]], new_names[name] = state.columns[name], names[i]
  end
  return frame.from_columns(names, columns, state.rows, renamed_origin(state.origin, new_names))
end

---@param fillers table<string, any>
function methods:fill_missing(fillers, ...)
  local NAME = "fill_missing"
  check.no_more(NAME, ...)
  local state, filled = state_of(NAME, self), {}
  local wanted = "a table by name, such as {age = 0}"
  check.that(type(fillers) == "table", NAME, "values", wanted, fillers)
  local names = frame.names_in(NAME, "values", fillers)
  for _, name in ipairs(names) do
    local column, filler = frame.column_of(NAME, state, name), fillers[name]
    if kinds.of(column).elements then
      kinds.refuse(NAME, name, column, "those have no gaps to fill")
    end
    if type(filler) == "table" then filler = given.column(NAME, name, filler) end
    filled[name] = combine.fill_missing(NAME .. ": column " .. check.show(name), column, filler)
  end
  return frame.extended(state, names, filled)
end

return methods
