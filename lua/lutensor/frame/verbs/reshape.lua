-- Frames with other rows than they were made from: end to end, exploded, and pivoted.
local T = require("lutensor.core").public
local check = require "lutensor.base.check"
local combine = require "lutensor.frame.columns.combine"
local frame = require "lutensor.frame"
local keys = require "lutensor.frame.keys"
local kinds = require "lutensor.frame.columns.kinds"
local memory = require "lutensor.base.memory"
local tables = require "lutensor.base.tables"
local text = require "lutensor.frame.columns.text"

local reshape = {}

---@param state lutensor.FrameState
---@param position integer Its own, in the list.
---@param other lutensor.FrameState
---@param other_position integer
local function check_has_all(state, position, other, other_position)
  for _, name in ipairs(other.names) do
    if not state.columns[name] then
      local message =
        "frame %d has a column %s, but frame %d has none; drop it, or add one with f:with"
      check.fail("cat", message, other_position, check.show(name), position)
    end
  end
end

---A frame with no columns and no rows is passed over, so a loop can start from one.
---@param frames any[]
---@param count integer
---@return userdata
local function cat_frames(frames, count)
  local states, first, first_position = {}, nil, 0
  local rows = 0
  for k = 1, count do
    local state = frame.state_of_argument("cat", "each entry of a list of frames", frames[k])
    if #state.names > 0 or state.rows > 0 then
      if not first then
        first, first_position = state, k
      end
      check_has_all(state, k, first, first_position)
      check_has_all(first, first_position, state, k)
      table.insert(states, state)
      rows = rows + state.rows
    end
  end
  if not first then return frames[1] end
  local columns = {}
  for _, name in ipairs(first.names) do
    local parts = {}
    for k, state in ipairs(states) do
      parts[k] = state.columns[name]
    end
    columns[name] = combine.cat("cat: column " .. check.show(name), parts)
  end
  return frame.from_columns(first.names, columns, rows, first.origin)
end

---For a list of frames, or of columns of text, tokens or time.
---@param list any[]
---@param dim any
function reshape.cat(list, dim, ...)
  if dim ~= 1 then check.no_more("cat", dim, ...) end
  local count = check.list_length("cat", "list", list)
  if frame.is_frame(list[1]) then return cat_frames(list, count) end
  for k = 1, count do
    local is_flat = kinds.find(list[k]) and not T.is_batch(list[k])
    check.that(is_flat, "cat", "each entry of a list of columns", "a column", list[k])
  end
  return combine.cat("cat", list)
end

---@param a any
---@param b any
function reshape.concatenate(a, b)
  check.that(frame.is_frame(a), "cat", "what goes before a frame", "a frame", a)
  return cat_frames({ a, b }, 2)
end

---@param name string
function reshape:explode(name, ...)
  check.no_more("explode", ...)
  local state = frame.state_of("explode", self)
  local column = frame.column_of("explode", state, name)
  local take_apart = kinds.of(column).elements
  if not take_apart then
    local advice = 'it must be lists or tokens, such as c:split "," makes'
    return kinds.refuse("explode", name, column, advice)
  end
  local elements, lengths = take_apart(column)
  local rows, columns = keys.repeated_rows(lengths), {}
  for _, other in ipairs(state.names) do
    columns[other] = other == name and elements or state.columns[other][rows]
  end
  return frame.from_columns(state.names, columns, #rows, state.origin)
end

---@param state lutensor.FrameState
---@param name string
---@return any ids For each row, the new column that it goes to.
---@return string[] headings
local function pivoted_columns(state, name)
  local column = state.columns[name]
  local kind = kinds.of(column)
  if not kind.sort_keys then
    kinds.refuse("pivot", name, column, "those cannot name columns, so explode it first")
  end
  local gaps = kind.missing(column)
  if gaps:any() then
    local message =
      "column %s has a gap in row %d, which cannot name a column; use fill_missing or drop_missing"
    check.fail("pivot", message, check.show(name), gaps:argmax())
  end
  local ids, firsts = keys.number("pivot", state, { name })
  local order = kind.sort_keys(column[firsts], false):argsort()
  return order:argsort()[ids], text.new(column[firsts[order]]):totable()
end

---The row that fills each cell, or 0, with the cells of one column together.
---@param state lutensor.FrameState
---@param name string
---@param cells any For each row, its cell.
---@param count number Of cells.
local function rows_in_cells(state, name, cells, count)
  local numbers = keys.row_numbers(state.rows)
  local rows = T.zeros({ count }, { dtype = numbers.dtype }):scatter_(1, cells, numbers)
  if rows:count_nonzero() == state.rows then return rows end
  local row = rows[cells]:ne(numbers):argmax()
  local message = "rows %d and %d repeat the same keys with %s in column %s; "
    .. "first combine them, with group_by and agg"
  local shown = check.show(text.new(state.columns[name][{ { row, row } }])[1])
  return check.fail("pivot", message, row, rows[cells[row]], shown, check.show(name))
end

---@param by string|string[]
---@param name string
---@param value string
function reshape:pivot(by, name, value, ...)
  check.no_more("pivot", ...)
  local state = frame.state_of("pivot", self)
  local names = keys.names("pivot", state, by)
  frame.column_of("pivot", state, name)
  local values = frame.column_of("pivot", state, value)
  local ids, firsts = keys.number("pivot", state, names)
  local column_ids, headings = pivoted_columns(state, name)
  local height = #firsts
  if not memory.has_room(24.0 * height * #headings) then
    local message =
      "the result would have %d rows and %d columns, which is more memory than there is"
    check.fail("pivot", message, height, #headings)
  end
  local rows = rows_in_cells(state, name, (column_ids - 1) * height + ids, height * #headings)
  local cells = rows:all() and values[rows]
    or check.as("pivot: column " .. check.show(value), kinds.of(values).take_or_gap, values, rows)
  local is_key, columns = tables.places_of(names), {}
  for k, heading in ipairs(headings) do
    if is_key[heading] then
      check.fail("pivot", "a key is named %s, as a new column is; rename it", check.show(heading))
    end
    columns[heading] = cells[{ { (k - 1) * height + 1, k * height } }]
  end
  return frame.extended(frame.state_of("pivot", self:select(names)[firsts]), headings, columns)
end

return reshape
