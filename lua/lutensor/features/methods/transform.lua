-- The work of e:transform and e:fit_transform.
local check = require "lutensor.base.check"
local columns = require "lutensor.features.reading.columns"
local core = require "lutensor.core"
local input = require "lutensor.features.model.input"
local layout = require "lutensor.features.model.layout"
local memory = require "lutensor.base.memory"
local model = require "lutensor.features.model"
local T, private = core.public, core.private

local transform = {}

---Calls its argument on each chunk of a source.
---@alias lutensor.Chunks fun(visit: fun(chunk: lutensor.Chunk))

---@param operation string
---@param laid_out lutensor.Layout
---@param rows integer
---@param bytes number
local function refuse_size(operation, laid_out, rows, bytes)
  local widest = laid_out.blocks[1]
  for _, block in ipairs(laid_out.blocks) do
    if block.width > widest.width then widest = block end
  end
  local message = "%.0f rows of %.0f features need %.1f GB, which is too much memory; column %s "
    .. "has %.0f of them. Pass {sparse = true}, or give its step min_count, max_size or a "
    .. "smaller size"
  local column = check.show(widest.part.column.name)
  check.fail(operation, message, rows, laid_out.width, bytes / 1e9, column, widest.width)
end

---A source is read whole first, so that the result is allocated once.
---@param operation string
---@param laid_out lutensor.Layout
---@param each_chunk lutensor.Chunks
---@param dtype string
local function dense(operation, laid_out, each_chunk, dtype)
  local row_bytes = laid_out.width * (memory.element_size(dtype) + 0.0) -- a float cannot wrap
  local inputs = {}
  local rows = 0
  each_chunk(function(chunk)
    rows = rows + chunk.rows
    if not memory.has_room(rows * row_bytes) then
      refuse_size(operation, laid_out, rows, rows * row_bytes)
    end
    if chunk.rows > 0 then table.insert(inputs, input.of(laid_out, chunk)) end
  end)
  local ok, result = pcall(private.new_matrix, rows, laid_out.width, dtype)
  if not ok then refuse_size(operation, laid_out, rows, rows * row_bytes) end
  local next_row = 1
  for _, from in ipairs(inputs) do
    input.write_dense(from, 1, result:narrow(1, next_row, from.chunk.rows))
    next_row = next_row + from.chunk.rows
  end
  return result
end

---Joins vectors, with no copy if there is only one.
---@param vectors any[]
---@param dtype string
local function joined(vectors, dtype)
  if #vectors == 0 then return T.zeros({ 0 }, { dtype = dtype }) end
  if #vectors == 1 then return vectors[1] end
  return T.cat(vectors)
end

---@param laid_out lutensor.Layout
---@param each_chunk lutensor.Chunks
---@param dtype string
local function sparse(laid_out, each_chunk, dtype)
  local pieces = { indptr = { T.zeros({ 1 }, { dtype = "int64" }) }, indices = {}, data = {} }
  local entries_before = 0
  each_chunk(function(chunk)
    local indptr, indices, data = input.to_sparse(input.of(laid_out, chunk), dtype)
    local row_ends = indptr[{ { 2, -1 } }]
    table.insert(pieces.indptr, row_ends + entries_before)
    table.insert(pieces.indices, indices)
    table.insert(pieces.data, data)
    entries_before = entries_before + indptr[-1]
  end)
  local indptr = T.cat(pieces.indptr)
  return {
    indptr = indptr,
    indices = joined(pieces.indices, "int64"),
    data = joined(pieces.data, dtype),
    shape = { #indptr - 1, laid_out.width },
  }
end

---@param operation string
---@param of lutensor.Model
---@param each_chunk lutensor.Chunks
---@param options { dtype: string?, sparse: boolean? }
local function encode(operation, of, each_chunk, options)
  local laid_out = layout.of(operation, of)
  local dtype = options.dtype
  if dtype == nil then dtype = laid_out.dtype end
  layout.check_dtype(operation, of, dtype)
  if check.flag(operation, options, "sparse") then return sparse(laid_out, each_chunk, dtype) end
  return dense(operation, laid_out, each_chunk, dtype)
end

---@param of lutensor.Model
---@param given any A frame, a path or an iterator of frames.
---@param options { dtype: string?, sparse: boolean? }
function transform.source(of, given, options)
  local function each_chunk(visit)
    model.each_chunk("transform", of, given, visit)
  end
  return encode("transform", of, each_chunk, options)
end

---The kind of a part whose values have been worked out already.
local AS_THEY_ARE = { needs_numbers = true }

function AS_THEY_ARE.features()
  return { { computes = "scaled_number", width = 1, needs_float = true } }
end

---Puts the part's cross-fitted values in the chunks, and gives a part that passes them on.
---@param of lutensor.Model
---@param part lutensor.Part
---@param chunks lutensor.Chunk[]
---@return lutensor.Part
local function cross_fitted(of, part, chunks)
  local given = {}
  for k, chunk in ipairs(chunks) do
    given[k] = model.given_to(of, part, chunk)
  end
  local column = { name = part.column.name, type = "number" }
  for k, values in
    ipairs(columns.blaming("fit_transform", column, part.kind.cross_fit, part, given))
  do
    chunks[k].values[column] = values
  end
  return { step = part.step, kind = AS_THEY_ARE, column = column, fitted = {} }
end

---Encodes the chunks that a model has just been fitted on, so a source is read only once.
---@param of lutensor.Model
---@param chunks lutensor.Chunk[]
---@param options { dtype: string?, sparse: boolean? }
function transform.own_chunks(of, chunks, options)
  layout.of("fit_transform", of)
  local parts, crossed = {}, of
  for k, part in ipairs(of.parts) do
    parts[k] = part.kind.cross_fit and cross_fitted(of, part, chunks) or part
    if parts[k] ~= part then crossed = model.with_parts(of, parts) end
  end
  local function each_chunk(visit)
    for _, chunk in ipairs(chunks) do
      visit(chunk)
    end
  end
  return encode("fit_transform", crossed, each_chunk, options)
end

return transform
