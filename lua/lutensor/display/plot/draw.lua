-- A figure as text: its title, axes, labels and notes, around a body.
local axis = require "lutensor.display.plot.axis"
local bodies = require "lutensor.display.plot.bodies"
local cells = require "lutensor.base.cells"
local counted = require("lutensor.base.number_format").counted
local terminal = require "lutensor.base.terminal"
local thin = require "lutensor.display.plot.thin"

local LEAST_COLUMNS, LEAST_ROWS = 8, 2 -- of a body
local ROWS_PER_TICK, COLUMNS_PER_TICK = 3, 7
local AXIS_WIDTH = 2 -- a space and a line, between the labels on the left and the body
local AXIS_HEIGHT = 2 -- a line and its labels, below the body

---A body, and what goes beside and below it.
---@class lutensor.Panel
---@field lines string[]
---@field columns integer The width of the body.
---@field margin integer The width of the labels on the left.
---@field labels table<integer, string> By row.
---@field footer string? A line below the x axis, already cut to the figure's width.

---@param figure lutensor.Figure
---@param width integer
---@param rows integer
---@return integer
local function margin_for(figure, width, rows)
  local labels = {}
  for k, tick in ipairs(axis.ticks(figure.y, rows / ROWS_PER_TICK)) do
    labels[k] = tick.label
  end
  return math.min(cells.widest(labels), width - LEAST_COLUMNS - AXIS_WIDTH)
end

---@param ticks lutensor.Tick[]
---@param rows integer
---@param is_from_top boolean?
---@return table<integer, string>
local function row_labels(ticks, rows, is_from_top)
  local labels = {}
  for _, tick in ipairs(ticks) do
    local cell = axis.cell(tick.at, rows)
    local row = is_from_top and cell + 1 or rows - cell
    labels[row] = tick.label
  end
  return labels
end

---Writes each series' number at the row where it ends, to tell them apart without colour.
---@param figure lutensor.Figure
---@param lines string[]
---@param room integer
---@param look lutensor.Style
local function number_lines(figure, lines, room, look)
  local used = {}
  for k, series in ipairs(figure.series) do
    if #series.y > 0 then
      local row = #lines - axis.cell(series.y[-1], #lines)
      local label = ("%d"):format(k)
      local needed = (used[row] or 0) + 1 + #label
      if needed <= room then
        lines[row] = lines[row] .. " " .. look.paint(bodies.series_colour(k), label)
        used[row] = needed
      end
    end
  end
end

---@param figure lutensor.Figure
---@param width integer
---@param rows integer
---@param look lutensor.Style
---@return lutensor.Panel
local function numeric_panel(figure, width, rows, look)
  local margin = margin_for(figure, width, rows)
  local columns = width - margin - AXIS_WIDTH
  local count = #(figure.series or {})
  local room = 0 -- on the right, for the numbers of the lines
  if count > 1 then room = math.min(2 * count, 6, columns - LEAST_COLUMNS) end
  local lines, used = bodies[figure.kind](figure, columns - room, rows, look)
  local labels = row_labels(axis.ticks(figure.y, rows / ROWS_PER_TICK), rows)
  local panel = { lines = lines, columns = used, margin = margin, labels = labels }
  if count > 1 then
    number_lines(figure, lines, room, look)
    if figure.legend then panel.footer = cells.fit("lines: " .. figure.legend, width) end
  end
  return panel
end

---@param shade lutensor.Axis
---@param is_pooled boolean
---@param width integer
---@param look lutensor.Style
---@return string
local function shade_legend(shade, is_pooled, width, look)
  local low, high = axis.end_labels(shade)
  local scale, scale_width = bodies.shade_scale(look)
  local remark = is_pooled and "  (means of blocks)" or ""
  if shade.low == shade.high then return cells.fit("every cell is " .. low .. remark, width) end
  local room = width - #low - #high - scale_width - 2
  if room < 0 then return cells.fit(low .. " to " .. high, width) end
  if room < #remark then remark = "" end
  return ("%s %s %s%s"):format(low, scale, high, remark)
end

---@param figure lutensor.Figure
---@param width integer
---@param rows integer
---@param look lutensor.Style
---@return lutensor.Panel
local function heatmap_panel(figure, width, rows, look)
  local widest_label = ("%d"):format(#figure.matrix)
  local margin = math.min(#widest_label, width - LEAST_COLUMNS - AXIS_WIDTH)
  local columns = width - margin - AXIS_WIDTH
  local fractions, shade = thin.blocks(figure, columns, rows)
  -- Unless a size is asked for, a few elements are not stretched over the whole terminal.
  columns = math.min(columns, figure.width or (8 * #fractions[1]))
  rows = math.min(rows, figure.height or (3 * #fractions))
  local lines, used = bodies.shades(fractions, columns, rows, look)
  local tick_count = #lines
  if #lines < #figure.matrix then tick_count = #lines / ROWS_PER_TICK end
  local labels = row_labels(axis.ticks(figure.y, tick_count), #lines, true)
  local panel = { lines = lines, columns = used, margin = math.max(margin, 1), labels = labels }
  if figure.matrix:isfinite():any() then
    local is_pooled = #fractions * #fractions[1] < figure.matrix:numel()
    panel.footer = shade_legend(shade, is_pooled, width, look)
  end
  return panel
end

---@param figure lutensor.Figure
---@param width integer
---@param rows integer
---@param look lutensor.Style
---@return lutensor.Panel
local function counts_panel(figure, width, rows, look)
  if figure.distinct > rows then rows = rows - 1 end -- for the footer
  local shown = math.min(#figure.values, rows)
  local labels, lines = {}, {}
  for k = 1, shown do
    labels[k] = cells.fit(figure.values[k], math.floor(width / 3))
  end
  local margin = cells.widest(labels)
  local widest_count = (" %d"):format(figure.x.high)
  local columns = math.max(1, width - margin - AXIS_WIDTH - #widest_count)
  for k = 1, shown do
    local bar = bodies.level(axis.fraction(figure.x, figure.counts[k]), columns)
    lines[k] = ("%s %d"):format(look.paint(bodies.series_colour(1), bar), figure.counts[k])
  end
  local panel = { lines = lines, columns = columns, margin = margin, labels = labels }
  if shown < figure.distinct then
    local rarer = counted(figure.distinct - shown, "more value") .. " not shown"
    panel.footer = look.faint(cells.fit(rarer, width))
  end
  return panel
end

local PANELS = { heatmap = heatmap_panel, counts = counts_panel }

---Labels under their ticks. One that would touch the one before it is left out.
---@param ticks lutensor.Tick[]
---@param panel lutensor.Panel
---@param width integer
---@return string rule, string labels, boolean is_complete
local function place_ticks(ticks, panel, width)
  local rule = {}
  for column = 1, panel.columns do
    rule[column] = "─"
  end
  local labels = ""
  local is_complete = true
  local first_free = 0 -- the least indent that the next label may have
  for _, tick in ipairs(ticks) do
    local column = axis.cell(tick.at, panel.columns) + 1
    local centred = panel.margin + 1 + column - math.floor(#tick.label / 2)
    local indent = math.min(math.max(0, centred), width - #tick.label)
    if indent >= first_free then
      rule[column] = "┬"
      labels = labels .. cells.padding(labels, indent) .. tick.label
      first_free = #labels + 2
    else
      is_complete = false
    end
  end
  return (" "):rep(panel.margin + 1) .. "└" .. table.concat(rule), labels, is_complete
end

---With as many ticks as have room for their labels.
---@param range lutensor.Axis
---@param panel lutensor.Panel
---@param width integer
---@return string rule, string labels
local function x_axis(range, panel, width)
  local count = math.floor(panel.columns / COLUMNS_PER_TICK)
  while true do
    local rule, labels, is_complete = place_ticks(axis.ticks(range, count), panel, width)
    if is_complete or count <= 2 then return rule, labels end
    count = count - 1
  end
end

---@param text string
---@param panel lutensor.Panel
---@param width integer
---@param paint fun(text: string): string
---@return string
local function centred(text, panel, width, paint)
  text = cells.fit(text, width)
  local before = panel.margin + AXIS_WIDTH + math.floor((panel.columns - cells.width(text)) / 2)
  return (" "):rep(math.min(before, width - cells.width(text))) .. paint(text)
end

---@param figure lutensor.Figure
---@param width integer
---@param note_lines integer
---@return integer
local function body_rows(figure, width, note_lines)
  local usual = math.max(20, math.min(32, math.floor(width / 6)))
  local height = figure.height or math.min(usual, terminal.height() - 2)
  local rows = height - AXIS_HEIGHT - note_lines
  -- Each of these takes a line. A matrix does so for its scale of shades.
  for _, key in ipairs { "title", "xlabel", "ylabel", "legend", "matrix" } do
    if figure[key] then rows = rows - 1 end
  end
  return math.max(LEAST_ROWS, rows)
end

---@param figure lutensor.Figure
---@param look lutensor.Style
---@return string
return function(figure, look)
  local width = figure.width or math.max(20, terminal.width())
  local notes = cells.wrap(table.concat(figure.notes, "; "), width)
  local make_panel = PANELS[figure.kind] or numeric_panel
  local panel = make_panel(figure, width, body_rows(figure, width, #notes), look)
  local lines = {}
  local function add(line)
    lines[#lines + 1] = line:gsub(" +$", "")
  end
  if figure.title then add(centred(figure.title, panel, width, look.heading)) end
  if figure.ylabel then add(cells.fit(figure.ylabel, width)) end
  for row, line in ipairs(panel.lines) do
    local label = cells.fit(panel.labels[row] or "", panel.margin)
    local y_axis = panel.labels[row] and " ┤" or " │"
    add(cells.padding(label, panel.margin) .. label .. y_axis .. line)
  end
  local rule, labels = x_axis(figure.x, panel, width)
  add(rule)
  add(labels)
  if figure.xlabel then add(centred(figure.xlabel, panel, width, tostring)) end
  if panel.footer then add(panel.footer) end
  for _, note in ipairs(notes) do
    add(look.missing(note))
  end
  return table.concat(lines, "\n")
end
