-- Hands a chunk of a source to the C core, which encodes it.
local check = require "lutensor.base.check"
local private = require("lutensor.core").private
local text = require "lutensor.frame.text"

local input = {}

---For each feature a vector, and levels if that has codes.
---@class lutensor.Input: lutensor.Chunk
---@field vectors any[]
---@field levels table<integer, any>

---@param of lutensor.Model
---@param chunk any
---@return lutensor.Input
function input.of(of, chunk)
  chunk.vectors, chunk.levels = {}, {}
  for i, part in ipairs(of.parts) do
    local values = chunk.values[part.column.name]
    if text.is_text(values) then
      values, chunk.levels[i] = values.codes, text.levels_of(values)
    elseif not part.kind.needs_numbers then
      chunk.levels[i] = values:unique()
      values = chunk.levels[i]:index_of(values, { unknown = "zero" })
    end
    chunk.vectors[i] = values
  end
  return chunk
end

---Writes the rows from `first` on, as many as `out` has.
---@param from lutensor.Input
---@param laid_out lutensor.Layout
---@param first integer
---@param out any
function input.write_dense(from, laid_out, first, out)
  local vectors, row = {}, from.first_row + first - 1
  for i, vector in ipairs(from.vectors) do
    vectors[i] = vector:narrow(1, first, #out)
  end
  local encode, core = private.encode_dense, laid_out.core
  check.as(from.operation, encode, core, vectors, from.levels, #out, row, out)
end

---@param from lutensor.Input
---@param laid_out lutensor.Layout
---@param dtype string
---@return any indptr, any indices, any data
function input.to_sparse(from, laid_out, dtype)
  local encode, core = private.encode_sparse, laid_out.core
  local vectors, levels = from.vectors, from.levels
  return check.as(from.operation, encode, core, vectors, levels, from.rows, from.first_row, dtype)
end

return input
