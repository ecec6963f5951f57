-- Frames: ordered sets of equally long columns, each a vector or a text column.
local check = require "lutensor.check"
local core = require "lutensor.core"
local text = require "lutensor.text"
local T, private = core.public, core.private

local frame = {}

---@class lutensor.FrameState
---@field names string[]
---@field columns table<string, any>
---@field rows integer

local methods, metatable = {}, { __name = "frame" }

---@param value any
---@return boolean
function frame.is_frame(value)
  return private.unwrap(metatable, value) ~= nil
end

---@param name string The operation.
---@param value any
---@return lutensor.FrameState
local function state_of(name, value)
  local state = private.unwrap(metatable, value)
  check.that(state, name, "the first argument", "a frame", value)
  return state
end

---@param names string[] Distinct.
---@param columns table<string, any>
---@param rows integer
---@return userdata
function frame.from_columns(names, columns, rows)
  return private.wrap(metatable, { names = names, columns = columns, rows = rows })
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
  local list = type(names) == "string" and { names } or names or state.names
  for i = 1, check.list_length(operation, "names", list) do
    column_of(operation, state, list[i])
  end
  return check.copy_of(list --[[@as table]])
end

---A list with a string in it is text. In any other, nil is a missing number.
---@param operation string
---@param name string
---@param values any
local function as_column(operation, name, values)
  if text.is_text(values) then return values end
  local what = "column " .. check.show(name)
  if type(values) == "table" then
    local numbers = {}
    for i = 1, check.list_length(operation, what, values) do
      if type(values[i]) == "string" then
        return check.as(operation .. ": " .. what, text.new, values)
      end
      numbers[i] = values[i] == nil and 0 / 0 or values[i]
    end
    values = check.as(operation .. ": " .. what, T.tensor, numbers)
  end
  check.that(
    T.is_tensor(values) and values.ndim == 1,
    operation,
    what,
    "a flat list or a vector",
    values
  )
  return values:slice {} -- a handle of its own, in case the user frees theirs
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
  if not order then return check.sorted(names) end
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
  return check.copy_of(order)
end

---@param given table<string, any>
---@param options { columns: string[]? }?
---@return userdata
function frame.new(given, options)
  check.that(type(given) == "table", "frame", "the columns", "a table by name", given)
  local names, columns = order_of(given, check.options("frame", options, "columns").columns), {}
  for _, name in ipairs(names) do
    columns[name] = as_column("frame", name, given[name])
    if #columns[name] ~= #columns[names[1]] then
      local message = "column %s has %d rows, but %s has %d"
      check.fail(
        "frame",
        message,
        check.show(name),
        #columns[name],
        check.show(names[1]),
        #columns[names[1]]
      )
    end
  end
  return frame.from_columns(names, columns, names[1] and #columns[names[1]] or 0)
end

---@return string[]
function methods:columns()
  return check.copy_of(state_of("columns", self).names)
end

---@param name string
function methods:column(name)
  local column = column_of("column", state_of("column", self), name)
  return T.is_tensor(column) and column:slice {} or column
end

---@param i integer
---@return table<string, any>
function methods:row(i)
  local state, record = state_of("row", self), {}
  check.that(
    check.is_whole(i) and i ~= 0 and math.abs(i) <= state.rows,
    "row",
    "i",
    "in 1.." .. state.rows,
    i
  )
  for name, column in pairs(state.columns) do
    record[name] = column[i]
  end
  return record
end

---@param names string[]?
---@param options { dtype: string? }?
function methods:tensor(names, options)
  if options == nil and type(names) == "table" and #names == 0 then
    names, options = nil, names
  end
  local state, vectors = state_of("tensor", self), {}
  local dtype = check.options("tensor", options, "dtype").dtype
  for i, name in ipairs(chosen_names("tensor", state, names)) do
    local column = state.columns[name]
    if text.is_text(column) then
      check.fail(
        "tensor",
        "column %s is text; leave it out, or one-hot encode its codes",
        check.show(name)
      )
    end
    column = column:reshape { state.rows } -- without its name
    vectors[i] = dtype and column.dtype ~= dtype and column:to(dtype) or column
  end
  return vectors[1] and T.stack(vectors, 2) or T.zeros({ state.rows, 0 }, { dtype = dtype })
end

---@param state lutensor.FrameState
---@param index any A range, ids or a mask.
local function take_rows(state, index)
  local chosen, columns = T.tensor(false):expand({ state.rows })[index], {}
  check.that(
    T.is_tensor(chosen) and chosen.ndim == 1,
    "index",
    "the index",
    "a range, ids or a mask (for one row, use row)",
    index
  )
  for name, column in pairs(state.columns) do
    columns[name] = column[index]
  end
  return frame.from_columns(state.names, columns, #chosen)
end

---@param key any
function metatable:__index(key)
  if type(key) ~= "string" then return take_rows(state_of("index", self), key) end
  return methods[key] or methods.column(self, key)
end

function metatable:__newindex()
  state_of("assignment", self)
  check.fail("assignment", "a frame cannot be changed; make a new one with T.frame")
end

function metatable:__len()
  return state_of("#", self).rows
end

function metatable:__tostring()
  local SHOWN = 40
  local state = state_of("tostring", self)
  local lines = { ("frame of %d rows and %d columns"):format(state.rows, #state.names) }
  for i = 1, math.min(#state.names, SHOWN) do
    lines[i + 1] = ("  %-8s  %s"):format(
      state.columns[state.names[i]].dtype,
      check.escape(state.names[i])
    )
  end
  if #state.names > SHOWN then lines[#lines + 1] = "  ..." end
  return table.concat(lines, "\n")
end

return frame
