-- The Fourier transforms, against their definition as sums.
local R = require "spec.support.reference"
local T = require "lutensor"

local DTYPES = { "int32", "float32", "float64" }
local PARTS = { size = 2 }

local function is_short(shape)
  return #shape > 0 and shape[#shape] > 0 and shape[#shape] < 100
end

-- One part of bin k, from 0. The sign is -1 for the forward transform.
local function bin(real, imaginary, k, part, sign)
  local total = 0
  for t = 1, #real do
    local angle = sign * 2 * math.pi * (k * (t - 1) % #real) / #real
    local cosine, sine = math.cos(angle), math.sin(angle)
    local a, b = real[t], imaginary[t] or 0
    total = total + (part == 1 and a * cosine - b * sine or a * sine + b * cosine)
  end
  return total
end

local function complex_case(sign)
  return {
    dtypes = DTYPES,
    accepts = is_short,
    inputs = function(dtype, dims)
      return R.random(dtype, R.join(dims, { PARTS }))
    end,
    want = function(z)
      local dim = #z.dims - 1
      return R.build(R.real(z.dtype), z.dims, function(p)
        local real = R.line(z, dim, R.splice(p, dim, 2, 1))
        local imaginary = R.line(z, dim, R.splice(p, dim, 2, 2))
        return bin(real, imaginary, p[dim] - 1, p[dim + 1], sign) / (sign == 1 and #real or 1)
      end)
    end,
  }
end

return function(case)
  case("fft", complex_case(-1))
  case("ifft", complex_case(1))
  case("rfft", {
    dtypes = DTYPES,
    accepts = is_short,
    want = function(x)
      local dim = #x.dims
      local bins = { size = math.floor(x.dims[dim].size / 2) + 1, name = x.dims[dim].name }
      return R.build(R.real(x.dtype), R.splice(x.dims, dim, 1, bins, PARTS), function(p)
        return bin(R.line(x, dim, R.splice(p, dim, 2)), {}, p[dim] - 1, p[dim + 1], -1)
      end)
    end,
  })
  case("irfft", {
    dtypes = DTYPES,
    accepts = is_short,
    call = function(x)
      return T.irfft(x:rfft(), x:size(-1))
    end,
    want = function(x)
      return { dtype = R.real(x.dtype), dims = x.dims, values = x.values }
    end,
  })
  case("stft", {
    dtypes = DTYPES,
    accepts = function(shape)
      return #shape == 1
    end,
    inputs = function(dtype, dims)
      return R.random(dtype, { { size = dims[1].size + 3, name = dims[1].name } })
    end,
    args = R.with_arguments(3),
    options = { hop = 2, window = { 0.5, 1, 2 } },
    want = function(x)
      local frames = { size = math.floor((#x.values - 3) / 2) + 1, name = x.dims[1].name }
      return R.build(R.real(x.dtype), { frames, { size = 2 }, PARTS }, function(p)
        local a, b, c = R.unpack(x.values, 2 * p[1] - 1, 2 * p[1] + 1)
        return bin({ 0.5 * a, b, 2 * c }, {}, p[2] - 1, p[3], -1)
      end)
    end,
  })
end
