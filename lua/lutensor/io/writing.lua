-- What the writers of text share.
local check = require "lutensor.base.check"
local formats = require "lutensor.io.formats"
local frame = require "lutensor.frame"
local time = require "lutensor.frame.columns.time"

local writing = {}

---A frame's columns as the C core takes them, with time as ISO 8601.
---@param state lutensor.FrameState
---@return string[] names, any[] vectors, table pools
function writing.lists_of(state)
  local columns = {}
  for _, name in ipairs(state.names) do
    local column = state.columns[name]
    columns[name] = time.is_time(column) and column:format() or column
  end
  return frame.to_lists { names = state.names, columns = columns, rows = state.rows }
end

---Checks a path to write to, and warns if it promises another format.
---@param operation string
---@param path any
---@param format lutensor.Format
---@return string? compression, string extension The one before that of the compression.
function writing.destination(operation, path, format)
  check.that(type(path) == "string", operation, "path", "a string", path)
  local compression, extension = formats.compression_of(path)
  formats.warn_unless_fit(operation, path, extension, format)
  return compression, extension
end

return writing
