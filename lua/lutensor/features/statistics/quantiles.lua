-- Quantiles of a stream, in a form that merges. Up to EXACT distinct values are simply counted.
--
-- Beyond that, the counts are thinned to SAMPLE values at evenly spaced ranks, which moves a rank
-- by at most 1 / (2 * SAMPLE) of what they stand for. Two samples are thinned into one only when
-- their counts are within the same power of two, so no value is thinned more often than the data
-- can double. That bounds the rank error by 0.1% for up to 2^48 values, in any order of updates and
-- merges.
local T = require("lutensor.core").public
local document = require "lutensor.features.document"
local tables = require "lutensor.base.tables"

local quantiles = {}

local EXACT = 65536
local SAMPLE = 16384

---@class lutensor.Sample
---@field count number How many values it stands for.
---@field values any A sorted vector of some of them.

---Its tensors are never written to, so sketches may share them.
---@class lutensor.Sketch
---@field values any Those that are still counted exactly: distinct and sorted.
---@field counts any How often each of those has come.
---@field samples lutensor.Sample[] Which stand for the rest.

---@return lutensor.Sketch
function quantiles.start()
  return { values = T.zeros { 0 }, counts = T.zeros { 0 }, samples = {} }
end

---The value at each rank, counted from 0, of sorted values with these weights.
local function at_ranks(values, weights, ranks)
  local places = weights:cumsum():searchsorted(ranks, { side = "right" })
  return values[places:clamp(1, #values)]
end

---A sample of sorted values whose weights add up to `count`.
---@return lutensor.Sample
local function thinned(values, weights, count)
  local ranks = (T.range(SAMPLE) - 0.5) * (count / SAMPLE)
  return { count = count, values = at_ranks(values, weights, ranks) }
end

---Some counted values and some samples together.
---@param samples lutensor.Sample[]
---@return any values Sorted.
---@return any weights
local function pooled(values, counts, samples)
  local value_lists, weight_lists = { values }, { counts }
  for _, sample in ipairs(samples) do
    local size = #sample.values
    table.insert(value_lists, sample.values)
    table.insert(weight_lists, T.full({ size }, sample.count / size))
  end
  local all = T.cat(value_lists)
  local order = all:argsort()
  return all[order], T.cat(weight_lists)[order]
end

---The whole part of the logarithm to base 2.
---@param count number
---@return integer
local function doublings(count)
  if count < 2 then return 0 end
  return 1 + doublings(count / 2)
end

---Two samples of about the same count become one, which is then added in its turn.
---@param sketch lutensor.Sketch
---@param sample lutensor.Sample
local function add_sample(sketch, sample)
  for i, other in ipairs(sketch.samples) do
    if doublings(other.count) == doublings(sample.count) then
      table.remove(sketch.samples, i)
      local values, weights = pooled(T.zeros { 0 }, T.zeros { 0 }, { other, sample })
      return add_sample(sketch, thinned(values, weights, other.count + sample.count))
    end
  end
  table.insert(sketch.samples, sample)
end

---@param sketch lutensor.Sketch
---@param values any Distinct and sorted.
---@param counts any
local function add_counts(sketch, values, counts)
  if #sketch.values > 0 then
    local all_values = sketch.values .. values
    local all_counts = sketch.counts .. counts
    values = all_values:unique()
    counts = T.zeros_like(values):scatter_add_(1, values:index_of(all_values), all_counts)
  end
  if #values > EXACT then
    add_sample(sketch, thinned(values, counts, counts:sum()))
    values, counts = T.zeros { 0 }, T.zeros { 0 }
  end
  sketch.values, sketch.counts = values, counts
end

---@param sketch lutensor.Sketch
---@param x any A float64 vector with no NaN.
function quantiles.add(sketch, x)
  local values, counts = x:unique { counts = true }
  add_counts(sketch, values:add_(0), counts:to "float64") -- the sum makes -0 into 0
end

---@param sketch lutensor.Sketch
---@param other lutensor.Sketch
function quantiles.absorb(sketch, other)
  for _, sample in ipairs(tables.copy_list(other.samples)) do -- the two may be one sketch
    add_sample(sketch, sample)
  end
  add_counts(sketch, other.values, other.counts)
end

---The quantiles at k / n for k in 1 .. n - 1, as T.quantile gives them; or none, of no values.
---@param sketch lutensor.Sketch
---@param n integer
---@return number[]
function quantiles.cuts(sketch, n)
  local values, weights = pooled(sketch.values, sketch.counts, sketch.samples)
  if #values == 0 then return {} end
  local count = math.floor(weights:sum() + 0.5)
  local places = T.range(n - 1) / n * (count - 1) -- each lies between two ranks
  local ranks = places:floor()
  local below = at_ranks(values, weights, ranks)
  local above = at_ranks(values, weights, ranks + 1)
  local cuts = {}
  for k = 1, n - 1 do
    cuts[k] = T.quantile({ below[k], above[k] }, places[k] - ranks[k])
  end
  return cuts
end

---@param sketch lutensor.Sketch
---@return table
function quantiles.save(sketch)
  local samples = {}
  for i, sample in ipairs(sketch.samples) do
    samples[i] = { count = sample.count, values = sample.values:totable() }
  end
  return { values = sketch.values:totable(), counts = sketch.counts:totable(), samples = samples }
end

---A step's statistics as they are saved, with any sketch that they have under `quantiles`.
---@param stats table
---@return table
function quantiles.save_within(stats)
  local saved = tables.deep_copy(stats)
  saved.quantiles = stats.quantiles and quantiles.save(stats.quantiles)
  return saved
end

local FORM = {
  values = { "number" },
  counts = { "count" },
  samples = { { count = "count", values = { "number" } } },
}

---@param saved any
---@return lutensor.Sketch
function quantiles.restore(saved)
  saved = document.take(saved, FORM, "quantiles")
  document.expect(#saved.values == #saved.counts, "quantiles")
  for _, sample in ipairs(saved.samples) do
    document.expect(#sample.values > 0, "quantiles")
    sample.values = T.tensor(sample.values)
  end
  return {
    values = T.tensor(saved.values),
    counts = T.tensor(saved.counts),
    samples = saved.samples,
  }
end

return quantiles
