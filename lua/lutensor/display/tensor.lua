-- The printed form of tensors and batches: a line with the dtype, shape and names, then the values.
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local core = require "lutensor.core"
local number_format = require "lutensor.base.number_format"
local style = require "lutensor.base.style"
local terminal = require "lutensor.base.terminal"
local T = core.public

local format = {}

local GAP = "..."
local MOST_ROWS, MOST_SLICES, MOST_EXAMPLES = 10, 4, 6
local MOST_LINES = 60
local LINES_PER_SLICE = 5 -- roughly, for a matrix and its caption
local SEPARATOR = "  " -- before each element

---How many elements to show at most, if T.set_print has said. Otherwise what fits the terminal is
---shown.
---@type integer?
local most_elements

---The positions to show of `size`, with GAP for the middle if there are more than `most`.
---@param size integer
---@param most integer
---@return (integer|string)[]
local function shown(size, most)
  local positions = {}
  local head = size
  if size > most then head = math.ceil(most / 2) end
  for i = 1, head do
    positions[i] = i
  end
  if size > most then
    positions[head + 1] = GAP
    for i = size - (most - head) + 1, size do
      positions[#positions + 1] = i
    end
  end
  return positions
end

---@param sizes any[]
---@param names string[]?
---@return string
local function shape_text(sizes, names)
  local parts = {}
  for d, size in ipairs(sizes) do
    parts[d] = type(size) == "number" and ("%d"):format(size) or size
    if names and names[d] ~= "*" then parts[d] = names[d] .. " = " .. parts[d] end
  end
  return "{" .. table.concat(parts, ", ") .. "}"
end

---A line of output: a caption, or a vector of which some elements are shown.
---@alias lutensor.Line { text: string?, vector: any }

---How many positions of its first dim to show.
---@param x any A tensor of rank 2 or more.
---@param budget integer Of lines.
---@return integer
local function most_positions(x, budget)
  if budget == math.huge then return #x end
  if x.ndim == 2 then return math.max(1, math.min(MOST_ROWS, budget)) end
  return math.max(1, math.min(MOST_SLICES, math.floor(budget / LINES_PER_SLICE)))
end

---@param x any A tensor with elements, of rank 1 or more.
---@param index string The leading positions that led here.
---@param lines lutensor.Line[]
---@param budget integer About how many lines there is room for.
local function add_lines(x, index, lines, budget)
  if x.ndim == 1 then
    lines[#lines + 1] = { vector = x }
    return
  end
  if x.ndim == 2 and index ~= "" then lines[#lines + 1] = { text = "[{" .. index .. "}]" } end
  local most = most_positions(x, budget)
  local budget_each = budget == math.huge and budget or math.floor(budget / math.min(#x, most))
  local lead = index == "" and "" or index .. ", "
  for _, i in ipairs(shown(#x, most)) do
    if i == GAP then
      if lines[#lines].text ~= GAP then lines[#lines + 1] = { text = GAP } end
    else
      add_lines(x:select(1, i), ("%s%d"):format(lead, i), lines, budget_each)
    end
  end
end

---The cells of each vector, with one style and one width for all.
---@param lines lutensor.Line[]
---@param dtype string
---@param most integer Elements to show of each vector.
---@return table<integer, string[]> rows, integer width
local function cells_of(lines, dtype, most)
  local rows, scalars = {}, {}
  for n, line in ipairs(lines) do
    if line.vector then
      rows[n] = shown(#line.vector, most)
      for _, i in ipairs(rows[n]) do
        if i ~= GAP then scalars[#scalars + 1] = line.vector:select(1, i) end
      end
    end
  end
  -- Each position in the rows now gives way to its element's text.
  local texts = number_format.texts(scalars, dtype)
  local used, width = 0, 1
  for n = 1, #lines do
    for k, i in ipairs(rows[n] or {}) do
      if i ~= GAP then
        used = used + 1
        rows[n][k] = texts[used]
        width = math.max(width, #texts[used])
      end
    end
  end
  return rows, width
end

---The cells of as many elements of each vector as fit the terminal.
---@param lines lutensor.Line[]
---@param dtype string
---@return table<integer, string[]> rows, integer width
local function fitting_cells(lines, dtype)
  local room = terminal.width()
  local longest, vectors, total = 0, 0, 0
  for _, line in ipairs(lines) do
    if line.vector then
      longest, vectors, total = math.max(longest, #line.vector), vectors + 1, total + #line.vector
    end
  end
  if most_elements then
    return cells_of(
      lines,
      dtype,
      total <= most_elements and longest or math.max(1, math.floor(most_elements / vectors))
    )
  end
  local gap_width = #SEPARATOR + #GAP
  local most = math.max(1, math.min(longest, math.floor(room / (#SEPARATOR + 1))))
  while true do -- other elements may call for another style, and so another width
    local rows, width = cells_of(lines, dtype, most)
    local needed = most * (#SEPARATOR + width)
    if most < longest then needed = needed + gap_width end
    if needed <= room or most == 1 then return rows, width end
    most = math.max(1, math.floor((room - gap_width) / (#SEPARATOR + width)))
  end
end

---@param row string[]
---@param width integer
---@param look lutensor.Style
---@return string
local function row_text(row, width, look)
  local padded = {}
  for k, cell in ipairs(row) do
    local padding = cell == GAP and "" or cells.padding(cell, width)
    local painted = cell == "nan" and look.missing(cell) or cell
    padded[k] = SEPARATOR .. padding .. painted
  end
  local in_a_line = math.max(1, math.floor(terminal.width() / (#SEPARATOR + width)))
  for k = in_a_line + 1, most_elements and #padded or 0, in_a_line do
    padded[k] = "\n" .. padded[k]
  end
  return table.concat(padded)
end

---About how many lines there is room for; or infinity, if all of it is to be shown.
---@param count number Of elements.
---@param usual integer
---@return number
local function budget_for(count, usual)
  if not most_elements then return usual end
  if count <= most_elements then return math.huge end
  return math.max(1, math.min(usual, math.floor(math.sqrt(most_elements))))
end

---@param header string
---@param lines lutensor.Line[]
---@param dtype string
---@param look lutensor.Style
---@return string
local function render(header, lines, dtype, look)
  local rows, width = fitting_cells(lines, dtype)
  local out = { style.paragraph(look.dtype, header) }
  for n, line in ipairs(lines) do
    if line.vector then
      table.insert(out, row_text(rows[n], width, look))
    elseif line.text == GAP then
      table.insert(out, SEPARATOR .. GAP)
    else
      table.insert(out, style.paragraph(look.faint, line.text))
    end
  end
  return table.concat(out, "\n")
end

---@param x any
---@return string
local function tensor_header(x)
  return x.dtype .. " " .. shape_text(x.shape, x.names)
end

---@param x any
---@param look lutensor.Style
---@return string
local function tensor_text(x, look)
  local header = tensor_header(x)
  if x.ndim == 0 then return look.dtype(header) .. " " .. number_format.texts({ x }, x.dtype)[1] end
  local lines = {}
  if x:numel() > 0 then add_lines(x, "", lines, budget_for(x:numel(), MOST_LINES)) end
  return render(header, lines, x.dtype, look)
end

---A dynamic dim shows the range of its sizes.
---@param b any
---@return string
local function batch_header(b)
  local sizes = {}
  for d, size in ipairs(b.shape) do
    if T.is_batch(size) then
      local all = size.data
      sizes[d] = ("%d..%d"):format(all:min { empty = 0 }, all:max { empty = 0 })
    else
      sizes[d] = size
    end
  end
  return ("batch of %d, %s %s"):format(#b.sizes, b.dtype, shape_text(sizes, b.names))
end

---Scalar examples share one line. Any other example gets a caption and a few lines.
---@param b any
---@return lutensor.Line[]
local function batch_lines(b)
  local count = #b.sizes
  if count == 0 then return {} end
  if b.ndim == 0 then return { { vector = b.data } } end
  local elements = most_elements and b.sizes:prod(2):clamp(1):sum() or 0
  local budget_each = budget_for(elements, math.floor(MOST_LINES / MOST_EXAMPLES / 2))
  local lines = {}
  for _, i in ipairs(shown(count, budget_each == math.huge and count or MOST_EXAMPLES)) do
    if i == GAP then
      lines[#lines + 1] = { text = GAP }
    else
      local example = core.private.example(b, i)
      lines[#lines + 1] = { text = ("[%d] %s"):format(i, shape_text(example.shape)) }
      if example:numel() > 0 then add_lines(example, "", lines, budget_each) end
    end
  end
  return lines
end

---@param x any A tensor or a batch.
---@param look lutensor.Style
---@return string
function format.draw(x, look)
  if not pcall(T.has_names, x) then return "freed tensor" end
  if T.is_batch(x) then return render(batch_header(x), batch_lines(x), x.dtype, look) end
  return tensor_text(x, look)
end

---@param x any A tensor or a batch.
---@return string
function format.header(x)
  return T.is_batch(x) and batch_header(x) or tensor_header(x)
end

---@param options { digits: integer?, elements: integer|false|nil }?
---@return table earlier The settings until now, which it takes back.
function format.set_print(options, ...)
  options = check.options("set_print", options, "digits elements", ...)
  local earlier = { digits = number_format.decimals, elements = most_elements or false }
  local digits = check.count("set_print", options, "digits", 0, 17)
  if options.elements == false or options.elements == math.huge then
    most_elements = options.elements or nil --[[@as integer?]]
  else
    most_elements = check.count("set_print", options, "elements", 1) or most_elements
  end
  number_format.decimals = digits or number_format.decimals
  return earlier
end

format.GAP = GAP
format.shown = shown

return format
