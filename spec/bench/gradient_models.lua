-- The losses of gradient_models.py. With `lens`, x and y come as batches.
local T = require "lutensor"
local cnn = require "examples.cnn"
local lstm = require "examples.lstm"
local transformer = require "examples.transformer"
local linear = T.nn.linear

local function cross_entropy(logits, ids)
  return T.nn.cross_entropy(logits, ids, { base = 0 })
end

local losses = {}

function losses.mlp(p, x, y)
  return cross_entropy(linear(linear(x, p.w1, p.b1):relu(), p.w2, p.b2), y):mean()
end
losses.small_mlp = losses.mlp

function losses.embedding_bag(p, ids, y)
  return cross_entropy(linear(T.embedding(p.table, ids, { base = 0 }):mean(1), p.w), y).data:mean()
end

function losses.sixteen_elements(p)
  local earlier, later = p.x[{ { 1, -2 } }], p.x[{ { 2, -1 } }]
  return (100 * (later - earlier ^ 2) ^ 2 + (1 - earlier) ^ 2):sum()
end

function losses.lstm(p, x)
  local model = { input = p.input, hidden = p.hidden, bias = p.bias, width = #p.hidden }
  return lstm.run(model, x):square():sum().data:mean()
end

function losses.per_example(p, x, y)
  return cross_entropy(linear(linear(x, p.w1, p.b1):tanh():mean(1), p.w2), y)
end

function losses.cnn(p, x, y)
  return cross_entropy(cnn(p, x), y):mean()
end

function losses.transformer(p, ids)
  return transformer(p, ids):sin():sum().data:mean()
end

-- Gives a function that takes a step, and one that saves its gradients.
return function(name, folder)
  local params, data =
    T.load(folder .. "/params.safetensors"), T.load(folder .. "/data.safetensors")
  local x = data.lens and T.batch_from_packed(data.x, data.lens) or data.x
  local y = data.lens and data.y and T.batch(data.y) or data.y
  local gradient = T.grad(losses[name])
  local function step()
    return T.eval((gradient(params, x, y)))
  end
  local function save()
    local gradients = step()
    for key, g in pairs(gradients) do
      gradients[key] = T.is_batch(g) and g.data or g
    end
    T.save(folder .. "/gradients.safetensors", gradients)
  end
  return step, save
end
