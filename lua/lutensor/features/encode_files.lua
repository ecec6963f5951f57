-- lutensor encode: encodes files into one, in bounded memory. Nothing is left behind if it fails.
local check = require "lutensor.base.check"
local formats = require "lutensor.io.formats"
local input = require "lutensor.features.model.input"
local layout = require "lutensor.features.model.layout"
local memory = require "lutensor.base.memory"
local private = require("lutensor.core").private
local source = require "lutensor.features.reading.source"

local NAME = "encode"
local BUFFER_BYTES = 2 ^ 23

---@param of lutensor.Model
---@param paths string[]
---@param output string
---@param watch fun(rows: integer) Told of each run of rows that is written.
return function(of, paths, output, watch)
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

  for _, path in ipairs(paths) do
    source.each_chunk(NAME, of, path, write_chunk)
  end
  check.as(NAME, private.write_matrix, output, file) -- with no rows, this finishes the file
  file:free()
end
