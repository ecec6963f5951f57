-- What goes between the axes on a terminal: block characters for bars, braille for dots, and shades
-- for heatmaps. Each function gives its rows from the top, and the columns that it used.
local axis = require "lutensor.display.plot.axis"
local thin = require "lutensor.display.plot.thin"

local bodies = {}

local LEAST_SPACED = 6 -- a bar of this many columns gives its last one up as a gap
-- Blocks by their height, and by their width, in eighths of a cell.
local RISING = { [0] = " ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" }
local WIDENING = { [0] = "", "▏", "▎", "▍", "▌", "▋", "▊", "▉" }
local SHADES = { "·", "░", "▒", "▓", "█" }
-- From dark violet to yellow, in the 256-colour palette.
local RAMP = { 53, 54, 60, 61, 31, 30, 36, 35, 71, 77, 113, 149, 185, 226 }
-- Cyan, yellow, magenta, green, blue and red.
local SERIES_COLOURS = { "36", "33", "35", "32", "34", "31" }

---@param k integer
---@return string
function bodies.series_colour(k)
  return SERIES_COLOURS[(k - 1) % #SERIES_COLOURS + 1]
end

---The length of a bar, in eighths of a cell. It is at least 1 unless the fraction is zero.
---@param fraction number
---@param length integer The cells of a full bar.
---@return integer
local function eighths(fraction, length)
  if fraction > 0 then return math.max(1, math.floor(fraction * length * 8 + 0.5)) end
  return 0
end

---Upright bars, one column each.
---@param fractions number[]
---@param rows integer
---@return string[]
function bodies.upright(fractions, rows)
  local lines = {}
  for row = 1, rows do
    local line = {}
    for k, fraction in ipairs(fractions) do
      local above_floor = eighths(fraction, rows) - 8 * (rows - row)
      line[k] = RISING[math.max(0, math.min(8, above_floor))]
    end
    lines[row] = table.concat(line)
  end
  return lines
end

---A bar that lies on its side.
---@param fraction number
---@param columns integer
---@return string
function bodies.level(fraction, columns)
  local length = eighths(fraction, columns)
  return RISING[8]:rep(math.floor(length / 8)) .. WIDENING[length % 8]
end

---Equal bins get equal columns. Where several share a column, the tallest shows.
---@param figure lutensor.Figure
---@param columns integer
---@param rows integer
---@param look lutensor.Style
---@return string[] lines, integer columns
function bodies.bars(figure, columns, rows, look)
  local count = #figure.counts
  if count <= columns then columns = columns - columns % count end
  local function boundary(k)
    return math.floor(axis.fraction(figure.x, figure.edges[k]) * columns + 0.5)
  end
  local heights = {}
  for column = 1, columns do
    heights[column] = 0
  end
  for k, value in ipairs(figure.counts) do
    local first = math.min(boundary(k) + 1, columns)
    local last = math.max(first, boundary(k + 1))
    if last - first + 1 >= LEAST_SPACED then last = last - 1 end
    for column = first, last do
      heights[column] = math.max(heights[column], axis.fraction(figure.y, value))
    end
  end
  local lines = bodies.upright(heights, rows)
  for row, line in ipairs(lines) do
    lines[row] = look.paint(SERIES_COLOURS[1], (line:gsub(" +$", "")))
  end
  return lines, columns
end

---Calls `set` on each dot of the marks, counted from 0 at the bottom left.
---@param marks lutensor.Marks
---@param across integer
---@param up integer
---@param set fun(x: integer, y: integer)
local function trace(marks, across, up, set)
  local last_x, last_y = 0, 0
  for i = 1, #marks.x do
    local x, y = axis.cell(marks.x[i], across), axis.cell(marks.y[i], up)
    local steps = 0
    if marks.joined[i] then steps = math.max(math.abs(x - last_x), math.abs(y - last_y)) end
    for step = 1, steps - 1 do
      local part = step / steps
      set(
        math.floor(last_x + (x - last_x) * part + 0.5),
        math.floor(last_y + (y - last_y) * part + 0.5)
      )
    end
    set(x, y)
    last_x, last_y = x, y
  end
end

-- The bit of each of a braille cell's dots, by row from the bottom, and then by column.
local DOT_BITS = { [0] = { 64, 128 }, { 4, 32 }, { 2, 16 }, { 1, 8 } }

local DOTS_ACROSS, DOTS_UP = 2, 4

---Lua 5.1 has no operators for bits.
---@param bits integer
---@param bit integer A power of two.
---@return integer
local function with_bit(bits, bit)
  local is_set = bits % (2 * bit) >= bit
  return is_set and bits or bits + bit
end

---The character U+2800 + bits, in UTF-8.
---@param bits integer
---@return string
local function braille(bits)
  return string.char(0xe2, 0xa0 + math.floor(bits / 64), 0x80 + bits % 64)
end

---@param figure lutensor.Figure
---@param columns integer
---@param rows integer
---@param look lutensor.Style
---@return string[] lines, integer columns
function bodies.line(figure, columns, rows, look)
  local across, up = DOTS_ACROSS * columns, DOTS_UP * rows
  local bits, last_series = {}, {} -- by cell, row after row from the top
  for k, marks in ipairs(thin.marks(figure, across, up)) do
    trace(marks, across, up, function(x, y)
      local rows_above = rows - 1 - math.floor(y / DOTS_UP)
      local cell = rows_above * columns + math.floor(x / DOTS_ACROSS) + 1
      bits[cell] = with_bit(bits[cell] or 0, DOT_BITS[y % DOTS_UP][x % DOTS_ACROSS + 1])
      last_series[cell] = k
    end)
  end
  local lines = {}
  for row = 1, rows do
    local line = {}
    for column = 1, columns do
      local cell = (row - 1) * columns + column
      if bits[cell] then
        line[column] = look.paint(bodies.series_colour(last_series[cell]), braille(bits[cell]))
      else
        line[column] = " "
      end
    end
    lines[row] = table.concat(line)
  end
  return lines, columns
end

bodies.scatter = bodies.line

---@param fraction number
---@param count integer
---@param look lutensor.Style
---@return string
local function shaded(fraction, count, look)
  if fraction ~= fraction then return (" "):rep(count) end
  if not look.has_colour then return SHADES[axis.cell(fraction, #SHADES) + 1]:rep(count) end
  return look.paint("38;5;" .. RAMP[axis.cell(fraction, #RAMP) + 1], RISING[8]:rep(count))
end

---Every shade, from low to high.
---@param look lutensor.Style
---@return string text, integer width
function bodies.shade_scale(look)
  local count = look.has_colour and #RAMP or #SHADES
  local width_each = look.has_colour and 1 or 2
  local parts = {}
  for k = 1, count do
    parts[k] = shaded((k - 0.5) / count, width_each, look)
  end
  return table.concat(parts), count * width_each
end

---Each element gets the same whole number of columns and of rows.
---@param fractions number[][] No more than fit.
---@param columns integer
---@param rows integer
---@param look lutensor.Style
---@return string[] lines, integer columns
function bodies.shades(fractions, columns, rows, look)
  local across = math.floor(columns / #fractions[1])
  local lines = {}
  for _, row in ipairs(fractions) do
    local line = {}
    for k, fraction in ipairs(row) do
      line[k] = shaded(fraction, across, look)
    end
    for _ = 1, math.floor(rows / #fractions) do
      lines[#lines + 1] = table.concat(line)
    end
  end
  return lines, across * #fractions[1]
end

return bodies
