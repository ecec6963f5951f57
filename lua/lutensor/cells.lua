-- Text in columns.
local cells = {}

---@param text string
---@return integer
function cells.width(text)
  return select(2, text:gsub("[^\128-\191]", ""))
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
      padded[k] = "  " .. cell .. (" "):rep(k < #row and widths[k] - cells.width(cell) or 0)
    end
    lines[i] = table.concat(padded)
  end
  return lines
end

return cells
