-- Steps: which columns go through which kind of encoding, with what options.
local categories = require "lutensor.features.categories"
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local class = require "lutensor.base.class"
local tables = require "lutensor.base.tables"
local private = require("lutensor.core").private

local steps = {}

---A kind of step. Its functions get a part: one column going through one step.
---@class lutensor.Kind
---@field options string The keys that it takes.
---@field check fun(name: string, options: table) Checks the options, and fills in defaults.
---@field needs_numbers boolean?
---@field shares_slots boolean? All the step's columns have the same output columns.
---@field start fun(options: table): table Statistics of no data.
---@field add fun(stats: table, part: lutensor.Part, values: any, rules: table)
---@field absorb fun(stats: table, other: table)
---@field save fun(stats: table): table
---@field restore fun(saved: any, options: table): table
---@field settle fun(part: lutensor.Part): table What transforming needs of the statistics.
---@field FITTED table The form of that.
---@field check_fitted fun(part: lutensor.Part)? What the form cannot say, for one that was loaded.
---@field feature fun(part: lutensor.Part): table Its count of `slots`, and fields for the C core.
---@field names fun(part: lutensor.Part): string[]
---@field summary fun(part: lutensor.Part): string
---@field invert (fun(part: lutensor.Part, block: any): any)?
---@field is_lossy boolean? Another step's inverse is to be preferred.

---@type table<string, lutensor.Kind>
steps.kinds = {
  numeric = require "lutensor.features.numeric",
  buckets = require "lutensor.features.buckets",
  one_hot = categories.one_hot,
  ids = categories.ids,
  multi_hot = categories.multi_hot,
  hashed = require "lutensor.features.hashed",
}

---@class lutensor.Step
---@field step string Its kind.
---@field columns string[]
---@field options table

---What users hold of a step.
local Step = class.new("step", "step")

---@param name string
---@param given any
---@return string[]
local function column_names(name, given)
  local columns, seen = type(given) == "string" and { given } or given, {}
  check.that(type(columns) == "table", name, "columns", "a name or a list of names", given)
  if type(next(columns, #columns > 0 and #columns or nil)) == "string" then
    check.fail(name, 'the options are a table of their own: F.%s({"a", "b"}, {...})', name)
  end
  local count = check.list_length(name, "columns", columns)
  if count == 0 then check.fail(name, "it has no columns") end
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
  local kind, options = steps.kinds[name], {}
  columns = column_names(name, columns)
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
  for _, step in ipairs(list) do
    if (step.step == "ids") ~= (list[1].step == "ids") then
      check.fail(
        "encoder",
        "ids gives int64, and takes no other steps; give it an encoder of its own"
      )
    end
  end
end

---They are copies, so that a step that is listed twice is two steps.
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

---@param value any
---@return string
local function literal(value)
  if type(value) == "string" then return ("%q"):format(value) end
  if type(value) ~= "table" then return private.number_text(value) end
  local items = {}
  for i, item in ipairs(value) do
    items[i] = literal(item)
  end
  return "{" .. table.concat(items, ", ") .. "}"
end

---As it would be written. Two steps are alike if they read the same.
---@param step lutensor.Step
---@return string
function steps.text(step)
  local options = {}
  for i, key in ipairs(tables.sorted_keys(step.options)) do
    options[i] = key .. " = " .. literal(step.options[key])
  end
  return cells.escape(
    ("%s(%s, {%s})"):format(step.step, literal(step.columns), table.concat(options, ", "))
  )
end

function Step.metatable:__tostring()
  return steps.text(Step.state_of("tostring", self))
end

return steps
