-- The operations that move or repeat dims and positions.
local R = require "spec.support.reference"

local function resized(x, dim, size)
  return R.splice(x.dims, dim, 1, { size = size, name = x.dims[dim].name })
end

-- Where each mode of padding finds the position i, which may lie outside 1 to size.
local SOURCES = {}

function SOURCES.edge(i, size)
  return math.max(1, math.min(i, size))
end

function SOURCES.wrap(i, size)
  return (i - 1) % size + 1
end

function SOURCES.reflect(i, size)
  while size > 1 and (i < 1 or i > size) do
    i = i < 1 and 2 - i or 2 * size - i
  end
  return SOURCES.edge(i, size)
end

return function(case)
  case("movedim", {
    rank = 1,
    args = R.with_arguments(1, -1),
    want = function(x)
      return R.remap(x, R.join(R.splice(x.dims, 1, 1), { x.dims[1] }), function(p)
        return R.join({ p[#p] }, R.splice(p, #p, 1))
      end)
    end,
  })
  case("diagonal", {
    rank = 2,
    args = R.with_arguments(1),
    want = function(x)
      local rows, columns = R.unpack(x.dims, #x.dims - 1)
      local size = math.max(0, math.min(rows.size, columns.size - 1))
      return R.remap(x, R.splice(x.dims, #x.dims - 1, 2, { size = size }), function(p)
        return R.join(p, { p[#p] + 1 })
      end)
    end,
  })
  case("meshgrid", {
    no_method = true,
    accepts = function(shape)
      return #shape == 1
    end,
    inputs = function(dtype, dims)
      return R.random(dtype, dims), R.random(dtype, { { size = 2, name = "M" } })
    end,
    want = function(a, b)
      local function grid(vector, dim)
        return R.remap(vector, { a.dims[1], b.dims[1] }, function(p)
          return { p[dim] }
        end)
      end
      return grid(a, 1), grid(b, 2)
    end,
  })
  case("repeat_interleave", {
    rank = 1,
    args = R.with_arguments(2, -1),
    want = function(x)
      return R.remap(x, resized(x, #x.dims, 2 * x.dims[#x.dims].size), function(p)
        return R.splice(p, #p, 1, math.ceil(p[#p] / 2))
      end)
    end,
  })
  case("repeat_interleave", {
    label = "by counts",
    rank = 1,
    inputs = function(dtype, dims)
      return R.random(dtype, dims), R.random("int32", { dims[1] }, 0, 2)
    end,
    want = function(x, counts)
      local sources = {}
      for i, count in ipairs(counts.values) do
        for _ = 1, count do
          sources[#sources + 1] = i
        end
      end
      return R.remap(x, resized(x, 1, #sources), function(p)
        return R.splice(p, 1, 1, sources[p[1]])
      end)
    end,
  })
  for mode, source in pairs(SOURCES) do
    case("pad", {
      label = "by " .. mode,
      dtypes = { "bool", "int32", "float32" },
      accepts = function(shape)
        return #shape > 0 and shape[1] > 0
      end,
      args = R.with_arguments(1, 5, 2),
      options = { mode = mode },
      want = function(x)
        local size = x.dims[1].size
        return R.remap(x, resized(x, 1, size + 7), function(p)
          return R.splice(p, 1, 1, source(p[1] - 5, size))
        end)
      end,
    })
  end
  case("index_add_", {
    dtypes = R.NUMBERS,
    accepts = function(shape)
      return #shape > 0 and shape[1] > 0
    end,
    inputs = function(dtype, dims)
      local slices = R.splice(dims, 1, 1, { size = 3, name = dims[1].name })
      return R.random(dtype, dims), R.random(dtype, slices)
    end,
    args = function(x, src)
      return x, 1, { 1, 1, 1 }, src
    end,
    want = function(x, src)
      return R.build(x.dtype, x.dims, function(p)
        return R.at(x, p) + (p[1] == 1 and R.sum(R.line(src, 1, R.splice(p, 1, 1))) or 0)
      end)
    end,
  })
end
