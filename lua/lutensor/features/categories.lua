-- For the steps that give each category a slot: which are kept, and how they are shown and given
-- back. Their `fitted` has `has_missing`, and pools of the `categories` that are kept and of the
-- `rare` ones.
local columns = require "lutensor.features.reading.columns"
local core = require "lutensor.core"
local counts = require "lutensor.features.statistics.counts"
local document = require "lutensor.features.document"
local pool = require "lutensor.frame.columns.pool"
local slots = require "lutensor.features.slots"
local text = require "lutensor.frame.columns.text"
local T, private = core.public, core.private

local categories = {}

categories.FORM = { categories = { "string" }, rare = { "string" }, has_missing = "boolean" }

local FLAG_LABELS = { ["0"] = "false", ["1"] = "true" }

---Text is sorted bytewise, and numbers by value. Among equally common categories, max_size keeps
---those that sort first.
---@param part lutensor.Part
---@return table fitted
function categories.settle(part)
  local options = part.step.options
  local total = counts.total(part.stats)
  local sorted, rows = total.categories, total.rows
  if part.column.type ~= "text" then
    local order = private.category_numbers(sorted):argsort()
    sorted, rows = pool.take(sorted, order), rows[order]
  end
  local is_kept = rows:ge(options.min_count or 0)
  if options.max_size then
    local ranks = rows:argsort({ descending = true }):argsort() -- 1 for the commonest
    is_kept:logical_and_(ranks:le(options.max_size))
  end
  return {
    categories = pool.take(sorted, is_kept),
    rare = pool.take(sorted, is_kept:logical_not()),
    has_missing = part.stats.missing ~= nil,
  }
end

---@param fitted table
---@return table saved In the form categories.FORM.
function categories.save_fitted(fitted)
  return {
    categories = pool.to_list(fitted.categories),
    rare = pool.to_list(fitted.rare),
    has_missing = fitted.has_missing,
  }
end

---Loaded categories must be distinct and not empty.
---@param saved table
---@return table fitted
function categories.restore_fitted(saved)
  local seen = { [""] = true }
  for _, list in ipairs { saved.categories, saved.rare } do
    for _, category in ipairs(list) do
      document.expect(not seen[category], "categories")
      seen[category] = true
    end
  end
  return {
    categories = pool.of_list(saved.categories),
    rare = pool.of_list(saved.rare),
    has_missing = saved.has_missing,
  }
end

---@param strings lutensor.Pool
local function expect_numbers(strings)
  local are_numbers = pcall(private.category_numbers, strings)
  document.expect(are_numbers, "categories")
end

---They must also be numbers, unless the column is text.
---@param part lutensor.Part
function categories.check_fitted(part)
  if part.column.type == "text" then return end
  expect_numbers(part.fitted.categories)
  expect_numbers(part.fitted.rare)
  if part.stats then expect_numbers(counts.total(part.stats).categories) end
end

---The names of the slots that follow the categories, in order.
---@param part lutensor.Part
---@return string[]
function categories.further_slots(part)
  local names = {}
  if part.fitted.rare.count > 0 then table.insert(names, "rare") end
  if part.fitted.has_missing then table.insert(names, "missing") end
  if part.step.options.unknown == "slot" then table.insert(names, "unknown") end
  return names
end

---@param part lutensor.Part
---@return integer
function categories.slot_count(part)
  return part.fitted.categories.count + #categories.further_slots(part)
end

---A feature with an output column for each slot. A gap is unknown, if fitting met none.
---@param part lutensor.Part
---@param computes string
---@return lutensor.Feature
function categories.feature(part, computes)
  local fitted = part.fitted --[[@as table]]
  local further = {}
  for k, name in ipairs(categories.further_slots(part)) do
    further[name] = fitted.categories.count + k - 1
  end
  local unknown_slot = further.unknown or slots.WITHOUT_A_SLOT[part.step.options.unknown]
  return {
    computes = computes,
    width = categories.slot_count(part),
    categories = fitted.categories,
    rare = fitted.rare,
    unknown_slot = unknown_slot,
    missing_slot = further.missing or unknown_slot,
  }
end

---Whether the categories stand for false and true.
---@param part lutensor.Part
---@return boolean
local function are_flags(part)
  if part.column.type ~= "bool" or part.fitted.categories.count == 0 then return false end
  for _, category in ipairs(pool.to_list(part.fitted.categories)) do
    if not FLAG_LABELS[category] then return false end
  end
  return true
end

---The categories that are kept, as they are shown.
---@param part lutensor.Part
---@param most integer? How many of the first are wanted, if not all.
---@return string[]
function categories.labels(part, most)
  local kept = part.fitted.categories
  local shows_flags = are_flags(part)
  local labels = {}
  for i = 1, math.min(kept.count, most or kept.count) do
    local category = pool.entry(kept, i)
    labels[i] = shows_flags and FLAG_LABELS[category] or category
  end
  return labels
end

---@param part lutensor.Part
local function make_column(part)
  local kept = part.fitted.categories
  local as_text = text.from_parts(kept, T.range(kept.count, { dtype = "int32" }))
  if part.column.type == "text" then return as_text end
  local numbers = private.category_numbers(kept)
  -- A gap would make the column float64, and round long integers, so those stay text.
  local has_large = numbers:to("float64"):abs():ge(2 ^ 53):any()
  if has_large and not table.concat(pool.to_list(kept)):find "[^-%d]" then return as_text end
  if are_flags(part) then return numbers:to "bool" end
  local precision = columns.precision(part.column)
  if precision == "float64" then return numbers end -- which may be int64
  return numbers:to(precision)
end

---A column of the categories at these positions, from 1. Any other position gives a gap.
---@param part lutensor.Part
---@param positions any
function categories.at(part, positions)
  part.values = part.values or make_column(part)
  return slots.look_up(part.values, positions)
end

return categories
