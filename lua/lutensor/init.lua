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

for _, module in ipairs { core.public, (require "lutensor.iterate"), (require "lutensor.control") } do
  for name, fn in pairs(module) do
    T[name] = fn
  end
end

T.frame = require("lutensor.frame").new
T.text = require("lutensor.text").new
T.read_csv = require("lutensor.csv").read

core.methods.rows = T.rows
core.metatable.__tostring = format.tostring

return T
