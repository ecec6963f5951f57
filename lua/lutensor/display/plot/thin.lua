-- Reduces a figure's data to what a grid of some size can show. Tensor operations do the work on
-- points; the loops here go over cells.
local T = require("lutensor.core").public
local axis = require "lutensor.display.plot.axis"

local thin = {}

---Points in order. Each is drawn, and joined to the one before it if `joined` says so.
---@alias lutensor.Marks { x: number[], y: number[], joined: boolean[] }

-- A figure with no more points than this has them all drawn.
local MOST_EXACT = 20000

---@param fractions any
---@param count integer
local function cells_of(fractions, count)
  return (fractions * count):to("int32"):clamp_(0, count - 1)
end

---The points themselves if they are few, and otherwise the middle of each cell that holds any.
---@param series lutensor.Series
---@param columns integer
---@param rows integer
---@param most integer
---@return lutensor.Marks
local function dots(series, columns, rows, most)
  local x, y = series.x, series.y
  if #x > most then
    local ids = cells_of(y, rows):mul_(columns):add_(cells_of(x, columns))
    local counts = T.bincount(ids, rows * columns, { base = 0 }):reshape { rows, columns }
    local occupied = counts:nonzero()
    x = (occupied:select(2, 2) - 0.5) / columns
    y = (occupied:select(2, 1) - 0.5) / rows
  end
  return { x = x:totable(), y = y:totable(), joined = {} }
end

---Whether no point was left out between two that are next to each other now.
---@param series lutensor.Series
---@param i integer The second.
---@return boolean
local function follows_on(series, i)
  if i == 1 then return false end
  if not series.places then return true end
  return math.abs(series.places[i] - series.places[i - 1]) == 1
end

---@param marks lutensor.Marks
---@param series lutensor.Series
---@param i integer
---@param is_joined boolean
local function add(marks, series, i, is_joined)
  local n = #marks.x + 1
  marks.x[n], marks.y[n] = series.x[i], series.y[i]
  marks.joined[n] = is_joined
end

---Keeps the first, lowest, highest and last point of each column. The line through those covers the
---same dots as the line through all the points.
---@param series lutensor.Series Sorted by x.
---@param columns integer
---@return lutensor.Marks
local function extremes(series, columns)
  local marks = { x = {}, y = {}, joined = {} }
  local first = 1
  local starts = T.searchsorted(series.x, T.range(columns) / columns):totable()
  starts[columns] = #series.x + 1
  for _, next_first in ipairs(starts) do
    if next_first > first then
      local part = series.y:narrow(1, first, next_first - first)
      local low, high = first - 1 + part:argmin(), first - 1 + part:argmax()
      add(marks, series, first, follows_on(series, first))
      add(marks, series, math.min(low, high), true)
      add(marks, series, math.max(low, high), true)
      add(marks, series, next_first - 1, true)
    end
    first = next_first
  end
  return marks
end

---For a path whose x both rises and falls: a dot for every point, and lines for only the longest
---steps, so that spikes still show.
---@param series lutensor.Series
---@param columns integer
---@param rows integer
---@param most integer
---@return lutensor.Marks
local function longest_steps(series, columns, rows, most)
  local marks = dots(series, columns, rows, most)
  local lengths = series.x:diff():abs_():add_(series.y:diff():abs_())
  if series.places then lengths:mul_(series.places:diff():eq(1)) end
  local _, longest = lengths:topk(most)
  for _, i in ipairs(longest:totable()) do
    add(marks, series, i, false)
    add(marks, series, i + 1, follows_on(series, i + 1))
  end
  return marks
end

---@param series lutensor.Series
---@return lutensor.Series? sorted None if x both rises and falls.
local function by_rising_x(series)
  local steps = series.x:diff()
  if steps:min() >= 0 then return series end
  if steps:max() > 0 then return nil end
  local places = series.places and series.places:flip(1)
  return { x = series.x:flip(1), y = series.y:flip(1), places = places }
end

---@param series lutensor.Series
---@param columns integer
---@param rows integer
---@param most integer
---@return lutensor.Marks
local function path(series, columns, rows, most)
  if #series.x > most then
    local sorted = by_rising_x(series)
    if sorted then return extremes(sorted, columns) end
    return longest_steps(series, columns, rows, most)
  end
  local marks = { x = {}, y = {}, joined = {} }
  for i = 1, #series.x do
    add(marks, series, i, follows_on(series, i))
  end
  return marks
end

---@param figure lutensor.Figure A line or a scatter.
---@param columns integer
---@param rows integer
---@return lutensor.Marks[] marks For each series.
function thin.marks(figure, columns, rows)
  local reduce = figure.kind == "line" and path or dots
  local marks = {}
  local most = math.max(columns, math.floor(MOST_EXACT / math.max(1, #figure.series)))
  for k, series in ipairs(figure.series) do
    marks[k] = reduce(series, columns, rows, most)
  end
  return marks
end

---Shortens a dim to at most `count`, by summing runs of neighbours.
---@param matrix any
---@param dim integer
---@param count integer
local function sum_runs(matrix, dim, count)
  local size = matrix:size(dim)
  if size <= count then return matrix end
  local sums = {}
  for k = 1, count do
    local first = math.floor((k - 1) * size / count) + 1
    local last = math.floor(k * size / count)
    sums[k] = matrix:narrow(dim, first, last - first + 1):sum(dim)
  end
  return T.stack(sums, dim)
end

---The longer dim goes first, which leaves less for the second pass.
---@param matrix any
---@param columns integer
---@param rows integer
local function sum_blocks(matrix, columns, rows)
  if #matrix >= matrix:size(2) then return sum_runs(sum_runs(matrix, 1, rows), 2, columns) end
  return sum_runs(sum_runs(matrix, 2, columns), 1, rows)
end

---A heatmap of at most this size: each cell is the mean of a block. Means spread less than values
---do, so they are scaled afresh.
---@param figure lutensor.Figure
---@param columns integer
---@param rows integer
---@return number[][] fractions, lutensor.Axis shade
function thin.blocks(figure, columns, rows)
  local matrix = figure.matrix
  if matrix:numel() == 0 then return { { 0 / 0 } }, figure.shade end
  local sums = sum_blocks(matrix:fill_nan(0), columns, rows)
  local means = sums / sum_blocks(matrix:isfinite(), columns, rows)
  local spread = {
    low = means:min { skipnan = true, empty = 0 },
    high = means:max { skipnan = true, empty = 1 },
  }
  local shade =
    { low = axis.value(figure.shade, spread.low), high = axis.value(figure.shade, spread.high) }
  return axis.fraction(spread, means):totable(), shade
end

return thin
