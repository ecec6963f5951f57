-- Frames as plain Lua values, for the specs of files.
local tables = {}

-- Its columns as pairs of a name and the values, with false for a gap in text or time.
function tables.contents(frame)
  local columns = {}
  for i, name in ipairs(frame:columns()) do
    local column = frame:column(name)
    local has_own_gaps = column.dtype == "text" or column.dtype == "time"
    columns[i] = { name, has_own_gaps and column:totable { missing = false } or column:totable() }
  end
  return columns
end

-- All the frames of a scan as one.
function tables.joined(frames)
  local parts = {}
  for part in frames do
    parts[#parts + 1] = part
  end
  return require("lutensor").cat(parts)
end

-- A copy of some options, with more.
function tables.with(options, more)
  local all = {}
  for _, given in ipairs { options or {}, more } do
    for key, value in pairs(given) do
      all[key] = value
    end
  end
  return all
end

return tables
