-- What `lutensor describe` says of one column or tensor.
local T = require("lutensor.core").public
local bins = require "lutensor.display.plot.bins"
local bodies = require "lutensor.display.plot.bodies"
local figures = require "lutensor.display.plot.figures"
local text = require "lutensor.frame.columns.text"
local time = require "lutensor.frame.columns.time"
local tokens = require "lutensor.frame.columns.tokens"
local float_text = require("lutensor.base.compat").float_text

local profile = {}

---@class lutensor.Profile
---@field name string
---@field kind string Its dtype, and perhaps its shape.
---@field missing string?
---@field distinct string?
---@field commonest { [1]: string, [2]: integer? }[]? Values of text or bools, with their counts.
---@field total integer? How many of those there are in all.
---@field min string? Only for numbers, and only if some are present.
---@field max string?
---@field histogram string?
---@field mean string?
---@field std string?

local BARS, MOST_VALUES = 10, 40

---@param value number
---@return string
local function brief(value)
  local size = math.abs(value)
  if size == math.huge then return value > 0 and "inf" or "-inf" end
  if size == 0 then return "0" end -- not "-0"
  if size >= 1e4 and size < 1e10 then return float_text("%.0f", value) end
  return float_text("%.4g", value)
end

---@param finite any
---@param range lutensor.Axis
---@return string
local function histogram(finite, range)
  local edges
  if range.low == range.high then
    edges = bins.even(range, 1)
  else
    edges = bins.per_integer(range, BARS) or bins.even(range, BARS)
  end
  local counts = finite:histogram(edges)
  local bars_per_bin = math.floor(BARS / #counts)
  local heights = (counts / counts:max()):unsqueeze(2):tile { 1, bars_per_bin }
  return bodies.upright(heights:flatten():totable(), 1)[1]
end

---@param made table
---@param present any A vector with no NaN.
local function add_statistics(made, present)
  present = present:to "float64"
  made.min, made.max = brief(present:min()), brief(present:max())
  local finite = figures.finite(present)
  made.histogram, made.mean, made.std = "", "", ""
  if #finite == 0 then return end
  local range = figures.range_of { finite }
  made.histogram = histogram(finite, range)
  local size = math.max(math.abs(range.low), math.abs(range.high))
  -- The squares of extreme values would overflow or vanish, so those are scaled first.
  local is_extreme = size > 1e100 or (size > 0 and size < 1e-100)
  local scale = is_extreme and size or 1
  finite:div_(scale)
  made.mean, made.std = brief(finite:mean() * scale), brief(finite:std() * scale)
end

---@param made table
---@param column any
local function add_commonest(made, column)
  local counts = column:counts()
  made.missing = ("%d"):format(column:missing():sum())
  made.distinct = ("%d"):format(#counts)
  made.total = #counts
  made.commonest = {}
  for k = 1, math.min(#counts, MOST_VALUES) do
    made.commonest[k] = { counts.value[k], counts.count[k] }
  end
end

---@param made table
---@param column any
---@return lutensor.Profile
local function of_time(made, column)
  local present = column[column:missing():logical_not()]
  made.missing = ("%d"):format(#column - #present)
  made.distinct = ("%d"):format(#time.parts(present):unique())
  made.total = 1
  made.commonest = { { #present > 0 and present:min() .. " to " .. present:max() or "" } }
  return made
end

---The real elements of a tensor or a batch, as a vector.
---@param values any
local function elements_of(values)
  if T.is_batch(values) then
    local data = values:rename().data
    return data[values:rename().mask:expand(data.shape)]
  end
  return values:reshape { values:numel() }
end

---@param name string
---@param kind string
---@param values any A tensor, a batch, or a column of any kind. Lists are judged by their items.
---@return lutensor.Profile
function profile.of(name, kind, values)
  local made = { name = name, kind = kind }
  if time.is_time(values) then return of_time(made, values) end
  if tokens.is_tokens(values) then values = tokens.to_text(values) end
  if not text.is_text(values) then values = elements_of(values) end
  if values.dtype == "bool" then values = text.new({ "false", "true" })[values:to "int32" + 1] end
  if text.is_text(values) then
    add_commonest(made, values)
    return made
  end
  local present = values[values:isnan():logical_not()]
  made.missing = ("%d"):format(#values - #present)
  made.distinct = ("%d"):format(#present:unique())
  if #present > 0 then add_statistics(made, present) end
  return made
end

return profile
