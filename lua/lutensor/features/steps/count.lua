-- F.count: how many fitted rows had the category.
local counted = require("lutensor.base.number_format").counted
local counts = require "lutensor.features.statistics.counts"
local one_hot = require "lutensor.features.steps.one_hot"
local valued = require "lutensor.features.valued"

---@class lutensor.CountKind: lutensor.Kind
local count = {
  options = "",
  slot_kind = one_hot,
  start = counts.start,
  add = one_hot.add,
  absorb = counts.absorb,
  save = counts.save,
  restore = counts.restore,
  fitted_form = valued.FORM,
  check_fitted = valued.check_part,
}

function count.check() end

function count.settle(part)
  local total = counts.total(part.stats)
  return valued.new(total.categories, total.rows, part.stats.missing, 0)
end

function count.features(part)
  return { valued.feature(part.fitted, "category_value") }
end

function count.names(part)
  return { "count(" .. part.column.name .. ")" }
end

function count.summary(part)
  return "rows of " .. counted(part.fitted.categories.count, "value")
end

return count
