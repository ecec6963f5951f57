-- Sorting in plain Lua.
local R = require "spec.support.reference"

local order = {}

-- The positions of a list's values in order: stable, and with NaN last either way.
function order.positions(list, descending)
  local positions = R.map_list(list, function(_, i)
    return i
  end)
  table.sort(positions, function(i, j)
    local a, b = list[i], list[j]
    if a == b or (a ~= a and b ~= b) then return i < j end
    if a ~= a or b ~= b then return b ~= b end
    return (a > b) == (descending == true)
  end)
  return positions
end

function order.values(list, descending)
  return R.map_list(order.positions(list, descending), function(i)
    return list[i]
  end)
end

function order.quantile(list, q)
  if #list == 0 then return 0 / 0 end
  local sorted, place = order.values(list), 1 + q * (#list - 1)
  local low, high = sorted[math.floor(place)], sorted[math.ceil(place)]
  return low + (high - low) * (place % 1)
end

return order
