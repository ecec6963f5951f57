-- Every warning goes through here, to the handler that T.on_warning has set.
local check = require "lutensor.base.check"
local core = require "lutensor.core"

local warning = {}

local last_written

---A loop would otherwise fill the screen, or a server's log, with one message.
---@param message string
local function write_to_stderr(message)
  if message == last_written then return end
  last_written = message
  io.stderr:write(message, "\n")
end

---@type fun(message: string)
local handler = write_to_stderr

---@param fn fun(message: string)?
---@return fun(message: string) replaced
function warning.on_warning(fn, ...)
  check.that(fn == nil or type(fn) == "function", "on_warning", "fn", "a function or nil", fn)
  check.no_more("on_warning", ...)
  local replaced = handler
  handler = fn or write_to_stderr
  return replaced
end

---The handler may raise, so call this where an error would leave nothing half done.
---@param operation string
---@param text string
function warning.issue(operation, text)
  local message = ("%s%s: warning: %s"):format(core.callers_place(), operation, text)
  -- Called through pcall, `error` as the handler does not add this file's line to the message.
  local ok, fault = pcall(handler, message)
  if not ok then error(fault, 0) end
end

return warning
