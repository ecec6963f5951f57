-- A small convolutional network from PyTorch, for images of {1, 28, 28} with any leading dims.
--
--   python examples/models.py build
--   lutensor examples/cnn.lua build/cnn.safetensors
local T = require "lutensor"

local function logits_of(model, images)
  local function convolve(name, x)
    return T.nn.conv2d(x, model[name .. ".weight"], model[name .. ".bias"], { padding = 1 }):relu()
  end
  local x = T.nn.max_pool2d(convolve("conv1", images), 2)
  x = T.nn.avg_pool2d(convolve("conv2", x), 2)
  return T.nn.linear(x:flatten { -3, -2, -1 }, model["classes.weight"], model["classes.bias"])
end

if ... == "examples.cnn" then return logits_of end

local model = T.load(assert(arg[1], "usage: cnn.lua MODEL.safetensors"))
print(logits_of(model, T.rand({ 3, 1, 28, 28 }, { dtype = "float32" })):softmax())
