-- Frames: ordered sets of equally long columns. columns/kinds.lua says what a column can be.
local T = require("lutensor.core").public
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local kinds = require "lutensor.frame.columns.kinds"
local shadows = require "lutensor.frame.shadows"
local tables = require "lutensor.base.tables"
local text = require "lutensor.frame.columns.text"
local time = require "lutensor.frame.columns.time"
local tokens = require "lutensor.frame.columns.tokens"
local pairs = compat.pairs

local frame = {}

---@class lutensor.FrameState
---@field names string[]
---@field columns table<string, any>
---@field rows integer
---@field origin lutensor.Origin? If it came from a file of text.

local Frame = require("lutensor.frame.classes").Frame
local methods, metatable = Frame.methods, Frame.metatable

---@type fun(operation: string, value: any): lutensor.FrameState
local state_of = Frame.state_of

---@param value any
---@return boolean
function frame.is_frame(value)
  return Frame.unwrap(value) ~= nil
end

---@param names string[] Distinct.
---@param columns table<string, any>
---@param rows integer
---@param origin lutensor.Origin?
---@return userdata
function frame.from_columns(names, columns, rows, origin)
  return Frame.wrap { names = names, columns = columns, rows = rows, origin = origin }
end

---A column, as the C core gives it.
---@class lutensor.ColumnParts
---@field values any For text, the places in the pool.
---@field pool lutensor.Pool?
---@field lengths any? If each row is a list of the values.
---@field are_instants boolean? The values are those of a time column.

---@param parts lutensor.ColumnParts
local function column_from_parts(parts)
  if parts.pool then
    local strings = text.from_parts(parts.pool, parts.values)
    return parts.lengths and tokens.from_text(strings, parts.lengths) or strings
  end
  if parts.lengths then return T.batch_from_packed(parts.values, parts.lengths) end
  if parts.are_instants then return time.from_parts(parts.values, time.zone("frame", "UTC")) end
  return parts.values
end

---A column with no parts is left out.
---@param names string[]
---@param parts table<integer, lutensor.ColumnParts>
---@param rows integer
---@param order string[]? Of the names, if it is another.
---@return userdata
function frame.from_parts(names, parts, rows, order)
  local columns, kept = {}, {}
  for i, name in ipairs(names) do
    if columns[name] then check.fail("frame", "two columns are named %s", check.show(name)) end
    columns[name] = parts[i] and column_from_parts(parts[i])
  end
  for _, name in ipairs(order or names) do
    if columns[name] then kept[#kept + 1] = name end
  end
  return frame.from_columns(kept, columns, rows)
end

---@param column any
---@param needs_levels boolean?
---@return any values, lutensor.Pool|string|nil pool Or the name of a zone.
local function parts_for_core(column, needs_levels)
  if tokens.is_tokens(column) then
    local flat, lengths = tokens.to_text(column)
    local places, strings = parts_for_core(flat, needs_levels)
    return T.batch_from_packed(places, lengths), strings
  end
  if time.is_time(column) then return (time.parts(column)), column.zone end
  if not text.is_text(column) then return column end
  if needs_levels then
    local levels, codes = text.sorted_parts(column)
    return codes, levels
  end
  local strings, places = text.parts(text.without_spare_levels(column))
  return places, strings
end

---To the form in which the C core takes columns.
---@param state lutensor.FrameState
---@param needs_levels boolean? Whether text must be as codes, with all its levels.
---@return string[] names, any[] vectors, table<integer, lutensor.Pool|string> pools
function frame.to_lists(state, needs_levels)
  local vectors, pools = {}, {}
  for i, name in ipairs(state.names) do
    vectors[i], pools[i] = parts_for_core(state.columns[name], needs_levels)
  end
  return state.names, vectors, pools
end

---The state of a frame that is given as an argument, and not as a method's own object.
---@param operation string
---@param what string
---@param value any
---@return lutensor.FrameState
function frame.state_of_argument(operation, what, value)
  check.that(frame.is_frame(value), operation, what, "a frame", value)
  return state_of(operation, value)
end

---@param operation string
---@param state lutensor.FrameState
---@param name any
local function column_of(operation, state, name)
  check.that(type(name) == "string", operation, "a column's name", "a string", name)
  return state.columns[name] or check.no_such(operation, "there is no column", name, state.columns)
end

---One name or a list of them, or by default all.
---@param operation string
---@param state lutensor.FrameState
---@param names string|string[]|nil
---@return string[]
local function chosen_names(operation, state, names)
  if names == nil then return tables.copy_list(state.names) end
  local list = type(names) == "string" and { names } or names
  for i = 1, check.list_length(operation, "names", list) do
    column_of(operation, state, list[i])
  end
  return tables.copy_list(list --[[@as table]])
end

---The same, where some must be given, and each once.
---@param operation string
---@param state lutensor.FrameState
---@param names any
---@param what string?
---@return string[]
function frame.distinct_names(operation, state, names, what)
  local is_usable = type(names) == "string" or type(names) == "table"
  check.that(is_usable, operation, what or "names", "a name or a list of them", names)
  if type(names) == "table" then check.strings(operation, what or "names", names) end
  local list, is_listed = chosen_names(operation, state, names), {}
  for _, name in ipairs(list) do
    if is_listed[name] then check.fail(operation, "%s is listed twice", check.show(name)) end
    is_listed[name] = true
  end
  return list
end

---@param operation string
---@param name string
---@param column any
---@param other string What it must be as long as.
---@param rows integer
function frame.check_rows(operation, name, column, other, rows)
  if #column == rows then return end
  local message = "column %s has %d rows, but %s has %d"
  check.fail(operation, message, check.show(name), #column, other, rows)
end

---The `n` of head and tail, as at most `rows`.
---@param operation string
---@param n any
---@param rows integer
---@return integer
function frame.count_of_rows(operation, n, rows)
  if n == nil or (type(n) == "table" and next(n) == nil) then n = 5 end
  check.that(check.is_whole(n) and n >= 0, operation, "n", "a whole number, 0 or more", n)
  return math.min(n, rows)
end

---The keys of a table by name, sorted.
---@param operation string
---@param what string
---@param by_name any
---@return string[]
function frame.names_in(operation, what, by_name)
  check.that(type(by_name) == "table", operation, what, "a table by name", by_name)
  for name in pairs(by_name) do
    check.that(type(name) == "string", operation, "a column's name", "a string", name)
  end
  return tables.sorted_keys(by_name)
end

---A frame with more columns, or with some replaced. The new ones come last.
---@param state lutensor.FrameState
---@param added_names string[]
---@param added table<string, any>
---@return userdata
function frame.extended(state, added_names, added)
  local names, columns = tables.copy_list(state.names), {}
  for name, column in pairs(state.columns) do
    columns[name] = column
  end
  for _, name in ipairs(added_names) do
    if not columns[name] then names[#names + 1] = name end
    columns[name] = added[name]
  end
  local rows = added_names[1] and #added[added_names[1]] or state.rows
  return frame.from_columns(names, columns, rows, state.origin)
end

---@return string[]
function methods:columns(...)
  check.no_more("columns", ...)
  return tables.copy_list(state_of("columns", self).names)
end

---@param name string
function methods:column(name, ...)
  check.no_more("column", ...)
  return kinds.handle_on(column_of("column", state_of("column", self), name))
end

---@param state lutensor.FrameState
---@param index any A range, ids or a mask.
local function take_rows(state, index)
  if type(index) == "boolean" then
    check.fail("index", "== gives one boolean, and no mask; write f[f.name:eq(value)]")
  end
  if T.is_batch(index) and index.ndim == 0 then index = index.data end
  if T.is_tensor(index) then index = index:rename() end -- each column may name its dim otherwise
  -- A stand-in checks the index, even in a frame with no columns.
  local chosen = T.tensor(false):expand({ state.rows })[index]
  local columns = {}
  local wanted = "a range, ids or a mask (for one row, use row)"
  check.that(T.is_tensor(chosen) and chosen.ndim == 1, "index", "the index", wanted, index)
  for name, column in pairs(state.columns) do
    columns[name] = column[index]
  end
  return frame.from_columns(state.names, columns, #chosen, state.origin)
end

---@param key any
function metatable:__index(key)
  if type(key) ~= "string" then return take_rows(state_of("index", self), key) end
  local columns = state_of("index", self).columns
  if columns[key] and shadows.yields[key] then
    return shadows.note(methods.column(self, key), key)
  end
  if methods[key] then return methods[key] end
  if columns[key] then return methods.column(self, key) end
  check.no_field("column", "there is no column", "frame", key, columns, methods)
end

function metatable.__newindex()
  check.fail("assignment", "a frame cannot be changed; f:with(name, column) makes a new one")
end

function metatable:__len()
  return state_of("#", self).rows
end

frame.state_of, frame.chosen_names, frame.column_of = state_of, chosen_names, column_of

return frame
