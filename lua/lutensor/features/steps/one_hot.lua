-- F.one_hot: a slot for each category.
local categories = require "lutensor.features.categories"
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local counts = require "lutensor.features.statistics.counts"
local slots = require "lutensor.features.slots"

---@class lutensor.OneHotKind: lutensor.Kind
local one_hot = {
  options = "min_count max_size unknown categories",
  start = counts.start,
  absorb = counts.absorb,
  settle = categories.settle,
  save = counts.save,
  restore = counts.restore,
  fitted_form = categories.FORM,
  check_fitted = categories.check_fitted,
}

local MOST_LABELS_SHOWN = 20
local WIDEST_LABEL = 30

function one_hot.check(name, options)
  slots.check_unknown(name, options)
  options.min_count = check.count(name, options, "min_count", 0)
  options.max_size = check.count(name, options, "max_size", 1)
  if options.categories == nil then return end
  options.categories = categories.check_list(name, options.categories)
  if options.min_count or options.max_size then
    check.fail(name, "categories says which are kept, so it cannot go with min_count or max_size")
  end
end

function one_hot.add(stats, part, given)
  local listed = part.step.options.categories
  -- Categories that do not suit the column are refused at once, and not when it is first encoded.
  if listed and not stats.tallies[1] then categories.as_read(listed, given.rules) end
  counts.add(stats, given)
end

function one_hot.features(part)
  return { categories.feature(part, "category_slot") }
end

function one_hot.names(part)
  local names = {}
  for i, label in ipairs(categories.labels(part)) do
    names[i] = part.column.name .. "=" .. label
  end
  for _, slot in ipairs(categories.further_slots(part)) do
    names[#names + 1] = part.column.name .. "=<" .. slot .. ">"
  end
  return names
end

function one_hot.summary(part)
  local shown = {}
  for i, label in ipairs(categories.labels(part, MOST_LABELS_SHOWN)) do
    shown[i] = cells.fit(label, WIDEST_LABEL)
  end
  local summary = ("%d: %s"):format(part.fitted.categories.count, slots.some_of(shown))
  local further = categories.further_slots(part)
  if #further == 0 then return summary end
  return summary .. "; " .. table.concat(further, ", ")
end

function one_hot.invert(part, block)
  return categories.at(part, slots.strongest(block))
end

return one_hot
