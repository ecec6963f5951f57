-- The methods that say what an encoder's output means.
local T = require("lutensor.core").public
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local columns = require "lutensor.features.columns"
local counted = require("lutensor.base.number_format").counted
local encoder = require "lutensor.features.encoder"
local frame = require "lutensor.frame"
local layout = require "lutensor.features.layout"
local steps = require "lutensor.features.steps"
local style = require "lutensor.base.style"
local terminal = require "lutensor.base.terminal"

local methods, state_of = encoder.methods, encoder.state_of

---@return string[]
function methods:feature_names(...)
  check.no_more("feature_names", ...)
  local of, names = state_of("feature_names", self).model, {}
  for i, feature in ipairs(layout.of("feature_names", of)) do
    for _, name in ipairs(feature.is_shared and {} or of.parts[i].kind.names(of.parts[i])) do
      names[#names + 1] = name
    end
  end
  return names
end

---@return table<string, integer>
function methods:sizes(...)
  check.no_more("sizes", ...)
  local sizes = {}
  for _, feature in ipairs(layout.of("sizes", state_of("sizes", self).model)) do
    sizes[feature.column] = (sizes[feature.column] or 0) + feature.slots
  end
  return sizes
end

---@param x any
---@param width integer
local function as_matrix(x, width)
  if type(x) == "table" and not x.indptr then x = check.as("inverse", T.tensor, x) end
  local fits = T.is_tensor(x) and (x.ndim == 1 or x.ndim == 2)
  if fits and x.ndim == 1 then x = x:unsqueeze(width == 1 and 2 or 1) end
  local wanted = "a matrix of " .. counted(width, "column")
  check.that(fits and x:size(2) == width, "inverse", "x", wanted, x)
  if x:isnan():any() then check.fail("inverse", "x holds NaN") end
  return x:rename()
end

---@param x any
---@return userdata frame
function methods:inverse(x, ...)
  check.no_more("inverse", ...)
  local of, best, names, values = state_of("inverse", self).model, {}, {}, {}
  local laid_out = layout.of("inverse", of)
  x = as_matrix(x, laid_out.width)
  for i, part in ipairs(of.parts) do
    local rival = of.parts[best[part.column] or 0]
    if part.kind.invert and (not rival or (rival.kind.is_lossy and not part.kind.is_lossy)) then
      best[part.column] = i
    end
  end
  for _, column in ipairs(of.columns) do
    local part, feature = of.parts[best[column] or 0], laid_out[best[column] or 0]
    if part then
      local block = x[{ {}, { feature.offset + 1, feature.offset + feature.width } }]
      names[#names + 1] = column.name
      values[column.name] = columns.blaming("inverse", column, part.kind.invert, part, block)
    end
  end
  if #names == 0 then check.fail("inverse", "hashed columns cannot be recovered") end
  return frame.from_columns(names, values, #x)
end

---@param of lutensor.Model
---@param look lutensor.Style
---@return string
local function unfitted_text(of, look)
  local header = ("encoder of %s, not fitted"):format(counted(#of.columns, "column"))
  local lines = { style.paragraph(look.heading, header) }
  for i, step in ipairs(of.steps) do
    lines[i + 1] = style.paragraph(tostring, "  " .. steps.text(step))
  end
  return table.concat(lines, "\n")
end

---@param feature table
---@return string
local function slot_range(feature)
  local first = ("%.0f"):format(feature.offset + 1)
  return feature.width == 1 and first or ("%s..%.0f"):format(first, feature.offset + feature.width)
end

---A line for each part. A summary that does not fit goes under it.
---@param of lutensor.Model
---@param laid_out table
---@param count integer
---@return string[]
local function part_lines(of, laid_out, count)
  local width, rows = terminal.width(), {}
  local widest_name = math.max(16, math.floor(width / 3))
  for i = 1, count do
    local feature = laid_out[i]
    rows[i] = { slot_range(feature), feature.step, cells.fit(feature.column, widest_name), "" }
  end
  local lines = cells.table(rows)
  for i, start in ipairs(lines) do
    local summary = of.parts[i].kind.summary(of.parts[i])
    lines[i] = start .. summary
    if cells.width(lines[i]) > width then
      local below = style.paragraph(tostring, "      " .. summary)
      lines[i] = cells.fit(start:match "^(.-) *$", width) .. "\n" .. below
    end
  end
  return lines
end

style.attach(encoder.metatable, function(self, look)
  local MOST_PARTS, of = 40, state_of("tostring", self).model
  if not of.rows then return unfitted_text(of, look) end
  local laid_out = layout.arrange("tostring", of)
  local lines = part_lines(of, laid_out, math.min(#laid_out, MOST_PARTS))
  local features = counted(laid_out.width, laid_out.dtype .. " feature")
  local header = "encoder of %s into %s, fitted on %s"
  header = header:format(counted(#of.columns, "column"), features, counted(of.rows, "row"))
  table.insert(lines, 1, style.paragraph(look.heading, header))
  if #laid_out > MOST_PARTS then
    lines[#lines + 1] = ("  ... and %d more"):format(#laid_out - MOST_PARTS)
  end
  return table.concat(lines, "\n")
end)
