-- Summaries, as frames: f:describe() and c:counts().
local T = require("lutensor.core").public
local check = require "lutensor.base.check"
local frame = require "lutensor.frame"
local kinds = require "lutensor.frame.columns.kinds"
local text = require "lutensor.frame.columns.text"
local unpack = require("lutensor.base.compat").unpack

local describe = {}

local STATISTICS = { "mean", "std", "min", "median", "max" }

---@param column any A text column.
---@return any codes Those that occur, in order.
---@return any counts
local function count_codes(column)
  local codes, counts = column.codes:unique { counts = true }
  local is_level = codes:gt(0)
  return codes[is_level], counts[is_level]
end

---The levels that occur, commonest first.
function describe:counts(...)
  check.no_more("counts", ...)
  text.state_of("counts", self)
  local codes, counts = count_codes(self)
  local order = counts:argsort { descending = true }
  local levels = text.sorted_parts(self)
  local values = text.from_parts(levels, codes[order])
  return frame.from_columns({ "value", "count" }, { value = values, count = counts[order] }, #order)
end

---Lists are summed up by their elements, and time by its seconds.
---@param column any
---@return table<string, any>
local function summarise(column)
  local kind = kinds.of(column)
  if kind.elements then return summarise((kind.elements(column))) end
  if kind == kinds.time then return summarise(column:seconds()) end
  if text.is_text(column) then
    return { missing = column:missing():sum(), distinct = #count_codes(column) }
  end
  local present = column[column:isnan():logical_not()]
  local summary = { missing = #column - #present, distinct = #present:unique() }
  present = present:to "float64"
  for _, name in ipairs(STATISTICS) do
    summary[name] = T[name](present, { empty = 0 / 0 })
  end
  return summary
end

---The columns of a description, in order, and the dtypes of those that are not float64.
local FIELDS = { "column", "dtype", "missing", "distinct", unpack(STATISTICS) }
local DTYPES = { column = "text", dtype = "text", missing = "int64", distinct = "int64" }

---@param summaries table<string, any>[]
---@param field string
local function gathered(summaries, field)
  local values = {}
  for i, summary in ipairs(summaries) do
    values[i] = summary[field] or (0 / 0)
  end
  return DTYPES[field] == "text" and text.new(values) or T.tensor(values, { dtype = DTYPES[field] })
end

function describe:describe(...)
  check.no_more("describe", ...)
  local state, summaries, columns = frame.state_of("describe", self), {}, {}
  for i, name in ipairs(state.names) do
    summaries[i] = summarise(state.columns[name])
    summaries[i].column, summaries[i].dtype = name, kinds.label(state.columns[name])
  end
  for _, field in ipairs(FIELDS) do
    columns[field] = gathered(summaries, field)
  end
  return frame.from_columns(FIELDS, columns, #summaries)
end

return describe
