-- Turns reference arrays into tensors, in each layout that strides can give, and compares results.
local R = require "spec.support.reference"
local T = require "lutensor"
local expect = require "spec.support.expect"

local layouts = {}

local function reversed_dims(x)
  local order = {}
  for d = 1, x.ndim do
    order[d] = x.ndim + 1 - d
  end
  return x:permute(order)
end

layouts.arrange = {
  contiguous = function(x)
    return x
  end,
  transposed = function(x)
    return reversed_dims(reversed_dims(x):contiguous())
  end,
  reversed = function(x)
    return x:flip(-1):contiguous():flip(-1)
  end,
  stepped = function(x)
    return T.stack({ T.ones_like(x), x }, -1):select(-1, 2)
  end,
  expanded = function(x)
    return x:narrow(1, 1, math.min(#x, 1)):expand(x.shape)
  end,
}

-- An expanded tensor has every row the same.
function layouts.with_equal_rows(x)
  if #x.dims == 0 then return x end
  return R.remap(x, x.dims, function(position)
    return R.splice(position, 1, 1, 1)
  end)
end

function layouts.names_of(array)
  local any = false
  local names = R.map_list(array.dims, function(dim)
    any = any or dim.name ~= nil
    return dim.name or "*"
  end)
  return any and names or nil
end

function layouts.tensor(array, layout, named)
  local options = { dtype = array.dtype, names = named and layouts.names_of(array) or nil }
  local x = T.from_data(R.shape(array.dims), array.values, options)
  return x.ndim > 0 and layouts.arrange[layout](x) or x
end

layouts.TOLERANCE = { float16 = 4e-3, bfloat16 = 3e-2, float32 = 3e-5, float64 = 1e-11 }

local function values_of(x)
  return x:reshape({ x:numel() }):to(R.is_float(x.dtype) and "float64" or "int64"):totable()
end

-- The reference computes in doubles. In float16, a value rounds to infinity from this size on.
local function overflowed(value)
  return math.abs(value) >= 65520 and value * math.huge or value
end

-- `want` is a reference array, or a list of them.
function layouts.compare(got, want, named)
  if not want.dims then
    expect.same(#got, #want)
    for i, part in ipairs(want) do
      layouts.compare(got[i], part, named)
    end
    return
  end
  if want.is_value then
    assert(type(got) ~= "userdata", "got a tensor in place of a Lua value")
    expect.same(type(got) == "boolean", want.dtype == "bool")
    got = T.tensor(got, { dtype = want.dtype })
  end
  expect.same({ got.dtype, got.shape }, { want.dtype, R.shape(want.dims) })
  local names = (named or want.always_named) and layouts.names_of(want) or nil
  expect.same({ got.names, got:has_names() }, { names, names ~= nil })
  local values = want.dtype == "float16" and R.map_list(want.values, overflowed) or want.values
  expect.same(values_of(got), values, layouts.TOLERANCE[want.dtype])
end

return layouts
