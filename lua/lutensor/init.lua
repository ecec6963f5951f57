-- lutensor: tensors, batches and one-hot encoding. This file puts the library together. No other
-- module changes anything by being loaded.
local arrow = require "lutensor.io.arrow"
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local describe = require "lutensor.frame.describe"
local formats = require "lutensor.io.formats"
local frame = require "lutensor.frame"
local hooks = require "lutensor.ffi.hooks"
local scope = require "lutensor.control.scope"
local style = require "lutensor.base.style"
local text = require "lutensor.frame.text"
local warning = require "lutensor.base.warning"
local pairs = compat.pairs

---@param into table
---@param functions table<string, function>
local function add(into, functions)
  for name, fn in pairs(functions) do
    into[name] = fn
  end
end

---Adds functions whose module is loaded on first use, to keep start-up short and the Lua heap
---small.
---@param into table
---@param module string
---@param names string[]
local function add_lazily(into, module, names)
  for _, name in ipairs(names) do
    into[name] = function(...)
      return require(module)[name](...)
    end
  end
end

-- What the C core calls back for.
hooks.library_source = debug.getinfo(1, "S").source:match "^(.*[/\\])init%.lua$"
hooks.narrow = scope.narrow
hooks.outermost = scope.outermost
hooks.warn = warning.issue
hooks.alias_hint = check.alias_hint
core.private.set_hooks(hooks)

---@type table<string, any>
local T = { version = "0.1.0", features = {}, plot = {} }

add(T, core.public)
add(T, require "lutensor.control")
add(T, require "lutensor.frame.iterate")
add(T, require "lutensor.io.files")
add(T, arrow.public)
for _, format in ipairs(formats.all) do
  if format.module then add(T, formats.module_of(format).public or {}) end
end
T.minibatches = require "lutensor.frame.minibatches"
T.eval = require "lutensor.eval"
add(T, { on_warning = warning.on_warning, frame = frame.new, text = text.new })
add_lazily(T, "lutensor.features", { "vocab" })
add_lazily(T, "lutensor.fuse", { "fuse", "explain" })
add_lazily(T.features, "lutensor.features", { "encoder", "load" })
add_lazily(T.features, "lutensor.features", require "lutensor.features.step_names")
add_lazily(T.plot, "lutensor.display.plot", { "hist", "line", "scatter", "heatmap" })

local help = {}
add_lazily(help, "lutensor.help", { "text" })
T.help = help.text

-- Methods that are written outside their class's own module.
core.methods.rows = T.rows
add(frame.methods, require "lutensor.frame.rows")
add(frame.methods, describe.frame_methods)
add(frame.methods, arrow.frame_methods)
add(text.methods, describe.text_methods)
require("lutensor.ffi.shortcuts").install(T)

local draw_frame = require "lutensor.display.frame"
style.attach(core.metatable, require("lutensor.display.tensor").draw)
style.attach(frame.metatable, function(value, look)
  return draw_frame(frame.state_of("tostring", value), look)
end)

return T
