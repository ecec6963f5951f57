-- The few colours that data is shown in. Code that draws is given a style, either plain or
-- coloured, so it need not ask whether there is colour.
local cells = require "lutensor.base.cells"
local compat = require "lutensor.base.compat"
local terminal = require "lutensor.base.terminal"
local pairs = compat.pairs

local style = {}

---@class lutensor.Style
---@field has_colour boolean
---@field paint fun(code: string, text: string): string
---@field heading fun(text: string): string
---@field dtype fun(text: string): string
---@field missing fun(text: string): string
---@field faint fun(text: string): string

-- The terminal's codes for bold, cyan, yellow and dim.
local ROLES = { heading = "1", dtype = "36", missing = "33", faint = "2" }

---@param has_colour boolean
---@return lutensor.Style
local function new_style(has_colour)
  ---@type table<string, any>
  local made = { has_colour = has_colour }
  function made.paint(code, text)
    if not has_colour or text == "" then return text end
    return terminal.paint(code, text)
  end
  for role, code in pairs(ROLES) do
    made[role] = function(text)
      return made.paint(code, text)
    end
  end
  return made
end

local PLAIN, COLOURED = new_style(false), new_style(true)

---@return lutensor.Style
function style.of_output()
  return terminal.has_colour(1) and COLOURED or PLAIN
end

---Gives a class its plain and its coloured form.
---@param metatable table
---@param draw fun(value: any, look: lutensor.Style): string
function style.attach(metatable, draw)
  function metatable.__tostring(value)
    return draw(value, PLAIN)
  end
  function metatable.__coloured(value)
    return draw(value, COLOURED)
  end
end

---Text that is wrapped to the terminal, and then painted.
---@param paint fun(text: string): string
---@param text string
---@return string
function style.paragraph(paint, text)
  local lines = cells.wrap(text, terminal.width())
  for i, line in ipairs(lines) do
    lines[i] = paint(line)
  end
  return table.concat(lines, "\n")
end

return style
