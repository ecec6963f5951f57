-- How many rows had each category. Categories are texts: a number counts as its shortest text.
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

---@class lutensor.Counts
---@field tallies lutensor.Tally[] To be added together. Each is far smaller than the one before it.
---@field missing integer? The rows with a gap, if there were any.

---@return lutensor.Counts
function counts.start()
  return { tallies = {} }
end

---Adds up the rows of equal categories.
---@param strings lutensor.Pool
---@param places any Of the categories in it, or 0 for a gap.
---@param rows any The count for each of those.
---@return lutensor.Tally tally, integer missing
local function tally_of(strings, places, rows)
  local levels, codes = pool.levels(strings, places)
  local totals = T.zeros({ levels.count + 1 }, { dtype = "int64" })
  totals:scatter_add_(1, codes + 1, rows)
  return { categories = levels, rows = totals:narrow(1, 2, levels.count) }, totals[1]
end

---@param a lutensor.Tally
---@param b lutensor.Tally
---@return lutensor.Tally
local function sum_of(a, b)
  local joined = pool.join { a.categories, b.categories }
  local places = T.range(joined.count, { dtype = "int32" })
  local sum = tally_of(joined, places, T.cat { a.rows, b.rows })
  return sum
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
  local tallies = stats.tallies
  table.insert(tallies, tally)
  while #tallies > 1 and 2 * #tallies[#tallies].rows >= #tallies[#tallies - 1].rows do
    add_last_two(tallies)
  end
end

---@param stats lutensor.Counts
---@param missing integer?
local function add_missing(stats, missing)
  if missing then stats.missing = (stats.missing or 0) + missing end
end

---The distinct values of a column, and how many rows have each. Gaps in text are counted apart.
---@param values any
---@return any levels, any rows, integer gaps
local function count_values(values)
  if not text.is_text(values) then
    local numbers, rows = values:rename():unique { counts = true }
    return numbers, rows, 0
  end
  local levels, codes = text.sorted_parts(values)
  local rows_by_code = codes:bincount(levels.count + 1, { base = 0 })
  local rows = rows_by_code:narrow(1, 2, levels.count)
  local is_used = rows:gt(0)
  return pool.take(levels, is_used), rows[is_used], rows_by_code[1]
end

---Whether each category has come before in the same field.
---@param codes any
---@param owners any The field of each.
local function repeats_in_fields(codes, owners)
  local MORE_THAN_ANY_CODE = 2147483648
  local keys = owners * MORE_THAN_ANY_CODE + codes
  local first = keys:index_of(keys)
  return first:ne(T.range(#keys, { dtype = "int64" }))
end

---A category that is repeated within a field counts once.
---@param stats lutensor.Counts
---@param values any
---@param rules lutensor.Rules
function counts.add(stats, values, rules)
  local levels, level_rows, gaps = count_values(values)
  -- For each category in each distinct value: its place in `categories`, or 0 if it is missing; and
  -- in `owners`, the position of that value in `levels`.
  local places, categories, owners = private.list_categories(rules, levels)
  local rows = level_rows[owners]
  if rules.split then
    categories, places = pool.levels(categories, places)
    rows:masked_fill_(repeats_in_fields(places, owners), 0)
  end
  local tally, missing = tally_of(categories, places, rows)
  add_tally(stats, tally)
  if gaps + missing > 0 then add_missing(stats, gaps + missing) end
end

---@param stats lutensor.Counts
---@return lutensor.Tally
function counts.total(stats)
  local tallies = stats.tallies
  while #tallies > 1 do
    add_last_two(tallies)
  end
  return tallies[1] or { categories = pool.of_list {}, rows = T.zeros({ 0 }, { dtype = "int64" }) }
end

---@param stats lutensor.Counts
---@param other lutensor.Counts
function counts.absorb(stats, other)
  add_tally(stats, counts.total(other))
  add_missing(stats, other.missing)
end

---@param stats lutensor.Counts
---@return table
function counts.save(stats)
  local total = counts.total(stats)
  return {
    categories = pool.to_list(total.categories),
    counts = total.rows:totable(),
    missing = stats.missing,
  }
end

local FORM = { categories = { "string" }, counts = { "count" }, missing = "count?" }

---@param saved any
---@return lutensor.Counts
function counts.restore(saved)
  saved = document.take(saved, FORM, "state")
  document.expect(#saved.categories == #saved.counts, "counts")
  local strings, places = text.parts(text.new(saved.categories))
  local tally = tally_of(strings, places, T.tensor(saved.counts, { dtype = "int64" }))
  return { tallies = { tally }, missing = saved.missing }
end

return counts
