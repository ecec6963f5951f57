-- lutensor: tensors, batches and one-hot encoding. This file puts the public table together.
local core = require "lutensor.core"
local format = require "lutensor.format"

local hooks = require "lutensor.hooks"
hooks.library_source = debug.getinfo(1, "S").source:match "^(.*[/\\])init%.lua$"
core.private.set_hooks(hooks)

---@type table<string, any>
local T = { version = "0.1.0" }

for name, fn in pairs(core.public) do
  T[name] = fn
end

for name, fn in pairs(require "lutensor.iterate") do
  T[name] = fn
end

T.frame = require("lutensor.frame").new
T.text = require("lutensor.text").new
T.read_csv = require("lutensor.csv").read

core.methods.rows = T.rows
core.metatable.__tostring = format.tostring

return T
