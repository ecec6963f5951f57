-- How the library's own Lua code stands towards T.grad, which is loaded only when it is used.
local core = require "lutensor.core"

local taping = {}

---While T.grad runs its function, this takes each call. See lutensor.grad.record.
---@type function?
taping.record = nil

---Ends a call that set `taping.record`.
---@param record function? As it was before.
---@param ok boolean
function taping.resume(record, ok, ...)
  taping.record = record
  if not ok then error((...), 0) end
  return ...
end

---Calls fn with no gradients, as if outside T.grad.
---@param fn function
function taping.pause(fn, ...)
  local record = taping.record
  if not record then return fn(...) end
  taping.record = nil
  return taping.resume(record, core.run_untaped(fn, ...))
end

---A function that only looks at its arguments, for example to print them.
---@param fn function
---@return function
function taping.looking(fn)
  return function(...)
    -- Inside control flow, the first use of a batch narrows it, which the tape must see.
    if taping.record and core.public.is_batch((...)) then core.public.numel((...)) end
    return taping.pause(fn, ...)
  end
end

---A function that has a gradient rule of its own, so its steps are not recorded.
---@param name string That of the rule.
---@param fn function
---@return function
function taping.as_one(name, fn)
  return function(...)
    if taping.record then return taping.record(fn, name, "lua", ...) end
    return fn(...)
  end
end

return taping
