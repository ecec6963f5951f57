-- The printed form of a column on its own: a heading, and as many rows as fit on a line.
local cells = require "lutensor.base.cells"
local style = require "lutensor.base.style"
local terminal = require "lutensor.base.terminal"

---@param heading string
---@param column any
---@param shown_row fun(column: any, row: integer): string? Gives nil for a gap.
---@param look lutensor.Style
---@return string
return function(heading, column, shown_row, look)
  local room = terminal.width() - 2
  local items = {}
  for row = 1, math.min(#column, room) do
    items[row] = shown_row(column, row) or "nil"
  end
  items = cells.leading(items, #column, "  ", room)
  for k, item in ipairs(items) do
    items[k] = item == "nil" and look.missing(item) or item
  end
  heading = style.paragraph(look.dtype, heading)
  return #column == 0 and heading or heading .. "\n  " .. table.concat(items, "  ")
end
