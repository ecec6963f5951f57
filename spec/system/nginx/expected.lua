-- Prints what `transform` makes of each row of a file: the features and the score, in hexadecimal.
--
--   lutensor spec/system/nginx/expected.lua FOLDER FILE.csv
local T = require "lutensor"

local folder, path = arg[1], arg[2]
local model = T.load(folder .. "/model.safetensors")

for _, features in T.features.load(folder .. "/encoder.json"):transform(path):rows() do
  for _, feature in ipairs(features:totable()) do
    io.write(("%a "):format(feature))
  end
  print(("%a"):format(features:dot(model.weights) + model.bias:item()))
end
