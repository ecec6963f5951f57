-- Lays profiles out as a table, or on a narrow terminal as a few lines each.
local cells = require "lutensor.base.cells"

local WIDEST_VALUE, LEAST_FOR_VALUES = 32, 20
local NUMERIC_KEYS = { "min", "histogram", "max", "mean", "std" }
local IS_OPTIONAL = { mean = true, std = true }
local SEPARATOR = "  " -- between columns
local IS_ON_THE_LEFT = { name = true, kind = true, histogram = true, max = true }

---@param profile lutensor.Profile
---@param width integer
---@return string
local function commonest_text(profile, width)
  local items = {}
  for k, entry in ipairs(profile.commonest or {}) do
    local value, count = entry[1], entry[2]
    local suffix = count and (" (%d)"):format(count) or ""
    local room = width - #suffix
    if profile.total > 1 then room = room - #", ..." end
    items[k] = cells.fit(value, math.min(room, WIDEST_VALUE)) .. suffix
  end
  return table.concat(cells.leading(items, profile.total or 0, ", ", width), ", ")
end

---@param key string
---@param text string
---@param look lutensor.Style
---@return string
local function painted(key, text, look)
  if key == "missing" and text ~= "0" then return look.missing(text) end
  if key == "kind" or key == "histogram" then return look.dtype(text) end
  return text
end

---@param profile lutensor.Profile
---@param width integer
---@param look lutensor.Style
---@return string
local function stacked(profile, width, look)
  local name = cells.fit(profile.name, width)
  local lines = { look.heading(name) }
  local function add_items(items)
    for _, line in ipairs(cells.flow(items, width - 2, "")) do
      lines[#lines + 1] = "  " .. line
    end
  end
  if cells.width(name .. "  " .. profile.kind) <= width then
    lines[1] = lines[1] .. "  " .. look.dtype(profile.kind)
  else
    add_items(cells.wrap(profile.kind, width - 2))
  end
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

---@class lutensor.Columns
---@field keys string[] The fields of a profile that are shown, in order.
---@field widths table<string, integer>
---@field room integer For the commonest values, which go in place of the numbers' columns.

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
  local keys = { "name", "kind", "missing", "distinct" }
  local widths = {}
  local left = width + #SEPARATOR -- the first column has none before it
  for _, key in ipairs(keys) do
    widths[key] = width_of(rows, key, key == "name" and widest_name or nil)
    left = left - #SEPARATOR - widths[key]
  end
  local room = left - #SEPARATOR
  if room < LEAST_FOR_VALUES then return nil end
  for _, key in ipairs(NUMERIC_KEYS) do
    widths[key] = width_of(rows, key)
    left = left - #SEPARATOR - widths[key]
    if left >= 0 then
      keys[#keys + 1] = key
    elseif not IS_OPTIONAL[key] then
      return nil
    end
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
  local is_long = cells.width(row.name) > columns.widths.name
  local parts = {}
  for _, key in ipairs(columns.keys) do
    if key == "min" and row.commonest then
      parts[#parts + 1] = commonest_text(row, columns.room)
      break
    end
    local text = row[key] or ""
    if key == "name" and is_long then text = "" end
    local padding = cells.padding(text, columns.widths[key])
    text = paint(key, text)
    parts[#parts + 1] = IS_ON_THE_LEFT[key] and text .. padding or padding .. text
  end
  local line = table.concat(parts, SEPARATOR):gsub(" +$", "")
  if is_long then return cells.fit(row.name, width) .. "\n" .. line end
  return line
end

---@param profiles lutensor.Profile[]
---@param first_heading string
---@return table[]
local function with_headings(profiles, first_heading)
  local headings =
    { name = first_heading, kind = "dtype", missing = "missing", distinct = "distinct" }
  local rows = { headings }
  local has_numbers = false
  for i, profile in ipairs(profiles) do
    rows[i + 1] = profile
    if profile.min then has_numbers = true end
  end
  if has_numbers then
    for _, key in ipairs(NUMERIC_KEYS) do
      headings[key] = key
    end
  else
    headings.commonest = { { "values" } }
    headings.total = 1
  end
  return rows
end

---@param profiles lutensor.Profile[] With names that are escaped.
---@param first_heading string
---@param width integer
---@param look lutensor.Style
---@return string[]
return function(profiles, first_heading, width, look)
  local rows = with_headings(profiles, first_heading)
  local lines = {}
  -- Each try leaves less room for the names.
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
