-- A gradient that is zero outside some region, as that of a slice is. Many of those are added into
-- one tensor, so that a loop over the rows of a tensor does not make a whole tensor for each.
local as = require("lutensor.operations.common").as
local core = require "lutensor.core"
local taping = require "lutensor.base.taping"
local T = core.public

local regions = {}

---@class lutensor.Region
---@field kind "box"|"along"|"elements"
---@field spec table? Of a box: an index of positions and ranges.
---@field dim integer? Along which `ids` count.
---@field ids any As `gather` takes them; or positions among all the elements.

---@alias lutensor.RegionPart { value: any, region: lutensor.Region }

---For each kind: how to add to a region, and how to read it.
local KINDS = { box = {}, along = {}, elements = {} }

function KINDS.box.add(total, region, value)
  if not T.is_batch(total) then return total:slice(region.spec):add_(value) end
  total:assign_(region.spec, total:slice(region.spec) + value)
end

function KINDS.box.read(x, region)
  return x:slice(region.spec)
end

function KINDS.along.add(total, region, value)
  total:scatter_add_(region.dim, region.ids, value)
end

function KINDS.along.read(x, region)
  return x:gather(region.dim, region.ids)
end

---A view of a batch is a copy, so it cannot be written through.
function KINDS.elements.add(total, region, value)
  local is_batch = T.is_batch(total)
  local flat = is_batch and T.zeros_like(total):reshape { -1 } or total:reshape { -1 }
  flat:scatter_add_(1, region.ids:reshape { -1 }, value:reshape { -1 })
  if is_batch then total:add_(flat:reshape(total.shape)) end
end

function KINDS.elements.read(x, region)
  return x:reshape({ -1 }):index_select(1, region.ids)
end

---@param x any
---@param region lutensor.Region
function regions.read(x, region)
  return KINDS[region.kind].read(x, region)
end

---@param value any
---@param spec table
---@return lutensor.RegionPart
function regions.box(value, spec)
  return { value = value, region = { kind = "box", spec = spec } }
end

---@param value any
---@param dim integer
---@param ids any
---@return lutensor.RegionPart
function regions.along(value, dim, ids)
  return { value = value, region = { kind = "along", dim = dim, ids = ids } }
end

---@param value any
---@param dim integer From 1.
---@param ids any A vector, with one for each position of that dim of the value.
---@return lutensor.RegionPart
function regions.rows(value, dim, ids)
  for other = 1, value.ndim do
    if other ~= dim then ids = ids:unsqueeze(other) end
  end
  return regions.along(value, dim, ids)
end

---@param value any
---@param ids any
---@return lutensor.RegionPart
function regions.elements(value, ids)
  return { value = value, region = { kind = "elements", ids = ids } }
end

---Zeros like x, with no names.
---@param x any
---@param count integer? If x is plain, the examples of a batch of them.
---@param dtype string?
function regions.zeros(x, count, dtype)
  local options = { dtype = dtype or x.dtype }
  if T.is_batch(x) then return T.zeros_like(x, options):rename() end
  local shape = x.shape
  if not count then return T.zeros(shape, options) end
  table.insert(shape, 1, count)
  return T.batch(T.zeros({}, options):expand(shape))
end

---The dtype in which sums of this one are kept.
---@param dtype string
---@return string
function regions.summed_as(dtype)
  return dtype == "float64" and dtype or "float32"
end

local add_up = taping.as_one("add_regions", function(model, values, places)
  local count = T.is_batch(values[1]) and #values[1] or nil
  local total = regions.zeros(model, count, regions.summed_as(model.dtype))
  for k, value in ipairs(values) do
    KINDS[places[k].kind].add(total, places[k], as(value, total.dtype))
  end
  return as(total, model.dtype)
end)

---A tensor like the model, or a batch of them if the parts are batches.
---@param model any
---@param parts lutensor.RegionPart[]
function regions.total(model, parts)
  local values, places = {}, {}
  for k, part in ipairs(parts) do
    values[k], places[k] = part.value, part.region
  end
  return add_up(model, values, places)
end

return regions
