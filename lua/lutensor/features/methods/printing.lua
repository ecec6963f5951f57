-- How an encoder is printed.
local cells = require "lutensor.base.cells"
local counted = require("lutensor.base.number_format").counted
local layout = require "lutensor.features.model.layout"
local recipe = require "lutensor.features.recipe"
local source = require "lutensor.features.reading.source"
local steps = require "lutensor.features.model.steps"
local style = require "lutensor.base.style"
local terminal = require "lutensor.base.terminal"

local printing = {}

local MOST_PARTS_SHOWN = 40
local LEAST_ROOM_FOR_A_NAME = 16

---@param of lutensor.Model
---@return string
local function column_count(of)
  return counted(#source.columns_of(of), "column")
end

---@param lines string[]
---@param of lutensor.Model
---@return string
local function with_recipe(lines, of)
  local derived = recipe.lines(of.recipe)
  for k = 1, math.min(#derived, MOST_PARTS_SHOWN) do
    table.insert(lines, style.paragraph(tostring, "  derives " .. derived[k]))
  end
  if #derived > MOST_PARTS_SHOWN then
    table.insert(lines, ("  ... and %d more"):format(#derived - MOST_PARTS_SHOWN))
  end
  return table.concat(lines, "\n")
end

---@param of lutensor.Model
---@param look lutensor.Style
---@param state string Why it has no features to show.
---@return string
local function steps_text(of, look, state)
  local header = ("encoder of %s, %s"):format(column_count(of), state)
  local lines = { style.paragraph(look.heading, header) }
  for i, step in ipairs(of.steps) do
    lines[i + 1] = style.paragraph(tostring, "  " .. steps.text(step))
  end
  return with_recipe(lines, of)
end

---Such as "3" or "3..32".
---@param block lutensor.Block
---@return string
local function range_text(block)
  if block.width == 1 then return ("%.0f"):format(block.offset + 1) end
  return ("%.0f..%.0f"):format(block.offset + 1, block.offset + block.width)
end

---A line for each of the first `count` parts. A summary that does not fit goes under its line.
---@param blocks lutensor.Block[]
---@param count integer
---@return string[]
local function part_lines(blocks, count)
  local width = terminal.width()
  local room_for_name = math.max(LEAST_ROOM_FOR_A_NAME, math.floor(width / 3))
  local rows = {}
  for i = 1, count do
    local part = blocks[i].part
    local name = cells.fit(part.column.name, room_for_name)
    rows[i] = { range_text(blocks[i]), part.step.step, name, "" } -- the summary follows the last
  end
  local lines = cells.table(rows)
  for i, start in ipairs(lines) do
    local part = blocks[i].part
    local summary = part.kind.summary(part)
    lines[i] = start .. summary
    if cells.width(lines[i]) > width then
      local unpadded = start:match "^(.-) *$"
      local below = style.paragraph(tostring, "      " .. summary)
      lines[i] = cells.fit(unpadded, width) .. "\n" .. below
    end
  end
  return lines
end

---@param of lutensor.Model
---@param look lutensor.Style
---@return string
function printing.text(of, look)
  if not of.rows then return steps_text(of, look, "not fitted") end
  local ok, laid_out = pcall(layout.arrange, "tostring", of)
  if not ok then return steps_text(of, look, "which cannot be used; transform says why") end
  local header = ("encoder of %s into %s, fitted on %s"):format(
    column_count(of),
    counted(laid_out.width, laid_out.dtype .. " feature"),
    counted(of.rows, "row")
  )
  local shown = math.min(#laid_out.blocks, MOST_PARTS_SHOWN)
  local lines = part_lines(laid_out.blocks, shown)
  table.insert(lines, 1, style.paragraph(look.heading, header))
  if shown < #laid_out.blocks then
    table.insert(lines, ("  ... and %d more"):format(#laid_out.blocks - shown))
  end
  return with_recipe(lines, of)
end

return printing
