-- The printed form of a frame: a table that fits the terminal.
local cells = require "lutensor.base.cells"
local format = require "lutensor.display.tensor"
local frame = require "lutensor.frame"
local kinds = require "lutensor.frame.columns.kinds"
local number_format = require "lutensor.base.number_format"
local style = require "lutensor.base.style"
local terminal = require "lutensor.base.terminal"
local tokens = require "lutensor.frame.columns.tokens"

local GAP = format.GAP
local MOST_ROWS, MOST_FOOTER_LINES = 20, 6
local USUAL_TEXT_WIDTH, WIDEST_NAME = 24, 40
local HEADER_LINES = 2 -- a column's name and its dtype
local SEPARATOR = "  " -- before each column

---@param column any
---@param rows integer[]
---@return string[] texts, boolean[] is_missing
local function text_cells(column, rows)
  local texts, is_missing = {}, {}
  for k, row in ipairs(rows) do
    local value = column[row]
    texts[k] = value or "nil"
    is_missing[k] = value == nil
  end
  return texts, is_missing
end

---@param column any
---@param rows integer[]
---@return string[] texts, boolean[] is_missing
local function number_cells(column, rows)
  local scalars, is_missing = {}, {}
  for k, row in ipairs(rows) do
    scalars[k] = column:select(1, row)
  end
  local texts = number_format.texts(scalars, column.dtype)
  for k, text in ipairs(texts) do
    is_missing[k] = text == "nan"
  end
  return texts, is_missing
end

---@param column any
---@param rows integer[]
---@return string[] texts, boolean[] is_missing
local function list_cells(column, rows)
  local MOST_ELEMENTS = 40
  local texts = {}
  for k, row in ipairs(rows) do
    local list, first = column[row], {}
    for i = 1, math.min(#list, MOST_ELEMENTS) do
      first[i] = i
    end
    local more = #list > MOST_ELEMENTS and ", ..." or ""
    texts[k] = "{" .. table.concat((number_cells(list, first)), ", ") .. more .. "}"
  end
  return texts, {}
end

---@param column any
---@param rows integer[]
---@return string[] texts, boolean[] is_missing
local function token_cells(column, rows)
  local texts = {}
  for k, row in ipairs(rows) do
    texts[k] = tokens.shown_row(column, row)
  end
  return texts, {}
end

local CELLS_OF = {
  [kinds.numbers] = number_cells,
  [kinds.text] = text_cells,
  [kinds.time] = text_cells,
  [kinds.lists] = list_cells,
  [kinds.tokens] = token_cells,
}

---A column's lines, all of one width: numbers to the right, and the rest to the left.
---@param name string
---@param column any
---@param rows integer[]
---@param widest integer
---@param look lutensor.Style
---@return string[] lines, integer width
local function column_lines(name, column, rows, widest, look)
  local kind = kinds.of(column)
  local values, is_missing = CELLS_OF[kind](column, rows)
  local texts = { cells.fit(name, widest), cells.fit(kinds.label(column), widest) }
  local paints = { look.heading, look.dtype }
  for k, value in ipairs(values) do
    texts[HEADER_LINES + k] = cells.fit(value, widest)
    paints[HEADER_LINES + k] = is_missing[k] and look.missing or tostring
  end
  local width = cells.widest(texts)
  local lines = {}
  for k, text in ipairs(texts) do
    local painted, padding = paints[k](text), cells.padding(text, width)
    lines[k] = kind == kinds.numbers and padding .. painted or painted .. padding
  end
  return lines, width
end

---Lists the columns that there was no room for.
---@param names string[]
---@param first integer The first that was left out.
---@param look lutensor.Style
---@return string
local function footer(names, first, look)
  local width = terminal.width()
  local items = { number_format.counted(#names - first + 1, "more column") .. ":" }
  for i = first, math.min(#names, first + MOST_FOOTER_LINES * width) do
    local name = cells.fit(names[i], math.min(WIDEST_NAME, width - #"  ,"))
    items[#items + 1] = i < #names and name .. "," or name
  end
  local flowed = cells.flow(items, width, "  ")
  local lines = {}
  for i = 1, math.min(#flowed, MOST_FOOTER_LINES) do
    lines[i] = look.faint(flowed[i])
  end
  if #flowed > MOST_FOOTER_LINES then table.insert(lines, look.faint("  " .. GAP)) end
  return table.concat(lines, "\n")
end

---@param count integer
---@return integer[] rows, integer? gap_line
local function rows_to_show(count)
  local rows, gap_line = {}, nil
  for _, row in ipairs(format.shown(count, MOST_ROWS)) do
    if row == GAP then
      gap_line = HEADER_LINES + #rows + 1
    else
      rows[#rows + 1] = row
    end
  end
  return rows, gap_line
end

---The first columns side by side, for as long as they fit the terminal.
---@param state lutensor.FrameState
---@param rows integer[]
---@param look lutensor.Style
---@return string[] lines, integer count Of the columns in them.
local function table_lines(state, rows, look)
  local room = terminal.width()
  local equal_share = math.floor(room / math.max(#state.names, 1)) - #SEPARATOR
  local widest = math.min(math.max(USUAL_TEXT_WIDTH, equal_share), room - #SEPARATOR)
  local lines = {}
  for position, name in ipairs(state.names) do
    local values = state.columns[name]
    local allowed = kinds.of(values) == kinds.time and terminal.width() - #SEPARATOR or widest
    local column, width = column_lines(name, values, rows, allowed, look)
    room = room - width - #SEPARATOR
    if room < 0 then return lines, position - 1 end
    for k, cell in ipairs(column) do
      lines[k] = (lines[k] or "") .. SEPARATOR .. cell
    end
  end
  return lines, #state.names
end

---@param value userdata
---@param look lutensor.Style
---@return string
return function(value, look)
  local state = frame.state_of("tostring", value)
  local rows, gap_line = rows_to_show(state.rows)
  local lines, count = table_lines(state, rows, look)
  if gap_line and count > 0 then table.insert(lines, gap_line, SEPARATOR .. GAP) end
  if count < #state.names then lines[#lines + 1] = footer(state.names, count + 1, look) end
  local header = ("frame of %s and %s"):format(
    number_format.counted(state.rows, "row"),
    number_format.counted(#state.names, "column")
  )
  table.insert(lines, 1, style.paragraph(look.heading, header))
  return (table.concat(lines, "\n"):gsub(" +\n", "\n"):gsub(" +$", ""))
end
