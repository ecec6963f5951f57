-- lutensor encode: encodes files into one, in bounded memory. Nothing is left behind if it fails.
local check = require "lutensor.base.check"
local formats = require "lutensor.io.formats"
local input = require "lutensor.features.model.input"
local layout = require "lutensor.features.model.layout"
local memory = require "lutensor.base.memory"
local model = require "lutensor.features.model"
local npz = require "lutensor.io.npz"
local T = require("lutensor.core").public
local private = require("lutensor.core").private

local encode_files = {}

local NAME = "encode"
local BUFFER_BYTES = 2 ^ 23

---@param of lutensor.Model
---@param paths string[]
---@param output string
---@param watch fun(rows: integer) Told of each run of rows that is written.
function encode_files.dense(of, paths, output, watch)
  local laid_out = layout.of(NAME, of)
  local width, dtype = laid_out.width, laid_out.dtype
  local buffer_rows = math.ceil(BUFFER_BYTES / math.max(1, width) / memory.element_size(dtype))
  local buffer = private.new_matrix(buffer_rows, width, dtype)
  local open_matrix = formats.for_tensors(NAME, output, "open_matrix")
  local file = check.as(NAME, open_matrix, output, dtype, width)

  local function write_chunk(chunk)
    local from = input.of(laid_out, chunk)
    for first = 1, chunk.rows, buffer_rows do
      local count = math.min(buffer_rows, chunk.rows - first + 1)
      local rows = buffer:narrow(1, 1, count)
      input.write_dense(from, first, rows)
      check.as(NAME, private.write_matrix, output, file, rows)
      watch(#rows)
    end
  end

  model.each_chunk(NAME, of, paths, write_chunk)
  check.as(NAME, private.write_matrix, output, file) -- with no rows, this finishes the file
  file:free()
end

---The three vectors grow in temporary files beside the output, and are then put together.
---@param of lutensor.Model
---@param paths string[]
---@param output string
---@param watch fun(rows: integer)
function encode_files.sparse(of, paths, output, watch)
  local laid_out = layout.of(NAME, of)
  if formats.extension_of(output) ~= "npz" then
    check.fail(NAME, "%s: sparse rows are written to a .npz file", output)
  end
  local starts = check.as(NAME, private.open_npy_matrix, output, "int64")
  local indices = check.as(NAME, private.open_npy_matrix, output, "int64")
  local data = check.as(NAME, private.open_npy_matrix, output, laid_out.dtype)

  local function append(file, vector)
    check.as(NAME, private.write_matrix, output, file, vector)
  end

  local rows, entries = 0, 0
  append(starts, T.zeros({ 1 }, { dtype = "int64" }))
  model.each_chunk(NAME, of, paths, function(chunk)
    local own_starts, own_indices, own_data =
      input.to_sparse(input.of(laid_out, chunk), laid_out.dtype)
    append(starts, own_starts[{ { 2, -1 } }] + entries)
    append(indices, own_indices)
    append(data, own_data)
    rows, entries = rows + chunk.rows, entries + #own_data
    watch(chunk.rows)
  end)
  local files = { "data", data, "indices", indices, "indptr", starts }
  local shape = T.tensor({ rows, laid_out.width }, { dtype = "int64" })
  check.as(NAME, npz.save_with_files, output, files, { format = "csr", shape = shape })
  for _, file in ipairs { starts, indices, data } do
    file:free()
  end
end

return encode_files
