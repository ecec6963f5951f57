-- The rules of convolutions and pools.
local common = require "lutensor.grad.rules.common"
local core = require "lutensor.core"
local products = require "lutensor.grad.products"
local T = core.public

---How a window moves along one dim of x.
---@class lutensor.Slide
---@field dim integer From 1.
---@field stride integer
---@field dilation integer
---@field reach any From a window's first element to its last.
---@field before any Zeros that pad x.
---@field after any

---@param setting any One number, or a list of them.
---@param side integer
---@param usual any
local function setting_for(setting, side, usual)
  if type(setting) == "table" then return setting[side] end
  return setting or usual
end

---@param c lutensor.RuleCall
---@return lutensor.Slide[]
local function slides_of(c)
  local slides, sides = {}, c.w.ndim - 2
  for side = 1, sides do
    local dilation = setting_for(c.dilation, side, 1)
    local reach = (c.w:size(2 + side) - 1) * dilation + 1
    local padding = c.padding == "valid" and 0 or setting_for(c.padding, side, 0)
    local zeros = padding == "same" and reach - 1 or 2 * padding
    slides[side] = {
      dim = c.x.ndim - sides + side,
      stride = setting_for(c.stride, side, 1),
      dilation = dilation,
      reach = reach,
      before = T.idiv(zeros, 2),
      after = zeros - T.idiv(zeros, 2),
    }
  end
  return slides
end

---g is spread out to where its windows began, and convolved with the filters turned round.
local function convolution_by_x(g, c)
  local groups, dilations = c.groups or 1, {}
  local w =
    c.w:unflatten(1, { groups, T.idiv(c.w:size(1), groups) }):transpose(2, 3):flatten { 1, 2 }
  for side, slide in ipairs(slides_of(c)) do
    local dim, size = slide.dim, c.x:size(slide.dim)
    if slide.stride > 1 then
      g = g:unsqueeze(dim + 1):pad(dim + 1, 0, slide.stride - 1):flatten { dim, dim + 1 }
    end
    local length = T.maximum(size, 1) + slide.reach - 1 -- one position at least, or it would fail
    g = common.resized(g:pad(dim, slide.reach - 1, 0), dim, slide.before + length)
    g = g:narrow(dim, slide.before + 1, length)
    w, dilations[side] = w:flip(2 + side), slide.dilation
  end
  g = c.operation.fn(g, w, nil, { dilation = dilations, groups = groups })
  return common.resized(common.resized(g, -1, c.x:size(-1)), -2, c.x:size(-2))
end

local function convolution_by_w(g, c)
  local slides, windows = slides_of(c), c.x
  for _, slide in ipairs(slides) do
    windows =
      windows:pad(slide.dim, slide.before, slide.after):unfold(slide.dim, slide.reach, slide.stride)
    if slide.dilation > 1 then
      windows = windows:index_select(-1, T.range(1, slide.reach, slide.dilation))
    end
  end
  local channel, groups = slides[1].dim - 1, c.groups or 1
  windows = windows:unflatten(channel, { groups, c.w:size(2) })
  g = g:unflatten(channel, { groups, T.idiv(c.w:size(1), groups) })
  local leading = products.spare_letters("gochwij"):sub(1, channel - 1)
  local places, taps = ("hw"):sub(1, #slides), ("ij"):sub(1, #slides)
  -- The product is quickest if the dims that it sums come last.
  local order = "gc" .. taps .. leading .. places
  windows = T.einsum(leading .. "gc" .. places .. taps .. "->" .. order, windows):contiguous()
  local terms = { { letters = leading .. "go" .. places, x = g }, { letters = order, x = windows } }
  return products.contracted(c, c.w, terms, "goc" .. taps):flatten { 1, 2 }
end

local function convolution_by_b(g, c)
  return g:sum(c.w.ndim == 3 and -1 or { -2, -1 })
end

local convolution = { x = convolution_by_x, w = convolution_by_w, b = convolution_by_b }

---@param c lutensor.RuleCall
---@return integer[] sizes, integer[] strides
local function pool_settings(c)
  local sizes = { setting_for(c.size, 1), setting_for(c.size, 2) }
  return sizes, { setting_for(c.stride, 1, sizes[1]), setting_for(c.stride, 2, sizes[2]) }
end

---Whether the windows neither overlap nor leave gaps.
---@param sizes integer[]
---@param strides integer[]
---@return boolean
local function do_windows_tile(sizes, strides)
  return sizes[1] == strides[1] and sizes[2] == strides[2]
end

---Adds up the gradients of the windows, which are the last two dims.
local function folded_twice(windows, c)
  local _, strides = pool_settings(c)
  for side = 2, 1, -1 do
    windows = common.folded(windows, c.x.ndim - 2 + side, strides[side], c.x:size(side - 3))
  end
  return windows
end

---Where windows tile x: gives each element the value of its window, or 0 if it is in none.
local function tiled(t, c, sizes)
  for side = 2, 1, -1 do
    local dim = side - 3
    local ids = (T.range(t:size(dim) * sizes[side], common.INT64) - 1):idiv(sizes[side]) + 1
    t = common.resized(t:index_select(dim, ids), dim, c.x:size(dim))
  end
  return t
end

local function average_pool(g, c)
  local sizes, strides = pool_settings(c)
  g = g / (sizes[1] * sizes[2])
  if do_windows_tile(sizes, strides) then return tiled(g, c, sizes) end
  local shape = g.shape
  shape[g.ndim + 1], shape[g.ndim + 2] = sizes[1], sizes[2]
  return folded_twice(g:unsqueeze(-1):unsqueeze(-1):expand(shape), c)
end

local function max_pool(g, c)
  local sizes, strides = pool_settings(c)
  if do_windows_tile(sizes, strides) then
    local is_tie = c.x:eq(tiled(c.result, c, sizes))
    local ties = core.inner.avg_pool2d(is_tie:to(g.dtype), sizes) * (sizes[1] * sizes[2])
    return T.where(is_tie, tiled(g / ties:round():maximum(1), c, sizes), 0)
  end
  local windows = c.x:unfold(-2, sizes[1], strides[1]):unfold(-2, sizes[2], strides[2])
  local is_tie = windows:eq(c.result:unsqueeze(-1):unsqueeze(-1))
  local ties = is_tie:to(g.dtype):sum { -2, -1 }
  return folded_twice(T.where(is_tie, (g / ties:maximum(1)):unsqueeze(-1):unsqueeze(-1), 0), c)
end

return {
  conv1d = convolution,
  conv2d = convolution,
  max_pool2d = { x = max_pool },
  avg_pool2d = { x = average_pool },
}
