-- A figure as a gnuplot script that writes the image to standard output. The data goes as whole
-- numbers on a fixed scale, under our own ticks, so no range or locale can upset gnuplot.
local axis = require "lutensor.display.plot.axis"
local cells = require "lutensor.base.cells"
local counted = require("lutensor.base.number_format").counted
local fonts = require "lutensor.display.plot.fonts"
local tables = require "lutensor.base.tables"
local thin = require "lutensor.display.plot.thin"

local SCALE = 100000 -- what a whole axis is, in the script
local COLOUR = "linecolor rgb '#2a78b5'"
local PALETTE = "(0 '#440154', 1 '#3b528b', 2 '#21918c', 3 '#5ec962', 4 '#fde725')"
local USUAL_WIDTH, USUAL_HEIGHT = 90, 28 -- in characters
local PIXELS_ACROSS, PIXELS_DOWN = 10, 20 -- of a character
local MOST_IN_KEY = 12 -- series
local MOST_CELLS = 200 -- along each side of a heatmap
local TERMINALS = { png = "pngcairo", svg = "svg" }

---@class lutensor.Script
---@field lines string[]
---@field format string
---@field width integer In characters.
---@field height integer
---@field notes string[]

---@param script lutensor.Script
---@param line string A format for the remaining arguments.
local function say(script, line, ...)
  script.lines[#script.lines + 1] = line:format(...)
end

---Every byte is written in octal, so gnuplot meets no quote, backquote or macro.
---@param script lutensor.Script
---@param text string
---@param width integer?
---@return string
local function literal(script, text, width)
  text = cells.fit(text, width or script.width)
  if script.format == "png" then text = fonts.drawable(text) end
  -- gnuplot copies "&#x" and "]]>" into an SVG file as they are, where they would be markup.
  if script.format == "svg" then text = text:gsub("&#x", "&#x26;#x"):gsub("]]>", "]]&#x3E;") end
  local octal = text:gsub(".", function(byte)
    return ("\\%03o"):format(byte:byte())
  end)
  return '"' .. octal .. '"'
end

---@param fraction number
---@return integer
local function scaled(fraction)
  return math.floor(fraction * SCALE + 0.5)
end

---@param script lutensor.Script
---@param name string
---@param ticks lutensor.Tick[]
local function set_ticks(script, name, ticks)
  local items = {}
  for k, tick in ipairs(ticks) do
    local format = cells.fit(tick.label, math.max(24, math.floor(script.width / 3)))
    format = format:gsub("%%", "%%%%") -- gnuplot takes a tick's label for a format
    items[k] = ("%s %d"):format(literal(script, format, #format), scaled(tick.at))
  end
  if not items[1] then return say(script, "unset %stics", name) end
  say(script, "set %stics out nomirror (%s)", name, table.concat(items, ", "))
end

---@param script lutensor.Script
---@param name string
---@param from number
---@param to number
local function set_range(script, name, from, to)
  say(script, "set %srange [%d:%d]", name, scaled(from), scaled(to))
end

---Each function writes a figure's data and ranges, and gives the clauses of its plot command.
---@type table<string, fun(script: lutensor.Script, figure: lutensor.Figure): string[]>
local kinds = {}

---@param script lutensor.Script
---@param boxes number[][] Left, right, bottom and top.
---@return string[]
local function plot_boxes(script, boxes)
  say(script, "$boxes << END")
  for _, box in ipairs(boxes) do
    say(script, "%d %d %d %d", scaled(box[1]), scaled(box[2]), scaled(box[3]), scaled(box[4]))
  end
  say(script, "END")
  local clause = "$boxes using 1:3:1:2:3:4 notitle with boxxyerror fillstyle solid 0.6 " .. COLOUR
  if #boxes == 0 then return {} end
  return { clause }
end

function kinds.bars(script, figure)
  local boxes = {}
  for k, count in ipairs(figure.counts) do
    local left = axis.fraction(figure.x, figure.edges[k])
    local right = axis.fraction(figure.x, figure.edges[k + 1])
    boxes[k] = { left, right, 0, count / figure.y.high }
  end
  set_range(script, "y", 0, 1.03)
  return plot_boxes(script, boxes)
end

function kinds.counts(script, figure)
  local shown = math.min(#figure.values, script.height - 5)
  local boxes, ticks = {}, {}
  for k = 1, shown do
    boxes[k] = { 0, figure.counts[k] / figure.x.high, (k - 0.9) / shown, (k - 0.1) / shown }
    ticks[k] = { at = (k - 0.5) / shown, label = figure.values[k] }
  end
  if shown < figure.distinct then
    table.insert(script.notes, counted(figure.distinct - shown, "more value") .. " not shown")
  end
  set_ticks(script, "y", ticks)
  set_range(script, "y", 1, 0)
  return plot_boxes(script, boxes)
end

---Writes a series' joined points, and its lone ones, as two blocks.
---@param script lutensor.Script
---@param k integer
---@param marks lutensor.Marks
---@return boolean has_path, boolean has_dots
local function write_marks(script, k, marks)
  local path, dots = {}, {}
  for i = 1, #marks.x do
    local point = ("%d %d"):format(scaled(marks.x[i]), scaled(marks.y[i]))
    if marks.joined[i] then
      table.insert(path, point)
    elseif marks.joined[i + 1] then
      table.insert(path, "") -- an empty line starts a new stretch
      table.insert(path, point)
    else
      table.insert(dots, point)
    end
  end
  say(script, "$path%d << END\n%s\nEND", k, table.concat(path, "\n"))
  say(script, "$dots%d << END\n%s\nEND", k, table.concat(dots, "\n"))
  return path[1] ~= nil, dots[1] ~= nil
end

function kinds.line(script, figure)
  local count = #figure.series
  local clauses = {}
  -- A dot covers several pixels, and gnuplot is slow to draw many dense lines.
  local per_character = 3
  if figure.kind == "line" then per_character = math.min(PIXELS_ACROSS, 100 / count) end
  local columns = math.max(20, math.floor(per_character * script.width))
  for k, marks in ipairs(thin.marks(figure, columns, 6 * script.height)) do
    local has_path, has_dots = write_marks(script, k, marks)
    local colour = count == 1 and COLOUR or "linecolor " .. k
    local is_in_key = count > 1 and count <= MOST_IN_KEY
    local title = is_in_key and ("title '%d'"):format(k) or "notitle"
    if has_path then
      clauses[#clauses + 1] = ("$path%d %s with lines linewidth 1.5 %s"):format(k, title, colour)
    end
    if has_dots then
      local clause = "$dots%d %s with points pointtype 7 pointsize 0.6 %s"
      clauses[#clauses + 1] = clause:format(k, has_path and "notitle" or title, colour)
    end
  end
  if count > 1 then
    say(script, "set key outside right top title %s", literal(script, figure.legend or "", 20))
  end
  set_range(script, "x", -0.02, 1.02)
  set_range(script, "y", -0.03, 1.03)
  return clauses
end

kinds.scatter = kinds.line

function kinds.heatmap(script, figure)
  local fractions, shade = thin.blocks(figure, MOST_CELLS, MOST_CELLS)
  local rows, columns = #fractions, #fractions[1]
  local has_any = false
  say(script, "$cells << END")
  for i, row in ipairs(fractions) do
    for k, fraction in ipairs(row) do
      if fraction == fraction then -- NaN is left blank
        local left, right = scaled((k - 1) / columns), scaled(k / columns)
        local top, bottom = scaled((i - 1) / rows), scaled(i / rows)
        say(script, "%d %d %d %d %d", left, right, top, bottom, scaled(fraction))
        has_any = true
      end
    end
  end
  say(script, "END")
  say(script, "set palette defined %s", PALETTE)
  if rows * columns < figure.matrix:numel() then table.insert(script.notes, "means of blocks") end
  set_range(script, "y", 1, 0)
  set_range(script, "cb", 0, 1)
  if not has_any then return {} end
  set_ticks(script, "cb", axis.ticks(shade, script.height / 4))
  return { "$cells using 1:3:1:2:3:4:5 notitle with boxxyerror fillstyle solid linecolor palette" }
end

---@param script lutensor.Script
---@param figure lutensor.Figure
local function set_labels(script, figure)
  local below = {}
  if figure.xlabel then below[1] = literal(script, figure.xlabel) end
  if script.notes[1] then
    below[#below + 1] = literal(script, "(" .. table.concat(script.notes, "; ") .. ")")
  end
  if below[1] then say(script, "set xlabel %s", table.concat(below, ' . "\\n" . ')) end
  if figure.ylabel then say(script, "set ylabel %s", literal(script, figure.ylabel)) end
  if figure.title then say(script, "set title %s", literal(script, figure.title)) end
end

---@param figure lutensor.Figure
---@param format "png"|"svg"
---@return string
return function(figure, format)
  local script = {
    lines = {},
    format = format,
    width = figure.width or USUAL_WIDTH,
    height = figure.height or USUAL_HEIGHT,
    notes = tables.copy_list(figure.notes),
  }
  local size = ("%d,%d"):format(script.width * PIXELS_ACROSS, script.height * PIXELS_DOWN)
  say(script, "set encoding utf8")
  say(script, "set terminal %s size %s noenhanced background 'white'", TERMINALS[format], size)
  set_range(script, "x", 0, 1)
  set_ticks(script, "x", axis.ticks(figure.x, script.width / 12))
  if figure.y then set_ticks(script, "y", axis.ticks(figure.y, script.height / 3)) end
  local clauses = kinds[figure.kind](script, figure)
  set_labels(script, figure)
  say(script, "plot %s\n", clauses[1] and table.concat(clauses, ", ") or "NaN notitle")
  return table.concat(script.lines, "\n")
end
