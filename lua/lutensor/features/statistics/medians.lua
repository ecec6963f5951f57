-- The median of each category's numbers, in a form that merges. Small categories keep their numbers
-- as they are, all in one vector. Each large one has a sketch, so that memory stops growing.
local T = require("lutensor.core").public
local compat = require "lutensor.base.compat"
local document = require "lutensor.features.document"
local keys = require "lutensor.frame.keys"
local pool = require "lutensor.frame.columns.pool"
local quantiles = require "lutensor.features.statistics.quantiles"
local tables = require "lutensor.base.tables"
local pairs = compat.pairs

local medians = {}

local MOST_IN_A_SMALL_ONE = 65536
local MOST_SAVED_AS_THEY_ARE = 4096 -- beyond which a sketch is often shorter

---Some numbers, with the category of each. It is never changed.
---@class lutensor.GroupedNumbers
---@field categories lutensor.Pool
---@field places any In those.
---@field values any

---@class lutensor.Medians
---@field small lutensor.Pool Levels.
---@field numbers any A batch, with an example for each of those.
---@field sketches table<string, lutensor.Sketch>
---@field pieces lutensor.GroupedNumbers[] That are not yet in either.
---@field waiting integer How many numbers those have.

---@return lutensor.Medians
function medians.start()
  local none = T.batch_from_packed(T.zeros { 0 }, {})
  return { small = pool.of_list {}, numbers = none, sketches = {}, pieces = {}, waiting = 0 }
end

---@param categories lutensor.Pool
---@param batch any With an example for each of those.
---@return lutensor.GroupedNumbers
local function piece_of(categories, batch)
  local values, lengths = batch:packed()
  return { categories = categories, places = keys.repeated_rows(lengths), values = values }
end

---Puts the pieces among the small categories, for now.
---@param stats lutensor.Medians
local function take_pieces(stats)
  local pools, places, values = {}, {}, {}
  if stats.small.count > 0 then table.insert(stats.pieces, piece_of(stats.small, stats.numbers)) end
  for k, piece in ipairs(stats.pieces) do
    pools[k], places[k], values[k] = piece.categories, piece.places, piece.values
  end
  local strings, moved = pool.unite(pools, places)
  local levels, codes = pool.keep_used(pool.levels(strings, T.cat(moved)))
  stats.small = levels
  stats.numbers = T.batch_from_packed(T.cat(values)[codes:argsort()], codes:bincount(levels.count))
  stats.pieces, stats.waiting = {}, 0
end

---Leaves no pieces, and moves the numbers of large categories to their sketches.
---@param stats lutensor.Medians
---@param most integer In a small one.
local function compact(stats, most)
  if #stats.pieces > 0 then take_pieces(stats) end
  local _, lengths = stats.numbers:packed()
  local places = keys.row_numbers(stats.small.count)
  local has_sketch = pool.isin(stats.small, places, tables.sorted_keys(stats.sketches))
  local is_large = lengths:gt(most):logical_or(has_sketch)
  if not is_large:any() then return end
  for _, place in ipairs(places[is_large]:totable()) do
    local category = pool.entry(stats.small, place) --[[@as string]]
    stats.sketches[category] = stats.sketches[category] or quantiles.start()
    quantiles.add(stats.sketches[category], stats.numbers[place])
  end
  local is_small = is_large:logical_not()
  stats.small, stats.numbers = pool.take(stats.small, is_small), stats.numbers[is_small]
end

---Compacting only when the numbers have doubled keeps the time linear.
---@param stats lutensor.Medians
---@param piece lutensor.GroupedNumbers
local function add_piece(stats, piece)
  table.insert(stats.pieces, piece)
  stats.waiting = stats.waiting + #piece.values
  if stats.waiting >= #stats.numbers:packed() then compact(stats, MOST_IN_A_SMALL_ONE) end
end

---A row with a gap in either is left out.
---@param stats lutensor.Medians
---@param categories lutensor.Pool
---@param places any
---@param x any A float64 vector.
function medians.add(stats, categories, places, x)
  local is_whole = places:gt(0):logical_and(x:isnan():logical_not())
  add_piece(stats, { categories = categories, places = places[is_whole], values = x[is_whole] })
end

---@param stats lutensor.Medians
---@param other lutensor.Medians
function medians.absorb(stats, other)
  local pieces = tables.copy_list(other.pieces) -- the two may be one
  table.insert(pieces, piece_of(other.small, other.numbers))
  for category, sketch in pairs(other.sketches) do
    stats.sketches[category] = stats.sketches[category] or quantiles.start()
    quantiles.absorb(stats.sketches[category], sketch)
  end
  for _, piece in ipairs(pieces) do
    add_piece(stats, piece)
  end
end

---@param stats lutensor.Medians
---@return lutensor.Pool categories, any medians
function medians.of(stats)
  compact(stats, MOST_IN_A_SMALL_ONE)
  local large, found = tables.sorted_keys(stats.sketches), {}
  for k, category in ipairs(large) do
    found[k] = quantiles.cuts(stats.sketches[category], 2)[1]
  end
  local of_small = stats.small.count > 0 and stats.numbers:median().data or T.zeros { 0 }
  return pool.join { stats.small, pool.of_list(large) }, T.cat { of_small, T.tensor(found) }
end

---@param stats lutensor.Medians
---@return table
function medians.save(stats)
  compact(stats, MOST_SAVED_AS_THEY_ARE)
  local values, lengths = stats.numbers:packed()
  local saved = {
    categories = stats.small,
    counts = lengths,
    values = values,
  }
  saved.sketches = {}
  for k, category in ipairs(tables.sorted_keys(stats.sketches)) do
    saved.sketches[k] =
      { category = category, quantiles = quantiles.save(stats.sketches[category]) }
  end
  return saved
end

local FORM = {
  categories = "strings",
  counts = "counts",
  values = "numbers",
  sketches = { { category = "string" } },
}

---@param saved any
---@return lutensor.Medians
function medians.restore(saved)
  saved = document.take(saved, FORM, "groups")
  local strings, lengths = saved.categories, saved.counts
  document.expect(
    strings.count == #lengths and lengths:to("float64"):sum() == #saved.values,
    "groups"
  )
  document.expect(not pool.isin(strings, keys.row_numbers(strings.count), { "" }):any(), "groups")
  local stats = medians.start()
  for _, entry in ipairs(saved.sketches) do
    stats.sketches[entry.category] = quantiles.restore(entry.quantiles)
    document.expect(
      entry.category ~= "" and quantiles.cuts(stats.sketches[entry.category], 2)[1],
      "groups"
    )
  end
  medians.add(stats, strings, keys.repeated_rows(lengths), saved.values)
  return stats
end

return medians
