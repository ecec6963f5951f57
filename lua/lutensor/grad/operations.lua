-- Finds the rule and the parameters of a function that the tape meets.
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local rules = require "lutensor.grad.rules"
local pairs = compat.pairs

local operations = {}

---@class lutensor.Operation
---@field name string As messages show it.
---@field fn function
---@field rule lutensor.Rule Or an empty one.
---@field parameters string[]
---@field required integer How many of those a call must have.
---@field options string[]? Their keys, if it takes any table of them.
---@field keys string[] The parameters and the options.
---@field inputs string[] Those that have a gradient.
---@field fixed string[] Those that have none, though the result may depend on them.

---Parameters that hold sizes, positions or flags. No result has a slope with respect to them.
local DISCRETE = {}
for parameter in
  ([[
  after before cond counts dim dims from i ids index k length lens mask model n shape shift size
  sizes spec step window
]]):gmatch "%S+"
do
  DISCRETE[parameter] = true
end

---@param text string
---@return string[]
local function words_of(text)
  local words = {}
  for word in text:gmatch "[%w_]+" do
    words[#words + 1] = word
  end
  return words
end

---Each C function's key in its table, which may differ from the name that messages show. An
---operator has the rule of its function.
---@type table<function, string>
local keys = { [core.metatable.__concat] = "concat" }
for _, functions in ipairs { core.public, core.inner, core.private } do
  for key, fn in pairs(functions) do
    keys[fn] = key
  end
end

---@param fn function
---@param name string
---@param key string Of its rule.
---@return lutensor.Operation
local function describe(fn, name, key)
  local rule = rules[key] or {}
  local declared, options = core.private.declaration(fn)
  local parameters = rule.parameters or declared or ""
  options = rule.options or options
  local operation = {
    name = name,
    fn = fn,
    rule = rule,
    parameters = words_of(parameters),
    required = #words_of(parameters:match "^[^[]*"),
    options = options and words_of(options),
    keys = words_of(table.concat({ parameters, rule.rest or "", options }, " ")),
    inputs = {},
    fixed = {},
  }
  for _, word in ipairs(operation.keys) do
    if rule[word] then table.insert(operation.inputs, word) end
    if not (rule[word] or DISCRETE[word]) then table.insert(operation.fixed, word) end
  end
  return operation
end

---@type table<function|string, lutensor.Operation>
local described = {}

---Which rule `x[index]` needs: that of `.data`, another field, picking examples, or indexing.
---@param x any
---@param index any
---@return string key Of the rule.
local function job_of_brackets(x, index)
  if index == "data" then return "data" end
  if type(index) == "string" then return "field" end
  return core.call_seen(false, core.public.is_batch, x) and "pick_examples" or "index"
end

---@param fn function
---@param name string
---@return lutensor.Operation
function operations.of(fn, name, ...)
  local job = name == "index" and job_of_brackets(...)
  local operation = described[job or fn]
  if not operation then
    operation = describe(fn, name, job or keys[fn] or name)
    described[job or fn] = operation
  end
  return operation
end

---Where a call has its options, or nil.
---@param operation lutensor.Operation
---@param arguments table Packed.
---@return integer?
function operations.place_of_options(operation, arguments)
  if not operation.options then return nil end
  local last = arguments.n
  while last > 0 and arguments[last] == nil do
    last = last - 1
  end
  local options = arguments[last]
  local is_options = last > operation.required and type(options) == "table" and options[1] == nil
  return is_options and last or nil
end

return operations
