-- The functions of T.nn, against their definitions.
local R = require "spec.support.reference"
local T = require "lutensor"
local maths = require "spec.support.maths"

local function exponentials(list)
  return R.map_list(list, function(value)
    return math.exp(value)
  end)
end

local function is_image(shape)
  return #shape == 2 and shape[1] >= 2 and shape[1] < 50 and shape[2] >= 2
end

local function is_small_matrix(shape)
  return #shape == 2 and shape[1] > 0 and shape[1] < 50 and shape[2] > 0
end

local function with_channels(dims, size)
  return R.join({ { size = size, name = "Channel" } }, dims)
end

local function unnamed(...)
  return R.map_list({ ... }, function(size)
    return { size = size }
  end)
end

local function normalised(is_centred, eps)
  return function(x, w)
    return R.along(x.dtype, x, #x.dims, #w.values, function(line)
      local mean = is_centred and R.sum(line) / #line or 0
      local spread = math.sqrt(R.dot(line, line) / #line - mean * mean + eps)
      return R.map_list(line, function(value, i)
        return (value - mean) / spread * w.values[i]
      end)
    end)
  end
end

local function pooled(fn)
  return function(x)
    local dims = R.map_list(x.dims, function(dim, d)
      return { size = d == 1 and dim.size or math.floor(dim.size / 2), name = dim.name }
    end)
    return R.build(x.dtype, dims, function(p)
      local function at(up, left)
        return R.at(x, { p[1], 2 * p[2] - up, 2 * p[3] - left })
      end
      return fn(at(0, 0), at(0, 1), at(1, 0), at(1, 1))
    end)
  end
end

-- With two groups of two channels, a padding of 1, a stride of 2 and a dilation of 2.
local function convolved(x, w, b)
  local dims = R.map_list(x.dims, function(dim, d)
    if d == 1 then return { size = 6, name = w.dims[1].name } end
    return { size = math.floor((dim.size - 1) / 2) + 1, name = dim.name }
  end)
  return R.build(x.dtype, dims, function(p)
    local terms = R.build("float64", R.splice(w.dims, 1, 1), function(tap)
      local source = { tap[1] + (p[1] > 3 and 2 or 0) }
      for d = 2, #dims do
        source[d] = 2 * (p[d] - 1) + 2 * (tap[d] - 1)
        if source[d] < 1 or source[d] > x.dims[d].size then return 0 end
      end
      return R.at(x, source) * R.at(w, R.join({ p[1] }, tap))
    end)
    return R.sum(terms.values) + b.values[p[1]]
  end)
end

local function attended(is_causal)
  return function(q, k, v)
    return R.build(q.dtype, { q.dims[1], v.dims[2] }, function(p)
      local query, scores = R.line(q, 2, { p[1] }), {}
      for key = 1, math.min(k.dims[1].size, is_causal and p[1] or math.huge) do
        scores[key] = R.dot(query, R.line(k, 2, { key })) / math.sqrt(#query)
      end
      local weights = exponentials(scores)
      return R.dot(weights, R.line(v, 1, { p[2] })) / R.sum(weights)
    end)
  end
end

return function(case)
  local function layer(name, details)
    details.call, details.dtypes = T.nn[name], { "float32", "float64" }
    case("nn." .. name, details)
  end

  layer("linear", {
    rank = 1,
    inputs = function(dtype, dims)
      local outputs = { size = 5, name = "M" }
      local w = R.random(dtype, { outputs, dims[#dims] })
      return R.random(dtype, dims), w, R.random(dtype, { outputs })
    end,
    want = function(x, w, b)
      return R.build(x.dtype, R.splice(x.dims, #x.dims, 1, w.dims[1]), function(p)
        local row = R.line(x, #p, R.splice(p, #p, 1))
        return R.dot(row, R.line(w, 2, { p[#p] })) + b.values[p[#p]]
      end)
    end,
  })

  local function with_weights(dtype, dims)
    return R.random(dtype, dims), R.random(dtype, { dims[#dims] })
  end
  layer("layer_norm", { rank = 1, inputs = with_weights, want = normalised(true, 1e-5) })
  layer("rms_norm", { rank = 1, inputs = with_weights, want = normalised(false, 1e-6) })

  local function activation(name, options, fn)
    local function want(x)
      return R.map(x.dtype, fn, x)
    end
    layer(name, { label = options and options.approximate, options = options, want = want })
  end
  activation("gelu", nil, function(x)
    return x * (1 + maths.erf(x / math.sqrt(2))) / 2
  end)
  activation("gelu", { approximate = "tanh" }, function(x)
    return x * (1 + maths.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x ^ 3))) / 2
  end)
  activation("silu", nil, function(x)
    return x / (1 + math.exp(-x))
  end)

  for rank, name in ipairs { "conv1d", "conv2d" } do
    layer(name, {
      accepts = function(shape)
        return #shape == rank and shape[1] > 0 and shape[1] < 100 and shape[rank] > 0
      end,
      inputs = function(dtype, dims)
        local filters = with_channels(unnamed(2, 2, rank == 2 and 2 or nil), 6)
        local x = R.random(dtype, with_channels(dims, 4))
        return x, R.random(dtype, filters), R.random(dtype, { filters[1] })
      end,
      options = { stride = 2, padding = 1, dilation = 2, groups = 2 },
      want = convolved,
    })
  end

  local function mean(a, b, c, d)
    return (a + b + c + d) / 4
  end
  for name, fn in pairs { max_pool2d = math.max, avg_pool2d = mean } do
    layer(name, {
      accepts = is_image,
      inputs = function(dtype, dims)
        return R.random(dtype, with_channels(dims, 2))
      end,
      args = R.with_arguments(2),
      want = pooled(fn),
    })
  end

  for _, is_causal in ipairs { false, true } do
    layer("attention", {
      label = is_causal and "causal" or nil,
      accepts = is_small_matrix,
      inputs = function(dtype, dims)
        local keys = { size = dims[1].size + 1, name = "Key" }
        local values = R.random(dtype, { keys, { size = 3, name = "M" } })
        return R.random(dtype, dims, -2, 2), R.random(dtype, { keys, dims[2] }, -1, 1), values
      end,
      options = { causal = is_causal },
      want = attended(is_causal),
    })
  end

  layer("cross_entropy", {
    accepts = is_small_matrix,
    inputs = function(dtype, dims)
      return R.random(dtype, dims), R.random("int64", { dims[1] }, 1, math.max(1, dims[2].size))
    end,
    want = function(logits, ids)
      return R.build(logits.dtype, ids.dims, function(p, i)
        local row = R.line(logits, 2, p)
        return math.log(R.sum(exponentials(row))) - row[ids.values[i]]
      end)
    end,
  })
end
