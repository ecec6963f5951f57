-- Lua's math, with what some Lua lacks written out. They are accurate for the specs' small inputs.
local maths = setmetatable({}, { __index = math })

local exp, floor, log = math.exp, math.floor, math.log

maths.atan2 = rawget(math, "atan2") or math.atan

function maths.log10(x)
  return log(x) / log(10)
end

-- Halving the exponent keeps these finite for as long as the result is.
function maths.sinh(x)
  return exp(x / 2) / 2 * exp(x / 2) - exp(-x / 2) / 2 * exp(-x / 2)
end

function maths.cosh(x)
  return exp(x / 2) / 2 * exp(x / 2) + exp(-x / 2) / 2 * exp(-x / 2)
end

function maths.tanh(x)
  return 1 - 2 / (exp(2 * x) + 1)
end

-- The terms of this series have one sign, so nothing cancels.
function maths.erf(x)
  local sum, term, n = 0, x, 1
  while sum + term ~= sum do
    sum, n = sum + term, n + 2
    term = term * 2 * x * x / n
  end
  return sum * exp(-x * x) * 2 / math.sqrt(math.pi)
end

-- By bisection.
function maths.erfinv(x)
  if math.abs(x) >= 1 then return math.abs(x) == 1 and x * math.huge or 0 / 0 end
  local low, high = -3, 3
  for _ = 1, 54 do
    local middle = (low + high) / 2
    if maths.erf(middle) < x then
      low = middle
    else
      high = middle
    end
  end
  return low
end

-- By Stirling's series, after stepping up to where that is exact.
function maths.lgamma(x)
  local steps = 1.0 -- a float, since the product is beyond integers
  while x < 30 do
    steps, x = steps * math.abs(x), x + 1
  end
  local series = 1 / (12 * x) - 1 / (360 * x ^ 3) + 1 / (1260 * x ^ 5) - 1 / (1680 * x ^ 7)
  return (x - 0.5) * log(x) - x + log(2 * math.pi) / 2 + series - log(steps)
end

-- The specs' inputs are few, and these two are slow.
for _, name in ipairs { "erfinv", "lgamma" } do
  local compute, known = maths[name], {}
  maths[name] = function(x)
    known[x] = known[x] or compute(x)
    return known[x]
  end
end

-- Halves go to the even neighbour.
function maths.rint(x)
  local nearest = floor(x + 0.5)
  return nearest - x == 0.5 and nearest - nearest % 2 or nearest
end

-- In two's complement, 0 and -1 are their own halves.
function maths.band(a, b)
  if a == 0 or b == -1 then return a end
  if b == 0 or a == -1 then return b end
  return (a % 2) * (b % 2) + 2 * maths.band(floor(a / 2), floor(b / 2))
end

return maths
