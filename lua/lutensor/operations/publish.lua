-- Makes public functions of the operations that are written in Lua.
local T = require("lutensor.core").public
local check = require "lutensor.base.check"
local common = require "lutensor.operations.common"
local compat = require "lutensor.base.compat"
local pairs, unpack = compat.pairs, compat.unpack

---A copy of the table for each example, or nil if it holds no batch.
---@param values table
---@param split fun(value: any): any[]? Gives one value's examples, if it has any.
---@return table[]?
local function tables_of_examples(values, split)
  local each
  for key, value in pairs(values) do
    for i, example in ipairs(split(value) or {}) do
      each = each or {}
      each[i] = each[i] or {}
      each[i][key] = example
    end
  end
  for _, own in ipairs(each or {}) do
    for key, value in pairs(values) do
      if own[key] == nil then own[key] = value end
    end
  end
  return each
end

---@param value any
---@return any[]?
local function examples_of_option(value)
  return T.is_batch(value) and value:examples() or nil
end

---@param value any
---@return any[]?
local function examples_of_argument(value)
  local is_options = type(value) == "table" and value[1] == nil
  if is_options then return tables_of_examples(value, examples_of_option) end
  return examples_of_option(value)
end

---After a failure, this finds the example that is at fault. If none is, it gives the batch of their
---results.
---@param name string
---@param fn function
---@param fault any
local function run_on_each(name, fn, fault, ...)
  local ok, each = pcall(tables_of_examples, compat.pack(...), examples_of_argument)
  if not (ok and each) then check.blame(name, fault) end
  local results = {}
  for i, own in ipairs(each or {}) do
    results[i] = check.as(("%s: example %d"):format(name, i), fn, unpack(own, 1, own.n))
  end
  if fault ~= common.BY_EXAMPLE then check.blame(name, fault) end
  return T.batch(results)
end

---Gives the functions of a table as users get them: an error has the operation's name, and any
---example's.
---@param functions table<string, function>
---@return table<string, function>
return function(functions)
  local public = {}
  for name, fn in pairs(functions) do
    public[name] = function(...)
      local results = compat.pack(pcall(fn, ...))
      if results[1] then return unpack(results, 2, results.n) end
      return run_on_each(name, fn, results[2], ...)
    end
  end
  return public
end
