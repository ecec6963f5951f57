-- How many rows had each category, and for some steps a sum over those rows. Categories are texts:
-- a number counts as its shortest text.
local core = require "lutensor.core"
local document = require "lutensor.features.document"
local pool = require "lutensor.frame.columns.pool"
local text = require "lutensor.frame.columns.text"
local T, private = core.public, core.private

local counts = {}

---Some categories with a count each. It is never changed, so statistics can share it.
---@class lutensor.Tally
---@field categories lutensor.Pool Levels, so each is there once and in order.
---@field rows any An int64 vector.
---@field sums any? A float64 vector.

---@class lutensor.Counts
---@field tallies lutensor.Tally[] To be added together. Each is far smaller than the one before it.
---@field missing integer? The rows with a gap, if there were any.
---@field missing_sum number?

---@return lutensor.Counts
function counts.start()
  return { tallies = {} }
end

---Adds up the rows of equal categories.
---@param strings lutensor.Pool
---@param places any Of the categories in it. A gap is left out.
---@param rows any The count for each of those.
---@param sums any?
---@return lutensor.Tally
local function tally_of(strings, places, rows, sums)
  local levels, codes = pool.levels(strings, places)
  local function totals_of(values)
    local totals = T.zeros({ levels.count + 1 }, { dtype = values.dtype })
    return totals:scatter_add_(1, codes + 1, values):narrow(1, 2, levels.count)
  end
  return { categories = levels, rows = totals_of(rows), sums = sums and totals_of(sums) }
end

---@param a lutensor.Tally
---@param b lutensor.Tally
---@return lutensor.Tally
local function sum_of(a, b)
  local joined = pool.join { a.categories, b.categories }
  local places = T.range(joined.count, { dtype = "int32" })
  return tally_of(joined, places, T.cat { a.rows, b.rows }, a.sums and T.cat { a.sums, b.sums })
end

---@param tallies lutensor.Tally[]
local function add_last_two(tallies)
  local last = #tallies
  tallies[last - 1] = sum_of(tallies[last - 1], tallies[last])
  tallies[last] = nil
end

---Pushes a tally, and merges the last two while the newer is at least half the size of the older.
---Merging every chunk into one total would take quadratic time.
---@param stats lutensor.Counts
---@param tally lutensor.Tally
local function add_tally(stats, tally)
  if #tally.rows == 0 then return end
  local tallies = stats.tallies
  table.insert(tallies, tally)
  while #tallies > 1 and 2 * #tallies[#tallies].rows >= #tallies[#tallies - 1].rows do
    add_last_two(tallies)
  end
end

---@param stats lutensor.Counts
---@param missing integer?
---@param sum number?
local function add_missing(stats, missing, sum)
  if not missing or missing == 0 then return end
  stats.missing = (stats.missing or 0) + missing
  if sum then stats.missing_sum = (stats.missing_sum or 0) + sum end
end

---The category of each row, for a step that reads one from a field.
---@param given lutensor.Given
---@return lutensor.Pool levels, any codes With 0 for a gap.
function counts.categories_of(given)
  local distinct, places = given.distinct()
  local has_missing_tokens = given.rules.missing ~= nil and #given.rules.missing > 0
  if text.is_text(given.values) and given.rules.is_text and not has_missing_tokens then
    return distinct, places
  end
  local _, categories, own_places = private.list_categories(given.rules, distinct)
  local levels, codes = pool.levels(categories, own_places)
  return levels, pool.look_up(codes:pad(1, 1, 0), places)
end

---@param stats lutensor.Counts
---@param levels lutensor.Pool
---@param rows any For each code from 0.
---@param sums any? The same.
local function add_by_code(stats, levels, rows, sums)
  local own_rows = rows:narrow(1, 2, levels.count)
  local is_used = own_rows:gt(0)
  local own_sums = sums and sums:narrow(1, 2, levels.count)[is_used]
  add_tally(
    stats,
    { categories = pool.take(levels, is_used), rows = own_rows[is_used], sums = own_sums }
  )
  add_missing(stats, rows[1], sums and sums[1])
end

---A category that is repeated within a field counts once. For terms, the sums count every time.
---@param stats lutensor.Counts
---@param given lutensor.Given
local function add_lists(stats, given)
  local fields, places
  if text.is_text(given.values) then
    fields, places = text.used_parts("fit", given.values)
  else
    fields, places = given.distinct()
  end
  local lengths, categories, listed = private.list_categories(given.rules, fields)
  local levels, codes = pool.levels(categories, listed)
  local by_place = places:bincount(#lengths + 1, { base = 0 })
  local rows, times =
    private.tally_lists(codes, lengths, by_place:narrow(1, 2, #lengths), levels.count)
  rows[1] = rows[1] + by_place[1]
  add_by_code(stats, levels, rows, given.rules.words and times:to "float64")
end

---@param stats lutensor.Counts
---@param given lutensor.Given
function counts.add(stats, given)
  if given.rules.split or given.rules.words then return add_lists(stats, given) end
  local levels, codes = counts.categories_of(given)
  add_by_code(stats, levels, codes:bincount(levels.count + 1, { base = 0 }))
end

---Counts and adds up numbers by category. A row whose number is NaN is left out.
---@param stats lutensor.Counts
---@param given lutensor.Given The categories.
---@param x any A float64 vector.
function counts.add_sums(stats, given, x)
  local levels, codes = counts.categories_of(given)
  local gaps, size = x:isnan(), levels.count + 1
  local places = T.where(gaps, size + 1, codes:to "int64" + 1) -- one more takes the gaps
  local sums = T.zeros({ size + 1 }):scatter_add_(1, places, x)
  add_by_code(stats, levels, places:bincount(size + 1), sums)
end

---@param stats lutensor.Counts
---@return lutensor.Tally
function counts.total(stats)
  local tallies = stats.tallies
  while #tallies > 1 do
    add_last_two(tallies)
  end
  return tallies[1]
    or {
      categories = pool.of_list {},
      rows = T.zeros({ 0 }, { dtype = "int64" }),
      sums = T.zeros { 0 },
    }
end

---@param stats lutensor.Counts
---@param other lutensor.Counts
function counts.absorb(stats, other)
  add_tally(stats, counts.total(other))
  add_missing(stats, other.missing, other.missing_sum)
end

---@param stats lutensor.Counts
---@return table
function counts.save(stats)
  local total = counts.total(stats)
  return {
    categories = total.categories,
    counts = total.rows,
    sums = total.sums,
    missing = stats.missing,
    missing_sum = stats.missing_sum,
  }
end

local FORM = { categories = "strings", counts = "counts", missing = "count?" }
local FORM_OF_SUMS = { sums = "numbers", missing_sum = "number?" }

---@param saved table
---@param sums any?
---@return lutensor.Counts
local function restored(saved, sums)
  local strings, count = saved.categories, #saved.counts
  document.expect(strings.count == count and #(sums or saved.counts) == count, "counts")
  local places = T.range(count, { dtype = "int32" })
  document.expect(not pool.isin(strings, places, { "" }):any(), "categories")
  local stats = counts.start()
  add_tally(stats, tally_of(strings, places, saved.counts, sums))
  add_missing(stats, saved.missing, sums and saved.missing_sum)
  return stats
end

---@param saved any
---@return lutensor.Counts
function counts.restore(saved)
  return restored(document.take(saved, FORM, "state"))
end

---@param saved any
---@return lutensor.Counts
function counts.restore_with_sums(saved)
  saved = document.take(document.take(saved, FORM, "state"), FORM_OF_SUMS, "state")
  return restored(saved, saved.sums)
end

return counts
