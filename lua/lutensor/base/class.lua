-- The classes that are written in Lua. An object is a userdata, so that its state stays private.
local check = require "lutensor.base.check"
local private = require("lutensor.core").private

local class = {}

---@class lutensor.Class
---@field methods table<string, function>
---@field metatable table
---@field wrap fun(state: table): userdata
---@field unwrap fun(value: any): any Its state; or nil, if it is of another class.
---@field state_of fun(operation: string, value: any): any The same, for a method's own object.

---@param noun string Such as "frame".
---@param variable string What the help calls one, such as "f".
---@return lutensor.Class
function class.new(noun, variable)
  local methods = {}
  local wanted = check.with_article(noun)
  local metatable = { __name = noun, __methods = methods }
  local new = { methods = methods, metatable = metatable }

  function new.wrap(state)
    return private.wrap(metatable, state)
  end

  function new.unwrap(value)
    return (private.unwrap(metatable, value))
  end

  function new.state_of(operation, value)
    local state = private.unwrap(metatable, value)
    if state then return state end
    local message = "the first argument must be %s, not %s; write %s:%s(...)"
    return check.fail(operation, message, wanted, check.show(value), variable, operation)
  end

  function metatable.__index(_, key)
    local method = methods[key]
    if method then return method end
    check.no_field("index", wanted .. " has no method", noun, tostring(key), methods)
  end

  function metatable.__newindex()
    check.fail("assignment", "%s has no fields to set", wanted)
  end

  return new
end

return class
