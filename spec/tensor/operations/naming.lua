local R = require "spec.support.reference"
local T = require "lutensor"

-- These results have their names whether or not the input has any.
local function named(x, dims)
  return { dtype = x.dtype, dims = dims, values = x.values, always_named = true }
end

local function with_names(x)
  return x:refine_names { R.unpack({ "A", "B", "C" }, 1, x.ndim) }
end

return function(case)
  case("rename", {
    label = "to nothing",
    want = function(x)
      return named(
        x,
        R.map_list(x.dims, function(dim)
          return { size = dim.size }
        end)
      )
    end,
  })
  case("rename", {
    label = "by a map",
    rank = 1,
    args = function(x)
      return with_names(x), { A = "Z" }
    end,
    want = function(x)
      return named(x, R.splice(x.dims, 1, 1, { size = x.dims[1].size, name = "Z" }))
    end,
  })
  case("refine_names", {
    rank = 1,
    args = function(x)
      return with_names(x):rename { A = "*" }, { "Z", "..." }
    end,
    want = function(x)
      return named(x, R.splice(x.dims, 1, 1, { size = x.dims[1].size, name = "Z" }))
    end,
  })

  case("unsqueeze", {
    label = "with a name",
    dtypes = { "float32" },
    args = function(x)
      return with_names(x), -1
    end,
    options = { name = "Z" },
    want = function(x)
      return named(x, R.join(x.dims, { { size = 1, name = "Z" } }))
    end,
  })
  case("flatten", {
    label = "with a name",
    dtypes = { "float32" },
    rank = 1,
    options = { name = "Z" },
    want = function(x)
      return named(x, { { size = #x.values, name = "Z" } })
    end,
  })

  local function first_dim_last(x)
    local dims = R.join(R.splice(x.dims, 1, 1), { { size = 1, name = "Z" }, x.dims[1] })
    return named(
      R.remap(x, dims, function(p)
        return R.join({ p[#p] }, R.splice(p, #p - 1, 2))
      end),
      dims
    )
  end
  case("align_to", {
    rank = 1,
    args = function(x)
      return with_names(x), { "...", "Z", "A" }
    end,
    want = first_dim_last,
  })
  case("align_as", {
    rank = 1,
    args = function(x)
      local names = R.join({ R.unpack({ "B", "C" }, 1, x.ndim - 1) }, { "Z", "A" })
      return with_names(x), T.zeros(T.full({ #names }, 2):totable(), { names = names })
    end,
    want = first_dim_last,
  })
end
