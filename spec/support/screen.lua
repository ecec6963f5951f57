-- What the specs of printing share: lines, their widths, and a terminal of a chosen size.
local terminal = require "lutensor.base.terminal"

local screen = {}

function screen.lines(text)
  local lines = {}
  for line in (text .. "\n"):gmatch "(.-)\n" do
    lines[#lines + 1] = line
  end
  return lines
end

-- Without the library's own measure. The specs' only wide characters are ideographs and emoji.
function screen.width(line)
  return #line:gsub("[\128-\191]", ""):gsub("[\228-\233\240]", "  ")
end

function screen.expect_fit(text, width)
  for _, line in ipairs(screen.lines(text)) do
    if screen.width(line) > width then error(("wider than %d: %s"):format(width, line), 2) end
  end
  if text:gsub("\n", ""):find "%c" then error("a control character in " .. text, 2) end
end

function screen.shown_at(width, value)
  local real = terminal.width
  terminal.width = function()
    return width
  end
  local ok, text = pcall(tostring, value)
  terminal.width = real
  if not ok then error(text, 0) end
  return text
end

-- The coloured form must be the plain one, once its colours are taken out.
function screen.expect_only_colour(value)
  local stripped, count = getmetatable(value).__coloured(value):gsub("\27%[[%d;]*m", "")
  assert(count > 0 and stripped == tostring(value), stripped)
end

return screen
