-- The rules of the reductions.
local common = require "lutensor.grad.rules.common"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local tables = require "lutensor.base.tables"
local T, pairs = core.public, compat.pairs

---What a rule below gets.
---@class lutensor.Reduced
---@field x any With zeros for any NaN that is skipped.
---@field y any The result, which broadcasts to x.
---@field dims integer[] Sorted.
---@field is_skipped any Which elements are; or nil.
---@field call lutensor.RuleCall

---@param c lutensor.RuleCall
---@return integer[]
local function reduced_dims(c)
  if not c.dims then return common.first_dims(c.x.ndim) end
  local dims = common.dims_of(c, c.dims)
  table.sort(dims)
  return dims
end

---Puts back the dims that the call took away.
---@param t any
---@param c lutensor.RuleCall
---@param dims integer[]
---@param first integer? How many dims come before those of x.
local function with_reduced_dims(t, c, dims, first)
  if c.keepdim or not (c.dims or first) then return t end
  for _, dim in ipairs(dims) do
    t = t:unsqueeze(dim + (first or 0))
  end
  return t
end

---@param t any
---@param r lutensor.Reduced
local function total_of(t, r)
  return r.dims[1] and t:sum(r.dims, common.KEEP) or t
end

---@param r lutensor.Reduced
local function count_of(r)
  if r.is_skipped then return total_of(r.is_skipped:logical_not():to(r.x.dtype), r) end
  local count = 1
  for _, dim in ipairs(r.dims) do
    count = count * r.x:size(dim)
  end
  return count
end

---The slope of the variance, halved.
---@param r lutensor.Reduced
local function deviations(r)
  local count = count_of(r)
  return (r.x - total_of(r.x, r) / count) / T.maximum(count - (r.call.correction or 0), 0)
end

local function share_of_extreme(g, r)
  local x = r.call.x
  local is_tie = T.logical_or(x:eq(r.y), T.logical_and(T.isnan(r.y), x:isnan()))
  return T.where(is_tie, g / total_of(is_tie:to(g.dtype), r):maximum(1), 0)
end

---Applies a function of the last dim to all the reduced dims together.
---@param x any
---@param dims integer[]
---@param fn fun(lines: any): any
local function over_dims(x, dims, fn)
  local order, is_reduced = {}, {}
  for _, dim in ipairs(dims) do
    is_reduced[dim] = true
  end
  for dim = 1, x.ndim do
    if not is_reduced[dim] then order[#order + 1] = dim end
  end
  local last = {}
  for k, dim in ipairs(dims) do
    last[k] = #order + 1
    order[#order + 1] = dim
  end
  if not last[1] then return fn(x:unsqueeze(-1)):squeeze(-1) end
  local moved = x:permute(order)
  return fn(moved:flatten(last)):reshape(moved.shape):permute(tables.places_of(order))
end

local SLOPES = { sum = common.same, min = share_of_extreme, max = share_of_extreme }

function SLOPES.mean(g, r)
  local count = count_of(r)
  return g / (type(count) == "number" and math.max(count, 1) or count:maximum(1))
end

function SLOPES.prod(g, r)
  local x = r.is_skipped and r.call.x:fill_nan(1) or r.x
  return g * over_dims(x, r.dims, common.product_of_others)
end

function SLOPES.var(g, r)
  return 2 * g * deviations(r)
end

function SLOPES.std(g, r)
  return common.divided_or_zero(g, r.y) * deviations(r)
end

function SLOPES.norm(g, r)
  return common.divided_or_zero(g, r.y) * r.x
end

function SLOPES.logsumexp(g, r)
  return g * T.exp(r.x - T.where(T.eq(r.y, -math.huge), 0, r.y))
end

---@param c lutensor.RuleCall
---@return lutensor.Reduced
local function describe(c)
  local x, dims = common.wide(c.x), reduced_dims(c)
  local is_skipped = c.skipnan and x:isnan() or nil
  return { x = is_skipped and x:fill_nan(0) or x, dims = dims, is_skipped = is_skipped, call = c }
end

local rules = {}

for name, slope in pairs(SLOPES) do
  local function rule(g, c)
    if slope == common.same and not (c.dims or c.skipnan) then return g end
    if core.is_weak(c.x) and T.is_tensor(c.x) then c.x = T.tensor(c.x) end
    local r = describe(c)
    r.y = with_reduced_dims(c.result, c, r.dims)
    local gradient = slope(with_reduced_dims(common.as(g, r.x.dtype), c, r.dims), r)
    return r.is_skipped and T.where(r.is_skipped, 0, gradient) or gradient
  end
  rules[name] = { x = rule }
end

local function ranks_of(lines)
  return lines:ranks(-1, { ties = "first" })
end

---A quantile lies between the two elements whose ranks are next to its own.
local function quantile(g, c)
  local r, q = describe(c), common.operand(c.q or 0.5)
  local ranks = over_dims(c.x:detach(), r.dims, ranks_of)
  g = with_reduced_dims(g, c, r.dims, q.ndim)
  for _ = 1, ranks.ndim do
    q = q:unsqueeze(-1)
  end
  local distances = T.abs(ranks - 1 - q * (count_of(r) - 1))
  return T.where(distances:lt(1), g * (1 - distances):fill_nan(0), 0)
end

rules.median = { x = quantile }
rules.quantile = { x = quantile }

return rules
