-- f:join, which pairs the rows whose keys are equal.
local check = require "lutensor.base.check"
local combine = require "lutensor.frame.columns.combine"
local core = require "lutensor.core"
local frame = require "lutensor.frame"
local keys = require "lutensor.frame.keys"
local kinds = require "lutensor.frame.columns.kinds"
local memory = require "lutensor.base.memory"
local result = require "lutensor.frame.joins.result"
local tables = require "lutensor.base.tables"
local T, private = core.public, core.private

local methods = {}

---About how many bytes a row of the frame takes, once it may have gaps.
---@param state lutensor.FrameState
---@return number
local function bytes_in_row(state)
  local bytes = 0
  for _, name in ipairs(state.names) do
    local kind = kinds.of(state.columns[name])
    bytes = bytes + (kind == kinds.text and 4 or 8)
    if kind.elements then
      bytes = bytes + 8 + 8 * #kind.elements(state.columns[name]) / math.max(state.rows, 1)
    end
  end
  return bytes
end

---@param join lutensor.Join
---@param rows any A number, or a 64-bit cdata.
local function check_room(join, rows)
  local BYTES_TO_PAIR = 16 -- for each row, while the columns are taken
  local count = tonumber(rows) or 0
  local bytes = count * (BYTES_TO_PAIR + bytes_in_row(join.left) + bytes_in_row(join.right))
  if memory.has_room(bytes) then return end
  local message = "the result would have %.0f rows and take %.1f GB, which is more memory than "
    .. "there is; where keys repeat on both sides, add a key, or first write other:distinct(keys)"
  check.fail(join.operation, message, count, bytes / 1e9)
end

---For keys that the right has more than once. Its rows with each key are an example of a batch, and
---each row of the left takes one. The first example is for those that match nothing.
---@param join lutensor.Join
---@param matches lutensor.Matches
---@param keeps_unmatched boolean
---@return any left_rows, any right_rows
local function pair_with_many(join, matches, keeps_unmatched)
  local ids, rows = matches.right + 1, keys.row_numbers(join.right.rows)
  if keeps_unmatched then
    ids, rows = ids:pad(1, 1, 0, { value = 1 }), rows:pad(1, 1, 0)
  end
  check_room(join, private.look_up(ids:bincount(matches.count + 1), matches.left):sum())
  local by_key = keys.grouped(keys.arrange(ids, matches.count + 1), rows)
  return check.as(join.operation, private.pair_rows, by_key, matches.left)
end

---@param join lutensor.Join
---@param matches lutensor.Matches
---@param keeps_unmatched boolean
---@return any? left_rows, any right_rows
local function pair_rows(join, matches, keeps_unmatched)
  if matches.count < join.right.rows then return pair_with_many(join, matches, keeps_unmatched) end
  -- The keys are distinct, so each has the number of its row.
  check_room(join, join.left.rows)
  if keeps_unmatched or matches.left:all() then return nil, matches.left end
  local is_matched = matches.left:ne(0)
  return is_matched:nonzero():flatten(), matches.left[is_matched]
end

---@param join lutensor.Join
---@param name string
---@param parts any[]
local function joined_key(join, name, parts)
  local subject = result.subject_of(join, name)
  local column = combine.cat(subject, parts)
  if not (T.is_tensor(column) and column.dtype:find "float") then return column end
  for _, part in ipairs(parts) do
    check.as(subject, kinds.check_exact, part, "the other frame's dtype")
  end
  return column
end

---Adds the rows of the right that nothing has matched.
---@param join lutensor.Join
---@param matches lutensor.Matches
---@param left_rows any
---@param right_rows any
local function assemble_full(join, matches, left_rows, right_rows)
  local is_spare = T.ones({ matches.count + 1 }, { dtype = "bool" })
    :scatter_(1, matches.left + 1, false)
  local spare_rows = keys.row_numbers(join.right.rows)[is_spare[matches.right + 1]]
  local key_columns = {}
  for _, name in ipairs(tables.sorted_keys(join.is_key)) do
    local parts = { join.left.columns[name][left_rows], join.right.columns[name][spare_rows] }
    key_columns[name] = joined_key(join, name, parts)
  end
  return result.assemble(
    join,
    left_rows:pad(1, 0, #spare_rows),
    right_rows .. spare_rows,
    key_columns
  )
end

---@param other any
---@param by string|string[]
---@param options { how: string?, suffix: string? }?
function methods:join(other, by, options, ...)
  local left = frame.state_of("join", self)
  local right = frame.state_of_argument("join", "other", other)
  options = check.options("join", options, "how suffix", ...)
  local how = check.choice("join", options, "how", { "inner", "left", "full", "semi", "anti" })
  local names = keys.names("join", left, by)
  local matches = keys.match("join", left, right, names)
  if how == "semi" then return self[matches.left:ne(0)] end
  if how == "anti" then return self[matches.left:eq(0)] end
  local join = result.new("join", left, right, names, options.suffix)
  local left_rows, right_rows = pair_rows(join, matches, how ~= "inner")
  if how ~= "full" then return result.assemble(join, left_rows, right_rows) end
  return assemble_full(join, matches, left_rows or keys.row_numbers(left.rows), right_rows)
end

return methods
