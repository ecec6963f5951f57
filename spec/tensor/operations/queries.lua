local R = require "spec.support.reference"
local T = require "lutensor"

local function integer(fn)
  return function(x)
    return R.value("int64", fn(x))
  end
end

return function(case)
  case("size", {
    rank = 1,
    args = R.with_arguments(-1),
    want = integer(function(x)
      return x.dims[#x.dims].size
    end),
  })
  case("numel", {
    want = integer(function(x)
      return #x.values
    end),
  })
  case("ndim_legacy_no_scalars", {
    want = integer(function(x)
      return #x.dims == 0 and 1 or #x.dims
    end),
  })
  case("ndim_legacy_all", {
    want = integer(function(x)
      if #x.values == 0 then return 0 end
      return math.max(#x.dims, 1)
    end),
  })
  case("item", {
    accepts = function(shape)
      return #shape == 0 or (#shape == 1 and shape[1] == 1)
    end,
    want = function(x)
      return R.value(x.dtype, x.values[1])
    end,
  })
  case("is_contiguous", {
    label = "after contiguous",
    args = T.contiguous,
    want = function()
      return R.value("bool", true)
    end,
  })
  case("has_names", {
    label = "after reshape",
    args = function(x)
      return x:reshape { -1 }
    end,
    want = function()
      return R.value("bool", false)
    end,
  })
end
