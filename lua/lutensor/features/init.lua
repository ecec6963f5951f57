-- T.features: the steps, the encoder that is made of them, and loading what was saved.
local check = require "lutensor.base.check"
local document = require "lutensor.features.document"
local encoder = require "lutensor.features.encoder"
local saved = require "lutensor.features.saved"
local steps = require "lutensor.features.steps"
local vocab = require "lutensor.features.vocab"

require "lutensor.features.explain"
require "lutensor.features.transform"
require "lutensor.features.unknowns"

local features = { encoder = encoder.new, vocab = vocab.new }

for name in pairs(steps.kinds) do
  features[name] = function(...)
    return steps.wrap(steps.new(name, ...))
  end
end

---@param path string
---@return userdata encoder Or a vocabulary.
function features.load(path, ...)
  check.no_more("load", ...)
  return document.read(path, { encoder = saved.restore, vocab = vocab.restore })
end

return features
