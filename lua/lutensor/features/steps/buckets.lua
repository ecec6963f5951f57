-- F.buckets: one-hot by interval, with the ties of T.batch_bucket_one_hot. Its statistics are the
-- count of `missing` values, and what its options need: a sketch under `quantiles`, or a range.
local check = require "lutensor.base.check"
local columns = require "lutensor.features.reading.columns"
local core = require "lutensor.core"
local document = require "lutensor.features.document"
local quantiles = require "lutensor.features.statistics.quantiles"
local slots = require "lutensor.features.slots"
local tables = require "lutensor.base.tables"
local text = require "lutensor.frame.columns.text"
local float_text = require("lutensor.base.compat").float_text
local T, private = core.public, core.private

---@class lutensor.BucketsKind: lutensor.Kind
local buckets = {
  options = "quantiles uniform bounds unknown",
  needs_numbers = true,
  is_lossy = true,
  save = quantiles.save_within,
  fitted_form = { bounds = { "number" }, has_missing = "boolean" },
}

local MOST_BUCKETS = 2 ^ 20

---@param name string
---@param given any
---@return number[]
local function checked_bounds(name, given)
  local bounds = given
  if T.is_tensor(given) then bounds = given:totable() end
  local count = check.list_length(name, "bounds", bounds)
  if count == 0 then check.fail(name, "bounds needs at least one number") end
  for i = 1, count do
    local is_number = type(bounds[i]) == "number" and bounds[i] == bounds[i] -- and not NaN
    check.that(is_number, name, "each bound", "a number", bounds[i])
    if i > 1 and bounds[i] < bounds[i - 1] then
      check.fail(name, "bounds must be sorted, but %s follows %s", bounds[i], bounds[i - 1])
    end
  end
  return tables.copy_list(bounds)
end

function buckets.check(name, options)
  slots.check_unknown(name, options)
  options.quantiles = check.count(name, options, "quantiles", 2, MOST_BUCKETS)
  options.uniform = check.count(name, options, "uniform", 2, MOST_BUCKETS)
  if options.bounds ~= nil then options.bounds = checked_bounds(name, options.bounds) end
  local ways = 0
  for _, key in ipairs { "quantiles", "uniform", "bounds" } do
    if options[key] then ways = ways + 1 end
  end
  if ways ~= 1 then
    check.fail(name, "it needs just one of {quantiles = n}, {uniform = n} and {bounds = list}")
  end
end

function buckets.start(options)
  return { missing = 0, quantiles = options.quantiles and quantiles.start() }
end

---@param stats table
---@param min number
---@param max number
local function widen(stats, min, max)
  stats.min = math.min(stats.min or min, min)
  stats.max = math.max(stats.max or max, max)
end

function buckets.add(stats, part, given)
  local values = given.values
  local x = columns.present_numbers(part.column, values)
  stats.missing = stats.missing + #values - #x
  if stats.quantiles then quantiles.add(stats.quantiles, x) end
  if part.step.options.uniform then
    local finite = x[x:isfinite()]
    if #finite > 0 then widen(stats, finite:min(), finite:max()) end
  end
end

function buckets.absorb(stats, other)
  stats.missing = stats.missing + other.missing
  if other.min then widen(stats, other.min, other.max) end
  if stats.quantiles then quantiles.absorb(stats.quantiles, other.quantiles) end
end

function buckets.restore(saved, options)
  local form = { missing = "count", min = "number?", max = "number?" }
  local stats = document.take(saved, form, "state")
  document.expect((stats.min == nil) == (stats.max == nil), "state")
  stats.quantiles = options.quantiles and quantiles.restore(stats.quantiles)
  return stats
end

function buckets.check_fitted(part)
  local is_sorted = not T.diff(part.fitted.bounds):lt(0):any()
  document.expect(is_sorted, "bounds")
end

---@param stats table
---@param options table
---@return number[]
local function learnt_bounds(stats, options)
  if options.quantiles then return quantiles.cuts(stats.quantiles, options.quantiles) end
  if not stats.min then return {} end
  local edges = T.linspace(stats.min, stats.max, options.uniform + 1)
  return edges[{ { 2, -2 } }]:totable() -- the outer buckets have no end
end

---A learnt bound is kept at most twice, which gives that value a bucket of its own.
function buckets.settle(part)
  local given = part.step.options.bounds
  local exact = T.tensor(given or learnt_bounds(part.stats, part.step.options))
  local rounded = exact:to(columns.precision(part.column))
  local bounds = {}
  for _, bound in ipairs(rounded:totable()) do
    local is_nan = bound ~= bound
    local is_third_copy = not given and bound == bounds[#bounds - 1]
    if not is_nan and not is_third_copy then bounds[#bounds + 1] = bound end
  end
  return { bounds = bounds, has_missing = part.stats.missing > 0 }
end

---@param part lutensor.Part
---@return boolean
local function has_slot_for_gaps(part)
  return part.fitted.has_missing or part.step.options.unknown == "slot"
end

function buckets.features(part)
  local bounds = part.fitted.bounds
  local bucket_count = #bounds + 1
  local feature = { computes = "bucket_slot", width = bucket_count, bounds = bounds }
  if has_slot_for_gaps(part) then
    feature.missing_slot = bucket_count
    feature.width = bucket_count + 1
  else
    feature.missing_slot = slots.WITHOUT_A_SLOT[part.step.options.unknown]
  end
  -- The only value that can be unknown is a gap, where fitting met none.
  if not part.fitted.has_missing then feature.unknown_slot = feature.missing_slot end
  return { feature }
end

---The bucket, from 1, that each bound itself falls in. A number that equals several bounds goes to
---the middle of the buckets that they end.
---@param list number[]
---@return integer[]
local function buckets_of_bounds(list)
  local bounds = T.tensor(list)
  local first = bounds:searchsorted(bounds)
  local last = bounds:searchsorted(bounds, { side = "right" })
  return (first + last):idiv(2):totable()
end

---Such as "(22, 26]". An end is closed if its bound itself falls in that bucket.
---@param part lutensor.Part
---@return string[]
local function intervals(part)
  local bounds = part.fitted.bounds
  local bucket_of = buckets_of_bounds(bounds)
  local labels = {}
  local lower = "-inf"
  for k = 1, #bounds + 1 do
    local upper = private.number_text(bounds[k] or math.huge, columns.precision(part.column))
    local opening = bucket_of[k - 1] == k and "[" or "("
    local closing = bucket_of[k] == k and "]" or ")"
    labels[k] = opening .. lower .. ", " .. upper .. closing
    lower = upper
  end
  return labels
end

function buckets.names(part)
  local names = intervals(part)
  for k, interval in ipairs(names) do
    names[k] = part.column.name .. " in " .. interval
  end
  if has_slot_for_gaps(part) then names[#names + 1] = part.column.name .. "=<missing>" end
  return names
end

function buckets.summary(part)
  local shown = {}
  for k, bound in ipairs(part.fitted.bounds) do
    shown[k] = float_text("%.6g", bound)
  end
  local summary = "cut at " .. slots.some_of(shown)
  if part.fitted.has_missing then return summary .. "; missing" end
  return summary
end

function buckets.invert(part, block)
  return slots.look_up(text.new(intervals(part)), slots.strongest(block))
end

return buckets
