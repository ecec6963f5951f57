-- Algebra that is made of products and factorisations.
local check = require "lutensor.base.check"
local common = require "lutensor.operations.common"
local publish = require "lutensor.operations.publish"
local core = require "lutensor.core"
local taping = require "lutensor.base.taping"
local T = core.public

local algebra = {}

local MATRIX = "{..., rows, columns}"
local LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEF"

function algebra.tensordot(a, b, dims_a, dims_b, ...)
  check.no_more("tensordot", ...)
  a, b = common.operand("a", a), common.operand("b", b)
  dims_a = common.places_of("dims_a", a, dims_a)
  dims_b = common.places_of("dims_b", b, dims_b)
  if #dims_a ~= #dims_b then
    common.refuse("dims_a has %d dims, but dims_b has %d", #dims_a, #dims_b)
  end
  local left, right = LETTERS:sub(1, a.ndim), LETTERS:sub(a.ndim + 1, a.ndim + b.ndim)
  local kept = left .. right
  for k, place in ipairs(dims_a) do
    common.check_pair(
      a,
      place,
      b,
      dims_b[k],
      ("of one size in dims %d and %d"):format(place, dims_b[k])
    )
    local own, other = left:sub(place, place), right:sub(dims_b[k], dims_b[k])
    right = right:gsub(other, own)
    kept = kept:gsub("[" .. own .. other .. "]", "")
  end
  return T.einsum(("%s,%s->%s"):format(left, right, kept), a, b)
end

function algebra.vecdot(a, b, dim, ...)
  check.no_more("vecdot", ...)
  a, b = common.operand("a", a), common.operand("b", b)
  if dim == nil then dim = -1 end
  if type(dim) == "number" and dim > 0 then -- a dim of the shape that the two broadcast to
    local from_end = common.dim_of(a.ndim < b.ndim and b or a, dim) - math.max(a.ndim, b.ndim) - 1
    if -from_end > math.min(a.ndim, b.ndim) then
      local message = "shapes %s and %s are aligned at their ends, so only one has dim %s"
      common.refuse(message, common.shape_text(a), common.shape_text(b), check.show(dim))
    end
    dim = from_end
  end
  common.check_pair(
    a,
    common.dim_of(a, dim),
    b,
    common.dim_of(b, dim),
    "of one size along that dim"
  )
  if a.ndim == 1 and b.ndim == 1 then return T.dot(a, b) end
  local dtype = common.promoted(a.dtype, b.dtype)
  if dtype:find "float16" then a = a:to "float32" end
  return common.as((a * b):sum(dim), dtype)
end

function algebra.cross(a, b, ...)
  check.no_more("cross", ...)
  a, b = common.of_rank("a", a, 1, "{..., 3}"), common.of_rank("b", b, 1, "{..., 3}")
  if not (common.are_equal(a:size(-1), 3) and common.are_equal(b:size(-1), 3)) then
    common.refuse(
      "a has shape %s and b has %s, but both must be {..., 3}",
      common.shape_text(a),
      common.shape_text(b)
    )
  end
  common.check_pair(a, a.ndim, b, b.ndim, "{..., 3}")
  local name = common.name_of(a, a.ndim) == "*" and common.name_of(b, b.ndim)
    or common.name_of(a, a.ndim)
  local dtype = common.promoted(a.dtype, b.dtype)
  if dtype:find "float16" then a = a:to "float32" end
  local parts = {}
  for k = 1, 3 do
    local i, j = k % 3 + 1, (k + 1) % 3 + 1
    parts[k] = a:select(-1, i) * b:select(-1, j) - a:select(-1, j) * b:select(-1, i)
  end
  return common.as(T.stack(parts, -1, { name = name }), dtype)
end

---The sums along the last dim. That of a vector is a Lua value.
---@param x any
local function last_sums(x)
  if x.ndim == 1 then return x:sum() end
  return x:sum(-1)
end

function algebra.trace(a, ...)
  check.no_more("trace", ...)
  return last_sums(common.of_rank("a", a, 2, MATRIX):diagonal())
end

---Which singular values stand clear of rounding, by NumPy's rule for the rank.
---@param a any
---@param values any
local function are_significant(a, values)
  local eps = values.dtype == "float64" and 2 ^ -52 or 2 ^ -23
  local share = eps * T.maximum(a:size(-2), a:size(-1))
  return values:gt(values:max(-1, { keepdim = true, empty = 0 }) * share)
end

function algebra.matrix_rank(a, ...)
  check.no_more("matrix_rank", ...)
  a = common.of_rank("a", a, 2, MATRIX)
  local _, work = common.real_dtypes(a.dtype)
  return last_sums(are_significant(a, core.inner.singular_values(common.as(a, work))))
end

function algebra.pinv(a, ...)
  check.no_more("pinv", ...)
  a = common.of_rank("a", a, 2, MATRIX)
  local dtype, work = common.real_dtypes(a.dtype)
  local u, values, vt = core.inner.loose_svd(common.as(a, work))
  local inverses = T.where(are_significant(a, values), 1 / values, 0)
  return common.as((vt:transpose() * inverses:unsqueeze(-2)):matmul(u:transpose()), dtype)
end

---By repeated squaring.
---@param a any With no names on its last two dims.
---@param n integer At least 1.
local function power_of(a, n)
  if n == 1 then return a end
  local root = power_of(a, math.floor(n / 2))
  local square = root:matmul(root)
  return n % 2 == 1 and square:matmul(a) or square
end

function algebra.matrix_power(a, n, ...)
  check.no_more("matrix_power", ...)
  a = common.of_rank("a", a, 2, "{..., n, n}")
  if T.is_batch(n) then error(common.BY_EXAMPLE, 0) end
  if T.is_tensor(n) and n.ndim == 0 then n = n:item() end
  check.that(check.is_whole(n) and math.abs(n) <= 2 ^ 53, "matrix_power", "n", "a whole number", n)
  if not common.are_equal(a:size(-2), a:size(-1)) then
    common.refuse("needs a square matrix, not shape %s", common.shape_text(a))
  end
  if n == 0 then return T.zeros_like(a) + T.eye(a:size(-1), { dtype = a.dtype }) end
  local dtype, work = common.real_dtypes(a.dtype)
  local base = common.renamed(a, { [-2] = "*", [-1] = "*" })
  if n < 0 or a.dtype:find "float" then
    base = common.as(base, work)
  else
    dtype = a.dtype
  end
  local power = common.as(power_of(n < 0 and base:inv() or base, math.abs(n)), dtype)
  if n == 1 then power = power:clone() end
  return a.names and power:rename(a.names) or power
end

local public = publish(algebra)
public.pinv = taping.as_one("pinv", public.pinv)

return public
