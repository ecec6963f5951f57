-- Undoes broadcasting and promotion: gives a rule's result the shape and the dtype of its input.
local core = require "lutensor.core"
local first_dims = require("lutensor.grad.rules.common").first_dims
local operations = require "lutensor.operations.common"
local regions = require "lutensor.grad.regions"
local are_equal, as = operations.are_equal, operations.as
local T, private = core.public, core.private

local fit = {}

local KEEP = { keepdim = true }
local MOST_COPIED = 1024

---Sums along a dim only in the examples that broadcast it.
---@param g any
---@param dim integer
---@param size any A batch.
local function summed_where_single(g, dim, size)
  local shape = g.shape
  local ids = T.range(shape[dim], { dtype = "int64" }):minimum(size)
  shape[dim] = size
  local model = T.zeros(shape, { dtype = g.dtype })
  return regions.total(model, { regions.rows(g, dim, ids) })
end

---@param g any With at least the dims of x.
---@param shape any[] That of x, whose dims are the last ones of g.
local function fitted_in_last_dims(g, shape)
  local own = g.shape
  local extra = #own - #shape
  local summed, is_short = {}, false
  for dim = extra + 1, #own do
    local size = shape[dim - extra]
    if are_equal(own[dim], size) then
      size = own[dim]
    elseif are_equal(size, 1) then
      summed[#summed + 1], size = dim, 1
    elseif are_equal(own[dim], 1) then
      is_short = true
    else
      g = summed_where_single(g, dim, size)
    end
    own[dim] = size
  end
  if summed[1] then g = g:sum(summed, KEEP) end
  return is_short and g:expand(own) or g
end

---Sums over the examples and over any first dims, as the rows of one matrix.
---@param g any A batch.
---@param x any
local function summed_over_examples(g, x)
  if x:numel() == 0 then return regions.zeros(x) end
  return private.values_of(g):reshape({ -1, x:numel() }):sum(1):reshape(x.shape)
end

---@param g any
---@param rank integer
local function summed_to_rank(g, rank)
  if g.ndim == rank then return g end
  return g:sum(first_dims(g.ndim - rank))
end

---A small copy lets the next rules take the dispatcher's quick route, which a view would not.
---@param g any Of rank 0.
---@param x any
local function spread(g, x)
  local view = g:expand(x.shape)
  return x:numel() <= MOST_COPIED and view:contiguous() or view
end

---A rule may leave a dim at size 1, or leave first dims out, if g is the same all along them.
---@param g any A tensor, a batch or a number.
---@param x any
---@param by_example boolean Whether the gradient of a plain x stays a batch.
function fit.to(g, x, by_example)
  if core.fits(g, x) then return g end
  if type(g) == "number" or core.is_weak(g) and not T.is_batch(g) then g = T.tensor(g) end
  local is_plain_scalar = g.ndim == 0 and T.is_tensor(g) and T.is_tensor(x)
  if is_plain_scalar then return spread(as(g, x.dtype), x) end
  if g.dtype:find "16" then g = g:to "float32" end -- in which its sums do not overflow
  while g.ndim < x.ndim do
    g = g:unsqueeze(1)
  end
  g = fitted_in_last_dims(g, x.shape)
  if T.is_batch(g) and not T.is_batch(x) and not by_example then
    g = summed_over_examples(g, x)
  else
    g = summed_to_rank(g, x.ndim)
  end
  if T.is_batch(x) and not T.is_batch(g) then g = regions.zeros(x) + g end
  return as(g, x.dtype)
end

---Whether g fits a batch of matrices, but for having just one row in each example.
---@param g any
---@param x any
---@return boolean
function fit.is_one_row(g, x)
  if not (T.is_batch(g) and T.is_batch(x)) then return false end
  local is_row = x.ndim == 2 and g.ndim == 2 and g:size(1) == 1
  return is_row and g.dtype == x.dtype and are_equal(g:size(2), x:size(2))
end

---A batch's gradient, with the dynamic dims of x itself.
---@param g any
---@param x any
function fit.with_dims_of(g, x)
  if not T.is_batch(g) then return g end
  local own, wanted = g.dims, T.is_batch(x) and x.dims or {}
  for dim = 1, #own do
    if own[dim] ~= (wanted[dim] or false) then
      return private.relabel(g, T.is_batch(x) and x or regions.zeros(x, #g))
    end
  end
  return g
end

return fit
