-- The rules of Fourier transforms.
local common = require "lutensor.grad.rules.common"
local T = require("lutensor.core").public

---How many bins of the whole spectrum each bin of a real signal stands for.
---@param n any The signal's length.
---@param dtype string
local function copies_of_bins(n, dtype)
  local bins = T.range(T.idiv(n, 2) + 1, common.INT64) - 1
  return T.where(bins:eq(0):logical_or((2 * bins):eq(n)), 1, 2):to(dtype):unsqueeze(-1)
end

---The gradient of n reals, from that of their spectrum.
local function through_real_transform(g, n)
  return (g * n / copies_of_bins(n, g.dtype)):irfft(n)
end

local function hop_of(c)
  return c.hop or T.maximum(1, T.idiv(c.n, 4))
end

local function of_frames(g, c)
  c.of_frames = c.of_frames or through_real_transform(g, c.n)
  return c.of_frames
end

local rules = { fft = {}, ifft = {}, rfft = {}, irfft = {}, stft = {} }

function rules.fft.z(g)
  return g:ifft() * g:size(-2)
end

function rules.ifft.z(g)
  return g:fft() / g:size(-2)
end

function rules.rfft.x(g, c)
  local length = c.x:size(-1)
  return common.resized(through_real_transform(g, c.n or length), -1, length)
end

function rules.irfft.z(g, c)
  local n = g:size(-1)
  return common.resized(g:rfft() * copies_of_bins(n, g.dtype) / n, -2, c.z:size(-2))
end

function rules.stft.x(g, c)
  local frames, hop = of_frames(g, c), hop_of(c)
  if c.window then frames = frames * c.window end
  if type(hop) == "number" and hop <= common.LONGEST_STEP then
    return common.folded(frames, c.x.ndim, hop, c.x:size(-1))
  end
  return common.at_positions(frames, c, c.x, common.positions(c.x):unfold(-1, c.n, hop))
end

function rules.stft.window(g, c)
  return of_frames(g, c) * c.x:unfold(-1, c.n, hop_of(c))
end

return rules
