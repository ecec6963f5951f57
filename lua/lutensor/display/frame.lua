-- The printed form of a frame: a table that fits the terminal.
local cells = require "lutensor.base.cells"
local format = require "lutensor.display.tensor"
local number_format = require "lutensor.base.number_format"
local style = require "lutensor.base.style"
local terminal = require "lutensor.base.terminal"

local GAP, MOST_ROWS, MOST_FOOTER_LINES = format.GAP, 20, 6
local USUAL_TEXT_WIDTH, WIDEST_NAME = 24, 40

---@param column any
---@param rows integer[]
---@param widest integer
---@return string[] texts, boolean[] is_missing
local function texts_of(column, rows, widest)
  local is_text, texts, is_missing = column.dtype == "text", {}, {}
  for k, row in ipairs(rows) do
    texts[k] = is_text and (column[row] or "nil") or column:select(1, row)
  end
  if not is_text then texts = number_format.texts(texts, column.dtype) end
  for k, row in ipairs(rows) do
    is_missing[k] = is_text and not column[row] or not is_text and texts[k] == "nan"
    texts[k] = cells.fit(texts[k], widest)
  end
  return texts, is_missing
end

---A column's lines, all of one width: text to the left, and numbers to the right.
---@param name string
---@param column any
---@param rows integer[]
---@param widest integer
---@param look lutensor.Style
---@return string[] lines, integer width
local function column_lines(name, column, rows, widest, look)
  local texts, is_missing = texts_of(column, rows, widest)
  table.insert(texts, 1, cells.fit(column.dtype, widest))
  table.insert(texts, 1, cells.fit(name, widest))
  local width, header_paints = cells.widest(texts), { look.heading, look.dtype }
  for k, text in ipairs(texts) do
    local paint = header_paints[k] or is_missing[k - 2] and look.missing or tostring
    local padding = cells.padding(text, width)
    texts[k] = column.dtype == "text" and paint(text) .. padding or padding .. paint(text)
  end
  return texts, width
end

---@param names string[]
---@param first integer The first that was left out.
---@param look lutensor.Style
---@return string
local function footer(names, first, look)
  local width, count = terminal.width(), #names - first + 1
  local items = { number_format.counted(count, "more column") .. ":" }
  for i = first, math.min(#names, first + MOST_FOOTER_LINES * width) do
    items[#items + 1] = cells.fit(names[i], math.min(WIDEST_NAME, width - 3))
      .. (i < #names and "," or "")
  end
  local lines = {}
  for i, line in ipairs(cells.flow(items, width, "  ")) do
    lines[i] = look.faint(i > MOST_FOOTER_LINES and "  " .. GAP or line)
    if i > MOST_FOOTER_LINES then break end
  end
  return table.concat(lines, "\n")
end

---@param count integer
---@return integer[] rows, integer? gap_line
local function rows_to_show(count)
  local rows, gap_line = {}, nil
  for _, row in ipairs(format.shown(count, MOST_ROWS)) do
    if row == GAP then
      gap_line = #rows + 3
    else
      rows[#rows + 1] = row
    end
  end
  return rows, gap_line
end

---@param state lutensor.FrameState
---@param look lutensor.Style
---@return string
return function(state, look)
  local rows, gap_line = rows_to_show(state.rows)
  local room, lines, count = terminal.width(), {}, 0
  local share = math.floor(room / math.max(#state.names, 1))
  local widest = math.min(math.max(USUAL_TEXT_WIDTH, share - 2), room - 2)
  for _, name in ipairs(state.names) do
    local column, width = column_lines(name, state.columns[name], rows, widest, look)
    room = room - width - 2
    if room < 0 then break end
    count = count + 1
    for k, cell in ipairs(column) do
      lines[k] = (lines[k] or "") .. "  " .. cell
    end
  end
  if gap_line and count > 0 then table.insert(lines, gap_line, "  " .. GAP) end
  if count < #state.names then lines[#lines + 1] = footer(state.names, count + 1, look) end
  local header = ("frame of %s and %s"):format(
    number_format.counted(state.rows, "row"),
    number_format.counted(#state.names, "column")
  )
  table.insert(lines, 1, style.paragraph(look.heading, header))
  return (table.concat(lines, "\n"):gsub(" +\n", "\n"):gsub(" +$", ""))
end
