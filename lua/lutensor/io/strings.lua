-- Strings and text in files of tensors, where each string is padded with zeros along a last dim.
local core = require "lutensor.core"
local text = require "lutensor.frame.columns.text"
local T, private = core.public, core.private

local strings = {}

---@param column any Text.
---@param as_code_points boolean As NumPy keeps them, if they are UTF-8.
---@return any matrix
function strings.pad(column, as_code_points)
  local pool, places = text.parts(text.without_spare_levels(column))
  return private.pad_text(pool, places, as_code_points)
end

---@param column any Text.
---@param shape integer[] Of the strings.
---@param dim integer
---@param first integer The row of the first string.
local function nested(column, shape, dim, first)
  if dim == #shape then return column[{ { first, first + shape[dim] - 1 } }] end
  local step = 1
  for d = dim + 1, #shape do
    step = step * shape[d]
  end
  local list = {}
  for i = 1, shape[dim] do
    list[i] = nested(column, shape, dim + 1, first + (i - 1) * step)
  end
  return list
end

---A string at rank 0, text at rank 1, and lists of text beyond that.
---@param padded any
function strings.unpad(padded)
  local column = text.from_parts(private.unpad_text(padded))
  if padded.ndim == 1 then return column[1] or "" end
  if padded.ndim == 2 or #column == 0 then return column end
  local shape = padded.shape
  table.remove(shape)
  return nested(column, shape, 1, 1)
end

---@param bytes string
---@return any vector Of uint8.
function strings.to_bytes(bytes)
  return T.from_bytes({ #bytes }, bytes, { dtype = "uint8" })
end

return strings
