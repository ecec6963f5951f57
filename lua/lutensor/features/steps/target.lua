-- F.target: the mean of a label within the category, drawn towards the overall mean. Its statistics
-- are the counts and sums of the labels.
local T = require("lutensor.core").public
local check = require "lutensor.base.check"
local columns = require "lutensor.features.reading.columns"
local counted = require("lutensor.base.number_format").counted
local counts = require "lutensor.features.statistics.counts"
local float_text = require("lutensor.base.compat").float_text
local one_hot = require "lutensor.features.steps.one_hot"
local pool = require "lutensor.frame.columns.pool"
local valued = require "lutensor.features.valued"

---@class lutensor.TargetKind: lutensor.Kind
local target = {
  options = "label smooth folds",
  companion = { option = "label", needs_numbers = true, is_for_fitting = true },
  slot_kind = one_hot,
  start = counts.start,
  absorb = counts.absorb,
  save = counts.save,
  restore = counts.restore_with_sums,
  fitted_form = valued.FORM,
  check_fitted = valued.check_part,
}

local MOST_FOLDS = 100
local GOLDEN_RATIO = 0.6180339887498949 -- whose multiples spread evenly over any pattern of rows

function target.check(name, options)
  if options.label == nil then
    check.fail(name, 'it needs the label\'s column, such as {label = "y"}')
  end
  check.that(type(options.label) == "string", name, "label", "a column's name", options.label)
  if options.smooth == nil then options.smooth = 10 end
  local smooth = options.smooth
  check.that(
    type(smooth) == "number" and smooth >= 0 and smooth < math.huge,
    name,
    "smooth",
    "a finite number, at least 0",
    smooth
  )
  options.folds = check.count(name, options, "folds", 2, MOST_FOLDS) or 5
end

---@param part lutensor.Part
---@param given lutensor.Given
local function labels_of(part, given)
  return columns.numbers(part.companion, given.companion.values)
end

function target.add(stats, part, given)
  local labels = labels_of(part, given)
  if labels:isinf():any() then
    error(
      ("its label, in column %s, is infinite in some row"):format(check.show(part.companion.name)),
      0
    )
  end
  counts.add_sums(stats, given, labels)
end

---@param sums any
---@param rows any
---@param mean any
---@param smooth number
local function smoothed(sums, rows, mean, smooth)
  return T.where(rows:gt(0), (sums + smooth * mean) / (rows + smooth), mean)
end

function target.settle(part)
  local stats, smooth = part.stats, part.step.options.smooth
  local total = counts.total(stats)
  local rows, sums = total.rows:to "float64", total.sums
  local labelled = rows:sum() + (stats.missing or 0)
  local mean = (sums:sum() + (stats.missing_sum or 0)) / math.max(labelled, 1)
  if mean - mean ~= 0 then error("the sum of its labels is beyond float64", 0) end
  local for_gap = stats.missing
    and ((stats.missing_sum or 0) + smooth * mean) / (stats.missing + smooth)
  return valued.new(total.categories, smoothed(sums, rows, mean, smooth), for_gap, mean)
end

---@param part lutensor.Part
---@return boolean
local function has_met_labels(part)
  return part.fitted.categories.count > 0 or part.fitted.has_missing
end

function target.features(part)
  local feature = valued.feature(part.fitted, "category_value")
  if not has_met_labels(part) then
    feature.fault = "fitting met no label in column " .. check.show(part.companion.name)
  end
  return { feature }
end

---For each row, its cell in a table with a row for each category and a column for each fold.
---@param part lutensor.Part
---@param given lutensor.Given[]
---@return any[] cells A vector for each chunk.
---@return integer categories With gaps as one.
local function cells_of_rows(part, given)
  local folds, pools, places = part.step.options.folds, {}, {}
  for k, own in ipairs(given) do
    pools[k], places[k] = counts.categories_of(own)
  end
  local strings, moved = pool.unite(pools, places)
  local cells, rows_before, levels = {}, 0, nil
  for k, own_places in ipairs(moved) do
    local codes
    levels, codes = pool.levels(strings, own_places)
    local turns = (T.range(#codes) + rows_before) * GOLDEN_RATIO
    local fold = ((turns - turns:floor()) * folds):to "int64"
    cells[k] = codes:to "int64" * folds + fold + 1
    rows_before = rows_before + #codes
  end
  return cells, levels.count + 1
end

---For each column, the sum of those before it.
---@param by_fold any
local function of_earlier_folds(by_fold)
  return by_fold:cumsum(2):pad(2, 1, 0):narrow(2, 1, by_fold:size(2))
end

---Subtracting a fold from the total instead would leave some of it, as rounding.
---@param by_fold any
local function of_other_folds(by_fold)
  return of_earlier_folds(by_fold) + of_earlier_folds(by_fold:flip(2)):flip(2)
end

function target.cross_fit(part, given)
  local cells, category_count = cells_of_rows(part, given)
  local shape = { category_count, part.step.options.folds }
  local sums, rows = T.zeros(shape), T.zeros(shape)
  for k, own in ipairs(given) do
    local labels = labels_of(part, own)
    sums:flatten():scatter_add_(1, cells[k], labels:fill_nan(0))
    rows:flatten():scatter_add_(1, cells[k], labels:eq(labels):to "float64")
  end
  sums, rows = of_other_folds(sums), of_other_folds(rows)
  if rows:sum(1):min() == 0 then
    error("all its labels are in one fold, so no others are left to encode those rows from", 0)
  end
  local values = smoothed(sums, rows, sums:sum(1) / rows:sum(1), part.step.options.smooth):flatten()
  local encoded = {}
  for k, own_cells in ipairs(cells) do
    encoded[k] = values[own_cells]
  end
  return encoded
end

function target.names(part)
  return { ("mean(%s) by %s"):format(part.companion.name, part.column.name) }
end

function target.summary(part)
  if not has_met_labels(part) then return "no labels" end
  local values = counted(part.fitted.categories.count, "value")
  local overall = float_text("%.6g", part.fitted.values[-1])
  return ("mean of %s for %s, and %s overall"):format(
    check.show(part.companion.name),
    values,
    overall
  )
end

return target
