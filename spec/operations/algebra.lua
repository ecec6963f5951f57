local R = require "spec.support.reference"

local function dot(a, b)
  return R.sum(R.map_list(a, function(x, i)
    return x * b[i]
  end))
end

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

return function(case)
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
