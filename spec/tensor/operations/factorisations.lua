-- A factorisation is not unique, so each is checked by what its factors multiply back to.
local R = require "spec.support.reference"
local T = require "lutensor"

local function is_matrix(shape)
  return #shape == 2
end

local function is_square(shape)
  return #shape == 2 and shape[1] == shape[2]
end

-- Symmetric, with a diagonal that outweighs the rest: positive definite, and well conditioned.
local function definite(dtype, dims)
  local random = R.random(dtype, dims, 0, 1)
  local a = R.build(dtype, dims, function(p)
    if #p < 2 or p[1] == p[2] then return 6 end
    return R.at(random, { math.min(p[1], p[2]), math.max(p[1], p[2]) }) or 0
  end)
  return a, R.random(dtype, { dims[1] })
end

local function minor(a, row, column)
  local size = { size = a.dims[1].size - 1 }
  return R.remap(a, { size, size }, function(p)
    return { p[1] + (p[1] >= row and 1 or 0), p[2] + (p[2] >= column and 1 or 0) }
  end)
end

local function determinant(a)
  local total = a.dims[1].size == 0 and 1 or 0
  for column = 1, a.dims[1].size do
    total = total + (-1) ^ (column + 1) * a.values[column] * determinant(minor(a, 1, column))
  end
  return total
end

local function inverse(a)
  return R.build(R.real(a.dtype), { a.dims[2], a.dims[1] }, function(p)
    return (-1) ^ (p[1] + p[2]) * determinant(minor(a, p[2], p[1])) / determinant(a)
  end)
end

local function solution(a, b)
  return R.reduce(R.real(a.dtype), inverse(a), 2, function(row)
    return R.sum(R.map_list(row, function(x, i)
      return x * b.values[i]
    end))
  end)
end

local function first(a)
  return a
end

local function as_real(a)
  return R.map(R.real(a.dtype), first, a)
end

return function(case)
  local function square_case(name, details)
    details.accepts, details.inputs = is_square, definite
    details.dtypes, details.no_expanded = details.dtypes or R.NUMBERS, true
    case(name, details)
  end
  local precise = R.join(R.INTEGERS, { "float32", "float64" })

  square_case("solve", { want = solution })
  square_case("lstsq", { want = solution })
  square_case("pinv", { dtypes = precise, args = first, want = inverse })
  square_case("matrix_rank", {
    args = first,
    want = function(a)
      return R.value("int64", a.dims[1].size)
    end,
  })
  square_case("slogdet", {
    args = first,
    want = function(a)
      return R.value(R.real(a.dtype), 1), R.value(R.real(a.dtype), math.log(determinant(a)))
    end,
  })
  square_case("eig", {
    dtypes = precise,
    args = first,
    call = function(a)
      local values, vectors = T.eig(a)
      local real = vectors:select(-1, 1):rename()
      local product = (real * values:select(-1, 1):rename()):matmul(real:inv())
      return a.names and product:rename(a.names) or product
    end,
    want = as_real,
  })
  square_case("inv", { args = first, want = inverse })
  square_case("det", {
    args = first,
    want = function(a)
      return R.value(R.real(a.dtype), determinant(a))
    end,
  })
  square_case("cholesky", {
    dtypes = precise,
    want = as_real,
    call = function(a)
      local lower = a:cholesky():tril()
      local names = a.names or { "*", "*" }
      return lower:rename({ names[1], "*" }):matmul(lower:transpose():rename { "*", names[2] })
    end,
  })
  square_case("eigh", {
    dtypes = precise,
    want = as_real,
    call = function(a)
      local values, vectors = a:eigh()
      return (vectors * values):matmul(vectors:transpose():rename { "*", a.names and "B" or "*" })
    end,
  })
  case("qr", {
    dtypes = precise,
    accepts = is_matrix,
    want = as_real,
    call = function(a)
      local q, r = a:qr()
      return T.matmul(q, r:triu())
    end,
  })
  case("svd", {
    dtypes = precise,
    accepts = function(shape)
      return is_matrix(shape) and shape[1] < 100
    end,
    want = as_real,
    call = function(a)
      local u, s, vt = a:svd()
      return T.matmul(u * s, vt)
    end,
  })
end
