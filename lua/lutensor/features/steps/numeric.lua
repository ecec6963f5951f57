-- F.numeric: clamp, transform, impute and scale. Its statistics are moments, with a sketch under
-- `quantiles` if it needs any, and `groups` if it imputes by another column.
local check = require "lutensor.base.check"
local columns = require "lutensor.features.reading.columns"
local document = require "lutensor.features.document"
local float_text = require("lutensor.base.compat").float_text
local group_fills = require "lutensor.features.group_fills"
local moments = require "lutensor.features.statistics.moments"
local private = require("lutensor.core").private
local quantiles = require "lutensor.features.statistics.quantiles"
local tables = require "lutensor.base.tables"
local valued = require "lutensor.features.valued"

---@class lutensor.NumericKind: lutensor.Kind
local numeric = {
  options = "scale impute min max transform by indicator",
  companion = { option = "by" },
  needs_numbers = true,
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
  options.scale = check.choice(name, options, "scale", { "standard", "minmax", "robust", "none" })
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
  options.indicator = check.flag(name, options, "indicator") or nil
  if options.by == nil then return end
  check.that(type(options.by) == "string", name, "by", "a column's name", options.by)
  if not group_fills[impute] then check.fail(name, 'with by, impute must be "mean" or "median"') end
end

---@param options table
---@return boolean
local function needs_quantiles(options)
  return options.impute == "median" or options.scale == "robust"
end

function numeric.start(options)
  local stats = moments.start() --[[@as table]]
  if needs_quantiles(options) then stats.quantiles = quantiles.start() end
  if options.by then
    stats.fill = group_fills[options.impute]
    stats.groups = stats.fill.start()
  end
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

---@param x any
---@param options table
local function clamped_and_transformed(x, options)
  if options.min or options.max then x = x:clamp(options.min, options.max) end
  if options.transform then x = private.portable_log1p(x) end
  return x
end

function numeric.add(stats, part, given)
  local options = part.step.options
  local raw = columns.present_numbers(part.column, given.values)
  if #raw == 0 then return end
  local x = clamped_and_transformed(raw, options)
  local seen = moments.of(x, options.scale == "standard")
  if not is_finite(seen.mean + seen.squares) then refuse_overflow(raw, x, options) end
  moments.absorb(stats, seen)
  if stats.quantiles then quantiles.add(stats.quantiles, x) end
  if not stats.groups then return end
  local with_gaps = clamped_and_transformed(columns.numbers(part.column, given.values), options)
  stats.fill.add(stats.groups, given.companion, with_gaps)
end

function numeric.absorb(stats, other)
  moments.absorb(stats, other)
  if stats.quantiles then quantiles.absorb(stats.quantiles, other.quantiles) end
  if stats.groups then stats.fill.absorb(stats.groups, other.groups) end
end

function numeric.save(stats)
  local own = tables.deep_copy(stats, 1)
  own.fill, own.groups = nil, nil
  local saved = quantiles.save_within(own)
  saved.groups = stats.groups and stats.fill.save(stats.groups)
  return saved
end

function numeric.restore(saved, options)
  local stats = document.take(saved, moments.FORM, "state")
  document.expect(stats.squares >= 0, "state")
  document.expect(stats.count == 0 or (stats.min and stats.max), "state")
  stats.quantiles = needs_quantiles(options) and quantiles.restore(stats.quantiles) or nil
  stats.fill = options.by and group_fills[options.impute]
  stats.groups = stats.fill and stats.fill.restore(stats.groups)
  return stats
end

---Where the quartiles are equal, the numbers are left unscaled, as in scikit-learn.
---@param sketch lutensor.Sketch
---@return number, number
local function median_and_spread(sketch)
  local quartiles = quantiles.cuts(sketch, 4)
  if #quartiles == 0 then return 0, 1 end
  local distance = quartiles[3] - quartiles[1]
  return quartiles[2], distance > 0 and distance or 1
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
  elseif options.scale == "robust" then
    fitted.centre, fitted.spread = median_and_spread(stats.quantiles)
  end
  if stats.groups then
    local kept, fills = stats.fill.settle(stats.groups)
    fitted.groups = valued.new(kept, fills, nil, fitted.fill or 0)
  end
  return fitted
end

function numeric.check_fitted(part)
  local groups = part.fitted.groups
  document.expect((groups ~= nil) == (part.companion ~= nil), "groups")
  if groups ~= nil then valued.check(document.take(groups, valued.FORM, "groups")) end
end

---@param part lutensor.Part
---@return string? fault Why it cannot be run.
local function fault_of(part)
  if not part.fitted.fill then
    return "fitting met no value to impute from; leave it out, or give impute a number"
  end
  if is_finite(part.fitted.spread) then return nil end
  if part.step.options.scale ~= "standard" then
    return "its range is beyond float64; narrow it with the step's min and max"
  end
  return 'its variance is beyond float64; pass {scale = "minmax"}'
end

function numeric.features(part)
  local fitted, options = part.fitted, part.step.options
  local feature = {
    computes = fitted.groups and "filled_number" or "scaled_number",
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
  local features = { feature }
  if fitted.groups then
    local fill = valued.feature(fitted.groups, "group_fill")
    fill.width, fill.reads_companion = 0, true
    table.insert(features, 1, fill)
  end
  if options.indicator then table.insert(features, { computes = "gap_flag", width = 1 }) end
  return features
end

function numeric.names(part)
  local name = part.column.name
  return { name, part.step.options.indicator and name .. "=<missing>" or nil }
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
  local fill, options = float_text("%.6g", part.fitted.fill), part.step.options
  if options.by then
    fill = ("the %s by %s or else %s"):format(options.impute, check.show(options.by), fill)
  end
  return ("%s, with %s for missing"):format(formula(part), fill)
end

function numeric.invert(part, block)
  local x = block:select(2, 1):to "float64" * part.fitted.spread + part.fitted.centre
  if part.step.options.transform then x = x:expm1() end
  if part.step.options.indicator then x = x:masked_fill(block:select(2, 2):ge(0.5), 0 / 0) end
  return x
end

return numeric
