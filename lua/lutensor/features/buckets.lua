-- F.buckets: one-hot by interval, with the ties of T.batch_bucket_one_hot.
local check = require "lutensor.base.check"
local columns = require "lutensor.features.columns"
local core = require "lutensor.core"
local document = require "lutensor.features.document"
local quantiles = require "lutensor.features.quantiles"
local slots = require "lutensor.features.slots"
local tables = require "lutensor.base.tables"
local text = require "lutensor.frame.text"
local float_text = require("lutensor.base.compat").float_text
local T, private = core.public, core.private

local buckets =
  { options = "quantiles uniform bounds unknown", needs_numbers = true, is_lossy = true }

local MOST_BUCKETS = 2 ^ 20

---@param name string
---@param given any
---@return number[]
local function checked_bounds(name, given)
  local bounds = T.is_tensor(given) and given:totable() or given
  local count = check.list_length(name, "bounds", bounds)
  if count == 0 then check.fail(name, "bounds needs at least one number") end
  for i = 1, count do
    local is_number = type(bounds[i]) == "number" and bounds[i] == bounds[i]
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
  local ways = (options.quantiles and 1 or 0) + (options.uniform and 1 or 0)
  if ways + (options.bounds and 1 or 0) ~= 1 then
    check.fail(name, "it needs just one of {quantiles = n}, {uniform = n} and {bounds = list}")
  end
end

function buckets.start(options)
  return { missing = 0, quantiles = options.quantiles and quantiles.start() }
end

local function widen(stats, min, max)
  stats.min, stats.max = math.min(stats.min or min, min), math.max(stats.max or max, max)
end

function buckets.add(stats, part, values)
  local x = columns.present_numbers(part.column, values)
  stats.missing = stats.missing + #values - #x
  if stats.quantiles then quantiles.add(stats.quantiles, x) end
  local finite = part.step.options.uniform and x[x:isfinite()] or {}
  if #finite > 0 then widen(stats, finite:min(), finite:max()) end
end

function buckets.absorb(stats, other)
  stats.missing = stats.missing + other.missing
  if other.min then widen(stats, other.min, other.max) end
  if stats.quantiles then quantiles.absorb(stats.quantiles, other.quantiles) end
end

buckets.save = quantiles.save_within

function buckets.restore(saved, options)
  saved = document.take(saved, { missing = "count", min = "number?", max = "number?" }, "state")
  document.expect(not saved.min == not saved.max, "state")
  saved.quantiles = options.quantiles and quantiles.restore(saved.quantiles)
  return saved
end

buckets.FITTED = { bounds = { "number" }, has_missing = "boolean" }

function buckets.check_fitted(part)
  document.expect(T.diff(part.fitted.bounds):lt(0):any() == false, "bounds")
end

local function learnt_bounds(stats, options)
  if options.quantiles then return quantiles.cuts(stats.quantiles, options.quantiles) end
  if not stats.min then return {} end
  return T.linspace(stats.min, stats.max, options.uniform + 1)[{ { 2, -2 } }]:totable()
end

function buckets.settle(part)
  local given, bounds = part.step.options.bounds, {}
  local all = T.tensor(given or learnt_bounds(part.stats, part.step.options))
  for _, bound in ipairs(all:to(columns.precision(part.column)):totable()) do
    local is_spare = bound ~= bound or (not given and bound == bounds[#bounds - 1])
    if not is_spare then bounds[#bounds + 1] = bound end
  end
  return { bounds = bounds, has_missing = part.stats.missing > 0 }
end

function buckets.feature(part)
  local bounds, policy = part.fitted.bounds, part.step.options.unknown
  local has_slot = part.fitted.has_missing or policy == "slot"
  local feature = { bounds = bounds, slots = #bounds + (has_slot and 2 or 1) }
  feature.missing_slot = has_slot and #bounds + 1 or slots.WITHOUT_A_SLOT[policy]
  feature.unknown_slot = not part.fitted.has_missing and feature.missing_slot or nil
  return feature
end

---Such as "(22, 26]". An end is closed if its bound itself falls in that bucket.
---@param part lutensor.Part
---@return string[]
local function intervals(part)
  local bounds, labels, ends = T.tensor(part.fitted.bounds), {}, { [0] = "-inf" }
  local homes = (bounds:searchsorted(bounds) + bounds:searchsorted(bounds, { side = "right" }))
    :idiv(2)
    :totable()
  for k = 1, #bounds + 1 do
    ends[k] =
      private.number_text(part.fitted.bounds[k] or math.huge, columns.precision(part.column))
    local opening, closing = homes[k - 1] == k and "[" or "(", homes[k] == k and "]" or ")"
    labels[k] = opening .. ends[k - 1] .. ", " .. ends[k] .. closing
  end
  return labels
end

function buckets.names(part)
  local names = intervals(part)
  for k, interval in ipairs(names) do
    names[k] = part.column.name .. " in " .. interval
  end
  if buckets.feature(part).slots > #names then
    names[#names + 1] = part.column.name .. "=<missing>"
  end
  return names
end

function buckets.summary(part)
  local shown = {}
  for k, bound in ipairs(part.fitted.bounds) do
    shown[k] = float_text("%.6g", bound)
  end
  return "cut at " .. slots.some_of(shown) .. (part.fitted.has_missing and "; missing" or "")
end

function buckets.invert(part, block)
  return slots.look_up(text.new(intervals(part)), slots.strongest(block))
end

return buckets
