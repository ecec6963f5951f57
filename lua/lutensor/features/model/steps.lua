-- Steps: which columns go through which kind of encoding, with what options.
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local class = require "lutensor.base.class"
local compat = require "lutensor.base.compat"
local kinds = require "lutensor.features.model.kinds"
local literal = require "lutensor.features.literal"
local tables = require "lutensor.base.tables"
local pairs = compat.pairs

local steps = {}

---It is saved as it is, so it holds only plain data.
---@class lutensor.Step
---@field step string The name of its kind.
---@field columns string[]
---@field options table

---What users hold of a step.
local Step = class.new("step", "step")

---As in F.numeric { "a", scale = "none" }.
---@param list table
---@return boolean
local function has_options_after(list)
  local last = #list > 0 and #list or nil
  return type(next(list, last)) == "string"
end

---@param name string
---@param given any
---@return string[]
local function column_names(name, given)
  if type(given) == "string" then return { given } end
  local columns = given
  check.that(type(columns) == "table", name, "columns", "a name or a list of names", columns)
  if has_options_after(columns) then
    check.fail(name, 'the options are a table of their own: F.%s({"a", "b"}, {...})', name)
  end
  local count = check.list_length(name, "columns", columns)
  if count == 0 then check.fail(name, "it has no columns") end
  local seen = {}
  for i = 1, count do
    check.that(type(columns[i]) == "string", name, "a column's name", "a string", columns[i])
    if seen[columns[i]] then check.fail(name, "%s is listed twice", check.show(columns[i])) end
    seen[columns[i]] = true
  end
  return tables.copy_list(columns)
end

---@param name string
---@param columns string|string[]
---@param given table?
---@return lutensor.Step
function steps.new(name, columns, given, ...)
  local kind = kinds[name]
  columns = column_names(name, columns)
  local options = {} -- a copy, which the kind may change
  for key, value in pairs(check.options(name, given, kind.options, ...)) do
    options[key] = value
  end
  kind.check(name, options)
  return { step = name, columns = columns, options = options }
end

---@type fun(step: lutensor.Step): userdata
steps.wrap = Step.wrap

---Refuses steps that cannot make an encoder.
---@param list lutensor.Step[]
function steps.check_together(list)
  if #list == 0 then check.fail("encoder", "it needs at least one step") end
  local first = list[1].step
  for _, step in ipairs(list) do
    if kinds[step.step].dtype ~= kinds[first].dtype then
      local name = kinds[first].dtype and first or step.step
      local message = "%s gives %s, and takes no other steps; give it an encoder of its own"
      check.fail("encoder", message, name, kinds[name].dtype)
    end
  end
end

---Gives copies of the steps, so that a step that is listed twice is two steps.
---@param given any What the user listed.
---@return lutensor.Step[]
function steps.unwrap_all(given)
  local list = {}
  for i = 1, check.list_length("encoder", "steps", given) do
    local step = Step.unwrap(given[i])
    check.that(step, "encoder", "each step", 'such as F.numeric "a"', given[i])
    list[i] = tables.deep_copy(step, 1)
  end
  steps.check_together(list)
  return list
end

---As it would be written. Two steps are alike if they read the same.
---@param step lutensor.Step
---@return string
function steps.text(step)
  local call = ("%s(%s, %s)"):format(step.step, literal(step.columns), literal(step.options))
  return cells.escape(call)
end

function Step.metatable:__tostring()
  return steps.text(Step.state_of("tostring", self))
end

return steps
