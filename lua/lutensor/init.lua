-- lutensor: tensors, batches and one-hot encoding. This file puts the public table together.
local core = require "lutensor.core"
local format = require "lutensor.display.tensor"
local scope = require "lutensor.control.scope"
local warning = require "lutensor.base.warning"

local hooks = require "lutensor.ffi.hooks"
hooks.library_source = debug.getinfo(1, "S").source:match "^(.*[/\\])init%.lua$"
hooks.narrow, hooks.outermost = scope.narrow, scope.outermost
hooks.warn, hooks.alias_hint = warning.issue, require("lutensor.base.check").alias_hint
core.private.set_hooks(hooks)

---@type table<string, any>
local T = { version = "0.1.0" }

for _, name in ipairs { "core", "frame.iterate", "control", "io.csv", "io.files", "io.columnar" } do
  local module = require("lutensor." .. name)
  for key, fn in pairs(module.public or module) do
    T[key] = fn
  end
end

require("lutensor.ffi.elements").install()
require "lutensor.frame.describe"
require "lutensor.frame.rows"

T.on_warning = warning.on_warning
T.frame = require("lutensor.frame").new
T.text = require("lutensor.frame.text").new

---Adds functions whose module is loaded on first use, to keep start-up short and the Lua heap
---small.
---@param into table
---@param module string
---@param names string
local function add_lazily(into, module, names)
  for name in names:gmatch "%S+" do
    into[name] = function(...)
      return require(module)[name](...)
    end
  end
  return into
end

T.features =
  add_lazily({}, "lutensor.features", "encoder numeric one_hot ids buckets multi_hot hashed load")
T.plot = add_lazily({}, "lutensor.display.plot", "hist line scatter heatmap")
add_lazily(T, "lutensor.features", "vocab")
add_lazily(T, "lutensor.fuse", "fuse explain")

function T.help(...)
  return require("lutensor.help").text(...)
end

core.methods.rows = T.rows
require("lutensor.base.style").attach(core.metatable, format.draw)

return T
