-- lutensor: tensors, batches and one-hot encoding. This file puts the public table together.
local core = require "lutensor.core"
local format = require "lutensor.format"
local scope = require "lutensor.scope"

local hooks = require "lutensor.hooks"
hooks.library_source = debug.getinfo(1, "S").source:match "^(.*[/\\])init%.lua$"
hooks.narrow, hooks.outermost = scope.narrow, scope.outermost
core.private.set_hooks(hooks)

---@type table<string, any>
local T = { version = "0.1.0" }

for _, name in ipairs { "core", "iterate", "control", "csv", "files", "columnar", "fuse" } do
  local module = require("lutensor." .. name)
  for key, fn in pairs(module.public or module) do
    T[key] = fn
  end
end

require "lutensor.describe"
require "lutensor.frame_rows"

T.frame = require("lutensor.frame").new
T.text = require("lutensor.text").new
T.features = require "lutensor.features"
T.vocab = require("lutensor.features.vocab").new

-- Loaded on first use, to keep start-up short.
T.plot = {}
for _, name in ipairs { "hist", "line", "scatter", "heatmap" } do
  T.plot[name] = function(...)
    return require("lutensor.plot")[name](...)
  end
end

core.methods.rows = T.rows
require("lutensor.style").attach(core.metatable, format.draw)

return T
