-- F.numeric: clamp, transform, impute and scale. Its statistics are moments, with a sketch under
-- `quantiles` if it imputes the median.
local check = require "lutensor.base.check"
local columns = require "lutensor.features.reading.columns"
local document = require "lutensor.features.document"
local float_text = require("lutensor.base.compat").float_text
local moments = require "lutensor.features.statistics.moments"
local private = require("lutensor.core").private
local quantiles = require "lutensor.features.statistics.quantiles"

---@class lutensor.NumericKind: lutensor.Kind
local numeric = {
  options = "scale impute min max transform",
  needs_numbers = true,
  save = quantiles.save_within,
  fitted_form = { fill = "number?", centre = "number", spread = "number" },
}

---@param value any
---@return boolean
local function is_finite(value)
  return type(value) == "number" and value > -math.huge and value < math.huge
end

---@param name string
---@param options table
---@param key "min"|"max"
---@param no_limit number The infinity that is the same as leaving it out.
local function check_limit(name, options, key, no_limit)
  if options[key] == no_limit then options[key] = nil end
  check.that(options[key] == nil or is_finite(options[key]), name, key, "a number", options[key])
end

function numeric.check(name, options)
  options.scale = check.choice(name, options, "scale", { "standard", "minmax", "none" })
  if options.transform ~= nil then check.choice(name, options, "transform", { "log1p" }) end
  if options.impute == nil then options.impute = "mean" end
  local impute = options.impute
  local can_impute = impute == "mean" or impute == "median" or is_finite(impute)
  check.that(can_impute, name, "impute", '"mean", "median" or a finite number', impute)
  check_limit(name, options, "min", -math.huge)
  check_limit(name, options, "max", math.huge)
  if options.min and options.max and options.min > options.max then
    check.fail(name, "min must not be above max")
  end
end

function numeric.start(options)
  local stats = moments.start() --[[@as table]]
  if options.impute == "median" then stats.quantiles = quantiles.start() end
  return stats
end

---Names the number that is furthest out.
---@param raw any The numbers as they came.
---@param x any The same, clamped and transformed.
---@param options table
local function refuse_overflow(raw, x, options)
  local fault = "%s is not finite"
  if x:isfinite():all() then
    fault = "%s is too large to scale"
  elseif options.transform then
    fault = "log1p of %s is not finite"
  end
  local worst = private.number_text(raw[x:abs():argmax()])
  error(fault:format(worst) .. "; keep it in range with the step's min and max", 0)
end

function numeric.add(stats, part, values)
  local options = part.step.options
  local raw = columns.present_numbers(part.column, values)
  if #raw == 0 then return end
  local x = raw
  if options.min or options.max then x = x:clamp(options.min, options.max) end
  if options.transform then x = private.portable_log1p(x) end
  local seen = moments.of(x, options.scale == "standard")
  if not is_finite(seen.mean + seen.squares) then refuse_overflow(raw, x, options) end
  moments.absorb(stats, seen)
  if stats.quantiles then quantiles.add(stats.quantiles, x) end
end

function numeric.absorb(stats, other)
  moments.absorb(stats, other)
  if stats.quantiles then quantiles.absorb(stats.quantiles, other.quantiles) end
end

function numeric.restore(saved, options)
  local stats = document.take(saved, moments.FORM, "state")
  document.expect(stats.squares >= 0, "state")
  document.expect(stats.count == 0 or (stats.min and stats.max), "state")
  if options.impute == "median" then
    stats.quantiles = quantiles.restore(stats.quantiles)
  else
    stats.quantiles = nil
  end
  return stats
end

function numeric.settle(part)
  local stats, options = part.stats, part.step.options
  -- A constant column is known by its range, since its mean and variance may carry rounding.
  local range = moments.range(stats)
  local varies = range > 0
  local mean = varies and stats.mean or stats.min -- nil, if there were no values

  local fitted = { centre = 0, spread = 1 }
  if options.impute == "mean" then
    fitted.fill = mean
  elseif options.impute == "median" then
    fitted.fill = quantiles.cuts(stats.quantiles, 2)[1]
  else
    fitted.fill = options.impute
  end
  if options.scale == "minmax" then
    fitted.centre = stats.min or 0
    fitted.spread = range
  elseif options.scale == "standard" then
    fitted.centre = mean or 0
    fitted.spread = varies and moments.deviation(stats) or 0
  end
  return fitted
end

---@param part lutensor.Part
---@return string? fault Why it cannot be run.
local function fault_of(part)
  if not part.fitted.fill then
    return "fitting met no value to impute from; leave it out, or give impute a number"
  end
  if is_finite(part.fitted.spread) then return nil end
  if part.step.options.scale == "minmax" then
    return "its range is beyond float64; narrow it with the step's min and max"
  end
  return 'its variance is beyond float64; pass {scale = "minmax"}'
end

function numeric.features(part)
  local fitted, options = part.fitted, part.step.options
  local feature = {
    computes = "scaled_number",
    width = 1,
    needs_float = true,
    fault = fault_of(part),
    low = options.min,
    high = options.max,
    takes_log = options.transform == "log1p",
    fill = fitted.fill,
    centre = fitted.centre,
    spread = fitted.spread,
  }
  return { feature }
end

function numeric.names(part)
  return { part.column.name }
end

---@param part lutensor.Part
---@return string
local function formula(part)
  local fitted = part.fitted --[[@as table]]
  local options = part.step.options
  if fitted.spread == 0 then return "constant" end
  local x = options.transform and "log1p(x)" or "x"
  if options.scale == "none" then return x end
  local centre = float_text("%.6g", fitted.centre)
  local spread = float_text("%.6g", fitted.spread)
  return ("(%s - %s) / %s"):format(x, centre, spread)
end

function numeric.summary(part)
  if not part.fitted.fill then return "no values" end
  return ("%s, with %s for missing"):format(formula(part), float_text("%.6g", part.fitted.fill))
end

function numeric.invert(part, block)
  local x = block:select(2, 1):to "float64" * part.fitted.spread + part.fitted.centre
  if part.step.options.transform then return x:expm1() end
  return x
end

return numeric
