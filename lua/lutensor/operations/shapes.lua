-- Operations that only move elements.
local T = require("lutensor.core").public
local check = require "lutensor.base.check"
local common = require "lutensor.operations.common"
local publish = require "lutensor.operations.publish"
local compat = require "lutensor.base.compat"

local shapes = {}

local INT64 = { dtype = "int64" }

function shapes.meshgrid(...)
  local vectors, sizes, names = {}, {}, {}
  for k = 1, math.max(1, select("#", ...)) do
    vectors[k] = common.vector("argument " .. k, (select(k, ...)))
    sizes[k], names[k] = vectors[k]:size(1), common.name_of(vectors[k], 1)
  end
  local grids = {}
  for k, grid in ipairs(vectors) do
    for _ = k + 1, #vectors do
      grid = grid:unsqueeze(-1)
    end
    local own_size = sizes[k]
    sizes[k] = -1
    grids[k] = grid:expand(sizes):rename(names)
    sizes[k] = own_size
  end
  return compat.unpack(grids)
end

function shapes.movedim(x, from, to, ...)
  check.no_more("movedim", ...)
  x = common.operand("x", x)
  from, to = common.places_of("from", x, from), common.places_of("to", x, to)
  if #from ~= #to then common.refuse("from has %d dims, but to has %d", #from, #to) end
  local order, is_moved = {}, {}
  for k, place in ipairs(from) do
    order[to[k]], is_moved[place] = place, true
  end
  local free = 1
  for place = 1, x.ndim do
    while order[free] do
      free = free + 1
    end
    if not is_moved[place] then order[free] = place end
  end
  return x:permute(order)
end

---Each position, as often as its count says. A mark where each run ends makes them a running total.
---@param counts any A vector.
local function repeated_positions(counts)
  if counts.dtype:find "float" and not common.holds(counts:eq(counts:floor()):all()) then
    common.refuse "counts must be whole numbers"
  end
  counts = counts:rename():to "int64"
  if not common.holds(T.ge(counts:min { empty = 0 }, 0)) then
    common.refuse "counts must not be negative"
  end
  if not common.holds(T.lt(counts:to("float64"):sum(), 2 ^ 56)) then
    common.refuse "the counts add up to too many"
  end
  local total = counts:sum()
  local marks = T.zeros({ total + 1 }, INT64):scatter_add_(1, counts:cumsum() + 1, 1)
  return marks:narrow(1, 1, total):cumsum() + 1
end

function shapes.repeat_interleave(x, counts, dim, ...)
  check.no_more("repeat_interleave", ...)
  x = common.operand("x", x)
  local place = common.dim_of(x, dim == nil and 1 or dim)
  if type(counts) == "table" or (common.is_tensor_or_batch(counts) and counts.ndim > 0) then
    counts = common.vector("counts", counts)
    common.check_pair(x, place, counts, 1, "x and a count for each position of its dim")
    return x:index_select(place, repeated_positions(counts))
  end
  local sizes = {}
  for d = 1, x.ndim + 1 do
    sizes[d] = -1
  end
  sizes[place + 1] = common.count("count", counts)
  local copies = x:unsqueeze(place + 1):expand(sizes)
  if not T.is_batch(copies) then copies = copies:clone() end -- a view of a batch is a copy already
  return copies:flatten({ place, place + 1 }, { name = common.name_of(x, place) })
end

---For each mode, where a position outside the dim takes its value from. Positions count from 0
---here.
local PADDING = {}

function PADDING.edge(positions, size)
  return positions:clamp(0, size - 1)
end

function PADDING.wrap(positions, size)
  return positions % size
end

function PADDING.reflect(positions, size)
  local period = T.maximum(2 * (size - 1), 1)
  local within = positions % period
  return within:minimum(period - within)
end

---T.pad, with the option `mode`.
function shapes.pad(x, dim, before, after, options, ...)
  options = check.options("pad", options, "value mode", ...)
  local mode = check.choice("pad", options, "mode", { "constant", "edge", "reflect", "wrap" })
  if mode == "constant" then return T.pad(x, dim, before, after, { value = options.value }) end
  if options.value ~= nil then common.refuse('value cannot go with {mode = "%s"}', mode) end
  x = common.operand("x", x)
  before, after = common.count("before", before), common.count("after", after)
  local place = common.dim_of(x, dim)
  local size = x:size(place)
  if not common.holds(T.logical_or(T.gt(size, 0), T.eq(before + after, 0))) then
    common.refuse(
      "dim %d of shape %s is empty, and so has nothing to repeat",
      place,
      common.shape_text(x)
    )
  end
  local function border(first, count)
    local positions = T.range(count, INT64) + (first - 1)
    return x:index_select(place, PADDING[mode](positions, T.maximum(size, 1)) + 1)
  end
  return T.cat({ border(-before, before), x, border(size, after) }, place)
end

---@param x any
---@param place integer
---@param ids any
---@param src any
local function check_slices(x, place, ids, src)
  local fits = src.ndim == x.ndim
  for d = 1, x.ndim do
    local wanted = d == place and ids:size(1) or x:size(d)
    fits = fits and common.are_equal(src:size(d), wanted)
  end
  if fits then return end
  common.refuse(
    "src has shape %s, but must be like x, %s, with one position of dim %d for each of ids, %s",
    common.shape_text(src),
    common.shape_text(x),
    place,
    common.shape_text(ids)
  )
end

---Only checks, and gives the arguments for scatter_add_.
function shapes.index_add_(x, dim, ids, src, ...)
  check.no_more("index_add_", ...)
  if not common.is_tensor_or_batch(x) then
    common.refuse("x must be a tensor, not %s", check.show(x))
  end
  local place = common.dim_of(x, dim)
  ids = common.vector("ids", ids):rename()
  if type(src) == "table" then src = T.tensor(src, { dtype = x.dtype }) end
  if common.is_tensor_or_batch(src) and src.ndim > 0 then check_slices(x, place, ids, src) end
  for d = 1, x.ndim do
    if d ~= place then ids = ids:unsqueeze(d) end
  end
  return x, place, ids, src
end

local public = publish(shapes)
local arguments_to_scatter = public.index_add_

---Only the checks are run again on each example after a failure, so that no write happens twice.
function public.index_add_(...)
  return check.as("index_add_", T.scatter_add_, arguments_to_scatter(...))
end

return public
