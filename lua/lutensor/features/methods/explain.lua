-- What an encoder's output means: the work of e:feature_names, e:sizes and e:inverse.
local T = require("lutensor.core").public
local check = require "lutensor.base.check"
local columns = require "lutensor.features.reading.columns"
local counted = require("lutensor.base.number_format").counted
local frame = require "lutensor.frame"
local layout = require "lutensor.features.model.layout"

local explain = {}

---@param of lutensor.Model
---@return string[]
function explain.feature_names(of)
  local names = {}
  for _, block in ipairs(layout.of("feature_names", of).blocks) do
    if not block.is_shared then
      for _, name in ipairs(block.part.kind.names(block.part)) do
        names[#names + 1] = name
      end
    end
  end
  return names
end

---@param of lutensor.Model
---@return table<string, integer> sizes By column.
function explain.sizes(of)
  local sizes = {}
  for _, feature in ipairs(layout.of("sizes", of).features) do
    local name = feature.part.column.name
    sizes[name] = (sizes[name] or 0) + (feature.size or feature.width)
  end
  return sizes
end

---A vector is one row; or, if the width is 1, one column.
---@param x any
---@param width integer
local function as_matrix(x, width)
  local is_list = type(x) == "table" and not x.indptr -- a sparse result is a table too
  if is_list then x = check.as("inverse", T.tensor, x) end
  if T.is_tensor(x) and x.ndim == 1 then x = x:unsqueeze(width == 1 and 2 or 1) end
  local fits = T.is_tensor(x) and x.ndim == 2 and x:size(2) == width
  check.that(fits, "inverse", "x", "a matrix of " .. counted(width, "column"), x)
  if x:isnan():any() then check.fail("inverse", "x holds NaN") end
  return x:rename()
end

---For each column, the first block that can be inverted, and without loss if any can.
---@param laid_out lutensor.Layout
---@return table<lutensor.Column, lutensor.Block>
local function blocks_to_invert(laid_out)
  local best = {}
  for _, block in ipairs(laid_out.blocks) do
    local kind = block.part.kind
    local earlier = best[block.part.column]
    local is_better = not earlier or (earlier.part.kind.is_lossy and not kind.is_lossy)
    if kind.invert and is_better then best[block.part.column] = block end
  end
  return best
end

---@param of lutensor.Model
---@param x any
---@return userdata frame
function explain.inverse(of, x)
  local laid_out = layout.of("inverse", of)
  x = as_matrix(x, laid_out.width)
  local blocks = blocks_to_invert(laid_out)
  local names, values = {}, {}
  for _, column in ipairs(of.columns) do
    local block = blocks[column]
    if block then
      local part = block.part
      local encoded = x[{ {}, { block.offset + 1, block.offset + block.width } }]
      names[#names + 1] = column.name
      values[column.name] = columns.blaming("inverse", column, part.kind.invert, part, encoded)
    end
  end
  if #names == 0 then check.fail("inverse", "%s columns cannot be recovered", of.steps[1].step) end
  return frame.from_columns(names, values, #x)
end

return explain
