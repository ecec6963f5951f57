-- The calls that `derive` may make, and how each is kept: as the columns that it takes, which are
-- its inputs, and its other arguments, which are plain data.
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local tables = require "lutensor.base.tables"
local text = require "lutensor.frame.columns.text"
local time = require "lutensor.frame.columns.time"
local T, private = core.public, core.private
local pairs = compat.pairs

local calls = {}

---@class lutensor.RecipeCall
---@field inputs integer? How many, if that is fixed. They come first.
---@field take (fun(...): any[], any[])? Gives both, where they are not kept as written.
---@field check fun(name: string, ...: any)? Refuses bad arguments, whether written or loaded.

---@type table<string, lutensor.RecipeCall>
calls.by_name = {}
local by_name = calls.by_name

---@type table<string, { operands: integer, is_test: boolean }>
calls.ELEMENTWISE = private.elementwise_operations()

---The sign of a gap depends on the processor and on where the gap came from, so these are left out.
calls.READS_SIGNS = { signbit = true, copysign = true }
for name in pairs(calls.READS_SIGNS) do
  calls.ELEMENTWISE[name] = nil
end

---@param operation string
---@param value any A number of any kind, or a tensor of one.
---@return number
function calls.exact_number(operation, value)
  local given =
    check.as(operation, T.tensor, { value }, type(value) == "cdata" and { dtype = "int64" } or nil)
  local number = given:to("float64"):item()
  local is_exact = type(value) == "number" and value == number
  if not is_exact and math.abs(number) >= 2 ^ 53 and given:to("float64"):ne(given):any() then
    check.fail(operation, "numbers are float64 in derive, which would round %s", tostring(value))
  end
  return number + 0.0 -- the sum makes -0 into 0
end

---A check that makes the real call on a column of no rows, and so has its messages and warnings.
---@param new_column fun(list: table): any
---@return function
local function trying_on(new_column)
  return function(name, ...)
    local column = new_column {}
    column[name](column, ...)
  end
end

for name, traits in pairs(calls.ELEMENTWISE) do
  by_name[name] = { inputs = traits.operands, check = check.no_more }
end
for name in ("lower upper strip length contains extract replace split tokens"):gmatch "%S+" do
  by_name[name] = { inputs = 1, check = trying_on(text.new) }
end
calls.TIME_PARTS = "year month day hour minute second weekday yearday week"
for name in (calls.TIME_PARTS .. " seconds in_zone format"):gmatch "%S+" do
  by_name[name] = { inputs = 1, check = trying_on(time.new) }
end
by_name.text = { inputs = 1, check = check.no_more }
by_name.missing = { inputs = 1, check = check.no_more }
by_name.fill_missing = { inputs = 2, check = check.no_more }
by_name.to = { inputs = 1, check = trying_on(text.new) }

by_name.time = { inputs = 1 }

function by_name.time.check(_, ...)
  time.new({}, ...)
end

function by_name.floor.check(name, unit, ...)
  if unit ~= nil then trying_on(time.new)(name, unit) end
  check.no_more(name, ...)
end

function by_name.clamp.take(x, low, high, ...)
  return { x, low or -math.huge, high or math.huge }, { ... }
end

function by_name.isclose.take(a, b, options, ...)
  options = check.options("isclose", options, "rtol atol", ...)
  return { a, b, options.rtol or 1e-5, options.atol or 1e-8 }, {}
end

by_name.paste = {}

function by_name.paste.take(list, sep)
  return list, { sep or "" }
end

function by_name.paste.check(name, sep, ...)
  check.that(type(sep) == "string", name, "sep", "a string", sep)
  check.no_more(name, ...)
end

---@param value any
---@return any
local function number_if_boolean(value)
  if type(value) ~= "boolean" then return value end
  return value and 1 or 0
end

---A list, a vector or a text column as a list, without its gaps.
---@param name string
---@param given any
---@return any[]
local function fixed_list(name, given)
  if check.metafield(given, "__record") then
    check.fail(name, "a column as its list would look across rows; give it a fixed list")
  end
  if text.is_text(given) then given = given:compact().levels end
  if T.is_tensor(given) then given = given:flatten():totable() end
  local list = {}
  for i = 1, check.list_length(name, "its list", given) do
    local value = number_if_boolean(given[i])
    check.that(value ~= nil, name, "entry " .. i, "a string or a number", value)
    if type(value) ~= "string" then value = calls.exact_number(name, value) end
    if value == value and value ~= "" then table.insert(list, value) end
  end
  return list
end

---@param name string
---@param list any
---@param wanted string? The type of its entries; by default that of the first.
local function check_list(name, list, wanted)
  for i = 1, check.list_length(name, "its list", list) do
    wanted = wanted or (type(list[1]) == "string" and "string" or "number")
    check.that(type(list[i]) == wanted, name, "entry " .. i, "a " .. wanted, list[i])
  end
end

by_name.isin = { inputs = 1 }

function by_name.isin.take(x, list, ...)
  return { x }, { fixed_list("isin", list), ... }
end

function by_name.isin.check(name, list, ...)
  check_list(name, list)
  check.no_more(name, ...)
end

by_name.bucketize = { inputs = 1 }

function by_name.bucketize.take(x, bounds, ...)
  local list = fixed_list("bucketize", bounds)
  if #list < #bounds then check.fail("bucketize", "bounds must be numbers, with no NaN") end
  return { x }, { list, ... }
end

function by_name.bucketize.check(name, bounds, options, ...)
  check_list(name, bounds, "number")
  T.bucketize({}, bounds, check.options(name, options, "closed dtype", ...))
end

---A value of a table as it is kept, where "" is a gap.
---@param value any
local function kept_value(value)
  value = number_if_boolean(value)
  if value == nil or type(value) == "string" then return value end
  if value ~= value then return "" end
  return calls.exact_number("lookup", value)
end

---Its table is kept as a list of keys and one of values, since a key may be no valid one in JSON.
by_name.lookup = { inputs = 1 }

function by_name.lookup.take(x, entries, options, ...)
  text.new({}):lookup(entries, options, ...)
  local keys, values = {}, {}
  for _, key in ipairs(tables.sorted_keys(entries)) do
    if key ~= "" then
      table.insert(keys, key)
      table.insert(values, kept_value(entries[key]))
    end
  end
  return { x }, { keys, values, kept_value(options and options.default) }
end

function by_name.lookup.check(name, keys, values, default, ...)
  check_list(name, keys, "string")
  local count = check.list_length(name, "its values", values)
  local entries = {}
  for i, key in ipairs(keys) do
    local is_usable = type(values[i]) == "string" or type(values[i]) == "number"
    check.that(
      is_usable and not entries[key] and key ~= "" and count == #keys,
      name,
      "each value",
      "for one key",
      values[i]
    )
    entries[key] = values[i]
  end
  check.that(type(default) ~= "boolean", name, "default", "a string or a number", default)
  text.new({}):lookup(entries, { default = default }, ...)
end

return calls
