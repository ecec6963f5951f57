-- What the rules share. A size may be a batch, so it is compared with T.eq and the like.
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local operations = require "lutensor.operations.common"
local regions = require "lutensor.grad.regions"
local T, private = core.public, core.private
local unpack = compat.unpack

local common = {}

common.INT64 = { dtype = "int64" }
common.are_equal, common.holds = operations.are_equal, operations.holds
common.as = operations.as
common.KEEP = { keepdim = true }

---The rule for a parameter that the result does not change with, wherever it has a slope at all.
function common.flat() end

---The rule for a parameter that the result is a copy of, perhaps broadcast.
---@param g any
function common.same(g)
  return g
end

---@param value any A tensor or a batch; or a list or a number, which becomes a tensor.
function common.operand(value)
  return type(value) == "userdata" and value or T.tensor(value)
end

---In a dtype that is wide enough for a long formula.
---@param x any
function common.wide(x)
  if core.is_weak(x) then return x end
  local _, dtype = operations.real_dtypes(x.dtype)
  return operations.as(x, dtype)
end

---A dim of the call's x, from 1.
---@param c lutensor.RuleCall
---@param dim any A number or a name.
---@return integer
function common.dim_of(c, dim)
  if type(dim) == "number" and dim > 0 then return math.floor(dim) end
  local x = c.given.x
  return operations.dim_of(type(x) == "userdata" and x or c.x, dim)
end

---@param c lutensor.RuleCall
---@param dims any One, or a list.
---@return integer[]
function common.dims_of(c, dims)
  local places = {}
  for k, dim in ipairs(type(dims) == "table" and dims or { dims }) do
    places[k] = common.dim_of(c, dim)
  end
  return places
end

---@param count integer
---@return integer[]
function common.first_dims(count)
  local dims = {}
  for dim = 1, count do
    dims[dim] = dim
  end
  return dims
end

---Whether all the examples share x, whose gradient is then their total.
---@param c lutensor.RuleCall
---@param x any
---@param g any
---@return boolean
function common.is_shared(c, x, g)
  return not c.by_example and T.is_batch(g) and not T.is_batch(x)
end

---g / y, but zero where y is.
---@param g any
---@param y any
function common.divided_or_zero(g, y)
  local is_zero = T.eq(y, 0)
  return T.where(is_zero, 0, g / T.where(is_zero, 1, y))
end

---Cut, or padded with zeros, at the end of a dim.
---@param x any
---@param dim integer
---@param size any
function common.resized(x, dim, size)
  local own = x:size(dim)
  if common.are_equal(own, size) then return x end
  local kept = T.minimum(own, size)
  return x:narrow(dim, 1, kept):pad(dim, 0, size - kept)
end

---The position of each element among them all.
---@param x any
function common.positions(x)
  return T.range(x:numel(), common.INT64):reshape(x.shape)
end

---The gradient of x, if the result has these elements of it.
---@param g any
---@param c lutensor.RuleCall
---@param x any
---@param positions any
---@return lutensor.RegionPart
function common.at_positions(g, c, x, positions)
  if not common.is_shared(c, x, g) then return regions.elements(g, positions) end
  if not T.is_batch(positions) then positions = T.zeros_like(g, common.INT64) + positions end
  return regions.elements(private.values_of(g), private.values_of(positions))
end

---Makes the call again, on another first argument.
---@param c lutensor.RuleCall
---@param first any
function common.replay(c, first)
  local operation = c.operation
  local arguments, options = { first }, {}
  for k = 2, #operation.parameters do
    arguments[k] = c[operation.parameters[k]]
  end
  for _, key in ipairs(operation.options or {}) do
    options[key] = c[key]
  end
  arguments[#operation.parameters + 1] = next(options) and options or nil
  return (operation.fn(unpack(arguments, 1, #operation.parameters + 1)))
end

---The rule for any call that only moves the elements of x: it is made again, on their positions.
---@param g any
---@param c lutensor.RuleCall
---@return lutensor.RegionPart
function common.moved(g, c)
  local positions, names = common.positions(c.x), c.given.x.names
  if names then positions = positions:rename(names) end
  return common.at_positions(g, c, c.x, common.operand(common.replay(c, positions)):rename())
end

---The sums s[i] = terms[i] + factors[i] * s[i + step], from the far end. The reach doubles at each
---round.
---@param terms any
---@param factors any Of the same shape and dtype.
---@param dim integer
---@param step 1|-1
function common.recurrence(terms, factors, dim, step)
  local length = terms:size(dim)
  if T.is_batch(length) then length = length.data:max { empty = 0 } end
  local reach, gap = 1, { value = 0 }
  while reach < length do
    terms = terms + factors * terms:shift(-step * reach, dim, gap)
    factors = factors * factors:shift(-step * reach, dim, gap)
    reach = 2 * reach
  end
  return terms
end

---For each element, the product of the others along the last dim. It is right at zeros too.
---@param x any
function common.product_of_others(x)
  local gap = { value = 1 }
  local before = x:shift(1, -1, gap):cumprod(-1)
  local after = x:flip(-1):shift(1, -1, gap):cumprod(-1):flip(-1)
  return before * after
end

---For `folded`, which pads each window to a whole number of steps.
common.LONGEST_STEP = 4096

---Undoes `unfold`: adds each window, which is the last dim, to where it came from.
---@param windows any
---@param dim integer From 1.
---@param step integer
---@param length any Of that dim, in the result.
function common.folded(windows, dim, step, length)
  local size = windows:size(-1)
  if T.is_batch(size) then size = size.data:max { empty = 0 } end
  local rounds = math.max(1, math.ceil(size / step))
  windows = common.resized(windows, -1, rounds * step):movedim(-1, dim + 1)
  local total
  for round = 0, rounds - 1 do
    local line = windows:narrow(dim + 1, round * step + 1, step):flatten { dim, dim + 1 }
    if round > 0 then line = line:pad(dim, round * step, 0) end
    line = common.resized(line, dim, length)
    total = total and total + line or line
  end
  return total
end

return common
