-- Lays profiles out as a table, or on a narrow terminal as a few lines each.
local cells = require "lutensor.base.cells"

local WIDEST_VALUE, LEAST_FOR_VALUES = 32, 20
local NUMERIC_KEYS = { "min", "histogram", "max", "mean", "std" }
local IS_ON_THE_LEFT = { name = true, kind = true, histogram = true, max = true }

---@param profile lutensor.Profile
---@param width integer
---@return string
local function commonest_text(profile, width)
  local items = {}
  for k, entry in ipairs(profile.commonest or {}) do
    local count = entry[2] and (" (%d)"):format(entry[2]) or ""
    local room = width - #count - (profile.total > 1 and #", ..." or 0)
    items[k] = cells.fit(entry[1], math.min(room, WIDEST_VALUE)) .. count
  end
  return table.concat(cells.leading(items, profile.total or 0, ", ", width), ", ")
end

---@param key string
---@param text string
---@param look lutensor.Style
---@return string
local function painted(key, text, look)
  if key == "missing" and text ~= "0" then return look.missing(text) end
  return (key == "kind" or key == "histogram") and look.dtype(text) or text
end

---@param profile lutensor.Profile
---@param width integer
---@param look lutensor.Style
---@return string
local function stacked(profile, width, look)
  local name, lines = cells.fit(profile.name, width), {}
  local fits = cells.width(name .. "  " .. profile.kind) <= width
  local function add_items(items)
    for _, line in ipairs(cells.flow(items, width - 2, "")) do
      lines[#lines + 1] = "  " .. line
    end
  end
  lines[1] = look.heading(name) .. (fits and "  " .. look.dtype(profile.kind) or "")
  if not fits then add_items(cells.wrap(profile.kind, width - 2)) end
  if profile.missing then
    add_items { profile.missing .. " missing,", profile.distinct .. " distinct" }
  end
  if profile.min then add_items { profile.min, profile.histogram, profile.max } end
  if (profile.mean or "") ~= "" then
    add_items { "mean " .. profile.mean .. ",", "std " .. profile.std }
  end
  if (profile.total or 0) > 0 then add_items { commonest_text(profile, width - 2) } end
  return table.concat(lines, "\n")
end

---@alias lutensor.Columns { keys: string[], widths: table<string, integer>, room: integer }

---@param rows table[]
---@param key string
---@param most integer? Wider cells are not counted.
---@return integer
local function width_of(rows, key, most)
  local widest = 0
  for _, row in ipairs(rows) do
    local width = cells.width(row[key] or "")
    if width <= (most or width) then widest = math.max(widest, width) end
  end
  return widest
end

---Which of the numbers' columns fit. The values of text use the same room.
---@param rows table[]
---@param width integer
---@param widest_name integer
---@return lutensor.Columns? columns None if not even the histogram and its ends fit.
local function choose_columns(rows, width, widest_name)
  local keys, widths, left = { "name", "kind", "missing", "distinct" }, {}, width + 2
  for _, key in ipairs(keys) do
    widths[key] = width_of(rows, key, key == "name" and widest_name or nil)
    left = left - widths[key] - 2
  end
  local room = left - 2
  for k, key in ipairs(NUMERIC_KEYS) do
    widths[key] = width_of(rows, key)
    left = left - widths[key] - 2
    if (left < 0 and k <= 3) or room < LEAST_FOR_VALUES then return nil end
    keys[#keys + 1] = left >= 0 and key or nil
  end
  return { keys = keys, widths = widths, room = room }
end

---A name that is too long for its column gets a line of its own.
---@param row table
---@param columns lutensor.Columns
---@param width integer
---@param paint fun(key: string, text: string): string
---@return string
local function row_text(row, columns, width, paint)
  local parts, is_long = {}, cells.width(row.name) > columns.widths.name
  for _, key in ipairs(columns.keys) do
    if key == "min" and row.commonest then
      parts[#parts + 1] = commonest_text(row, columns.room)
      break
    end
    local text = not (key == "name" and is_long) and row[key] or ""
    local padding = cells.padding(text, columns.widths[key])
    text = paint(key, text)
    parts[#parts + 1] = IS_ON_THE_LEFT[key] and text .. padding or padding .. text
  end
  local line = table.concat(parts, "  "):gsub(" +$", "")
  return is_long and cells.fit(row.name, width) .. "\n" .. line or line
end

---@param profiles lutensor.Profile[]
---@param first_heading string
---@return table[]
local function with_headings(profiles, first_heading)
  local headings =
    { name = first_heading, kind = "dtype", missing = "missing", distinct = "distinct" }
  local rows = { headings }
  for i, profile in ipairs(profiles) do
    rows[i + 1] = profile
    for _, key in ipairs(profile.min and NUMERIC_KEYS or {}) do
      headings[key] = key
    end
  end
  if not headings.min then
    headings.commonest, headings.total = { { "values" } }, 1
  end
  return rows
end

---@param profiles lutensor.Profile[] With names that are escaped.
---@param first_heading string
---@param width integer
---@param look lutensor.Style
---@return string[]
return function(profiles, first_heading, width, look)
  local rows, lines = with_headings(profiles, first_heading), {}
  local columns = choose_columns(rows, width, math.floor(width / 3))
    or choose_columns(rows, width, math.max(#first_heading, math.floor(width / 5)))
    or choose_columns(rows, width, #first_heading)
  if not (columns and profiles[1]) then
    for i, profile in ipairs(profiles) do
      lines[i] = stacked(profile, width, look)
    end
    return lines
  end
  for i, row in ipairs(rows) do
    lines[i] = row_text(row, columns, width, function(key, text)
      return i == 1 and look.heading(text) or painted(key, text, look)
    end)
  end
  return lines
end
