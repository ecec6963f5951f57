-- f:join_asof, which gives each row the last of the other frame's that is not after it.
local T = require("lutensor.core").public
local check = require "lutensor.base.check"
local frame = require "lutensor.frame"
local keys = require "lutensor.frame.keys"
local kinds = require "lutensor.frame.columns.kinds"
local result = require "lutensor.frame.joins.result"
local tables = require "lutensor.base.tables"

local methods = {}

---The rows of each side by their keys, as two batches with the same examples. Rows that can match
---nothing are put in the first example on the left, and in the last on the right.
---@param join lutensor.Join
---@param on string
---@param by string[]
---@return lutensor.Arrangement left, lutensor.Arrangement right
local function arrange_both(join, on, by)
  local left, right = join.left, join.right
  local one = T.ones({ 1 }, { dtype = "int32" })
  local matches = { left = one:expand { left.rows }, right = one:expand { right.rows }, count = 1 }
  if #by > 0 then matches = keys.match(join.operation, left, right, by) end
  local missing = kinds.of(left.columns[on]).missing
  local count = matches.count + 2
  local left_ids = (matches.left + 1):masked_fill(missing(left.columns[on]), 1)
  local right_ids = (matches.right + 1):masked_fill(missing(right.columns[on]), count)
  return keys.arrange(left_ids, count), keys.arrange(right_ids, count)
end

---@param other any
---@param on string
---@param options { by: string|string[]|nil, suffix: string? }?
function methods:join_asof(other, on, options, ...)
  local NAME = "join_asof"
  local left = frame.state_of(NAME, self)
  local right = frame.state_of_argument(NAME, "other", other)
  options = check.options(NAME, options, "by suffix", ...)
  local column = frame.column_of(NAME, left, on)
  local kind = keys.common_kind(NAME, on, left, right)
  if kind ~= kinds.numbers and kind ~= kinds.time then
    kinds.refuse(NAME, on, column, "it must be numbers or time, so convert it, as with T.time")
  end
  local by = options.by == nil and {} or frame.distinct_names(NAME, left, options.by, "by")
  local key_names = tables.copy_list(by)
  table.insert(key_names, on)
  local join = result.new(NAME, left, right, key_names, options.suffix)

  local left_groups, right_groups = arrange_both(join, on, by)
  local known = keys.grouped(right_groups, kind.keys(right.columns[on]))
  local order = known:argsort() -- which is stable, so the last of equal rows is found
  local sought = keys.grouped(left_groups, kind.keys(column))
  local after = known:gather(1, order):searchsorted(sought, { side = "right" })
  local rows = keys.grouped(right_groups, keys.row_numbers(right.rows)):gather(1, order)
  return result.assemble(join, nil, keys.ungrouped(left_groups, rows:pad(1, 1, 0):gather(1, after)))
end

return methods
