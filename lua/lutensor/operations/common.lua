-- What the tensor operations that are written in Lua share. They are made of other operations, and
-- so take batches and names as those do. A size may therefore be a batch, and is compared with T.eq
-- and the like.
local check = require "lutensor.base.check"
local core = require "lutensor.core"
local T = core.public

local common = {}

---What an operation raises if it has one result, and cannot take these batches whole. It is then
---run on each example, so users see this text only if there is none.
common.BY_EXAMPLE = "it cannot take an empty batch there"

local BECOMES_A_TENSOR = { table = true, number = true, boolean = true, cdata = true }

---Ends an operation, which adds its name.
---@param message string A format for the remaining arguments.
---@return any never
function common.refuse(message, ...)
  error(message:format(...), 0)
end

---Whether a test holds, for every example if it is a batch.
---@param test any
---@return boolean
function common.holds(test)
  if type(test) == "boolean" then return test end
  return test.data:all()
end

---For two numbers, either of which may be a batch of them.
---@param a any
---@param b any
---@return boolean
function common.are_equal(a, b)
  if type(a) == "number" and type(b) == "number" then return a == b end
  return common.holds(T.eq(a, b))
end

---@param a any
---@param b any
---@return boolean
function common.is_at_most(a, b)
  if type(a) == "number" and type(b) == "number" then return a <= b end
  return common.holds(T.le(a, b))
end

---@param x any
---@return boolean
function common.is_tensor_or_batch(x)
  return T.is_tensor(x) or T.is_batch(x)
end

---Whether it is a Lua number, or inside T.grad a tensor that stands for one.
---@param x any
---@return boolean
function common.is_number(x)
  return type(x) == "number" or (core.is_weak(x) and T.is_tensor(x))
end

---As `item`, but this has a gradient.
---@param x any Of one float.
function common.as_number(x)
  return x:max()
end

---@param what string The argument.
---@param x any A tensor or a batch; or a list or a number, which becomes a tensor.
function common.operand(what, x)
  if common.is_tensor_or_batch(x) then return x end
  if not BECOMES_A_TENSOR[type(x)] then
    common.refuse("%s must be a tensor, not %s", what, check.show(x))
  end
  return T.tensor(x)
end

---Such as "{row = 2, 3}". Only the message of a single example is ever shown.
---@param x any
---@return string
function common.shape_text(x)
  local parts = {}
  for d, size in ipairs(x.shape) do
    parts[d] = type(size) == "number" and ("%d"):format(size) or "?"
    if x.names and x.names[d] ~= "*" then parts[d] = x.names[d] .. " = " .. parts[d] end
  end
  return "{" .. table.concat(parts, ", ") .. "}"
end

---@param what string The argument.
---@param x any
---@param rank integer The least.
---@param layout string Such as "{..., rows, columns}".
function common.of_rank(what, x, rank, layout)
  x = common.operand(what, x)
  if x.ndim < rank then
    common.refuse("%s must have shape %s, not %s", what, layout, common.shape_text(x))
  end
  return x
end

---@param what string The argument.
---@param x any
function common.vector(what, x)
  x = common.operand(what, x)
  if x.ndim ~= 1 then
    common.refuse("%s must be a vector, not shape %s", what, common.shape_text(x))
  end
  return x
end

---@param what string The argument.
---@param n any
---@return any n A whole number that is not negative, or a batch of those.
function common.count(what, n)
  if T.is_tensor(n) and n.ndim == 0 then n = n:item() end
  if check.is_whole(n) and n >= 0 then return n end
  local is_scalar = (T.is_batch(n) and n.ndim == 0 and n.dtype ~= "bool")
  local is_count = is_scalar and common.holds(T.eq(n % 1, 0)) and common.holds(T.ge(n, 0))
  if not is_count then
    common.refuse("%s must be a whole number, at least 0, not %s", what, check.show(n))
  end
  return n
end

---@param x any
---@param dim any A number, from either end, or a name.
---@return integer place From 1.
function common.dim_of(x, dim)
  x:size(dim) -- which refuses what is no dim of x
  if T.is_tensor(dim) then dim = dim:item() end
  if type(dim) == "number" then return math.floor(dim < 0 and dim + x.ndim + 1 or dim) end
  for place, name in ipairs(x.names or {}) do
    if name == dim then return place end
  end
  return common.refuse("a dim must be a number or a name, not %s", check.show(dim))
end

---@param what string The argument.
---@param x any
---@param dims any One, or a list of distinct ones.
---@return integer[]
function common.places_of(what, x, dims)
  if dims == nil then common.refuse("%s must be a dim or a list of dims, not nil", what) end
  local places, is_listed = {}, {}
  for k, dim in ipairs(type(dims) == "table" and dims or { dims }) do
    places[k] = common.dim_of(x, dim)
    if is_listed[places[k]] then common.refuse("%s lists dim %d twice", what, places[k]) end
    is_listed[places[k]] = true
  end
  return places
end

---@param x any
---@param place integer
---@return string
function common.name_of(x, place)
  return x.names and x.names[place] or "*"
end

---The same elements, with some dims named anew.
---@param x any
---@param changes table<integer, string> By place, from 1 or from the end.
function common.renamed(x, changes)
  local names = {}
  for place = 1, x.ndim do
    names[place] = changes[place] or changes[place - x.ndim - 1] or common.name_of(x, place)
  end
  return x:rename(names)
end

---Refuses to pair two dims unless they have one size, and one name or a wildcard.
---@param a any
---@param a_dim integer
---@param b any
---@param b_dim integer
---@param layout string What the message says that the two must be like.
function common.check_pair(a, a_dim, b, b_dim, layout)
  local own, other = common.name_of(a, a_dim), common.name_of(b, b_dim)
  if own ~= other and own ~= "*" and other ~= "*" then
    common.refuse(
      'shapes %s and %s pair "%s" with "%s"; use rename',
      common.shape_text(a),
      common.shape_text(b),
      own,
      other
    )
  end
  if common.are_equal(a:size(a_dim), b:size(b_dim)) then return end
  common.refuse(
    "shapes %s and %s do not fit; they must be %s",
    common.shape_text(a),
    common.shape_text(b),
    layout
  )
end

---@param x any
---@param dtype string
function common.as(x, dtype)
  if type(x) ~= "userdata" or x.dtype == dtype then return x end
  return x:to(dtype)
end

---The float dtype of a result, and the one to compute it in.
---@param dtype string
---@return string, string
function common.real_dtypes(dtype)
  if dtype == "float32" or dtype == "float16" or dtype == "bfloat16" then
    return dtype, "float32"
  end
  return "float64", "float64"
end

---@param a string
---@param b string
---@return string dtype That those promote to.
function common.promoted(a, b)
  if a == b then return a end
  return T.maximum(T.zeros({ 1 }, { dtype = a }), T.zeros({ 1 }, { dtype = b })).dtype
end

return common
