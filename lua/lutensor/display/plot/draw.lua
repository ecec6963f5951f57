-- A figure as text: its title, axes, labels and notes, around a body.
local axis = require "lutensor.display.plot.axis"
local bodies = require "lutensor.display.plot.bodies"
local cells = require "lutensor.base.cells"
local counted = require("lutensor.base.number_format").counted
local terminal = require "lutensor.base.terminal"
local thin = require "lutensor.display.plot.thin"

local LEAST_COLUMNS, LEAST_ROWS, ROWS_PER_TICK = 8, 2, 3

---A body, and what goes beside and below it.
---@class lutensor.Panel
---@field lines string[]
---@field columns integer
---@field margin integer The width of the labels on the left.
---@field labels table<integer, string> By row.
---@field footer string? A line that fits.

---@param figure lutensor.Figure
---@param width integer
---@param rows integer
---@return integer
local function margin_for(figure, width, rows)
  local labels = {}
  for k, tick in ipairs(axis.ticks(figure.y, rows / ROWS_PER_TICK)) do
    labels[k] = tick.label
  end
  return math.min(cells.widest(labels), width - LEAST_COLUMNS - 2)
end

---@param ticks lutensor.Tick[]
---@param rows integer
---@param is_from_top boolean?
---@return table<integer, string>
local function row_labels(ticks, rows, is_from_top)
  local labels = {}
  for _, tick in ipairs(ticks) do
    local cell = axis.cell(tick.at, rows)
    labels[is_from_top and cell + 1 or rows - cell] = tick.label
  end
  return labels
end

---Each line's number goes where it ends, which tells the lines apart without colour.
---@param figure lutensor.Figure
---@param lines string[]
---@param room integer
---@param look lutensor.Style
local function number_lines(figure, lines, room, look)
  local used = {}
  for k, series in ipairs(figure.series) do
    local row = #series.y > 0 and #lines - axis.cell(series.y[-1], #lines)
    local label = ("%d"):format(k)
    if row and (used[row] or 0) + 1 + #label <= room then
      lines[row] = lines[row] .. " " .. look.paint(bodies.series_colour(k), label)
      used[row] = (used[row] or 0) + 1 + #label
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
  local columns, count = width - margin - 2, #(figure.series or {})
  local room = count > 1 and math.min(2 * count, 6, columns - LEAST_COLUMNS) or 0
  local lines, used = bodies[figure.kind](figure, columns - room, rows, look)
  if count > 1 then number_lines(figure, lines, room, look) end
  local labels = row_labels(axis.ticks(figure.y, rows / ROWS_PER_TICK), rows)
  local footer = count > 1 and figure.legend and cells.fit("lines: " .. figure.legend, width) or nil
  return { lines = lines, columns = used, margin = margin, labels = labels, footer = footer }
end

---@param shade lutensor.Axis
---@param is_pooled boolean
---@param width integer
---@param look lutensor.Style
---@return string
local function shade_legend(shade, is_pooled, width, look)
  local low, high = axis.end_labels(shade)
  local scale, scale_width = bodies.shade_scale(look)
  local room, remark = width - #low - #high - scale_width - 2, "  (means of blocks)"
  if shade.low == shade.high then
    return cells.fit("every cell is " .. low .. (is_pooled and remark or ""), width)
  end
  if room < 0 then return cells.fit(low .. " to " .. high, width) end
  return ("%s %s %s%s"):format(low, scale, high, is_pooled and room >= #remark and remark or "")
end

---@param figure lutensor.Figure
---@param width integer
---@param rows integer
---@param look lutensor.Style
---@return lutensor.Panel
local function heatmap_panel(figure, width, rows, look)
  local margin = math.min(#("%d"):format(#figure.matrix), width - LEAST_COLUMNS - 2)
  local fractions, shade = thin.blocks(figure, width - margin - 2, rows)
  -- Unless a size is asked for, a few elements are not stretched over the whole terminal.
  local columns = math.min(width - margin - 2, figure.width or (8 * #fractions[1]))
  local lines, used =
    bodies.shades(fractions, columns, math.min(rows, figure.height or (3 * #fractions)), look)
  local is_pooled = #fractions * #fractions[1] < figure.matrix:numel()
  local ticks = axis.ticks(figure.y, #lines >= #figure.matrix and #lines or #lines / ROWS_PER_TICK)
  return {
    lines = lines,
    columns = used,
    margin = math.max(margin, 1),
    labels = row_labels(ticks, #lines, true),
    footer = figure.matrix:isfinite():any() and shade_legend(shade, is_pooled, width, look) or nil,
  }
end

---@param figure lutensor.Figure
---@param width integer
---@param rows integer
---@param look lutensor.Style
---@return lutensor.Panel
local function counts_panel(figure, width, rows, look)
  local shown = math.min(#figure.values, figure.distinct > rows and rows - 1 or rows)
  local labels, lines = {}, {}
  for k = 1, shown do
    labels[k] = cells.fit(figure.values[k], math.floor(width / 3))
  end
  local margin = cells.widest(labels)
  local columns = math.max(1, width - margin - 3 - #("%d"):format(figure.x.high))
  for k = 1, shown do
    local bar = bodies.level(axis.fraction(figure.x, figure.counts[k]), columns)
    lines[k] = ("%s %d"):format(look.paint(bodies.series_colour(1), bar), figure.counts[k])
  end
  local rarer = counted(figure.distinct - shown, "more value") .. " not shown"
  local footer = shown < figure.distinct and look.faint(cells.fit(rarer, width)) or nil
  return { lines = lines, columns = columns, margin = margin, labels = labels, footer = footer }
end

local PANELS = { heatmap = heatmap_panel, counts = counts_panel }

---Labels under their ticks. One that would touch the one before it is left out.
---@param ticks lutensor.Tick[]
---@param panel lutensor.Panel
---@param width integer
---@return string rule, string labels, boolean is_complete
local function place_ticks(ticks, panel, width)
  local rule, labels, is_complete = {}, "", true
  for column = 1, panel.columns do
    rule[column] = "─"
  end
  for _, tick in ipairs(ticks) do
    local column = axis.cell(tick.at, panel.columns) + 1
    local centred = panel.margin + 1 + column - math.floor(#tick.label / 2)
    local before = math.min(math.max(0, centred), width - #tick.label)
    if before >= (labels == "" and 0 or #labels + 2) then
      rule[column], labels = "┬", labels .. cells.padding(labels, before) .. tick.label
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
  local count = math.floor(panel.columns / 7)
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
  local before = panel.margin + 2 + math.floor((panel.columns - cells.width(text)) / 2)
  return (" "):rep(math.min(before, width - cells.width(text))) .. paint(text)
end

---@param figure lutensor.Figure
---@param width integer
---@param note_lines integer
---@return integer
local function body_rows(figure, width, note_lines)
  local usual = math.max(20, math.min(32, math.floor(width / 6)))
  local rows = (figure.height or math.min(usual, terminal.height() - 2)) - 2 - note_lines
  for _, key in ipairs { "title", "xlabel", "ylabel", "legend", "matrix" } do -- a line each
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
  local panel, lines = make_panel(figure, width, body_rows(figure, width, #notes), look), {}
  local function add(line)
    lines[#lines + 1] = line and line:gsub(" +$", "") or nil
  end
  add(figure.title and centred(figure.title, panel, width, look.heading))
  add(figure.ylabel and cells.fit(figure.ylabel, width))
  for row, line in ipairs(panel.lines) do
    local label = cells.fit(panel.labels[row] or "", panel.margin)
    add(
      cells.padding(label, panel.margin)
        .. label
        .. (panel.labels[row] and " ┤" or " │")
        .. line
    )
  end
  local rule, labels = x_axis(figure.x, panel, width)
  add(rule)
  add(labels)
  add(figure.xlabel and centred(figure.xlabel, panel, width, tostring))
  add(panel.footer)
  for _, note in ipairs(notes) do
    add(look.missing(note))
  end
  return table.concat(lines, "\n")
end
