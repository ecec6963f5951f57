-- The rules of the operations along a dim, and of series.
local common = require "lutensor.grad.rules.common"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local regions = require "lutensor.grad.regions"
local T, pairs = core.public, compat.pairs
local KEEP, recurrence = common.KEEP, common.recurrence

local ZERO, ONE, NAN = { value = 0 }, { value = 1 }, { value = 0 / 0 }

---Each takes g, the call, and the dim from 1.
local SLOPES = { ranks = common.flat }

function SLOPES.cumsum(g, _, dim)
  return g:flip(dim):cumsum(dim):flip(dim)
end

function SLOPES.cumprod(g, c, dim)
  return c.result:shift(1, dim, ONE) * recurrence(g, c.x:shift(-1, dim, ZERO), dim, 1)
end

---While the result stays the same, each of its elements is shared among the ties so far.
function SLOPES.cummax(g, c, dim)
  local y, dtype = c.result, g.dtype
  local is_tie = c.x:eq(y)
  local ties = recurrence(is_tie:to(dtype), y:eq(y:shift(1, dim, NAN)):to(dtype), dim, -1)
  local goes_on = y:eq(y:shift(-1, dim, NAN)):to(dtype)
  return T.where(is_tie, recurrence(T.where(y:isnan(), 0, g / ties:maximum(1)), goes_on, dim, 1), 0)
end
SLOPES.cummin = SLOPES.cummax

function SLOPES.diff(g, c, dim)
  return common.resized(-g:pad(dim, 1, 1):diff(dim), dim, c.x:size(dim))
end

function SLOPES.softmax(g, c, dim)
  return c.result * (g - (g * c.result):sum(dim, KEEP))
end

function SLOPES.log_softmax(g, c, dim)
  return g - c.result:exp() * g:sum(dim, KEEP)
end

function SLOPES.sort(g, c, dim)
  return regions.along(g, dim, c.x:argsort(dim, { descending = c.descending }))
end

function SLOPES.topk(gs, c, dim)
  local g = gs[1]
  if common.is_shared(c, c.x, g) then
    return common.at_positions(g, c, c.x, common.positions(c.x):gather(dim, c.results[2]))
  end
  return regions.along(g, dim, c.results[2])
end

---Where the result is NaN, it stays so whatever x is, and any NaN in g means nothing.
local function where_defined(g, c)
  return T.where(c.result:isnan(), 0, g)
end

function SLOPES.fill_forward(g, c, dim)
  local is_gap = c.x:isnan()
  local is_repeated = is_gap:to(g.dtype):shift(-1, dim, ZERO)
  return T.where(is_gap, 0, recurrence(where_defined(g, c), is_repeated, dim, 1))
end

---Gives the whole gradient of each result, and whether its element was blended with earlier ones.
local function ewm_totals(g, c, dim)
  local is_started = c.result:shift(1, dim, NAN):isnan():logical_not()
  local is_blended = is_started:logical_and(c.x:isnan():logical_not())
  local kept = is_started:to(g.dtype) - c.alpha * is_blended:to(g.dtype)
  return recurrence(where_defined(g, c), kept:shift(-1, dim, ZERO), dim, 1), is_blended
end

function SLOPES.ewm(g, c, dim)
  local totals, is_blended = ewm_totals(g, c, dim)
  return T.where(c.x:isnan(), 0, T.where(is_blended, c.alpha * totals, totals))
end

local function ewm_by_alpha(g, c, dim)
  local totals, is_blended = ewm_totals(g, c, dim)
  return totals * T.where(is_blended, c.x - c.result:shift(1, dim, NAN), 0)
end

local function rolling_extreme(g, c, dim)
  local length = c.x:size(dim)
  local window = T.maximum(T.minimum(c.window, length), 1)
  local windows = c.x:pad(dim, window - 1, 1, NAN):unfold(dim, window, 1):narrow(dim, 1, length)
  local ties = windows:eq(c.result:unsqueeze(-1)):to(g.dtype)
  local shares = ties * (g / ties:sum(-1):maximum(1)):unsqueeze(-1)
  return common.folded(shares, dim, 1, length + window - 1):narrow(dim, window, length)
end

function SLOPES.rolling(g, c, dim)
  g = where_defined(g, c)
  if c.op == "min" or c.op == "max" then return rolling_extreme(g, c, dim) end
  local function trailing(t, op)
    return t:rolling(op, c.window, dim, { min_count = 1 })
  end
  local function leading_sum(t)
    return trailing(t:flip(dim), "sum"):flip(dim)
  end
  local is_gap = c.x:isnan()
  if c.op ~= "sum" then g = g / trailing(is_gap:logical_not():to(g.dtype), "sum"):maximum(1) end
  if c.op ~= "std" then return T.where(is_gap, 0, leading_sum(g)) end
  -- Values near zero lose fewer digits in the difference below.
  local finite = T.where(c.x:isfinite(), c.x, 0 / 0)
  local x = finite - finite:detach():mean(dim, { keepdim = true, skipnan = true })
  g = common.divided_or_zero(g, c.result:fill_nan(0))
  local slopes = x:fill_nan(0) * leading_sum(g) - leading_sum(g * trailing(x, "mean"):fill_nan(0))
  return T.where(is_gap, 0, slopes)
end

function SLOPES.shift(g, c, dim)
  return g:shift(-c.n, dim, ZERO)
end

local function shift_by_value(g, c, dim)
  return T.where(T.zeros_like(g, { dtype = "bool" }):shift(c.n, dim, { value = true }), g, 0)
end

---@param slope function
local function along(slope)
  return function(g, c)
    return slope(g, c, common.dim_of(c, c.dim or -1))
  end
end

local rules = {}
for name, slope in pairs(SLOPES) do
  rules[name] = { x = along(slope) }
end
rules.topk.gives_several = true
rules.ewm.alpha = along(ewm_by_alpha)
rules.shift.value = along(shift_by_value)

return rules
