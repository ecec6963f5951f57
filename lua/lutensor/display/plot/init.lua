-- The functions of T.plot: they check their arguments, and give a plot.
local T = require("lutensor.core").public
local calendar = require "lutensor.display.plot.calendar"
local check = require "lutensor.base.check"
local class = require "lutensor.base.class"
local draw = require "lutensor.display.plot.draw"
local figures = require "lutensor.display.plot.figures"
local save = require "lutensor.display.plot.gnuplot"
local style = require "lutensor.base.style"
local text = require "lutensor.frame.columns.text"
local time = require "lutensor.frame.columns.time"
local tokens = require "lutensor.frame.columns.tokens"

local plot = {}

local OPTIONS = "title xlabel ylabel width height"
local LABELS = { "title", "xlabel", "ylabel" }
local MOST_BINS, MOST_LINES = 10000, 1000

local Plot = class.new("plot", "plot")

---@param path string
function Plot.methods:save(path, ...)
  local figure = Plot.state_of("save", self)
  check.no_more("save", ...)
  save(figure, path)
end

style.attach(Plot.metatable, function(self, look)
  return draw(Plot.state_of("tostring", self), look)
end)

---@param name string The operation.
---@param given any
---@param known string
---@return table
local function options_of(name, given, known, ...)
  local options = check.options(name, given, known, ...)
  for _, key in ipairs(LABELS) do
    local label = options[key]
    check.that(label == nil or type(label) == "string", name, key, "a string", label)
  end
  check.count(name, options, "width", 20, 1000)
  check.count(name, options, "height", 10, 500)
  return options
end

---An empty label stands for none.
---@param figure table
---@param options table
---@param defaults table<string, string?>
---@return userdata
local function wrap(figure, options, defaults)
  for _, key in ipairs(LABELS) do
    local label = options[key] or defaults[key]
    if label ~= "" then figure[key] = label end
  end
  figure.width = options.width and math.floor(options.width)
  figure.height = options.height and math.floor(options.height)
  return Plot.wrap(figure)
end

---@param name string The operation.
---@param what string The argument.
---@param value any
---@return any tensor Float64, without names.
---@return table<integer, string?> names
local function numbers_of(name, what, value)
  if text.is_text(value) or tokens.is_tokens(value) then
    check.fail(name, "%s is %s; only hist draws that", what, value.dtype)
  end
  if time.is_time(value) then value = value:seconds() end
  if type(value) == "table" then value = check.as(name .. ": " .. what, T.tensor, value) end
  if T.is_batch(value) then
    check.fail(name, "%s is a batch; draw one example, or the values from b:packed()", what)
  end
  check.that(T.is_tensor(value), name, what, "a tensor or a list", value)
  local has_names = check.as(name, T.has_names, value) -- this also refuses a freed tensor
  local names = has_names and value.names or {}
  for d = 1, #names do
    if names[d] == "*" then names[d] = nil end
  end
  value = value:rename()
  if value.dtype ~= "float64" then value = value:to "float64" end
  return value, names
end

---@param value any
---@return string?
local function zone_of(value)
  return time.is_time(value) and value.zone or nil
end

---Makes an axis one of time, if that is what it shows.
---@param range lutensor.Axis
---@param value any
---@return string? label With what its ticks may leave out.
local function mark_as_time(range, value)
  range.zone = zone_of(value)
  if not range.zone then return nil end
  return ("from %s, in %s"):format(calendar.labels(range, { range.low }, "%F")[1], range.zone)
end

---@param given any
---@return integer|number[]|nil
local function bins_of(given)
  if given == nil then return nil end
  local wanted = ("a count from 1 to %d, or a list of rising edges"):format(MOST_BINS)
  if type(given) ~= "table" and not T.is_tensor(given) and not time.is_time(given) then
    local fits = check.is_whole(given) and given >= 1 and given <= MOST_BINS
    check.that(fits, "hist", "bins", wanted, given)
    return given
  end
  local edges = numbers_of("hist", "bins", given)
  local fits = edges.ndim == 1 and #edges >= 2 and #edges <= MOST_BINS + 1
  fits = fits and edges:isfinite():all() and edges:diff():gt(0):all()
  check.that(fits, "hist", "bins", wanted, given)
  return edges:totable()
end

---@param x any
---@param options table?
---@return userdata
function plot.hist(x, options, ...)
  options = options_of("hist", options, "bins " .. OPTIONS, ...)
  if tokens.is_tokens(x) then x = tokens.to_text(x) end
  if T.is_batch(x) then x = check.as("hist", T.packed, x.ndim == 0 and x:unsqueeze(1) or x) end
  if text.is_text(x) then
    if options.bins then check.fail("hist", "x is text, which has no bins; leave that out") end
    return wrap(figures.counts(x), options, { xlabel = "count" })
  end
  local values, names = numbers_of("hist", "x", x)
  local labels = { ylabel = "count" }
  if values.ndim == 1 then labels.xlabel = names[1] end
  local figure = figures.bars(values, bins_of(options.bins), zone_of(x))
  labels.xlabel = mark_as_time(figure.x, x) or labels.xlabel
  return wrap(figure, options, labels)
end

---@param name string The operation.
---@param given any
---@param y any
---@return any x, string? name
local function x_for(name, given, y)
  local x, names = numbers_of(name, "x", given)
  check.that(x.ndim == 1, name, "x", "a vector", x)
  if #x ~= #y then check.fail(name, "x has %d points, but y has %d", #x, #y) end
  return x, names[1]
end

---@param value any
---@return boolean
local function is_options(value)
  return value == nil or (type(value) == "table" and value[1] == nil)
end

---@param x any May be left out.
---@param y any
---@param options table?
---@return userdata
function plot.line(x, y, options, ...)
  if options == nil and is_options(y) then
    x, y, options = nil, x, y
  end
  options = options_of("line", options, OPTIONS, ...)
  local values, names = numbers_of("line", "y", y)
  check.that(values.ndim == 1 or values.ndim == 2, "line", "y", "a vector or a matrix", values)
  if values.ndim == 2 and values:size(2) > MOST_LINES then
    local message = "y has %d columns, and there may be %d lines; transpose it, or use heatmap"
    check.fail("line", message, values:size(2), MOST_LINES)
  end
  local labels = { xlabel = names[1] }
  local xs = T.range(#values)
  if x ~= nil then
    xs, labels.xlabel = x_for("line", x, values)
    if names[1] ~= labels.xlabel then labels.ylabel = names[1] end
  end
  local columns = values.ndim == 1 and { values } or values:unbind(2)
  local figure = figures.points("line", xs, columns)
  labels.xlabel = mark_as_time(figure.x, x) or labels.xlabel
  labels.ylabel = mark_as_time(figure.y, y) or labels.ylabel
  if #columns > 1 then figure.legend = names[2] end
  return wrap(figure, options, labels)
end

---@param x any
---@param y any
---@param options table?
---@return userdata
function plot.scatter(x, y, options, ...)
  options = options_of("scatter", options, OPTIONS, ...)
  local ys, names = numbers_of("scatter", "y", y)
  check.that(ys.ndim == 1, "scatter", "y", "a vector", ys)
  local xs, xlabel = x_for("scatter", x, ys)
  local figure = figures.points("scatter", xs, { ys })
  local labels = {
    xlabel = mark_as_time(figure.x, x) or xlabel,
    ylabel = mark_as_time(figure.y, y) or names[1],
  }
  return wrap(figure, options, labels)
end

---@param matrix any
---@param options table?
---@return userdata
function plot.heatmap(matrix, options, ...)
  options = options_of("heatmap", options, OPTIONS, ...)
  local values, names = numbers_of("heatmap", "matrix", matrix)
  check.that(values.ndim == 2, "heatmap", "matrix", "of rank 2", values)
  return wrap(figures.heatmap(values), options, { xlabel = names[2], ylabel = names[1] })
end

return plot
