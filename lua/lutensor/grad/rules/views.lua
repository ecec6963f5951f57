-- The rules of views, indexes and gathers, whose results are some of the elements of x.
local common = require "lutensor.grad.rules.common"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local fit = require "lutensor.grad.fit"
local regions = require "lutensor.grad.regions"
local tables = require "lutensor.base.tables"
local T, private, pairs = core.public, core.private, compat.pairs
local dim_of, is_shared, moved = common.dim_of, common.is_shared, common.moved

local function reshaped(g, c)
  return g:reshape(c.x.shape)
end

---Each is the rule for x.
local SLOPES = { diagonal = moved }

for name in ("rename refine_names expand alias in_scope result_in_scope relabel"):gmatch "%S+" do
  SLOPES[name] = common.same
end

for name in ("reshape unflatten squeeze unsqueeze"):gmatch "%S+" do
  SLOPES[name] = reshaped
end

function SLOPES.flatten(g, c)
  local dims = common.dims_of(c, c.dims or {})
  for k = 2, #dims do
    if dims[k] ~= dims[k - 1] + 1 then return moved(g, c) end
  end
  return reshaped(g, c)
end

function SLOPES.transpose(g, c)
  return g:transpose(dim_of(c, c.a or -2), dim_of(c, c.b or -1))
end

function SLOPES.permute(g, c)
  return g:permute(tables.places_of(common.dims_of(c, c.dims)))
end

function SLOPES.flip(g, c)
  for _, dim in ipairs(common.dims_of(c, c.dim)) do
    g = g:flip(dim)
  end
  return g
end

function SLOPES.unfold(g, c)
  if type(c.step) ~= "number" or c.step > common.LONGEST_STEP then return moved(g, c) end
  local dim = dim_of(c, c.dim)
  return common.folded(g, dim, c.step, c.x:size(dim))
end

---The gradient of x[spec], where the spec has only positions and ranges.
local function boxed(g, c, spec)
  if is_shared(c, c.x, g) then
    return common.at_positions(g, c, c.x, common.positions(c.x):slice(spec))
  end
  return regions.box(g, spec)
end

---An index that takes all of each dim before one.
---@param dim integer
---@param entry any For that one.
local function spec_for(dim, entry)
  local spec = {}
  for before = 1, dim - 1 do
    spec[before] = {}
  end
  spec[dim] = entry
  return spec
end

---The gradient of x, of which ids of any shape picked positions along a dim.
local function picked(g, c, x, dim, ids)
  if ids.dtype == "bool" or (dim > 1 and is_shared(c, x, g)) then
    return common.at_positions(g, c, x, common.positions(x):index_select(dim, ids))
  end
  local shape = x.shape
  if is_shared(c, x, g) then
    ids, g = private.values_of(ids), private.values_of(g)
  end
  shape[dim] = ids:numel()
  return regions.rows(g:reshape(shape), dim, ids:reshape { -1 })
end

function SLOPES.select(g, c)
  if type(c.i) ~= "number" then return picked(g, c, c.x, dim_of(c, c.dim), c.i) end
  return boxed(g, c, spec_for(dim_of(c, c.dim), c.i))
end

function SLOPES.narrow(g, c)
  local dim = dim_of(c, c.dim)
  local from = T.where(T.lt(c.from, 0), c.from + c.x:size(dim) + 1, c.from)
  return boxed(g, c, spec_for(dim, { from, from + c.length - 1 }))
end

function SLOPES.index_select(g, c)
  return picked(g, c, c.x, dim_of(c, c.dim), common.operand(c.ids))
end

function SLOPES.slice(g, c)
  local spec = c.spec
  if type(spec) == "number" then return boxed(g, c, spec) end
  if type(spec) ~= "table" then
    if type(spec) == "userdata" and spec.dtype ~= "bool" then return picked(g, c, c.x, 1, spec) end
    return moved(g, c)
  end
  for key, entry in pairs(spec) do
    if type(key) == "string" or type(entry) == "userdata" then return moved(g, c) end
  end
  return boxed(g, c, spec)
end

function SLOPES.gather(g, c)
  local dim, fits = dim_of(c, c.dim), not is_shared(c, c.x, g)
  for other, size in ipairs(c.x.shape) do
    fits = fits and (other == dim or common.are_equal(size, g:size(other)))
  end
  return fits and regions.along(g, dim, common.operand(c.ids)) or moved(g, c)
end

local rules = {}
for name, slope in pairs(SLOPES) do
  rules[name] = { x = slope }
end
rules.index = { parameters = "x, spec", x = SLOPES.slice }

rules.truncate = { parameters = "x, n", x = moved }
rules.align_to = { x = moved }
rules.align_as = {
  x = function(g, c)
    c.y = c.given.y
    return moved(g, c)
  end,
  y = common.flat,
}

---If all the rows of each example have one gradient, as after a mean, the ids are sparse rows.
---@param g any A batch of single rows.
---@param weights any
---@param ids any A batch of vectors.
---@param is_padding any
local function of_bags(g, weights, ids, is_padding)
  local dtype = regions.summed_as(g.dtype)
  local places, lengths = ids:packed()
  local counts = is_padding and is_padding:packed():logical_not()
    or T.ones_like(places, { dtype = dtype })
  local rows = private.values_of(g):reshape { #g, weights:size(2) }
  return private.multiply_sparse(
    lengths:pad(1, 1, 0):cumsum(),
    places - 1,
    counts,
    rows,
    dtype,
    #weights
  )
end

local function embedding(g, c)
  local ids, weights = common.operand(c.ids), c.weights
  if weights:numel() == 0 then return nil end
  local is_padding = c.padding and ids:eq(c.padding)
  if c.base and not common.are_equal(c.base, 1) then ids = ids:to "int64" + (1 - c.base) end
  if is_padding then ids = ids:masked_fill(is_padding, 1) end
  local are_bags = is_shared(c, weights, g) and weights.ndim == 2 and ids.ndim == 1
  if are_bags and g:size(1) == 1 and T.is_batch(ids:size(1)) then
    return of_bags(g, weights, ids, is_padding)
  end
  g = fit.to(g, c.result, c.by_example)
  if not is_padding then return picked(g, c, weights, 1, ids) end
  for _ = 2, weights.ndim do
    is_padding = is_padding:unsqueeze(-1)
  end
  return picked(T.where(is_padding, 0, g), c, weights, 1, ids)
end

rules.embedding = { weights = embedding, takes_one_row = true }

---@param join function
local function rule_of_pieces(join)
  local function slope(gs, c)
    local pieces = {}
    for k, result in ipairs(c.results) do
      pieces[k] = gs[k] or regions.zeros(result)
    end
    return join(pieces, dim_of(c, c.dim or 1))
  end
  return { x = slope, gives_list = true, gives_several = true }
end

rules.split = rule_of_pieces(T.cat)
rules.unbind = rule_of_pieces(T.stack)

return rules
