-- F.numeric: clamp, transform, impute and scale.
local check = require "lutensor.base.check"
local columns = require "lutensor.features.columns"
local document = require "lutensor.features.document"
local private = require("lutensor.core").private
local quantiles = require "lutensor.features.quantiles"
local float_text = require("lutensor.base.compat").float_text

local numeric = { options = "scale impute min max transform", needs_numbers = true }

---@param value any
---@return boolean
local function is_finite(value)
  return type(value) == "number" and value - value == 0
end

function numeric.check(name, options)
  options.scale = check.choice(name, options, "scale", { "standard", "minmax", "none" })
  if options.transform ~= nil then check.choice(name, options, "transform", { "log1p" }) end
  local impute = options.impute == nil and "mean" or options.impute
  local can_impute = impute == "mean" or impute == "median" or is_finite(impute)
  check.that(can_impute, name, "impute", '"mean", "median" or a finite number', impute)
  options.impute = impute
  for key, open_end in pairs { min = -math.huge, max = math.huge } do
    if options[key] == open_end then options[key] = nil end
    check.that(options[key] == nil or is_finite(options[key]), name, key, "a number", options[key])
  end
  if (options.min or -math.huge) > (options.max or math.huge) then
    check.fail(name, "min must not be above max")
  end
end

function numeric.start(options)
  local sketch = options.impute == "median" and quantiles.start() or nil
  return { count = 0, mean = 0, squares = 0, quantiles = sketch }
end

---Chan's rule, in which a large mean does not swamp a small spread.
local function add_moments(stats, other)
  if other.count == 0 then return end
  local count, gap = stats.count + other.count + 0.0, other.mean - stats.mean
  local between = stats.count > 0 and gap * gap * (stats.count / count * other.count) or 0
  stats.squares = stats.squares + other.squares + between
  stats.mean, stats.count = stats.mean + gap * (other.count / count), count
  stats.min = math.min(stats.min or math.huge, other.min)
  stats.max = math.max(stats.max or -math.huge, other.max)
end

function numeric.add(stats, part, values)
  local options, raw = part.step.options, columns.present_numbers(part.column, values)
  if #raw == 0 then return end
  local x = (options.min or options.max) and raw:clamp(options.min, options.max) or raw
  x = options.transform and private.portable_log1p(x) or x
  local moments = { count = #x, mean = x:mean(), min = x:min(), max = x:max() }
  moments.squares = options.scale == "standard" and x:var() * #x or 0
  if not is_finite(moments.mean + moments.squares) then
    local worst = private.number_text(raw[x:abs():argmax()])
    local fault = x:isfinite():all() and "%s is too large to scale"
      or options.transform and "log1p of %s is not finite"
      or "%s is not finite"
    error(fault:format(worst) .. "; keep it in range with the step's min and max", 0)
  end
  add_moments(stats, moments)
  if stats.quantiles then quantiles.add(stats.quantiles, x) end
end

function numeric.absorb(stats, other)
  add_moments(stats, other)
  if stats.quantiles then quantiles.absorb(stats.quantiles, other.quantiles) end
end

numeric.save = quantiles.save_within

local STATS =
  { count = "count", mean = "number", squares = "number", min = "number?", max = "number?" }

function numeric.restore(saved, options)
  saved = document.take(saved, STATS, "state")
  document.expect(saved.squares >= 0 and (saved.count == 0 or (saved.min and saved.max)), "state")
  saved.quantiles = options.impute == "median" and quantiles.restore(saved.quantiles) or nil
  return saved
end

numeric.FITTED = { fill = "number?", centre = "number", spread = "number" }

local SMALLEST_VARIANCE = 2 ^ -960 -- below which squares have lost digits

---Infinite if it cannot be trusted.
---@return number
local function deviation_of(stats)
  local variance = stats.squares / stats.count
  return variance < SMALLEST_VARIANCE and math.huge or math.sqrt(variance)
end

---A constant column is known by its range, since its variance may be rounding alone.
function numeric.settle(part)
  local stats, options = part.stats, part.step.options
  local range = stats.count > 0 and stats.max - stats.min or 0
  local mean = range > 0 and stats.mean or stats.min
  local fill = type(options.impute) == "number" and options.impute or mean
  if stats.quantiles then fill = quantiles.cuts(stats.quantiles, 2)[1] end
  if options.scale == "none" then return { fill = fill, centre = 0, spread = 1 } end
  if options.scale == "minmax" then
    return { fill = fill, centre = stats.min or 0, spread = range }
  end
  return { fill = fill, centre = mean or 0, spread = range > 0 and deviation_of(stats) or 0 }
end

---@param part lutensor.Part
---@return string? fault Why it cannot be run.
local function fault_of(part)
  if not part.fitted.fill then
    return "fitting met no value to impute from; leave it out, or give impute a number"
  end
  if is_finite(part.fitted.spread) then return nil end
  return part.step.options.scale == "minmax"
      and "its range is beyond float64; narrow it with the step's min and max"
    or 'its variance is beyond float64; pass {scale = "minmax"}'
end

function numeric.feature(part)
  local fitted, options = part.fitted, part.step.options
  return {
    slots = 1,
    fault = fault_of(part),
    low = options.min,
    high = options.max,
    takes_log = options.transform == "log1p",
    fill = fitted.fill,
    centre = fitted.centre,
    spread = fitted.spread,
  }
end

function numeric.names(part)
  return { part.column.name }
end

function numeric.summary(part)
  local fitted, options = part.fitted, part.step.options
  if not fitted.fill then return "no values" end
  local x = options.transform and "log1p(x)" or "x"
  local centre, spread = float_text("%.6g", fitted.centre), float_text("%.6g", fitted.spread)
  local scaled = fitted.spread == 0 and "constant"
    or options.scale == "none" and x
    or ("(%s - %s) / %s"):format(x, centre, spread)
  return ("%s, with %s for missing"):format(scaled, float_text("%.6g", fitted.fill))
end

function numeric.invert(part, block)
  local x = block:select(2, 1):to "float64" * part.fitted.spread + part.fitted.centre
  return part.step.options.transform and x:expm1() or x
end

return numeric
