-- The option `by` of F.numeric: what fills a gap within each category of another column.
local counts = require "lutensor.features.statistics.counts"
local medians = require "lutensor.features.statistics.medians"

---How to learn one way of imputing. Its functions are like those of a lutensor.Kind.
---@class lutensor.GroupFill
---@field start fun(): table
---@field add fun(stats: table, categories: lutensor.Given, x: any) It skips the gaps in x.
---@field absorb fun(stats: table, other: table)
---@field save fun(stats: table): table
---@field restore fun(saved: any): table
---@field settle fun(stats: table): lutensor.Pool, any Gives the categories, and the fill of each.

local mean = {
  start = counts.start,
  add = counts.add_sums,
  absorb = counts.absorb,
  save = counts.save,
  restore = counts.restore_with_sums,
}

function mean.settle(stats)
  local total = counts.total(stats)
  local fills = total.sums / total.rows
  if not fills:isfinite():all() then error("the sum of a group is beyond float64", 0) end
  return total.categories, fills
end

local median = {
  start = medians.start,
  absorb = medians.absorb,
  save = medians.save,
  restore = medians.restore,
  settle = medians.of,
}

function median.add(stats, categories, x)
  local levels, codes = counts.categories_of(categories)
  medians.add(stats, levels, codes, x)
end

---@type table<string, lutensor.GroupFill>
return { mean = mean, median = median }
