-- The series operations on a list, each straight from its definition.
local R = require "spec.support.reference"
local order = require "spec.support.order"

local series = {}

local NAN = 0 / 0

function series.running(list, extreme)
  local so_far = list[1]
  return R.map_list(list, function(x)
    so_far = (x ~= x or so_far ~= so_far) and NAN or extreme(so_far, x)
    return so_far
  end)
end

function series.fill_forward(list)
  local latest = NAN
  return R.map_list(list, function(x)
    if x == x then latest = x end
    return latest
  end)
end

function series.shift(list, n, value)
  return R.map_list(list, function(_, i)
    return list[i - n] or value
  end)
end

function series.ewm(list, alpha)
  local mean
  return R.map_list(list, function(x)
    if x == x then mean = mean and alpha * x + (1 - alpha) * mean or x end
    return mean or NAN
  end)
end

local function mean_of(numbers)
  return R.sum(numbers) / #numbers
end

local STATISTICS = {
  sum = R.sum,
  mean = mean_of,
  min = function(numbers)
    return #numbers == 0 and NAN or R.fold(numbers, math.huge, math.min)
  end,
  max = function(numbers)
    return #numbers == 0 and NAN or R.fold(numbers, -math.huge, math.max)
  end,
  std = function(numbers)
    local mean = mean_of(numbers)
    return math.sqrt(mean_of(R.map_list(numbers, function(x)
      return (x - mean) ^ 2
    end)))
  end,
}

function series.rolling(list, statistic, window, min_count)
  return R.map_list(list, function(_, last)
    local numbers = {}
    for i = math.max(1, last - window + 1), last do
      if list[i] == list[i] then numbers[#numbers + 1] = list[i] end
    end
    return #numbers < min_count and NAN or STATISTICS[statistic](numbers)
  end)
end

function series.ranks(list, ties)
  local first, last, dense, own, distinct = {}, {}, {}, {}, 0
  for place, i in ipairs(order.positions(list)) do
    local x = list[i]
    if x ~= x then break end
    if not first[x] then
      distinct = distinct + 1
      first[x], dense[x] = place, distinct
    end
    last[x], own[i] = place, place
  end
  return R.map_list(list, function(x, i)
    if x ~= x then return NAN end
    local by_rule = { min = first[x], max = last[x], dense = dense[x], first = own[i] }
    return by_rule[ties] or (first[x] + last[x]) / 2
  end)
end

return series
