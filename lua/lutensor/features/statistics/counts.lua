-- How many rows had each category. A category is a text; a number's is its shortest one.
local document = require "lutensor.features.document"
local private = require("lutensor.core").private
local tables = require "lutensor.base.tables"
local text = require "lutensor.frame.text"

local counts = {}

---@alias lutensor.Counts table<string, integer>

---The category under which gaps are counted.
local MISSING = ""

---@return lutensor.Counts
function counts.start()
  return {}
end

---The distinct values of a column, and how many rows have each.
---@param values any
---@return any levels, integer[] rows
local function tally(values)
  if not text.is_text(values) then
    local numbers, rows = values:unique { counts = true }
    return numbers, rows:totable()
  end
  local all_levels = text.levels_of(values)
  local rows_by_code = values.codes:bincount(#all_levels + 1, { base = 0 })
  local levels = {}
  for i, place in ipairs(rows_by_code:nonzero():flatten():totable()) do
    local code = place - 1
    levels[i] = all_levels[code] or MISSING
  end
  return levels, rows_by_code[rows_by_code:gt(0)]:totable()
end

---A category that is repeated within a field counts once.
---@param stats lutensor.Counts
---@param values any
---@param rules lutensor.Rules
function counts.add(stats, values, rules)
  local levels, rows = tally(values)
  local categories, owners = private.list_categories(rules, levels)
  local last_level_with = {}
  for i, category in ipairs(categories) do
    local level = owners[i]
    if last_level_with[category] ~= level then
      stats[category] = (stats[category] or 0) + rows[level]
      last_level_with[category] = level
    end
  end
end

---@param stats lutensor.Counts
---@param other lutensor.Counts
function counts.absorb(stats, other)
  for category, count in pairs(other) do
    stats[category] = (stats[category] or 0) + count
  end
end

---@param stats lutensor.Counts
---@return boolean
function counts.has_missing(stats)
  return stats[MISSING] ~= nil
end

---@param stats table<string, any>
---@return string[] categories Sorted bytewise, and without that of gaps.
function counts.categories(stats)
  local categories = tables.sorted_keys(stats)
  if categories[1] == MISSING then table.remove(categories, 1) end
  return categories
end

---@param stats lutensor.Counts
---@param categories string[]
---@return integer[]
function counts.of_each(stats, categories)
  local list = {}
  for i, category in ipairs(categories) do
    list[i] = stats[category]
  end
  return list
end

---@param stats lutensor.Counts
---@return table
function counts.save(stats)
  local categories = counts.categories(stats)
  return {
    categories = categories,
    counts = counts.of_each(stats, categories),
    missing = stats[MISSING],
  }
end

local FORM = { categories = { "string" }, counts = { "count" }, missing = "count?" }

---@param saved any
---@return lutensor.Counts
function counts.restore(saved)
  saved = document.take(saved, FORM, "state")
  document.expect(#saved.categories == #saved.counts, "counts")
  local stats = { [MISSING] = saved.missing }
  for i, category in ipairs(saved.categories) do
    stats[category] = saved.counts[i]
  end
  return stats
end

return counts
