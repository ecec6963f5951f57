local R = require "spec.support.reference"

local with = R.with_arguments

local function ids_in(low, high)
  return function(dtype, dims)
    return R.random(dtype, dims, low, high)
  end
end

local function holds(list, value)
  return R.fold(list, false, function(found, item)
    return found or item == value
  end)
end

local function count(list, test)
  return R.fold(list, 0, function(total, item)
    return total + (test(item) and 1 or 0)
  end)
end

local function below(bounds, x, or_equal)
  return count(bounds, function(bound)
    return bound < x or (or_equal and bound == x)
  end)
end

-- Three columns, whatever the case's shape has after its first dim.
local function three_columns(dtype, dims)
  return R.random(dtype, { dims[1], { size = 3 } }, -1, 4)
end

-- `fires(list, x, k)` says whether slot k of a column with this list is set.
local function by_columns(lists, extra, fires)
  local slots = {}
  for column, list in ipairs(lists) do
    for k = 1, #list + extra do
      slots[#slots + 1] = { column = column, k = k }
    end
  end
  return function(x)
    return R.build("float32", { x.dims[1], { size = #slots } }, function(p)
      local slot = slots[p[2]]
      return fires(lists[slot.column], R.at(x, { p[1], slot.column }), slot.k)
    end)
  end
end

local MANY_BOUNDS = {}
for k = 1, 40 do
  MANY_BOUNDS[k] = math.floor(k / 3) / 2 - 2
end

return function(case)
  for _, dtype in ipairs { "float32", "bool", "float16", "int64" } do
    case("one_hot", {
      label = "as " .. dtype,
      dtypes = dtype == "float32" and R.NUMBERS or { "int32" },
      inputs = ids_in(1, 3),
      args = with(3),
      options = { dtype = dtype },
      out = true,
      want = function(ids)
        return R.build(dtype, R.join(ids.dims, { { size = 3 } }), function(p, i)
          return ids.values[math.ceil(i / 3)] == p[#p]
        end)
      end,
    })
  end
  case("one_hot", {
    label = "with every option",
    dtypes = R.NUMBERS,
    inputs = ids_in(0, 3),
    args = with(2),
    options = { base = 0, unknown = "zero", on = 0.5, off = -1 },
    out = true,
    want = function(ids)
      return R.build("float32", R.join(ids.dims, { { size = 2 } }), function(p, i)
        return ids.values[math.ceil(i / 2)] == p[#p] - 1 and 0.5 or -1
      end)
    end,
  })
  case("multi_hot", {
    dtypes = R.NUMBERS,
    rank = 1,
    inputs = ids_in(1, 20),
    args = with(21),
    out = true,
    want = function(ids)
      local others = R.splice(ids.dims, #ids.dims, 1)
      return R.build("float32", R.join(others, { { size = 21 } }), function(p)
        return holds(R.line(ids, #ids.dims, R.splice(p, #p, 1)), p[#p])
      end)
    end,
  })
  case("segment_one_hot", {
    dtypes = R.NUMBERS,
    rank = 1,
    no_expanded = true,
    inputs = function(dtype, dims)
      local lens = R.random(dtype, { dims[1] }, 0, 3)
      return lens, R.random(dtype, { { size = R.sum(lens.values) } }, 1, 5)
    end,
    args = function(lens, ids)
      return lens, ids, 5
    end,
    out = true,
    want = function(lens, ids)
      local runs, used = {}, 0
      for i, length in ipairs(lens.values) do
        runs[i], used = { R.unpack(ids.values, used + 1, used + length) }, used + length
      end
      return R.build("float32", { lens.dims[1], { size = 5 } }, function(p)
        return holds(runs[p[1]], p[2])
      end)
    end,
  })
  case("batch_one_hot", {
    rank = 1,
    inputs = three_columns,
    args = with({ 4, 0, 2 }, { 1, 0, 1, 2.5, -1, 4 }),
    out = true,
    want = by_columns({ { 1, 0, 1, 2.5 }, {}, { -1, 4 } }, 0, function(list, x, k)
      return list[k] == x
    end),
  })
  local bounds = { { 0.5 }, { 0, 1, 1, 3 }, MANY_BOUNDS }
  case("batch_bucket_one_hot", {
    rank = 1,
    inputs = three_columns,
    args = with(bounds),
    out = true,
    want = by_columns(bounds, 1, function(list, x, k)
      return k == 1 + math.floor((below(list, x) + below(list, x, true)) / 2)
    end),
  })
  for closed, list in pairs { left = { -1, 0, 0, 2 }, right = MANY_BOUNDS } do
    case("bucketize", {
      label = "closed on the " .. closed,
      args = with(list),
      options = { closed = closed },
      out = true,
      want = function(x)
        return R.map("int64", function(a)
          return 1 + below(list, a, closed == "left")
        end, x)
      end,
    })
  end
end
