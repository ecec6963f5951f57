-- Summaries, as frames: f:describe() and c:counts().
local T = require("lutensor.core").public
local frame = require "lutensor.frame"
local text = require "lutensor.text"

local STATISTICS = { "mean", "std", "min", "median", "max" }

---@param column any A text column.
local function level_counts(column)
  return T.bincount(column.codes, #column.levels + 1, { base = 0 })[{ { 2, -1 } }]
end

---The levels that occur, commonest first.
function text.methods:counts()
  text.state_of("counts", self)
  local counts = level_counts(self)
  local order = counts:argsort({ descending = true })[{ { 1, counts:count_nonzero() } }]
  local values = text.from_codes(self.levels, order:to "int32")
  return frame.from_columns({ "value", "count" }, { value = values, count = counts[order] }, #order)
end

---@param column any
---@return table<string, any>
local function summarise(column)
  if text.is_text(column) then
    return { missing = column:missing():sum(), distinct = level_counts(column):count_nonzero() }
  end
  local present = column[column:isnan():logical_not()]
  local summary = { missing = #column - #present, distinct = #present:unique() }
  present = present:to "float64"
  for _, name in ipairs(STATISTICS) do
    summary[name] = T[name](present, { empty = 0 / 0 })
  end
  return summary
end

function frame.methods:describe()
  local state, names =
    frame.state_of("describe", self), { "column", "dtype", "missing", "distinct" }
  local summaries, columns = {}, {}
  for i, name in ipairs(state.names) do
    summaries[i] = summarise(state.columns[name])
    summaries[i].column, summaries[i].dtype = name, state.columns[name].dtype
  end
  for _, name in ipairs(STATISTICS) do
    names[#names + 1] = name
  end
  for k, name in ipairs(names) do
    local values = {}
    for i, summary in ipairs(summaries) do
      values[i] = summary[name] or (0 / 0)
    end
    columns[name] = k <= 2 and text.new(values)
      or T.tensor(values, { dtype = k <= 4 and "int64" or nil })
  end
  return frame.from_columns(names, columns, #summaries)
end
