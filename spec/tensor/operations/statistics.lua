-- Norms, distances, weighted counts, interpolation, and how columns vary together.
local R = require "spec.support.reference"

local DTYPES = { "int32", "uint8", "float32", "float64" }

local function is_small_matrix(shape)
  return #shape == 2 and shape[1] > 1 and shape[1] < 50
end

local function covariance(x, i, j)
  local a, b = R.line(x, 1, { i }), R.line(x, 1, { j })
  return (R.dot(a, b) - R.sum(a) * R.sum(b) / #a) / (#a - 1)
end

local function of_column_pairs(fn)
  return function(x)
    return R.build(R.real(x.dtype), { x.dims[2], { size = x.dims[2].size } }, function(p)
      return fn(x, p[1], p[2])
    end)
  end
end

return function(case)
  for _, p in ipairs { 1, 3 } do
    case("norm", {
      label = "with p = " .. p,
      dtypes = DTYPES,
      rank = 1,
      args = R.with_arguments(-1),
      options = { p = p },
      want = function(x)
        return R.reduce(R.real(x.dtype), x, #x.dims, function(line)
          local total = R.fold(line, 0, function(sum, value)
            return sum + math.abs(value) ^ p
          end)
          return total ^ (1 / p)
        end)
      end,
    })
  end
  case("cov", { dtypes = DTYPES, accepts = is_small_matrix, want = of_column_pairs(covariance) })
  case("corr", {
    dtypes = DTYPES,
    accepts = is_small_matrix,
    no_expanded = true,
    want = of_column_pairs(function(x, i, j)
      return covariance(x, i, j) / math.sqrt(covariance(x, i, i) * covariance(x, j, j))
    end),
  })
  case("cdist", {
    dtypes = DTYPES,
    accepts = function(shape)
      return #shape == 2
    end,
    inputs = function(dtype, dims)
      return R.random(dtype, dims), R.random(dtype, { { size = 7, name = "M" }, dims[2] })
    end,
    want = function(a, b)
      return R.build(R.real(a.dtype), { a.dims[1], b.dims[1] }, function(p)
        local u, v = R.line(a, 2, { p[1] }), R.line(b, 2, { p[2] })
        return math.sqrt(R.dot(u, u) - 2 * R.dot(u, v) + R.dot(v, v))
      end)
    end,
  })
  case("interp", {
    dtypes = { "int32", "float64" },
    args = R.with_arguments({ -2, 0, 2 }, { 6, 0, 1 }),
    want = function(x)
      return R.map("float64", function(at)
        return at < 0 and math.min(-3 * at, 6) or math.min(at / 2, 1)
      end, x)
    end,
  })
  case("bincount", {
    label = "with weights",
    dtypes = DTYPES,
    inputs = function(dtype, dims)
      return R.random("int32", dims, 1, 4), R.random(dtype, dims)
    end,
    args = function(ids, weights)
      return ids, 5, { weights = weights }
    end,
    want = function(ids, weights)
      local totals = { 0, 0, 0, 0, 0 }
      for i, id in ipairs(ids.values) do
        totals[id] = totals[id] + weights.values[i]
      end
      return R.from_list(R.real(weights.dtype), totals)
    end,
  })
end
