local R = require "spec.support.reference"

local dot = R.dot

-- The last dim of a, with the first of the matrix b.
local function product(a, b)
  local rows = R.splice(a.dims, #a.dims, 1)
  return R.build(a.dtype, R.join(rows, { b.dims[2] }), function(p)
    return dot(R.line(a, #a.dims, R.splice(p, #p, 1)), R.line(b, 1, { p[#p] }))
  end)
end

local function with_matrix(dtype, dims)
  return R.random(dtype, dims), R.random(dtype, { dims[#dims], { size = 19, name = "M" } })
end

local function is_vector(shape)
  return #shape == 1
end

return function(case)
  case("dot", {
    accepts = is_vector,
    inputs = function(dtype, dims)
      return R.random(dtype, dims), R.random(dtype, dims)
    end,
    want = function(a, b)
      return R.value(a.dtype, dot(a.values, b.values))
    end,
  })
  case("outer", {
    accepts = is_vector,
    inputs = function(dtype, dims)
      return R.random(dtype, dims), R.random(dtype, { { size = 5, name = "M" } })
    end,
    want = function(a, b)
      return R.build(a.dtype, { a.dims[1], b.dims[1] }, function(p)
        return a.values[p[1]] * b.values[p[2]]
      end)
    end,
  })
  case("einsum", {
    no_method = true,
    rank = 1,
    inputs = with_matrix,
    args = function(a, b)
      return "km,...k->...m", b, a
    end,
    want = product,
  })
  case("contract", {
    rank = 1,
    inputs = with_matrix,
    args = function(a, b)
      local names = a.names or { R.unpack({ "*", "*", "*" }, 1, a.ndim) }
      names[#names] = "K"
      return a:rename(names), b:transpose():rename { b.names and "M" or "*", "K" }, "K"
    end,
    want = product,
  })
  case("tensordot", {
    rank = 1,
    inputs = with_matrix,
    args = function(a, b)
      return a, b, -1, 1
    end,
    want = product,
  })
  case("vecdot", {
    dtypes = R.NUMBERS,
    rank = 1,
    inputs = function(dtype, dims)
      return R.random(dtype, dims), R.random(dtype, { dims[#dims] })
    end,
    want = function(a, v)
      if #a.dims == 1 then return R.value(a.dtype, dot(a.values, v.values)) end
      return R.reduce(a.dtype, a, #a.dims, function(row)
        return dot(row, v.values)
      end)
    end,
  })
  case("cross", {
    dtypes = R.NUMBERS,
    inputs = function(dtype, dims)
      dims = R.join(dims, { { size = 3, name = "XYZ" } })
      return R.random(dtype, dims), R.random(dtype, { dims[#dims] })
    end,
    want = function(a, b)
      local x, y, z = R.unpack(b.values)
      return R.along(a.dtype, a, #a.dims, 3, function(v)
        return { v[2] * z - v[3] * y, v[3] * x - v[1] * z, v[1] * y - v[2] * x }
      end)
    end,
  })
  case("trace", {
    accepts = function(shape)
      return #shape == 2
    end,
    want = function(a)
      local total = 0
      for i = 1, math.min(a.dims[1].size, a.dims[2].size) do
        total = total + R.at(a, { i, i })
      end
      return R.value(R.wide(a.dtype), total)
    end,
  })
  case("matrix_power", {
    dtypes = { "int32", "int64", "float32", "float64" },
    accepts = function(shape)
      return #shape == 2 and shape[1] == shape[2]
    end,
    args = R.with_arguments(3),
    want = function(a)
      return product(product(a, a), a)
    end,
  })
  case("matmul", { rank = 1, inputs = with_matrix, out = true, want = product })
  case("matmul", {
    label = "by a vector",
    rank = 1,
    inputs = function(dtype, dims)
      return R.random(dtype, dims), R.random(dtype, { dims[#dims] })
    end,
    out = true,
    want = function(a, v)
      return R.reduce(a.dtype, a, #a.dims, function(row)
        return dot(row, v.values)
      end)
    end,
  })
  case("matmul", {
    label = "of two stacks",
    rank = 3,
    inputs = function(dtype, dims)
      return R.random(dtype, dims), R.random(dtype, { dims[1], dims[3], { size = 2, name = "M" } })
    end,
    out = true,
    want = function(a, b)
      return R.build(a.dtype, { a.dims[1], a.dims[2], b.dims[3] }, function(p)
        return dot(R.line(a, 3, { p[1], p[2] }), R.line(b, 2, { p[1], p[3] }))
      end)
    end,
  })
end
