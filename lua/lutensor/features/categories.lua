-- For the steps that give each category a slot: which are kept, and how they are shown and given
-- back. Their `fitted` has `has_missing`, and pools of the `categories` that are kept and of the
-- `rare` ones.
local check = require "lutensor.base.check"
local columns = require "lutensor.features.reading.columns"
local core = require "lutensor.core"
local counts = require "lutensor.features.statistics.counts"
local document = require "lutensor.features.document"
local pool = require "lutensor.frame.columns.pool"
local slots = require "lutensor.features.slots"
local text = require "lutensor.frame.columns.text"
local T, private = core.public, core.private

local categories = {}

categories.FORM = { categories = "strings", rare = "strings", has_missing = "boolean" }

local FLAG_LABELS = { ["0"] = "false", ["1"] = "true" }

---The option `categories`, as it is saved.
---@param name string The step.
---@param given any
---@return (string|number)[]
function categories.check_list(name, given)
  if T.is_tensor(given) or text.is_text(given) then given = check.as(name, given.totable, given) end
  local list, is_listed = {}, {}
  for i = 1, check.list_length(name, "categories", given) do
    local category = given[i]
    if type(category) == "boolean" then category = category and 1 or 0 end
    local is_usable = (type(category) == "string" or type(category) == "number")
      and category == category
      and category ~= ""
    check.that(is_usable, name, "each of categories", "a string or a number, and no gap", category)
    if is_listed[category] then
      check.fail(name, "categories has %s twice", check.show(category))
    end
    list[i], is_listed[category] = category, true
  end
  if #list == 0 then check.fail(name, "categories needs at least one") end
  return list
end

---Given categories, spelt as those that are read from their column are.
---@param list (string|number)[]
---@param rules lutensor.Rules
---@return lutensor.Pool
function categories.as_read(list, rules)
  local texts = {}
  for i, category in ipairs(list) do
    texts[i] = type(category) == "number" and private.number_text(category) or category
  end
  local plain = { is_text = rules.is_text, precision = rules.precision }
  local _, strings, places =
    check.as("column: categories", private.list_categories, plain, pool.of_list(texts))
  if places:min() == 0 or #pool.identities(strings, places):unique() < #list then
    error("two of its categories are the same value, or one is a gap", 0)
  end
  return pool.take(strings, places)
end

---Whether they are words, and not numbers. A column of gaps has only those that are given.
---@param part lutensor.Part
---@return boolean
local function are_words(part)
  if part.column.type then return part.column.type == "text" end
  return part.step.options.categories ~= nil and not part.column.needs_numbers
end

---Which categories the options min_count and max_size keep.
---@param rows any How many had each.
---@param occurrences any How common each is.
---@param options table
---@return any mask
function categories.choose(rows, occurrences, options)
  local is_kept = rows:ge(options.min_count or 0)
  if not options.max_size then return is_kept end
  local order = T.where(is_kept, occurrences, -1):argsort { descending = true }
  return is_kept:clone():scatter_(1, order[{ { options.max_size + 1, -1 } }], false)
end

---Text is sorted bytewise, and numbers by value. Among equally common categories, max_size keeps
---those that sort first.
---@param part lutensor.Part
---@param rules lutensor.Rules
---@return table fitted
function categories.settle(part, rules)
  local options, has_missing = part.step.options, part.stats.missing ~= nil
  if options.categories then
    return {
      categories = categories.as_read(options.categories, rules),
      rare = pool.of_list {},
      has_missing = has_missing,
    }
  end
  local total = counts.total(part.stats)
  local sorted, rows = total.categories, total.rows
  if part.column.type ~= "text" then
    local order = private.category_numbers(sorted):argsort()
    sorted, rows = pool.take(sorted, order), rows[order]
  end
  local is_kept = categories.choose(rows, rows, options)
  return {
    categories = pool.take(sorted, is_kept),
    rare = pool.take(sorted, is_kept:logical_not()),
    has_missing = has_missing,
  }
end

---Loaded categories must be distinct and not empty.
---@param ... lutensor.Pool
function categories.expect_distinct(...)
  local all = pool.join { pool.of_list { "" }, ... }
  local _, levels = private.find_levels(all)
  document.expect(levels.count == all.count, "categories")
end

---@param strings lutensor.Pool
local function expect_numbers(strings)
  local are_numbers = pcall(private.category_numbers, strings)
  document.expect(are_numbers, "categories")
end

---They must also be numbers, unless the column is text.
---@param part lutensor.Part
function categories.check_fitted(part)
  categories.expect_distinct(part.fitted.categories, part.fitted.rare)
  if are_words(part) then return end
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
    categories = fitted.rare.count > 0 and pool.join { fitted.categories, fitted.rare }
      or fitted.categories,
    rare_count = fitted.rare.count,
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
  if are_words(part) then return as_text end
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
