-- Frames: ordered sets of equally long columns, each a vector or a text column.
local T = require("lutensor.core").public
local as_column = require "lutensor.frame.column"
local check = require "lutensor.base.check"
local class = require "lutensor.base.class"
local compat = require "lutensor.base.compat"
local tables = require "lutensor.base.tables"
local text = require "lutensor.frame.text"
local pairs = compat.pairs

local frame = {}

---@class lutensor.FrameState
---@field names string[]
---@field columns table<string, any>
---@field rows integer
---@field origin lutensor.Origin? If it came from a CSV file.

local Frame = class.new("frame", "f")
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

---From the form in which the C core gives columns. One with no vector is left out.
---@param names string[]
---@param vectors any[]
---@param pools table<integer, lutensor.Pool> For the columns that are text.
---@param rows integer
---@param order string[]? Of the names, if it is another.
---@return userdata
function frame.from_lists(names, vectors, pools, rows, order)
  local columns, kept = {}, {}
  for i, name in ipairs(names) do
    if columns[name] then check.fail("frame", "two columns are named %s", check.show(name)) end
    columns[name] = vectors[i]
    if pools[i] then columns[name] = text.from_parts(pools[i], vectors[i]) end
  end
  for _, name in ipairs(order or names) do
    if columns[name] then kept[#kept + 1] = name end
  end
  return frame.from_columns(kept, columns, rows)
end

---@param operation string
---@param value any
---@param needs_levels boolean? Whether text must be as codes, with all its levels.
---@return string[] names, any[] vectors, table<integer, lutensor.Pool> pools
function frame.to_lists(operation, value, needs_levels)
  check.that(frame.is_frame(value), operation, "frame", "a frame", value)
  local state = state_of(operation, value)
  local vectors, pools = {}, {}
  for i, name in ipairs(state.names) do
    local column = state.columns[name]
    if not text.is_text(column) then
      vectors[i] = column
    elseif needs_levels then
      pools[i], vectors[i] = text.sorted_parts(column)
    else
      pools[i], vectors[i] = text.parts(text.without_spare_levels(column))
    end
  end
  return state.names, vectors, pools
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

---@param operation string
---@param name string
---@param column any
---@param other string What it must be as long as.
---@param rows integer
local function check_rows(operation, name, column, other, rows)
  if #column == rows then return end
  local message = "column %s has %d rows, but %s has %d"
  check.fail(operation, message, check.show(name), #column, other, rows)
end

---@param given table<string, any>
---@param order string[]?
---@return string[]
local function order_of(given, order)
  local names, unlisted = {}, {}
  for name in pairs(given) do
    check.that(type(name) == "string", "frame", "a column's name", "a string", name)
    names[#names + 1], unlisted[name] = name, true
  end
  if not order then return tables.sorted(names) end
  for i = 1, check.list_length("frame", "columns", order) do
    if not unlisted[order[i]] then
      local fault = given[order[i] or false] and " twice" or ", which was not given"
      check.fail("frame", "columns lists %s%s", check.show(order[i]), fault)
    end
    unlisted[order[i]] = nil
  end
  if next(unlisted) then
    check.fail("frame", "columns leaves out %s", check.show((next(unlisted))))
  end
  return tables.copy_list(order)
end

---@param given table<string, any>
---@param options { columns: string[]? }?
---@return userdata
function frame.new(given, options, ...)
  check.that(type(given) == "table", "frame", "the columns", "a table by name", given)
  options = check.options("frame", options, "columns", ...)
  local names, columns = order_of(given, options.columns), {}
  for _, name in ipairs(names) do
    columns[name] = as_column("frame", name, given[name])
    check_rows("frame", name, columns[name], check.show(names[1]), #columns[names[1]])
  end
  return frame.from_columns(names, columns, names[1] and #columns[names[1]] or 0)
end

---@return string[]
function methods:columns(...)
  check.no_more("columns", ...)
  return tables.copy_list(state_of("columns", self).names)
end

---@param name string
function methods:column(name, ...)
  check.no_more("column", ...)
  local column = column_of("column", state_of("column", self), name)
  return T.is_tensor(column) and column:slice {} or column
end

---@param i integer
---@return table<string, any>
function methods:row(i, ...)
  check.no_more("row", ...)
  local state, record = state_of("row", self), {}
  local is_row = check.is_whole(i) and i ~= 0 and math.abs(i) <= state.rows
  check.that(is_row, "row", "i", "in 1.." .. state.rows, i)
  for name, column in pairs(state.columns) do
    record[name] = column[i]
  end
  return record
end

---@param names string[]?
---@param options { dtype: string? }?
function methods:tensor(names, options, ...)
  if options == nil and type(names) == "table" and #names == 0 then
    names, options = nil, names
  end
  local state, vectors = state_of("tensor", self), {}
  local dtype = check.options("tensor", options, "dtype", ...).dtype
  for i, name in ipairs(chosen_names("tensor", state, names)) do
    local column = state.columns[name]
    if text.is_text(column) then
      local message = "column %s is text; leave it out, or one-hot encode its codes"
      check.fail("tensor", message, check.show(name))
    end
    column = column:reshape { state.rows } -- without its name
    if dtype and column.dtype ~= dtype then column = check.as("tensor", T.to, column, dtype) end
    vectors[i] = column
  end
  if #vectors > 0 then return T.stack(vectors, 2) end
  return check.as("tensor", T.zeros, { state.rows, 0 }, { dtype = dtype })
end

---@param names string|string[]
function methods:select(names, ...)
  check.no_more("select", ...)
  local state, columns = state_of("select", self), {}
  check.that(names, "select", "names", "a name or a list of them", names)
  names = chosen_names("select", state, names)
  for _, name in ipairs(names) do
    if columns[name] then check.fail("select", "%s is listed twice", check.show(name)) end
    columns[name] = state.columns[name]
  end
  return frame.from_columns(names, columns, state.rows, state.origin)
end

---@param name string
---@param values any
function methods:with(name, values, ...)
  check.no_more("with", ...)
  local state = state_of("with", self)
  check.that(type(name) == "string", "with", "a column's name", "a string", name)
  local names, columns = tables.copy_list(state.names), { [name] = as_column("with", name, values) }
  if names[1] then check_rows("with", name, columns[name], "the frame", state.rows) end
  for other, column in pairs(state.columns) do
    columns[other] = columns[other] or column
  end
  if not state.columns[name] then names[#names + 1] = name end
  return frame.from_columns(names, columns, #columns[name], state.origin)
end

---@param state lutensor.FrameState
---@param index any A range, ids or a mask.
local function take_rows(state, index)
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

-- For the methods and the printing in other modules, which lutensor/init.lua adds.
frame.methods, frame.metatable = methods, metatable
frame.state_of, frame.chosen_names = state_of, chosen_names

return frame
