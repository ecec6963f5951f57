-- Hands a chunk of a source to the C core, which encodes it.
local check = require "lutensor.base.check"
local private = require("lutensor.core").private
local source = require "lutensor.features.reading.source"
local text = require "lutensor.frame.columns.text"

local input = {}

---A chunk, as the features of one layout read it.
---@class lutensor.Input
---@field chunk lutensor.Chunk
---@field core userdata The layout's.
---@field vectors any[] For each feature, its numbers or its codes.
---@field levels table<integer, any> For each feature that has codes, what they stand for.

---@param laid_out lutensor.Layout
---@param chunk lutensor.Chunk
---@return lutensor.Input
function input.of(laid_out, chunk)
  local vectors, levels = {}, {}
  for i, feature in ipairs(laid_out.features) do
    local values = chunk.values[feature.source]
    if text.is_text(values) then
      levels[i], vectors[i] = text.parts(values)
    elseif feature.part.kind.needs_numbers and not feature.reads_companion then
      vectors[i] = values
    else -- numbers that stand for categories
      levels[i], vectors[i] = source.distinct(chunk, feature.source)
    end
  end
  return { chunk = chunk, core = laid_out.core, vectors = vectors, levels = levels }
end

---Writes the chunk's rows from `first` on, as many as `out` has.
---@param from lutensor.Input
---@param first integer
---@param out any
function input.write_dense(from, first, out)
  local vectors = {}
  for i, vector in ipairs(from.vectors) do
    vectors[i] = vector:narrow(1, first, #out)
  end
  local operation = from.chunk.operation
  local first_row = from.chunk.first_row + first - 1
  check.as(operation, private.encode_dense, from.core, vectors, from.levels, #out, first_row, out)
end

---@param from lutensor.Input
---@param dtype string
---@return any indptr, any indices, any data
function input.to_sparse(from, dtype)
  local chunk = from.chunk
  return check.as(
    chunk.operation,
    private.encode_sparse,
    from.core,
    from.vectors,
    from.levels,
    chunk.rows,
    chunk.first_row,
    dtype
  )
end

return input
