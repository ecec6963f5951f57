local R = require "spec.support.reference"

local with = R.with_arguments

local function resized(x, dim, size)
  return R.splice(x.dims, dim, 1, { size = size, name = x.dims[dim].name })
end

local function in_dims(x, dims)
  return { dtype = x.dtype, dims = dims, values = x.values }
end

-- `size` positions of a dim, where fn gives the source's for each.
local function along(x, dim, size, fn)
  return R.remap(x, resized(x, dim, size), function(p)
    return R.splice(p, dim, 1, fn(p[dim]))
  end)
end

local function narrowed(x, dim, from, length)
  return along(x, dim, length, function(i)
    return from + i - 1
  end)
end

local function selected(x, dim, i)
  return R.remap(x, R.splice(x.dims, dim, 1), function(p)
    return R.splice(p, dim, 0, i)
  end)
end

local function swapped(x, a, b)
  local function swap(list)
    return R.splice(R.splice(list, a, 1, list[b]), b, 1, list[a])
  end
  return R.remap(x, swap(x.dims), swap)
end

local function first_size(least)
  return function(shape)
    return #shape > 0 and shape[1] >= least
  end
end

return function(case)
  case("reshape", {
    args = with { 1, -1 },
    want = function(x)
      return in_dims(x, { { size = 1 }, { size = #x.values } })
    end,
  })
  case("flatten", {
    want = function(x)
      return in_dims(x, #x.dims == 1 and x.dims or { { size = #x.values } })
    end,
  })
  case("flatten", {
    label = "of two dims, out of order",
    rank = 2,
    args = with { 2, 1 },
    want = function(x)
      local merged = { size = x.dims[1].size * x.dims[2].size }
      return in_dims(swapped(x, 1, 2), R.splice(x.dims, 1, 2, merged))
    end,
  })
  case("unflatten", {
    accepts = function(shape)
      return #shape > 0 and shape[1] % 3 == 0
    end,
    args = with(1, { 3, -1 }),
    want = function(x)
      return in_dims(x, R.splice(x.dims, 1, 1, { size = 3 }, { size = x.dims[1].size / 3 }))
    end,
  })
  case("squeeze", {
    want = function(x)
      return in_dims(
        x,
        R.fold(x.dims, {}, function(kept, dim)
          return dim.size == 1 and kept or R.join(kept, { dim })
        end)
      )
    end,
  })
  case("unsqueeze", {
    args = with(-1),
    want = function(x)
      return in_dims(x, R.join(x.dims, { { size = 1 } }))
    end,
  })
  case("transpose", {
    rank = 2,
    want = function(x)
      return swapped(x, #x.dims - 1, #x.dims)
    end,
  })
  case("permute", {
    rank = 3,
    args = with { 3, 1, 2 },
    want = function(x)
      return swapped(swapped(x, 1, 3), 2, 3)
    end,
  })
  case("expand", {
    args = function(x)
      return x, R.join({ 2 }, x.shape)
    end,
    want = function(x)
      return R.build(x.dtype, R.join({ { size = 2 } }, x.dims), function(p)
        return R.at(x, p)
      end)
    end,
  })
  case("select", {
    accepts = first_size(2),
    args = with(1, -2),
    want = function(x)
      return selected(x, 1, x.dims[1].size - 1)
    end,
  })
  case("narrow", {
    accepts = first_size(3),
    args = with(1, 2, 2),
    want = function(x)
      return narrowed(x, 1, 2, 2)
    end,
  })
  case("truncate", {
    rank = 1,
    args = with(3),
    options = { keep = "last" },
    want = function(x)
      local length = math.min(3, x.dims[1].size)
      return narrowed(x, 1, x.dims[1].size - length + 1, length)
    end,
  })
  case("flip", {
    rank = 1,
    args = with(1),
    want = function(x)
      return along(x, 1, x.dims[1].size, function(i)
        return x.dims[1].size + 1 - i
      end)
    end,
  })
  case("unfold", {
    accepts = first_size(3),
    args = with(1, 3, 2),
    want = function(x)
      local windows = resized(x, 1, math.floor((x.dims[1].size - 3) / 2) + 1)
      return R.remap(x, R.join(windows, { { size = 3 } }), function(p)
        return R.splice(R.splice(p, #p, 1), 1, 1, 2 * (p[1] - 1) + p[#p])
      end)
    end,
  })
  case("split", {
    rank = 1,
    args = with(2, -1),
    want = function(x)
      local parts, size = {}, x.dims[#x.dims].size
      for from = 1, size, 2 do
        parts[#parts + 1] = narrowed(x, #x.dims, from, math.min(2, size - from + 1))
      end
      return parts
    end,
  })
  case("unbind", {
    rank = 1,
    want = function(x)
      local rows = {}
      for i = 1, x.dims[1].size do
        rows[i] = selected(x, 1, i)
      end
      return rows
    end,
  })
  case("slice", {
    rank = 1,
    args = with { { -1, 2, step = -2 } },
    want = function(x)
      return along(x, 1, math.floor(x.dims[1].size / 2), function(i)
        return x.dims[1].size + 2 - 2 * i
      end)
    end,
  })
  case("slice", {
    label = "by a mask",
    rank = 1,
    inputs = function(dtype, dims)
      return R.random(dtype, dims), R.random("bool", { dims[1] })
    end,
    want = function(x, mask)
      local kept = {}
      for i, flag in ipairs(mask.values) do
        if flag == 1 then kept[#kept + 1] = i end
      end
      return along(x, 1, #kept, function(i)
        return kept[i]
      end)
    end,
  })
  case("index_select", {
    accepts = function(shape)
      return #shape > 0 and shape[#shape] >= 2
    end,
    args = with(-1, { 2, -1, 2 }),
    want = function(x)
      return along(x, #x.dims, 3, function(i)
        return i == 2 and x.dims[#x.dims].size or 2
      end)
    end,
  })
  case("roll", {
    rank = 1,
    args = with(-4, 1),
    want = function(x)
      return along(x, 1, x.dims[1].size, function(i)
        return (i + 3) % x.dims[1].size + 1
      end)
    end,
  })
  case("tile", {
    rank = 1,
    args = with { 3 },
    want = function(x)
      local size = x.dims[#x.dims].size
      return along(x, #x.dims, 3 * size, function(i)
        return (i - 1) % size + 1
      end)
    end,
  })
end
