-- lutensor encode: encodes files into one, in bounded memory. Nothing is left behind if it fails.
local check = require "lutensor.base.check"
local input = require "lutensor.features.input"
local layout = require "lutensor.features.layout"
local memory = require "lutensor.base.memory"
local private = require("lutensor.core").private
local source = require "lutensor.features.source"

local NAME, BLOCK_BYTES = "encode", 2 ^ 23

---@param of lutensor.Model
---@param paths string[]
---@param output string
---@param watch fun(rows: integer)
return function(of, paths, output, watch)
  local laid_out = layout.of(NAME, of)
  local width, dtype = laid_out.width, laid_out.dtype
  local at_once = math.ceil(BLOCK_BYTES / math.max(1, width) / memory.element_size(dtype))
  local block = private.new_matrix(at_once, width, dtype)
  local file = check.as(NAME, private.open_matrix, output, dtype, width)
  local function write_chunk(chunk)
    local from = input.of(of, chunk)
    for first = 1, from.rows, at_once do
      local rows = block:narrow(1, 1, math.min(at_once, from.rows - first + 1))
      input.write_dense(from, laid_out, first, rows)
      check.as(NAME, private.write_matrix, output, file, rows)
      watch(#rows)
    end
  end
  for _, path in ipairs(paths) do
    source.each_chunk(NAME, of, path, write_chunk)
  end
  check.as(NAME, private.write_matrix, output, file)
  file:free()
end
