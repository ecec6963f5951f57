-- Puts the tensor operations that are written in Lua in their places. Their modules load on first
-- use.
local core = require "lutensor.core"
local rawget, type = rawget, type

local operations = {}

local METHODS = {
  shapes = "movedim repeat_interleave index_add_",
  search = "interp",
  statistics = "cov corr",
  algebra = "tensordot vecdot cross trace pinv matrix_rank matrix_power",
  sampling = "multinomial bernoulli",
}
local FUNCTIONS = { shapes = "meshgrid", numbers = "dtype_info hann" }
local LAYERS = "linear gelu dropout cross_entropy"
local LAYERS_IN_C = "silu layer_norm rms_norm conv1d conv2d max_pool2d avg_pool2d attention"

---@param module string
---@param name string
---@return function
local function lazy(module, name)
  local path = "lutensor.operations." .. module
  local fn
  return function(...)
    fn = fn or require(path)[name]
    return fn(...)
  end
end

---A function of the C core, one of whose options is carried out in Lua.
---@param module string
---@param name string
---@param key string The option.
---@return function
local function with_option(module, name, key)
  local in_c, in_lua = core.public[name], lazy(module, name)
  return function(...)
    local _, b, c, d, e = ...
    local options = e or d or c or b
    if type(options) == "table" and rawget(options, key) ~= nil then return in_lua(...) end
    return in_c(...)
  end
end

---@param T table The library.
function operations.install(T)
  local function add_method(name, fn)
    T[name], core.methods[name] = fn, fn
  end
  for _, module in ipairs { "shapes", "search", "statistics", "algebra", "sampling", "numbers" } do
    for name in (METHODS[module] or ""):gmatch "%S+" do
      add_method(name, lazy(module, name))
    end
    for name in (FUNCTIONS[module] or ""):gmatch "%S+" do
      T[name] = lazy(module, name)
    end
  end
  add_method("pad", with_option("shapes", "pad", "mode"))
  add_method("unique", with_option("search", "unique", "inverse"))
  add_method("bincount", with_option("search", "bincount", "weights"))
  add_method("norm", with_option("statistics", "norm", "p"))

  T.nn = {}
  for name in LAYERS:gmatch "%S+" do
    T.nn[name] = lazy("nn", name)
  end
  for name in LAYERS_IN_C:gmatch "%S+" do
    T.nn[name] = core.inner[name]
  end
  getmetatable(T.generator(0)).__index = { state = core.private.state }
end

return operations
