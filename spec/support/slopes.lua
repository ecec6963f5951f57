-- Checks gradients against finite differences, in float64.
local R = require "spec.support.reference"
local T = require "lutensor"
local expect = require "spec.support.expect"

local slopes = {}

local STEP, TOLERANCE = 1e-6, 2e-5

local function is_float(x)
  return type(x) == "number" or (type(x) == "userdata" and x.dtype == "float64")
end

local function total(x)
  return T.is_batch(x) and x.data:sum() or x
end

-- One number for each example, which depends on every finite float of the results, and not
-- linearly.
local function score(results, phase)
  local sum = 0
  for k, y in ipairs(results) do
    if type(y) == "table" then
      sum = sum + score(y, phase + k)
    elseif type(y) == "number" or (type(y) == "userdata" and y.dtype:find "float") then
      y = type(y) == "number" and T.tensor(y) or y:rename()
      local weights = (T.range(y:numel()) + k + phase):sin():reshape(y.shape)
      sum = sum + (T.where(T.isfinite(y), y, 0):asinh() * weights):sum()
    end
  end
  return sum
end

function slopes.total_score(result)
  return total(score({ result }, 0))
end

-- Noise like x, from Lua's own generator.
function slopes.noise(x)
  local generator = T.generator(math.random(1e6))
  local shape = x.shape
  if T.is_batch(x) and x.ndim > 0 then shape[1] = shape[1] + T.batch(T.zeros { #x }) end
  if T.is_batch(x) and x.ndim == 0 then
    return T.batch(T.rand({ #x }, { generator = generator }))
  end
  return T.rand(shape, { generator = generator }) + 0.1
end

local function with(inputs, k, x)
  return R.splice(inputs, k, 1, x)
end

-- Gives a function of the list of inputs.
local function loss_of(fn)
  return function(inputs)
    return score({ fn(R.unpack(inputs)) }, 0)
  end
end

local function check_form(g, x)
  expect.same({ g.dtype, g.names, T.is_batch(g) }, { x.dtype, x.names, T.is_batch(x) })
  expect.same(
    T.is_batch(x) and { g.sizes, g.dims } or g.shape,
    T.is_batch(x) and { x.sizes, x.dims } or x.shape
  )
end

-- Along a random direction of each input that can move. Gives how many those are.
function slopes.check(fn, inputs)
  local loss = loss_of(fn)
  local function whole(own)
    return total(loss(own))
  end
  local gradients, value = T.grad(whole)(inputs)
  expect.same(value, whole(inputs), 1e-9)
  local checked = 0
  for k, x in ipairs(inputs) do
    local direction = is_float(x) and slopes.noise(x)
    local can_move, wanted = pcall(function()
      local above = whole(with(inputs, k, x + STEP * direction))
      return (above - whole(with(inputs, k, x - STEP * direction))) / (2 * STEP)
    end)
    if can_move then
      check_form(gradients[k], x)
      local ok, fault =
        pcall(expect.same, total((gradients[k] * direction):sum()), wanted, TOLERANCE)
      if not ok then error(("input %d: %s"):format(k, fault), 0) end
      checked = checked + 1
    end
  end
  return checked
end

-- The same, for the gradient as a function of the inputs.
function slopes.check_second(fn, inputs)
  local loss = loss_of(fn)
  local gradient = T.grad(function(own)
    return total(loss(own))
  end)
  return slopes.check(function(...)
    local gradients, list = gradient { ... }, {}
    for k = 1, #inputs do
      list[k] = gradients[k] or 0
    end
    return list
  end, inputs)
end

function slopes.per_example_gradient(fn)
  return function(...)
    return (T.grad(loss_of(fn)) { ... })
  end
end

-- With a loss for each example, each gradient must be that of the example alone.
function slopes.check_law(fn, inputs, count)
  local gradient = T.grad(loss_of(fn))
  local together, loss = gradient(inputs)
  for i = 1, T.is_batch(loss) and count or 0 do
    local alone = gradient(R.map_list(inputs, function(x)
      return T.is_batch(x) and x:examples()[i] or x
    end))
    for k = 1, #inputs do
      if alone[k] then expect.same(together[k]:examples()[i], alone[k], 1e-8) end
    end
  end
end

-- Moves the floats off ties and corners, unless fn needs them as they are, as it does ids.
function slopes.shaken(fn, inputs)
  for k, x in ipairs(inputs) do
    local moved = is_float(x) and with(inputs, k, x + 0.03 * slopes.noise(x))
    if moved and pcall(fn, R.unpack(moved)) then inputs = moved end
  end
  return inputs
end

return slopes
