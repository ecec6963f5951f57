-- The printed form of a frame: a table that fits the terminal.
local check = require "lutensor.check"
local format = require "lutensor.format"
local number_format = require "lutensor.number_format"
local private = require("lutensor.core").private

local GAP, MOST_ROWS, WIDEST_TEXT = format.GAP, 20, 24
local CHARACTER = "[^\128-\191][\128-\191]*"

---@param text string
---@return integer
local function length_of(text)
  return select(2, text:gsub(CHARACTER, ""))
end

---@param text string
---@return string
local function shortened(text)
  text = check.escape(text:sub(1, 8 * WIDEST_TEXT))
  if length_of(text) <= WIDEST_TEXT then return text end
  return (text:match("^" .. CHARACTER:rep(WIDEST_TEXT - #GAP)) or "") .. GAP
end

---@param column any
---@param rows integer[]
---@return string[]
local function texts_of(column, rows)
  local cells = {}
  for k, row in ipairs(rows) do
    cells[k] = column.dtype ~= "text" and column:select(1, row) or shortened(column[row] or "nil")
  end
  return column.dtype == "text" and cells or number_format.texts(cells, column.dtype)
end

---A column's lines, all of one width: text to the left, and numbers to the right.
---@param name string
---@param column any
---@param rows integer[]
---@return string[] cells, integer width
local function column_cells(name, column, rows)
  local cells, width = texts_of(column, rows), 0
  table.insert(cells, 1, column.dtype)
  table.insert(cells, 1, shortened(name))
  for _, cell in ipairs(cells) do
    width = math.max(width, length_of(cell))
  end
  for k, cell in ipairs(cells) do
    local padding = (" "):rep(width - length_of(cell))
    cells[k] = column.dtype == "text" and cell .. padding or padding .. cell
  end
  return cells, width
end

---@param state lutensor.FrameState
---@return string
return function(state)
  local rows, gap_line = {}, nil
  for _, row in ipairs(format.shown(state.rows, MOST_ROWS)) do
    if row == GAP then
      gap_line = #rows + 3
    else
      rows[#rows + 1] = row
    end
  end
  local room = private.terminal_width() or tonumber(os.getenv "COLUMNS" or "") or 80
  local lines, count = {}, 0
  for _, name in ipairs(state.names) do
    local cells, width = column_cells(name, state.columns[name], rows)
    room = room - width - 2
    if room < 0 and count > 0 then break end
    count = count + 1
    for k, cell in ipairs(cells) do
      lines[k] = (lines[k] or "") .. "  " .. cell
    end
  end
  if gap_line and count > 0 then table.insert(lines, gap_line, "  " .. GAP) end
  local hidden = count < #state.names and (", the first %d shown"):format(count) or ""
  table.insert(
    lines,
    1,
    ("frame of %d rows and %d columns%s"):format(state.rows, #state.names, hidden)
  )
  return (table.concat(lines, "\n"):gsub(" +\n", "\n"):gsub(" +$", ""))
end
