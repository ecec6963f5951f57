-- An LSTM, written for one sequence. It runs unchanged on a batch of different lengths.
local T = require "lutensor"

local lstm = {}

-- Random weights, with the four gates side by side.
function lstm.new(inputs, width, dtype)
  local function weights(shape)
    return T.randn(shape, { dtype = dtype }) / math.sqrt(width)
  end
  return {
    width = width,
    input = weights { inputs, 4 * width },
    hidden = weights { width, 4 * width },
    bias = weights { 4 * width },
  }
end

-- Gives the hidden state after each step, and the last one.
function lstm.run(model, sequence)
  local function step(state, x)
    local h, c = state[1], state[2]
    local gates = (x:matmul(model.input) + h:matmul(model.hidden) + model.bias):split(model.width)
    c = gates[2]:sigmoid() * c + gates[1]:sigmoid() * gates[3]:tanh()
    h = gates[4]:sigmoid() * c:tanh()
    return { h, c }, h
  end
  local zeros = T.zeros({ model.width }, { dtype = model.bias.dtype })
  local last, outputs = T.scan(step, { zeros, zeros }, sequence)
  return outputs, last[1]
end

if ... == "examples.lstm" then return lstm end

T.seed(1)
local model = lstm.new(3, 4)
local sequences = T.batch { T.randn { 2, 3 }, T.randn { 4, 3 }, T.randn { 1, 3 } }
print "The second sequence alone, and then the whole batch:"
print((lstm.run(model, sequences[2])))
print((lstm.run(model, sequences)))
