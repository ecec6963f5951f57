-- Norms, and how the columns of a matrix vary together.
local T = require("lutensor.core").public
local check = require "lutensor.base.check"
local common = require "lutensor.operations.common"
local publish = require "lutensor.operations.publish"
local taping = require "lutensor.base.taping"

local statistics = {}

---@param x any Floats.
---@param dims any
---@param p number
---@param options table For the reduction.
local function norm_of(x, dims, p, options)
  local function reduce(name, terms, empty, keepdim)
    local own = { keepdim = keepdim or options.keepdim, skipnan = options.skipnan, empty = empty }
    if dims == nil then return T[name](terms, own) end
    return T[name](terms, dims, own)
  end
  local empty = options.empty
  if p == 2 then return reduce("norm", x, empty) end
  -- A power's slope at 0 or NaN would spoil the gradient.
  if taping.record then x = T.where(x:isnan():logical_or(x:eq(0)), x:detach(), x) end
  local sizes = x:abs()
  if p == 1 then return reduce("sum", sizes, empty) end
  if p == 0 then return reduce("sum", sizes:sign(), empty) end
  if p == math.huge then return reduce("max", sizes, empty or 0) end
  if p == -math.huge then return reduce("min", sizes, empty) end
  sizes = common.as(sizes, "float64")
  -- Dividing by the size that counts most keeps the powers from overflowing or vanishing.
  local function scale(keepdim)
    local extreme =
      reduce(p > 0 and "max" or "min", taping.record and sizes:detach() or sizes, 1, keepdim)
    return T.where(T.logical_and(T.isfinite(extreme), T.gt(extreme, 0)), extreme, 1)
  end
  return reduce("sum", (sizes / scale(true)) ^ p, empty and empty ^ p) ^ (1 / p) * scale(false)
end

---T.norm, with the option `p`.
function statistics.norm(x, dims, options, ...)
  if options == nil then
    dims, options = nil, dims
  end
  options = check.options("norm", options, "keepdim skipnan empty out p", ...)
  local p, out = options.p, options.out
  check.that(type(p) == "number" and p == p, "norm", "p", "a number", p)
  x = common.operand("x", x)
  local dtype, work = common.real_dtypes(x.dtype)
  local norms = norm_of(common.as(x, work), dims, p, options)
  if common.is_number(norms) and dtype ~= "float64" then
    norms = common.as_number(T.tensor(norms):to(dtype))
  elseif not common.is_number(norms) then
    norms = common.as(norms, dtype)
  end
  if out == nil then return norms end
  return T.add(norms, 0, { out = out })
end

---The products of the columns, less their means. The second dim of the columns has no name.
---@param x any
---@return any products, string dtype
local function scatter_of(x)
  x = common.of_rank("x", x, 2, "{..., rows, columns}")
  local dtype, work = common.real_dtypes(x.dtype)
  x = common.as(x, work)
  local centred = x - x:mean(-2, { keepdim = true })
  return T.einsum("...ij,...ik->...jk", centred, common.renamed(centred, { [-1] = "*" })), dtype
end

---@param y any
local function refuse_second_variable(y)
  if common.is_tensor_or_batch(y) or (type(y) == "table" and y[1] ~= nil) then
    common.refuse "it takes one matrix; make two vectors its columns with T.stack({x, y}, 2)"
  end
end

function statistics.cov(x, options, ...)
  refuse_second_variable(options)
  local correction = check.options("cov", options, "correction", ...).correction
  if correction == nil then correction = 1 end
  check.that(type(correction) == "number", "cov", "correction", "a number", correction)
  local products, dtype = scatter_of(x)
  local rows = common.operand("x", x):size(-2)
  return common.as(products / T.maximum(rows - correction, 0), dtype)
end

function statistics.corr(x, ...)
  refuse_second_variable(...)
  check.no_more("corr", ...)
  local products, dtype = scatter_of(x)
  x = common.operand("x", x):rename()
  -- The mean of a constant column may be rounded, which would give it a tiny spread.
  local is_constant = x:max(-2, { empty = 0 }):eq(x:min(-2, { empty = 0 }))
  local spreads = T.where(is_constant, 0 / 0, products:diagonal():sqrt())
  return common.as((products / spreads:unsqueeze(-1) / spreads:unsqueeze(-2)):clamp(-1, 1), dtype)
end

return publish(statistics)
