-- Text in columns. All of it is measured before it is coloured.
local private = require("lutensor.core").private

local cells = {}

local ELLIPSIS = "..."

---The columns that text takes on a terminal: 2 for a wide character, and none for a combining mark.
---@param text string
---@return integer
function cells.width(text)
  return (private.measure_text(text))
end

---@param texts string[]
---@return integer
function cells.widest(texts)
  local widest = 0
  for _, text in ipairs(texts) do
    widest = math.max(widest, cells.width(text))
  end
  return widest
end

---Makes controls, changes of direction and invalid UTF-8 visible, so that data cannot steer a
---terminal.
---@param text string
---@return string
function cells.escape(text)
  return private.escape_text(text)
end

---The longest start of whole characters that fits.
---@param text string
---@param width integer
---@return string
function cells.cut(text, width)
  local _, bytes = private.measure_text(text, width)
  return text:sub(1, bytes)
end

---Text that is safe to show, with an ellipsis if it had to be cut to fit.
---@param text string
---@param width integer
---@return string
function cells.fit(text, width)
  text = cells.escape(cells.cut(text, width + 2)) -- enough to tell whether it overflows
  if cells.width(text) <= width then return text end
  local start = cells.cut(text, width - #ELLIPSIS)
  start = start:gsub("\\%d?%d?$", ""):gsub("\\u{?%x*$", "") -- half an escape would mislead
  return start .. ELLIPSIS:sub(1, math.max(width, 0))
end

---The spaces that bring text up to a width.
---@param text string
---@param width integer
---@return string
function cells.padding(text, width)
  return (" "):rep(width - cells.width(text))
end

---Items with a space between them, on as many lines as they need. Later lines are indented.
---@param items string[]
---@param width integer
---@param indent string
---@return string[]
function cells.flow(items, width, indent)
  local lines = {}
  for _, item in ipairs(items) do
    local last = lines[#lines]
    if not last then
      lines[1] = cells.fit(item, width)
    elseif cells.width(last .. " " .. item) <= width then
      lines[#lines] = last .. " " .. item
    else
      lines[#lines + 1] = cells.fit(indent .. item, width)
    end
  end
  return lines
end

---Breaks text between its words. Later lines are indented more than the first.
---@param text string
---@param width integer
---@return string[]
function cells.wrap(text, width)
  local indent = text:match "^ *"
  local words = {}
  for word in text:gmatch "[^ ]+" do
    words[#words + 1] = word
  end
  if words[1] then words[1] = indent .. words[1] end
  return cells.flow(words, width, indent .. "  ")
end

---As many of a list's first items as fit on a line, and an ellipsis if there are more.
---@param items string[]
---@param total integer The length of the whole list.
---@param separator string
---@param width integer
---@return string[]
function cells.leading(items, total, separator, width)
  local shown, used = {}, 0
  for i, item in ipairs(items) do
    local room = width - used
    if i < total then room = room - #separator - #ELLIPSIS end
    if i > 1 and cells.width(item) > room then break end
    shown[i] = cells.fit(item, room)
    used = used + cells.width(shown[i]) + #separator
  end
  if #shown < total then shown[#shown + 1] = ELLIPSIS end
  return shown
end

---Indented lines, with each column as wide as its widest cell.
---@param rows string[][]
---@return string[]
function cells.table(rows)
  local widths, lines = {}, {}
  for _, row in ipairs(rows) do
    for k, cell in ipairs(row) do
      widths[k] = math.max(widths[k] or 0, cells.width(cell))
    end
  end
  for i, row in ipairs(rows) do
    local padded = {}
    for k, cell in ipairs(row) do
      padded[k] = "  " .. cell
      if k < #row then padded[k] = padded[k] .. cells.padding(cell, widths[k]) end
    end
    lines[i] = table.concat(padded)
  end
  return lines
end

return cells
