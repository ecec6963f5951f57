-- Figures: what each kind of plot keeps of its data, at no particular size. They hold copies,
-- scaled from 0 to 1, so that neither a later write nor an extreme range can spoil a drawing.
local T = require("lutensor.core").public
local axis = require "lutensor.display.plot.axis"
local bins = require "lutensor.display.plot.bins"
local counted = require("lutensor.base.number_format").counted

local figures = {}

---@class lutensor.Series
---@field x any
---@field y any
---@field places any? Where each point was, if some were left out.

---@class lutensor.Figure
---@field kind "bars"|"counts"|"line"|"scatter"|"heatmap"
---@field x lutensor.Axis
---@field y lutensor.Axis
---@field notes string[]
---@field edges number[] Of bars.
---@field counts number[] Of bars, or of the values of text.
---@field values string[] The commonest values of text.
---@field distinct integer How many values the text has in all.
---@field series lutensor.Series[] Of a line or a scatter.
---@field matrix any Of a heatmap.
---@field shade lutensor.Axis The range of its values.
---@field title string?
---@field xlabel string?
---@field ylabel string?
---@field legend string? What the lines' numbers count.
---@field width integer?
---@field height integer?

local MOST_VALUES = 500

---The range of the values in some finite float64 tensors.
---@param tensors any[]
---@return lutensor.Axis
function figures.range_of(tensors)
  local range = { low = math.huge, high = -math.huge, is_whole = true }
  for _, values in ipairs(tensors) do
    range.low = math.min(range.low, values:min { empty = math.huge })
    range.high = math.max(range.high, values:max { empty = -math.huge })
    range.is_whole = range.is_whole and range.low % 1 == 0 and values:floor() == values
  end
  if range.low > range.high then return { low = 0.0, high = 1.0 } end -- there are no values
  return range
end

---@param values any
---@return any vector
function figures.finite(values)
  local is_finite = values:isfinite()
  if is_finite:all() then return values:reshape { values:numel() } end
  return values[is_finite]
end

---@param total integer
---@param kept integer
---@param noun string
---@return string[]
local function notes_on(total, kept, noun)
  if total == 0 then return { "no data" } end
  if kept == total then return {} end
  return { counted(total - kept, noun) .. " left out as not finite" }
end

---@param counts number[]
---@return lutensor.Axis
local function count_axis(counts)
  return { low = 0.0, high = math.max(1, T.max(counts, { empty = 1 })), is_whole = true }
end

---@param wanted integer|number[]|nil
---@param range lutensor.Axis
---@param size integer How many values there are.
---@return number[]
local function edges_for(wanted, range, size)
  if type(wanted) == "table" then return wanted end
  if wanted then return bins.even(range, wanted) end
  return bins.default(range, size)
end

---@param values any A float64 tensor.
---@param wanted integer|number[]|nil A count of bins, or their edges.
---@param zone string? If the values are times.
---@return table
function figures.bars(values, wanted, zone)
  local finite = figures.finite(values)
  local range = figures.range_of { finite }
  range.zone = zone
  local notes = notes_on(values:numel(), #finite, "point")
  local edges = edges_for(wanted, range, #finite)
  local counts = finite:histogram(edges)
  if counts:sum() < #finite then
    notes[#notes + 1] = counted(#finite - counts:sum(), "point") .. " outside the bins"
  end
  local x = { low = edges[1], high = edges[#edges], zone = zone }
  x.is_whole = range.is_whole and x.high - x.low >= 1
  counts = counts:totable()
  return {
    kind = "bars",
    x = x,
    y = count_axis(counts),
    edges = edges,
    counts = counts,
    notes = notes,
  }
end

---@param column any A text column.
---@return table
function figures.counts(column)
  local all = column:counts()
  local commonest = all[{ { 1, MOST_VALUES } }]
  local counts = commonest.count:totable()
  local missing = column:missing():sum()
  local notes = {}
  if #column == 0 then
    notes[1] = "no data"
  elseif missing > 0 then
    notes[1] = counted(missing, "missing value") .. " left out"
  end
  return {
    kind = "counts",
    x = count_axis(counts),
    values = commonest.value:totable(),
    counts = counts,
    distinct = #all,
    notes = notes,
  }
end

---@param x any
---@param y any
---@return lutensor.Series
local function finite_pairs(x, y)
  local is_finite = x:isfinite():logical_and(y:isfinite())
  if is_finite:all() then return { x = x, y = y } end
  return { x = x[is_finite], y = y[is_finite], places = is_finite:nonzero():select(2, 1) }
end

---@param kind "line"|"scatter"
---@param x any A float64 vector.
---@param columns any[] Float64 vectors, as long as x.
---@return table
function figures.points(kind, x, columns)
  local series, xs, ys = {}, {}, {}
  local kept = 0
  for k, y in ipairs(columns) do
    series[k] = finite_pairs(x, y:contiguous())
    xs[k], ys[k] = series[k].x, series[k].y
    kept = kept + #xs[k]
  end
  local figure = { kind = kind, series = series, notes = notes_on(#x * #columns, kept, "point") }
  figure.x, figure.y = figures.range_of(xs), figures.range_of(ys)
  for _, one in ipairs(series) do
    one.x, one.y = axis.fraction(figure.x, one.x), axis.fraction(figure.y, one.y)
  end
  return figure
end

---@param size integer
---@return lutensor.Axis
local function index_axis(size)
  return { low = 0.5, high = math.max(size, 1) + 0.5, is_whole = true }
end

---@param matrix any Float64.
---@return table
function figures.heatmap(matrix)
  local finite = figures.finite(matrix)
  local shade = figures.range_of { finite }
  return {
    kind = "heatmap",
    x = index_axis(matrix:size(2)),
    y = index_axis(matrix:size(1)),
    shade = shade,
    matrix = axis.fraction(shade, matrix):masked_fill(matrix:isinf(), 0 / 0),
    notes = notes_on(matrix:numel(), #finite, "point"),
  }
end

return figures
