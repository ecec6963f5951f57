-- Whether a value could be of a type that the help declares. It errs towards yes, so a value for
-- which it says no is one that the library must refuse.
local T = require "lutensor"

local declared = {}

local function is_array(value)
  return T.is_tensor(value) or T.is_batch(value)
end

-- No parameter but one of type `any` takes a file, a coroutine or a freed tensor.
local function is_useless(value)
  if io.type(value) or type(value) == "thread" then return true end
  return is_array(value) and not pcall(T.has_names, value)
end

local function is_whole(value)
  if type(value) == "number" then return value % 1 == 0 end
  return is_array(value) and value.ndim == 0
end

local function is_dim(value)
  return type(value) == "string" or (is_whole(value) and value ~= 0)
end

local function is_list(value)
  return type(value) == "table" or is_array(value)
end

local function is_scalar(value)
  return type(value) == "number" or type(value) == "boolean" or is_array(value)
end

local function has_lua_type(name)
  return function(value)
    return type(value) == name
  end
end

local TESTS = {
  boolean = has_lua_type "boolean",
  string = has_lua_type "string",
  ["function"] = has_lua_type "function",
  table = has_lua_type "table",
  Frame = has_lua_type "userdata",
  Generator = has_lua_type "userdata",
  Tensor = is_array,
  integer = is_whole,
  Whole = is_whole,
  Dim = is_dim,
  Scalar = is_scalar,
}

function TESTS.number(value)
  return type(value) == "number" or is_array(value)
end

function TESTS.Dims(value)
  return is_dim(value) or is_list(value)
end

function TESTS.Operand(value)
  return is_scalar(value) or is_list(value)
end

function TESTS.Dtype(value)
  return type(value) == "string" and (value == "bool" or value:find "^%a+%d+$" ~= nil)
end

local function admits_one(kind, value)
  if TESTS[kind] then return TESTS[kind](value) end
  if kind:find '^"' then return value == kind:sub(2, -2) end
  if tonumber(kind) then return value == tonumber(kind) or is_array(value) end
  local item_kind = kind:match "^(%a+)%[%]$"
  if item_kind then return is_list(value) or admits_one(item_kind, value) end
  return true
end

-- `kinds` is a type such as `Dim` or `"first"|"last"`.
function declared.admits(kinds, value)
  if kinds == "any" or value == nil then return true end
  if is_useless(value) then return false end
  for kind in kinds:gmatch "[^|]+" do
    if admits_one(kind, value) then return true end
  end
  return false
end

return declared
