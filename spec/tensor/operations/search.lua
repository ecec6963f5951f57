local R = require "spec.support.reference"
local order = require "spec.support.order"

local function count(list, test)
  return R.sum(R.map_list(list, function(x)
    return test(x) and 1 or 0
  end))
end

-- Values to look for, and a vector to look in.
local function with_table(prepare)
  return function(dtype, dims)
    local values = R.random(dtype, { { size = 6 } }, 0, 4).values
    return R.random(dtype, dims, -1, 4), R.from_list(dtype, prepare(values))
  end
end

local function swapped(x, keys)
  return keys, x
end

return function(case)
  case("unique", {
    options = { counts = true },
    want = function(x)
      local values, counts = {}, {}
      for _, value in ipairs(order.values(x.values)) do
        if value ~= values[#values] then values[#values + 1] = value end
        counts[#values] = (counts[#values] or 0) + 1
      end
      return R.from_list(x.dtype, values), R.from_list("int64", counts)
    end,
  })
  for _, side in ipairs { "left", "right" } do
    case("searchsorted", {
      label = "on the " .. side,
      inputs = with_table(order.values),
      args = swapped,
      options = { side = side },
      want = function(x, sorted)
        return R.map("int64", function(a)
          return 1
            + count(sorted.values, function(bound)
              return bound < a or (side == "right" and bound == a)
            end)
        end, x)
      end,
    })
  end
  case("index_of", {
    inputs = with_table(R.join),
    args = swapped,
    options = { unknown = "zero" },
    want = function(x, keys)
      local first = {}
      for i = #keys.values, 1, -1 do
        first[keys.values[i]] = i
      end
      return R.map("int64", function(a)
        return first[a] or 0
      end, x)
    end,
  })
  case("nonzero", {
    want = function(x)
      local found = {}
      R.build("bool", x.dims, function(position, i)
        if x.values[i] ~= 0 then found[#found + 1] = R.join(position) end
        return 0
      end)
      return R.build("int64", { { size = #found }, { size = #x.dims } }, function(p)
        return found[p[1]][p[2]]
      end)
    end,
  })
  case("bincount", {
    dtypes = R.NUMBERS,
    inputs = function(dtype, dims)
      return R.random(dtype, dims, 1, 4)
    end,
    args = R.with_arguments(5),
    want = function(ids)
      return R.build("int64", { { size = 5 } }, function(_, id)
        return count(ids.values, function(x)
          return x == id
        end)
      end)
    end,
  })
  local edges = { -2, 0, 0.5, 3 }
  case("histogram", {
    args = R.with_arguments(edges),
    want = function(x)
      local counts = R.build("int64", { { size = 3 } }, function(_, bin)
        return count(x.values, function(a)
          return a >= edges[bin] and (a < edges[bin + 1] or (bin == 3 and a == edges[4]))
        end)
      end)
      return counts, R.from_list("float64", edges)
    end,
  })
end
