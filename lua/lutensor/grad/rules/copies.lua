-- The rules of constructors, copies, joins and counts.
local common = require "lutensor.grad.rules.common"
local core = require "lutensor.core"
local operations = require "lutensor.operations.common"
local regions = require "lutensor.grad.regions"
local tables = require "lutensor.base.tables"
local T = core.public
local flat, same, operand = common.flat, common.same, common.operand

local rules = {
  clone = { x = same },
  to = { x = same },
  contiguous = { x = same },
  tile = { x = common.moved },
  full = { value = same },
  full_like = { x = flat, value = same },
  multi_hot = { ids = flat },
  segment_one_hot = { ids = flat },
  batch_one_hot = { x = flat, vals = flat },
  batch_bucket_one_hot = { x = flat, bounds = flat },
  bucketize = { x = flat, bounds = flat },
}

-- stylua: ignore start
rules.tensor = {
  list_parameter = "data",
  data = function(g, _, place) return place and g:select(1, place) or g end,
}
rules.from_data = { list = function(g) return g:reshape { -1 } end }
rules.tril = { x = function(g, c) return g:tril(c.k) end }
rules.triu = { x = function(g, c) return g:triu(c.k) end }
rules.roll = { x = function(g, c) return g:roll(-c.shift, common.dim_of(c, c.dim)) end }
rules.diag = { x = function(g, c) return c.x.ndim == 1 and g:diagonal() or common.moved(g, c) end }

---0, 1 and so on, for each element of a vector.
local function steps_along(g) return T.range(g:size(1)) - 1 end
local function shares_along(g) return steps_along(g) / T.maximum(g:size(1) - 1, 1) end

rules.range = {
  from = function(g, c) return c.to and g end,
  to = flat,
  step = function(g) return g * steps_along(g) end,
}
rules.linspace = {
  from = function(g) return g * (1 - shares_along(g)) end,
  to = function(g) return g * shares_along(g) end,
}

local function is_on(g, c)
  return T.one_hot(c.ids, g:size(-1), { base = c.base, unknown = c.unknown, dtype = "bool" })
end

rules.one_hot = {
  on = function(g, c) return T.where(is_on(g, c), g, 0) end,
  off = function(g, c) return T.where(is_on(g, c), 0, g) end,
}
-- stylua: ignore end

rules.pad = {
  x = function(g, c)
    local dim = common.dim_of(c, c.dim)
    return g:narrow(dim, c.before + 1, c.x:size(dim))
  end,
  value = function(g, c)
    local inside = T.zeros(c.x.shape, { dtype = "bool" })
    return T.where(inside:pad(common.dim_of(c, c.dim), c.before, c.after, { value = true }), g, 0)
  end,
}

---The dim of a join, which any of the parts may have named.
---@param c lutensor.RuleCall
---@return integer
local function dim_of_join(c)
  if type(c.dim) ~= "string" then return operations.dim_of(c.result, c.dim or 1) end
  for _, part in ipairs(c.given.list) do
    local dim = core.has_names(part) and tables.places_of(part.names)[c.dim]
    if dim then return dim end
  end
  error "the call would have failed"
end

rules.cat = {
  list_parameter = "list",
  list = function(g, c, place)
    c.join_dim = c.join_dim or dim_of_join(c)
    c.starts = c.starts or { 1 }
    for k = #c.starts, place do
      c.starts[k + 1] = c.starts[k] + operand(c.list[k]):size(c.join_dim)
    end
    return g:narrow(c.join_dim, c.starts[place], c.list[place]:size(c.join_dim))
  end,
}

rules.concat = {
  a = function(g, c)
    return g:narrow(1, 1, c.a:size(1))
  end,
  b = function(g, c)
    return g:narrow(1, c.a:size(1) + 1, c.b:size(1))
  end,
}

rules.stack = {
  list_parameter = "list",
  list = function(g, c, place)
    return g:select(dim_of_join(c), place)
  end,
}

---Equal elements share equally. NaN is found nowhere, and so gets the zero that is put first.
rules.unique = {
  x = function(g, c)
    local ids = c.result:index_of(c.x, { unknown = "zero" }) + 1
    local counts = T.bincount(ids:reshape { -1 }, g:size(1) + 1):maximum(1)
    return (g:pad(1, 1, 0) / counts):index_select(1, ids)
  end,
}

rules.weighted_bincount = {
  parameters = "ids, n",
  options = "base weights",
  weights = function(g, c)
    return g:index_select(1, operand(c.ids):to "int64" + (1 - (c.base or 1)))
  end,
}

rules.place_rows = {
  values = function(g, c)
    return g:index_select(1, c.places)
  end,
}

rules.place_entries = {
  parameters = "shape, ids, data",
  data = function(g, c)
    return g:flatten():index_select(1, c.ids)
  end,
}

rules.add_regions = {
  parameters = "model, values, spec",
  list_parameter = "values",
  values = function(g, c, place)
    return regions.read(g, c.spec[place])
  end,
}

return rules
