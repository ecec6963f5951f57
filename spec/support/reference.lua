-- N-d arrays in plain Lua, written for clarity, to check the library against.
-- An array is {dtype, dims, values}. A dim is {size, name}, and values are in row-major order.
local R = {}

R.unpack = require("lutensor.base.compat").unpack

R.SIGNED = { "int8", "int16", "int32", "int64" }
R.UNSIGNED = { "uint8", "uint16", "uint32", "uint64" }
R.FLOATS = { "float16", "bfloat16", "float32", "float64" }

function R.join(...)
  local all = {}
  for _, list in ipairs { ... } do
    for _, item in ipairs(list) do
      all[#all + 1] = item
    end
  end
  return all
end

R.INTEGERS = R.join(R.SIGNED, R.UNSIGNED)
R.NUMBERS = R.join(R.INTEGERS, R.FLOATS)
R.BITS = R.join({ "bool" }, R.INTEGERS)
R.ALL = R.join({ "bool" }, R.NUMBERS)

function R.is_float(dtype)
  return dtype:find "float" ~= nil
end

function R.real(dtype)
  return R.is_float(dtype) and dtype or "float64"
end

function R.wide(dtype)
  if R.is_float(dtype) then return dtype end
  return dtype:find "^u" and "uint64" or "int64"
end

function R.map_list(list, fn)
  local mapped = {}
  for i, item in ipairs(list) do
    mapped[i] = fn(item, i)
  end
  return mapped
end

-- A copy of a list with `count` items from `position` replaced by the rest.
function R.splice(list, position, count, ...)
  return R.join({ R.unpack(list, 1, position - 1) }, { ... }, { R.unpack(list, position + count) })
end

function R.shape(dims)
  return R.map_list(dims, function(dim)
    return dim.size
  end)
end

function R.numel(dims)
  local count = 1
  for _, dim in ipairs(dims) do
    count = count * dim.size
  end
  return count
end

-- Booleans are kept as 0 and 1. Integers wrap; 64-bit ones are compared as signed, and stay small.
local function converter(dtype)
  local bits = tonumber(dtype:match "%d+" or 1)
  local wraps = not R.is_float(dtype) and bits < 64
  local range = 2 ^ bits
  local lowest = dtype:find "^int" and -range / 2 or 0
  return function(value)
    if type(value) == "boolean" then return value and 1 or 0 end
    if dtype == "bool" then return value ~= 0 and 1 or 0 end
    if wraps then return (value - lowest) % range + lowest end
    return value
  end
end

-- fn gets the position as a list, which it must not keep, and the row-major index.
function R.build(dtype, dims, fn)
  local values, convert = {}, converter(dtype)
  local position = R.map_list(dims, function()
    return 1
  end)
  for i = 1, R.numel(dims) do
    values[i] = convert(fn(position, i))
    for d = #dims, 1, -1 do
      position[d] = position[d] % dims[d].size + 1
      if position[d] > 1 then break end
    end
  end
  return { dtype = dtype, dims = dims, values = values }
end

function R.from_list(dtype, list, name)
  return R.build(dtype, { { size = #list, name = name } }, function(_, i)
    return list[i]
  end)
end

-- A result that the library must give as a Lua value.
function R.value(dtype, value)
  local array = R.build(dtype, {}, function()
    return value
  end)
  array.is_value = true
  return array
end

-- Broadcasts: the position's last entries are used, and dims of size 1 ignore theirs.
function R.at(x, position)
  local index, skipped = 0, #position - #x.dims
  for d, dim in ipairs(x.dims) do
    index = index * dim.size + (dim.size == 1 and 0 or position[skipped + d] - 1)
  end
  return x.values[index + 1]
end

-- Elements of x, at the positions that fn gives for those of the result.
function R.remap(x, dims, fn)
  return R.build(x.dtype, dims, function(position)
    return R.at(x, fn(position))
  end)
end

-- The first operand has the result's dims.
function R.map(dtype, fn, a, b, c)
  return R.build(dtype, a.dims, function(position, i)
    return fn(a.values[i], b and R.at(b, position), c and R.at(c, position))
  end)
end

-- The values along one dim, at a position in the others.
function R.line(x, dim, others)
  local position, line = R.splice(others, dim, 0, 0), {}
  for i = 1, x.dims[dim].size do
    position[dim] = i
    line[i] = R.at(x, position)
  end
  return line
end

function R.reduce(dtype, x, dim, fn)
  return R.build(dtype, R.splice(x.dims, dim, 1), function(position)
    return fn(R.line(x, dim, position))
  end)
end

-- Replaces each line by fn of it, which has `size` values.
function R.along(dtype, x, dim, size, fn)
  local done = {}
  local dims = R.splice(x.dims, dim, 1, { size = size, name = x.dims[dim].name })
  return R.build(dtype, dims, function(position)
    local others = R.splice(position, dim, 1)
    local key = table.concat(others, ",")
    done[key] = done[key] or fn(R.line(x, dim, others))
    return done[key][position[dim]]
  end)
end

function R.fold(list, total, fn)
  for _, value in ipairs(list) do
    total = fn(total, value)
  end
  return total
end

function R.sum(list)
  return R.fold(list, 0, function(total, value)
    return total + value
  end)
end

function R.dot(a, b)
  return R.sum(R.map_list(a, function(x, i)
    return x * b[i]
  end))
end

-- Small values that every dtype of the kind holds exactly; or whole ones from `low` to `high`.
function R.random(dtype, dims, low, high)
  local eighths = R.is_float(dtype) and not low
  low, high = low or -4, high or 4
  if dtype == "bool" or dtype:find "^u" then low = math.max(low, 0) end
  if dtype == "bool" then high = 1 end
  return R.build(dtype, dims, function()
    return eighths and math.random(-32, 32) / 8 or math.random(low, high)
  end)
end

-- Mostly ones, so that a product neither overflows nor is always zero.
function R.factors(dtype, dims)
  local rarity = math.max(3, R.numel(dims) / 4)
  return R.map(dtype, function(x)
    return math.random() * rarity < 1 and x or 1
  end, R.random(dtype, dims, -2, 3))
end

-- For a case whose call has these arguments after its one input.
function R.with_arguments(...)
  local arguments = { ... }
  return function(x)
    return x, R.unpack(arguments)
  end
end

return R
