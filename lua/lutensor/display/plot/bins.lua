-- The edges of a histogram's bins.
local axis = require "lutensor.display.plot.axis"
local calendar = require "lutensor.display.plot.calendar"

local bins = {}

-- At 80 columns, that leaves two for each bar.
local MOST_BY_DEFAULT = 34
local LARGEST = 1.7976931348623157e308

---@param range lutensor.Axis
---@param count integer
---@return number[]
function bins.even(range, count)
  if range.low == range.high then
    local margin = math.max(0.5, math.abs(range.low) * 1e-9)
    range = {
      low = math.max(range.low - margin, -LARGEST),
      high = math.min(range.high + margin, LARGEST),
    }
  end
  local edges = {}
  for k = 0, count do
    edges[k + 1] = axis.value(range, k / count)
  end
  return edges
end

---A bin around each whole number, if there are few enough.
---@param range lutensor.Axis
---@param most integer
---@return number[]?
function bins.per_integer(range, most)
  local count = range.high - range.low + 1
  if not range.is_whole or count > most or math.abs(range.low) > 2 ^ 50 then return nil end
  return bins.even({ low = range.low - 0.5, high = range.high + 0.5 }, count)
end

---@param range lutensor.Axis
---@param count integer
---@return number[]?
local function round_edges(range, count)
  local step = axis.round_step(range, count)
  if not step then return nil end
  local k = math.floor(range.low / step.size) + 1
  while step.times(k) > range.low do
    k = k - 1
  end
  local edges = { step.times(k) }
  -- The last bin holds its right edge too, which would give it one whole number more.
  while edges[#edges] < range.high or (range.is_whole and edges[#edges] == range.high) do
    edges[#edges + 1] = step.times(k + #edges)
  end
  if edges[1] < -LARGEST or edges[#edges] > LARGEST then return nil end
  return edges
end

---@param range lutensor.Axis
---@param count integer
---@return number[]?
local function calendar_edges(range, count)
  local steps = calendar.steps(range, count)
  local first, last = steps:le(range.low):sum(), steps:le(range.high):sum() + 1
  if first < 1 or last > #steps or last - first < 3 then return nil end
  return steps[{ { first, last } }]:totable()
end

---Round edges where floats allow them, and more bins for more values.
---@param range lutensor.Axis
---@param size integer How many values there are.
---@return number[]
function bins.default(range, size)
  if range.low == range.high then return bins.even(range, 1) end
  local count = math.max(5, math.min(MOST_BY_DEFAULT, math.ceil(1.5 * math.sqrt(size))))
  if range.zone then return calendar_edges(range, count) or bins.even(range, count) end
  return bins.per_integer(range, MOST_BY_DEFAULT)
    or round_edges(range, count)
    or bins.even(range, count)
end

return bins
