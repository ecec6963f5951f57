-- What the terminal offers. tostring never has colour, since its text may go anywhere.
local check = require "lutensor.base.check"
local private = require("lutensor.core").private

local terminal = {}

local USUAL_WIDTH, USUAL_HEIGHT = 80, 24

---@return integer
function terminal.width()
  local stated = tonumber((os.getenv "COLUMNS" or ""):match "^[1-9]%d?%d?%d?$" or "")
  return private.terminal_width() or stated or USUAL_WIDTH
end

---@return integer
function terminal.height()
  local _, rows = private.terminal_width()
  if rows and rows > 0 then return rows end
  return USUAL_HEIGHT
end

---@param descriptor integer 1 for standard output, or 2 for standard error.
---@return boolean
function terminal.has_colour(descriptor)
  local is_declined = (os.getenv "NO_COLOR" or "") ~= "" or os.getenv "TERM" == "dumb"
  return not is_declined and private.is_terminal(descriptor)
end

---@param style string The parameters of an SGR sequence, such as "1" for bold.
---@param text string
---@return string
function terminal.paint(style, text)
  return "\27[" .. style .. "m" .. text .. "\27[0m"
end

---A value as it is best shown on standard output. A class with colours has a `__coloured` method.
---@param value any
---@return string
function terminal.render(value)
  local coloured = type(value) == "userdata" and check.metafield(value, "__coloured")
  if coloured and terminal.has_colour(1) then return coloured(value) end
  return tostring(value)
end

return terminal
