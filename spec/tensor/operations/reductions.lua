local R = require "spec.support.reference"
local order = require "spec.support.order"

local function mapped_sum(list, fn)
  return R.sum(R.map_list(list, fn))
end

local function mean(list)
  return R.sum(list) / #list
end

local function variance(list)
  local centre = mean(list)
  return mapped_sum(list, function(x)
    return (x - centre) ^ 2
  end) / #list
end

local function count_nonzero(list)
  return mapped_sum(list, function(x)
    return x ~= 0 and 1 or 0
  end)
end

local function position_of(sign)
  return function(list)
    local best = 1
    for i, x in ipairs(list) do
      if sign * x > sign * list[best] then best = i end
    end
    return best
  end
end

local function value_of(sign)
  return function(list)
    return list[position_of(sign)(list)]
  end
end

local function always(dtype)
  return function()
    return dtype
  end
end

local function same(dtype)
  return dtype
end

-- name, the result's dtype, the result for a list, and whether that list must have values
local REDUCTIONS = {
  { "sum", R.wide, R.sum },
  { "mean", R.real, mean },
  { "var", R.real, variance },
  { "min", same, value_of(-1), true },
  { "max", same, value_of(1), true },
  { "argmin", always "int64", position_of(-1), true },
  { "argmax", always "int64", position_of(1), true },
  { "count_nonzero", always "int64", count_nonzero },
}

local function add(name, dtype, fn)
  REDUCTIONS[#REDUCTIONS + 1] = { name, dtype, fn }
end

add("prod", R.wide, function(list)
  return R.fold(list, 1, function(product, x)
    return product * x
  end)
end)
add("std", R.real, function(list)
  return math.sqrt(variance(list))
end)
add("any", always "bool", function(list)
  return count_nonzero(list) > 0
end)
add("all", always "bool", function(list)
  return count_nonzero(list) == #list
end)
add("norm", R.real, function(list)
  return math.sqrt(mapped_sum(list, function(x)
    return x * x
  end))
end)
add("median", R.real, function(list)
  return order.quantile(list, 0.5)
end)
add("logsumexp", R.real, function(list)
  return math.log(mapped_sum(list, math.exp))
end)

local function has_elements(shape)
  for _, size in ipairs(shape) do
    if size == 0 then return false end
  end
  return true
end

local function add_cases(case, name, dtype_of, fn, needs_values)
  local usual_inputs = name == "prod" and R.factors or R.random
  local function add_case(label, details)
    details.label = label
    details.out = true
    details.inputs = details.inputs or usual_inputs
    if needs_values then details.accepts = has_elements end
    case(name, details)
  end

  add_case("of everything", {
    want = function(x)
      return R.value(dtype_of(x.dtype), fn(x.values))
    end,
  })
  add_case("of the first dim", {
    rank = 1,
    args = R.with_arguments(1),
    want = function(x)
      return R.reduce(dtype_of(x.dtype), x, 1, fn)
    end,
  })
  add_case("of the last dim, kept", {
    rank = 1,
    args = R.with_arguments(-1),
    options = { keepdim = true },
    want = function(x)
      return R.along(dtype_of(x.dtype), x, #x.dims, 1, function(line)
        return { fn(line) }
      end)
    end,
  })
  add_case("of two dims", {
    rank = 3,
    args = R.with_arguments { 1, 3 },
    want = function(x)
      return R.build(dtype_of(x.dtype), { x.dims[2] }, function(middle)
        return fn(R.remap(x, { x.dims[1], x.dims[3] }, function(position)
          return { position[1], middle[1], position[2] }
        end).values)
      end)
    end,
  })
  add_case("skipping NaN", {
    rank = 1,
    dtypes = R.FLOATS,
    args = R.with_arguments(1),
    options = { skipnan = true, empty = 1 },
    inputs = function(dtype, dims)
      return R.map(dtype, function(x)
        return math.random(3) == 1 and 0 / 0 or x
      end, usual_inputs(dtype, dims))
    end,
    want = function(x)
      return R.reduce(dtype_of(x.dtype), x, 1, function(line)
        local kept, places = {}, {}
        for i, value in ipairs(line) do
          if value == value then
            table.insert(kept, value)
            table.insert(places, i)
          end
        end
        if #kept == 0 then return 1 end
        return name:find "^arg" and places[fn(kept)] or fn(kept)
      end)
    end,
  })
end

return function(case)
  for _, row in ipairs(REDUCTIONS) do
    add_cases(case, R.unpack(row))
  end
  local levels = { 0.3, 1 }
  case("quantile", {
    rank = 1,
    args = R.with_arguments(levels, -1),
    out = true,
    want = function(x)
      local dims = R.join({ { size = #levels } }, R.splice(x.dims, #x.dims, 1))
      return R.build(R.real(x.dtype), dims, function(p)
        return order.quantile(R.line(x, #x.dims, R.splice(p, 1, 1)), levels[p[1]])
      end)
    end,
  })
end
