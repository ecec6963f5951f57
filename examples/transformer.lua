-- PyTorch's transformer encoder, written for one sentence and run on a batch with no padding.
--
--   python examples/models.py build
--   lutensor examples/transformer.lua build/transformer.safetensors
local T = require "lutensor"

local HEADS = 4 -- which the weights do not record

local function self_attention(model, layer, x)
  local weights = model[layer .. "self_attn.in_proj_weight"]:unflatten(1, { 3, -1 })
  local biases = model[layer .. "self_attn.in_proj_bias"]:unflatten(1, { 3, -1 })
  local function heads(part)
    return T.nn.linear(x, weights[part], biases[part]):unflatten(2, { HEADS, -1 }):transpose(1, 2)
  end
  return T.nn.attention(heads(1), heads(2), heads(3)):transpose(1, 2):flatten { 2, 3 }
end

local function encoder_layer(model, layer, x)
  local function apply(fn, name, input)
    return fn(input, model[layer .. name .. ".weight"], model[layer .. name .. ".bias"])
  end
  local attended = apply(T.nn.linear, "self_attn.out_proj", self_attention(model, layer, x))
  x = apply(T.nn.layer_norm, "norm1", x + attended)
  local hidden = apply(T.nn.linear, "linear1", x):relu()
  return apply(T.nn.layer_norm, "norm2", x + apply(T.nn.linear, "linear2", hidden))
end

-- Gives a vector for each word. The ids count from 0, as they did in training.
local function encode(model, ids)
  local places = T.embedding(model["places.weight"], T.range(ids:size(1)))
  local x = T.embedding(model["words.weight"], ids, { base = 0 }) + places
  x = encoder_layer(model, "encoder.layers.0.", x)
  return encoder_layer(model, "encoder.layers.1.", x)
end

if ... == "examples.transformer" then return encode end

local model = T.load(assert(arg[1], "usage: transformer.lua MODEL.safetensors"))
local sentences = T.batch({ { 5, 17, 0, 42 }, { 7 }, { 3, 3, 9 } }, { dtype = "int64" })
print(encode(model, sentences):mean(1).data)
