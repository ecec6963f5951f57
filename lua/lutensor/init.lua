-- lutensor: tensors, batches and one-hot encoding. This file puts the library together. No other
-- module changes anything by being loaded.
local check = require "lutensor.base.check"
local classes = require "lutensor.frame.classes"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local hooks = require "lutensor.ffi.hooks"
local scope = require "lutensor.control.scope"
local style = require "lutensor.base.style"
local taping = require "lutensor.base.taping"
local warning = require "lutensor.base.warning"
local pairs = compat.pairs

---@param into table
---@param functions table<string, function>
local function add(into, functions)
  for name, fn in pairs(functions) do
    into[name] = fn
  end
end

---A function whose module is loaded on first use. That keeps start-up short, and the Lua heap
---small, which every collection of tensors has to go through.
---@param module string Within lutensor.
---@param name string? Or nil, if the module is the function.
---@return function
local function lazy(module, name)
  local path = "lutensor." .. module
  return function(...)
    local loaded = require(path)
    if name then return loaded[name](...) end
    return loaded(...)
  end
end

---@param into table
---@param module string
---@param names string Separated by spaces.
local function add_lazily(into, module, names)
  for name in names:gmatch "%S+" do
    into[name] = lazy(module, name)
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
local T = { version = "0.2.0", features = {}, plot = {} }

add(T, core.public)
add(T, require "lutensor.frame.iterate")
T.eval = require "lutensor.eval"
T.on_warning = warning.on_warning
T.minibatches = lazy "frame.minibatches"
T.frame = lazy "frame.new"
T.text = lazy("frame.columns.text", "new")
T.time = lazy("frame.columns.time", "new")
T.help = lazy("help", "text")
add_lazily(T, "control", "cond while_loop scan")
add_lazily(T, "frame.columns.combine", "paste")
add_lazily(T, "frame.sparse", "dense")
add_lazily(T, "io.files", "save load")
add_lazily(T, "io.arrow", "from_arrow")
add_lazily(T, "io.csv", "read_csv scan_csv")
add_lazily(T, "io.csv.write", "write_csv")
add_lazily(T, "io.jsonl", "read_jsonl scan_jsonl write_jsonl")
add_lazily(T, "io.parquet", "read_parquet scan_parquet")
add_lazily(T, "io.parquet.write", "write_parquet")
add_lazily(T, "features", "vocab")
add_lazily(T, "display.tensor", "set_print")
add_lazily(T, "fuse", "fuse explain")
add_lazily(T, "grad", "grad detach")
add_lazily(
  T.features,
  "features",
  "encoder load " .. table.concat(require "lutensor.features.step_names", " ")
)
for _, name in ipairs { "hist", "line", "scatter", "heatmap" } do
  T.plot[name] = taping.looking(lazy("display.plot", name))
end

-- Methods that are written outside their class's own module.
local Frame, Text = classes.Frame, classes.Text
core.methods.rows, core.methods.detach = T.rows, T.detach
add_lazily(
  Frame.methods,
  "frame.verbs.rows",
  "head tail sample distinct counts drop_missing sort_by"
)
add_lazily(Frame.methods, "frame.verbs.columns", "select with drop rename fill_missing")
add_lazily(Frame.methods, "frame.verbs.records", "row rows totable")
Frame.methods.tensor = lazy "frame.verbs.tensor"
add_lazily(Frame.methods, "frame.verbs.split", "random_split")
add_lazily(Frame.methods, "frame.verbs.groups", "group_by")
add_lazily(Frame.methods, "frame.joins.equal", "join")
add_lazily(Frame.methods, "frame.joins.asof", "join_asof")
add_lazily(Frame.methods, "frame.verbs.reshape", "explode pivot")
add_lazily(Frame.methods, "frame.verbs.describe", "describe")
add_lazily(Frame.methods, "io.arrow", "to_arrow")
Frame.metatable.__concat = lazy("frame.verbs.reshape", "concatenate")
add_lazily(Text.methods, "frame.verbs.describe", "counts")
add_lazily(
  Text.methods,
  "frame.columns.strings",
  "lower upper strip length contains extract replace"
)
add_lazily(Text.methods, "frame.columns.strings", "split tokens to map lookup")
add_lazily(Text.methods, "frame.columns.tokens", "decode")
Text.methods.fill_missing = lazy("frame.columns.combine", "fill_column")
classes.Time.methods.fill_missing = Text.methods.fill_missing

require("lutensor.ffi.shortcuts").install(T)
require("lutensor.operations").install(T)
require("lutensor.frame.functions").install(T)

style.attach(core.metatable, taping.looking(lazy("display.tensor", "draw")))
style.attach(Frame.metatable, taping.looking(lazy "display.frame"))

return T
