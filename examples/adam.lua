-- Adam, for a table of tensors. lutensor has no optimiser classes, since this is all that one
-- takes.
local T = require "lutensor"

-- Gives a function that takes the gradients, and moves the parameters in place.
local function adam(params, rate)
  local means, squares, steps = {}, {}, 0
  return function(gradients)
    steps = steps + 1
    for name, g in pairs(gradients) do
      means[name] = T.eval(0.9 * (means[name] or 0) + 0.1 * g)
      squares[name] = T.eval(0.999 * (squares[name] or 0) + 0.001 * g * g)
      local spread = (squares[name] / (1 - 0.999 ^ steps)):sqrt() + 1e-8
      params[name]:sub_(rate / (1 - 0.9 ^ steps) * means[name] / spread)
    end
  end
end

if ... == "examples.adam" then return adam end

-- A logistic regression finds the weights that its data was made with.
T.seed(1)
local x = T.randn { 5000, 3 }
local y = T.bernoulli(x:matmul({ 2, -1, 0 }):sigmoid())
local params = { w = T.zeros { 3 } }
local update = adam(params, 0.1)
local gradient = T.grad(function(p)
  local logits = x:matmul(p.w)
  return (T.logaddexp(logits, 0) - y * logits):mean()
end)
for _ = 1, 200 do
  update((gradient(params)))
end
print(("weights: %.1f, %.1f, %.1f"):format(params.w[1], params.w[2], math.abs(params.w[3])))
