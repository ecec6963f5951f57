-- The count, mean, spread and range of a stream of numbers, in a form that merges.
local moments = {}

---@class lutensor.Moments
---@field count number
---@field mean number
---@field squares number The sum of the squared distances from the mean.
---@field min number? Absent while the count is 0.
---@field max number?

---What saved moments must be like.
moments.FORM =
  { count = "count", mean = "number", squares = "number", min = "number?", max = "number?" }

local SMALLEST_VARIANCE = 2 ^ -960 -- below which squares have lost digits

---@return lutensor.Moments
function moments.start()
  return { count = 0, mean = 0, squares = 0 }
end

---@param x any A float64 vector that is not empty.
---@param needs_squares boolean If not, they are left at 0.
---@return lutensor.Moments
function moments.of(x, needs_squares)
  local new = { count = #x, mean = x:mean(), squares = 0, min = x:min(), max = x:max() }
  if needs_squares then new.squares = x:var() * #x end
  return new
end

---By Chan's rule, in which a large mean does not swamp a small spread.
---@param into lutensor.Moments
---@param other lutensor.Moments
function moments.absorb(into, other)
  if other.count == 0 then return end
  local count = into.count + other.count + 0.0
  local shift = other.mean - into.mean
  local squares_between = 0
  if into.count > 0 then squares_between = shift * shift * (into.count / count * other.count) end
  into.squares = into.squares + other.squares + squares_between
  into.mean = into.mean + shift * (other.count / count)
  into.count = count
  into.min = math.min(into.min or math.huge, other.min)
  into.max = math.max(into.max or -math.huge, other.max)
end

---@param of lutensor.Moments
---@return number
function moments.range(of)
  if of.count == 0 then return 0 end
  return of.max - of.min
end

---The standard deviation; or infinity, if it is too small to be trusted.
---@param of lutensor.Moments
---@return number
function moments.deviation(of)
  local variance = of.squares / of.count
  if variance < SMALLEST_VARIANCE then return math.huge end
  return math.sqrt(variance)
end

return moments
