-- Operations that look values up, or count them.
local T = require("lutensor.core").public
local check = require "lutensor.base.check"
local common = require "lutensor.operations.common"
local publish = require "lutensor.operations.publish"
local compat = require "lutensor.base.compat"
local taping = require "lutensor.base.taping"

local search = {}

---@param distinct any Sorted, and so with any NaN last.
---@param x any
local function places_among(distinct, x)
  if not x.dtype:find "float" then return distinct:index_of(x) end
  local places = distinct:index_of(x, { unknown = "zero" })
  return T.where(x:isnan(), distinct:size(1), places)
end

---T.unique, with the option `inverse`.
function search.unique(x, options, ...)
  options = check.options("unique", options, "counts inverse", ...)
  local results = { T.unique(x, { counts = options.counts }) }
  if check.flag("unique", options, "inverse") then
    table.insert(results, places_among(results[1], common.operand("x", x)))
  end
  return compat.unpack(results)
end

---T.bincount, with the option `weights`.
function search.bincount(ids, n, options, ...)
  n = common.count("n", n)
  options = check.options("bincount", options, "base weights", ...)
  ids = common.operand("ids", ids)
  local weights = common.operand("weights", options.weights)
  if ids.ndim ~= weights.ndim then
    local message = "weights has shape %s, but must have that of ids, %s"
    common.refuse(message, common.shape_text(weights), common.shape_text(ids))
  end
  for d = 1, ids.ndim do
    common.check_pair(ids, d, weights, d, "the same")
  end
  local base = check.count("bincount", options, "base", 0, 1) or 1
  local are_plain = ids.dtype:find "^int" and common.holds(T.ge(ids:min { empty = base }, base))
  if not (are_plain and common.holds(T.lt(ids:max { empty = -1 }, n + base))) then
    T.bincount(ids, n, { base = base }) -- which refuses any id that is out of range
  end
  local places = common.as(ids:rename():flatten(), "int64")
  if base == 0 then places = places + 1 end
  local totals = T.zeros { n }
  if T.is_batch(ids) or T.is_batch(weights) then
    -- Adding a batch of zeros makes the totals a batch, which scatter_add_ then needs.
    totals = totals
      + T.zeros_like(T.add(ids:sum { empty = 0 }, weights:sum()), { dtype = "float64" })
  end
  totals:scatter_add_(1, places, common.as(weights:rename():flatten(), "float64"))
  return common.as(totals, (common.real_dtypes(weights.dtype)))
end

function search.interp(x, xs, ys, ...)
  check.no_more("interp", ...)
  xs, ys = common.vector("xs", xs), common.vector("ys", ys)
  common.check_pair(xs, 1, ys, 1, "{n} and {n}")
  if not common.holds(T.gt(xs:size(1), 0)) then
    common.refuse "xs and ys must have at least one point"
  end
  local dtype = common.promoted(xs.dtype, ys.dtype)
  local is_number = common.is_number(x)
  x = common.operand("x", x)
  local work
  dtype, work = common.real_dtypes(is_number and dtype or common.promoted(dtype, x.dtype))
  xs, ys = common.as(xs:rename(), work), common.as(ys:rename(), work)
  local steps = xs:diff()
  if not common.holds(T.logical_and(steps:ge(0):all(), xs:isfinite():all())) then
    common.refuse "xs must be finite and sorted"
  end
  local flat = common.as(x:rename():flatten(), work)
  -- A first stretch, of no slope, takes what lies before the points. A last one takes what lies
  -- after.
  local stretch = xs:searchsorted(flat, { side = "right" })
  local slopes = (ys:diff() / T.where(steps:eq(0), 1, steps)):pad(1, 1, 1):index_select(1, stretch)
  local starts = T.cat({ xs:narrow(1, 1, 1), xs }):index_select(1, stretch)
  local levels = T.cat({ ys:narrow(1, 1, 1), ys }):index_select(1, stretch)
  local along = flat:clamp(xs:select(1, 1), xs:select(1, -1)) - starts
  local would_be_nan = along:eq(0):logical_and(slopes:isfinite():logical_not())
  local y = levels + T.where(would_be_nan, 0, slopes) * along
  y = common.as(y, dtype):reshape(x.shape)
  if is_number and T.is_tensor(y) then return common.as_number(y) end
  return x.names and y:rename(x.names) or y
end

local public = publish(search)
public.bincount = taping.as_one("weighted_bincount", public.bincount)

return public
