-- T.features: the steps, the encoder that is made of them, and loading what was saved.
--
-- Each folder uses only those before it:
--   reading/     a source as chunks of columns, and the type that each column was fitted on
--   recipe/      derived columns, which are traced, saved as data and run in C
--   statistics/  what steps learn from data, in forms that merge
--   steps/       a module for each step; model/kinds.lua has their interface
--   model/       what an encoder knows, its layout for the C core, and its saved form
--   methods/     the work of an encoder's methods, which encoder.lua makes into a class
local check = require "lutensor.base.check"
local document = require "lutensor.features.document"
local encoder = require "lutensor.features.encoder"
local step_names = require "lutensor.features.step_names"
local steps = require "lutensor.features.model.steps"
local vocab = require "lutensor.features.vocab"

local features = { encoder = encoder.new, vocab = vocab.new }

for _, name in ipairs(step_names) do
  features[name] = function(...)
    return steps.wrap(steps.new(name, ...))
  end
end

---@param path string
---@return userdata encoder Or a vocabulary.
function features.load(path, ...)
  check.no_more("load", ...)
  return document.read(path, { encoder = encoder.restore, vocab = vocab.restore })
end

return features
