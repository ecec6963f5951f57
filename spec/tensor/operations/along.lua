local R = require "spec.support.reference"
local order = require "spec.support.order"
local series = require "spec.support.series"

local function running(fn)
  return function(line)
    local total
    return R.map_list(line, function(x)
      total = total and fn(total, x) or x
      return total
    end)
  end
end

local cumsum = running(function(a, b)
  return a + b
end)

local cumprod = running(function(a, b)
  return a * b
end)

local function diff(line)
  return R.map_list(R.splice(line, 1, 1), function(x, i)
    return x - line[i]
  end)
end

local function softmax(line)
  local total = R.sum(R.map_list(line, math.exp))
  return R.map_list(line, function(x)
    return math.exp(x) / total
  end)
end

local function log_softmax(line)
  return R.map_list(softmax(line), function(p)
    return math.log(p)
  end)
end

local function same(dtype)
  return dtype
end

local function int64()
  return "int64"
end

local function with_nan(dtype, dims)
  return R.map(dtype, function(x)
    return R.is_float(dtype) and math.random(9) == 1 and 0 / 0 or x
  end, R.random(dtype, dims))
end

-- Runs over the first dim and over the last. `details.shorter` is how much a line shrinks.
local function along(case, name, dtype_of, fn, details)
  for label, dim in pairs { first = 1, last = -1 } do
    case(name, {
      label = ("along the %s dim%s"):format(label, details.label or ""),
      rank = 1,
      dtypes = details.dtypes,
      inputs = details.inputs,
      options = details.options,
      args = R.with_arguments(R.unpack(R.join(details.arguments or {}, { dim == 1 and 1 or nil }))),
      want = function(x)
        local d = dim == 1 and 1 or #x.dims
        local size = math.max(0, x.dims[d].size - (details.shorter or 0))
        return R.along(dtype_of(x.dtype), x, d, size, fn)
      end,
    })
  end
end

local function float64()
  return "float64"
end

-- The reference of a series, as a function of just its line.
local function given(fn, a, b, c)
  return function(line)
    return fn(line, a, b, c)
  end
end

local function series_cases(case)
  local gaps = { inputs = with_nan }
  along(case, "cummax", same, given(series.running, math.max), gaps)
  along(case, "cummin", same, given(series.running, math.min), gaps)
  along(case, "fill_forward", same, series.fill_forward, gaps)
  along(case, "ranks", float64, given(series.ranks, "average"), gaps)
  along(case, "shift", R.real, given(series.shift, 2, 0 / 0), { arguments = { 2 } })
  along(case, "ewm", R.real, given(series.ewm, 0.25), { inputs = with_nan, arguments = { 0.25 } })
  along(case, "rolling", R.real, given(series.rolling, "mean", 3, 2), {
    inputs = with_nan,
    arguments = { "mean", 3 },
    options = { min_count = 2 },
  })
end

return function(case)
  series_cases(case)
  along(case, "cumsum", R.wide, cumsum, {})
  along(case, "cumprod", R.wide, cumprod, { inputs = R.factors })
  along(case, "diff", same, diff, { shorter = 1 })
  along(case, "softmax", R.real, softmax, {})
  along(case, "log_softmax", R.real, log_softmax, {})

  for _, descending in ipairs { false, true } do
    local details = { inputs = with_nan }
    if descending then
      details.options, details.label = { descending = true }, ", descending"
    end
    along(case, "sort", same, function(line)
      return order.values(line, descending)
    end, details)
    along(case, "argsort", int64, function(line)
      return order.positions(line, descending)
    end, details)
    case("topk", {
      label = descending and "largest" or "smallest",
      inputs = with_nan,
      args = R.with_arguments(3, 1),
      options = { largest = descending },
      accepts = function(shape)
        return #shape > 0 and shape[1] >= 3
      end,
      want = function(x)
        local function first_three(dtype, fn)
          return R.along(dtype, x, 1, 3, function(line)
            return fn(line, descending)
          end)
        end
        return first_three(x.dtype, order.values), first_three("int64", order.positions)
      end,
    })
  end
end
