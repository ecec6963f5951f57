-- Random choices.
local check = require "lutensor.base.check"
local common = require "lutensor.operations.common"
local publish = require "lutensor.operations.publish"
local core = require "lutensor.core"
local T, uniform_like = core.public, core.inner.uniform_like

local sampling = {}

function sampling.bernoulli(p, options, ...)
  options = check.options("bernoulli", options, "generator", ...)
  local is_number = type(p) == "number"
  p = common.operand("p", p)
  if not common.holds(p:ge(0):logical_and(p:le(1)):all()) then
    common.refuse "every p must be from 0 to 1"
  end
  local drawn = uniform_like(p, options):lt(p)
  if is_number then return drawn:item() end
  return drawn
end

---Each position gets a random key, and those with the highest keys are as if drawn one after
---another.
---@param weights any
---@param n any
---@param options table
local function without_replacement(weights, n, options)
  local fewest = weights:count_nonzero(-1):min { empty = n }
  if not common.holds(T.ge(fewest, n)) then
    common.refuse(
      "without replacement, n must be at most the count of weights that are not 0, %s",
      check.show(fewest)
    )
  end
  local waits = -T.log1p(-uniform_like(weights, options))
  local log_weights = common.as(weights, "float64"):log()
  local keys = T.where(weights:gt(0), log_weights - T.log(waits), -math.huge)
  local _, positions = keys:topk(n)
  return positions
end

function sampling.multinomial(weights, n, options, ...)
  options = check.options("multinomial", options, "replace generator", ...)
  weights = common.renamed(common.of_rank("weights", weights, 1, "{..., choices}"), { [-1] = "*" })
  n = common.count("n", n)
  local largest = weights:max(-1, { empty = 0 })
  if
    not (
      common.holds(T.ge(weights:min { empty = 0 }, 0)) and common.holds(largest:isfinite():all())
    )
  then
    common.refuse "weights must be finite, and not negative"
  end
  if not common.holds(largest:gt(0):all()) then
    common.refuse "each row of weights must have one that is not 0"
  end
  local source = { generator = options.generator }
  if check.flag("multinomial", options, "replace") == false then
    return without_replacement(weights, n, source)
  end
  local shape = weights.shape
  shape[#shape] = n
  return core.inner.pick_by_weight(
    weights,
    uniform_like(largest:unsqueeze(-1):expand(shape), source)
  )
end

return publish(sampling)
