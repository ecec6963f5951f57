-- The functions of T that take frames, columns and sparse rows. They load the rest only when they
-- meet one.
local check = require "lutensor.base.check"
local classes = require "lutensor.frame.classes"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local shadows = require "lutensor.frame.shadows"
local stand_ins = require "lutensor.frame.columns.stand_ins"
local getmetatable, pairs, type = getmetatable, compat.pairs, type

local functions = {}

local TENSOR = core.metatable

---@param value any
---@return boolean
local function is_object(value)
  return type(value) == "userdata" and getmetatable(value) ~= TENSOR
end

---T.name(f, ...) calls the method, even if a column hides it. Groups and columns have some too.
---@param name string
---@param for_tensors function? What T has under that name already.
---@return function
local function method_as_function(name, for_tensors)
  return function(...)
    local subject = ...
    local methods = is_object(subject) and check.metafield(subject, "__methods")
    if methods and methods[name] then return methods[name](...) end
    local record = methods and stand_ins.recorder { subject }
    if record then return record(name, ...) end
    if for_tensors then return for_tensors(...) end
    local hint = core.public.is_tensor(subject) and check.alias_hint("tensor", name) or ""
    check.fail(name, "the first argument must be a frame, not %s%s", check.show(subject), hint)
  end
end

---@param choice any
---@return boolean
local function is_no_number(choice)
  return type(choice) == "string"
    or classes.Text.metatable == getmetatable(choice)
    or classes.Time.metatable == getmetatable(choice)
end

local function where(...)
  local mask, a, b = ...
  if not (is_no_number(a) or is_no_number(b)) then return core.public.where(...) end
  check.no_more("where", select(4, ...))
  return require("lutensor.frame.columns.combine").where("where", mask, a, b)
end

local function cat(...)
  local list = ...
  local first = type(list) == "table" and rawget(list, 1)
  if not is_object(first) then return core.public.cat(...) end
  local record = stand_ins.recorder(list)
  if record then return record("cat", ...) end
  return require("lutensor.frame.verbs.reshape").cat(...)
end

local function matmul(...)
  local a = ...
  if type(a) ~= "table" or rawget(a, "indptr") == nil then return core.public.matmul(...) end
  return require("lutensor.frame.sparse").matmul(...)
end

---@param T table The library, which has its functions for tensors.
function functions.install(T)
  for name in pairs(shadows.yields) do
    T[name] = method_as_function(name, T[name])
  end
  T.where, core.methods.where, T.cat = where, where, cat
  T.matmul = matmul
  for _, column in ipairs {
    TENSOR,
    classes.Text.metatable,
    classes.Tokens.metatable,
    classes.Time.metatable,
  } do
    column.__call = shadows.refuse_call
  end
end

return functions
