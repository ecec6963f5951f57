local R = require "spec.support.reference"

local with = R.with_arguments

local function itself(x)
  return x
end

local function constant(value)
  return function(x)
    return R.build(x.dtype, x.dims, function()
      return value
    end)
  end
end

local function two(dtype, dims)
  return R.random(dtype, dims), R.random(dtype, dims)
end

local function as_list(a, b)
  return { a, b }, -1
end

local function has_rows(shape)
  return #shape > 0 and shape[1] > 0
end

-- x, and two ids for each position of its other dims.
local function with_ids(dtype, dims)
  local id_dims = R.splice(dims, 1, 1, { size = 2 })
  local ids = R.random("int32", id_dims, 1, math.max(1, dims[1].size))
  return R.random(dtype, dims), ids, R.random(dtype, id_dims)
end

local function scattered(combine)
  return function(x, ids, source)
    return R.build(x.dtype, x.dims, function(p, index)
      local value = x.values[index]
      for k = 1, 2 do
        local from = R.splice(p, 1, 1, k)
        if R.at(ids, from) == p[1] then value = combine(value, R.at(source, from)) end
      end
      return value
    end)
  end
end

local function triangle(keeps)
  return function(x)
    return R.build(x.dtype, x.dims, function(p, i)
      return keeps(p[#p] - p[#p - 1]) and x.values[i] or 0
    end)
  end
end

return function(case)
  case("clone", { want = itself })
  case("contiguous", { want = itself })
  case("zeros_like", { no_method = true, want = constant(0) })
  case("ones_like", { no_method = true, want = constant(1) })
  case("full_like", { no_method = true, args = with(3), want = constant(3) })
  case("fill_", { args = with(3), want = constant(3) })
  case("assign_", {
    accepts = has_rows,
    args = with({ -1 }, 1),
    want = function(x)
      return R.build(x.dtype, x.dims, function(p, index)
        return p[1] == x.dims[1].size and 1 or x.values[index]
      end)
    end,
  })
  case("copy_", {
    inputs = two,
    want = function(_, source)
      return source
    end,
  })
  for _, dtype in ipairs(R.ALL) do
    case("to", {
      label = dtype,
      args = with(dtype),
      want = function(x)
        return R.map(dtype, function(a)
          if R.is_float(dtype) or dtype == "bool" or not R.is_float(x.dtype) then return a end
          return dtype:find "^u" and math.max(0, math.floor(a)) or (math.modf(a))
        end, x)
      end,
    })
  end
  case("map", {
    dtypes = R.NUMBERS,
    args = with(math.abs),
    want = function(x)
      return R.map(x.dtype, math.abs, x)
    end,
  })
  case("cat", {
    no_method = true,
    rank = 1,
    inputs = two,
    args = as_list,
    want = function(a, b)
      local last = a.dims[#a.dims]
      local dims = R.splice(a.dims, #a.dims, 1, { size = 2 * last.size, name = last.name })
      return R.build(a.dtype, dims, function(p)
        return p[#p] <= last.size and R.at(a, p) or R.at(b, R.splice(p, #p, 1, p[#p] - last.size))
      end)
    end,
  })
  case("stack", {
    no_method = true,
    inputs = two,
    args = as_list,
    want = function(a, b)
      return R.build(a.dtype, R.join(a.dims, { { size = 2 } }), function(p)
        return R.at(p[#p] == 1 and a or b, R.splice(p, #p, 1))
      end)
    end,
  })
  case("pad", {
    rank = 1,
    args = with(1, 2, 1),
    options = { value = 1 },
    want = function(x)
      return R.along(x.dtype, x, 1, x.dims[1].size + 3, function(line)
        return R.join({ 1, 1 }, line, { 1 })
      end)
    end,
  })
  case("tril", {
    rank = 2,
    want = triangle(function(diagonal)
      return diagonal <= 0
    end),
  })
  case("triu", {
    rank = 2,
    args = with(-1),
    want = triangle(function(diagonal)
      return diagonal >= -1
    end),
  })
  case("diag", {
    accepts = function(shape)
      return #shape == 2 or (#shape == 1 and shape[1] < 100)
    end,
    want = function(x)
      if #x.dims == 2 then
        return R.remap(x, { { size = math.min(x.dims[1].size, x.dims[2].size) } }, function(p)
          return { p[1], p[1] }
        end)
      end
      return R.build(x.dtype, { x.dims[1], { size = x.dims[1].size } }, function(p)
        return p[1] == p[2] and x.values[p[1]] or 0
      end)
    end,
  })
  case("gather", {
    accepts = has_rows,
    inputs = with_ids,
    args = function(x, ids)
      return x, 1, ids
    end,
    want = function(x, ids)
      return R.remap(x, R.splice(x.dims, 1, 1, { size = 2, name = "A" }), function(p)
        return R.splice(p, 1, 1, R.at(ids, p))
      end)
    end,
  })
  for name, combine in pairs {
    scatter_ = function(_, new)
      return new
    end,
    scatter_add_ = function(old, new)
      return old + new
    end,
  } do
    case(name, {
      accepts = has_rows,
      inputs = with_ids,
      args = function(x, ids, source)
        return x, 1, ids, source
      end,
      want = scattered(combine),
    })
  end
  case("embedding", {
    options = { padding = 0 },
    inputs = function(dtype, dims)
      return R.random("int16", dims, 0, 5),
        R.random(dtype, { { size = 5, name = "V" }, { size = 3, name = "E" } })
    end,
    args = function(ids, weights)
      return weights, ids
    end,
    want = function(ids, weights)
      return R.build(weights.dtype, R.join(ids.dims, { weights.dims[2] }), function(p, i)
        local id = ids.values[math.ceil(i / 3)]
        return id == 0 and 0 or R.at(weights, { id, p[#p] })
      end)
    end,
  })
end
