-- Rows that are equal in some columns. src/frame/keys has the hash table.
local check = require "lutensor.base.check"
local core = require "lutensor.core"
local frame = require "lutensor.frame"
local kinds = require "lutensor.frame.columns.kinds"
local T, private = core.public, core.private

local keys = {}

---The names of at least one column, each once.
---@param operation string
---@param state lutensor.FrameState
---@param given any
---@param what string? The argument, if it is not "keys".
---@return string[]
function keys.names(operation, state, given, what)
  what = what or "keys"
  local names = frame.distinct_names(operation, state, given, what)
  if #names == 0 then check.fail(operation, "%s must name at least one column", what) end
  return names
end

---Numbers the distinct keys in order of first appearance. A gap is a key like any other.
---@param operation string
---@param state lutensor.FrameState
---@param names string[] With none, all the rows have one key.
---@return any ids An int32 for each row.
---@return any firsts The first row of each key.
function keys.number(operation, state, names)
  local vectors = { T.zeros({ 1 }, { dtype = "bool" }):expand { state.rows } }
  for k, name in ipairs(names) do
    local column = state.columns[name]
    vectors[k] = kinds.of(column).keys(column)
  end
  return check.as(operation, private.number_keys, vectors)
end

---The kind of a column that two frames have.
---@param operation string
---@param name string
---@param left lutensor.FrameState
---@param right lutensor.FrameState
---@return lutensor.ColumnKind
function keys.common_kind(operation, name, left, right)
  local shown = check.show(name)
  if not right.columns[name] then
    local message = "the other frame has no column %s%s; if it has another name there, write %s"
    local advice = ("other:rename{old = %s}"):format(shown)
    local suggestion = check.suggestion(name, right.columns):gsub("%?$", "")
    check.fail(operation, message, shown, suggestion, advice)
  end
  local kind, other = kinds.of(left.columns[name]), kinds.of(right.columns[name])
  if kind == other then return kind end
  local message = "column %s holds %s here, but %s in the other frame; convert one, with %s"
  local advice = 'T.text(column) or column:to "int64"'
  if kind == kinds.time or other == kinds.time then advice = "T.time(column)" end
  return check.fail(operation, message, shown, kind.noun, other.noun, advice)
end

---@param kind lutensor.ColumnKind
---@param a any
---@param b any
---@return any, any keys Which mean the same in both.
local function joint_keys(kind, a, b)
  if kind.has_lasting_keys then return kind.keys(a), kind.keys(b) end
  local both = kind.keys(kind.cat { a, b })
  return both[{ { 1, #a } }], both[{ { #a + 1, #both } }]
end

---@class lutensor.Matches
---@field left any For each row, the number of its key among the right's; or 0 if it has none there.
---@field right any For each row, the number of its key, in order of first appearance.
---@field count integer Of the right's keys.

---A gap matches nothing.
---@param operation string
---@param left lutensor.FrameState
---@param right lutensor.FrameState
---@param names string[] At least one.
---@return lutensor.Matches
function keys.match(operation, left, right, names)
  local sought, known = {}, {}
  for k, name in ipairs(names) do
    local kind = keys.common_kind(operation, name, left, right)
    sought[k], known[k] = joint_keys(kind, left.columns[name], right.columns[name])
  end
  local ids, firsts, found = check.as(operation, private.number_keys, known, sought)
  for _, name in ipairs(names) do
    local column = left.columns[name]
    if not T.is_tensor(column) then found:masked_fill_(kinds.of(column).missing(column), 0) end
  end
  return { left = found, right = ids, count = #firsts }
end

---Rows in the order of their groups.
---@class lutensor.Arrangement
---@field places any For each row, its place in that order.
---@field model any A batch with the lengths of the groups.

---@param ids any The group of each row, from 1.
---@param count integer Of groups, some of which may have no rows.
---@return lutensor.Arrangement
function keys.arrange(ids, count)
  local places, model = private.arrange_groups(ids, count)
  return { places = places, model = model }
end

---@param arrangement lutensor.Arrangement
---@param vector any With a value for each row.
---@return any batch With an example for each group.
function keys.grouped(arrangement, vector)
  return private.repack(arrangement.model, private.place_rows(vector, arrangement.places))
end

---The inverse of keys.grouped.
---@param arrangement lutensor.Arrangement
---@param batch any
---@return any vector
function keys.ungrouped(arrangement, batch)
  return batch:packed():rename()[arrangement.places]
end

---@param rows integer
---@return any
function keys.row_numbers(rows)
  return T.range(rows, { dtype = rows < 2 ^ 31 and "int32" or "int64" })
end

---Each row's number, as many times as its count says.
---@param counts any
---@return any
function keys.repeated_rows(counts)
  if #counts == 0 then return keys.row_numbers(0) end
  local rows = keys.row_numbers(#counts)
  local places = T.zeros({ T.batch(counts) }, { dtype = rows.dtype })
  return ((places + T.batch(rows)):packed())
end

return keys
