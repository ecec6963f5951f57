-- Frames from Parquet files, and to and from Arrow streams.
local check = require "lutensor.check"
local frame = require "lutensor.frame"
local reading = require "lutensor.reading"
local private = require("lutensor.core").private

local columnar = {}

---Gives a function that reads up to some rows, or all, and closes the file at its end.
---@param operation string
---@param path string
---@param options table
---@return fun(limit: integer?): any
local function open(operation, path, options)
  local names
  local reader = check.as(operation, private.open_parquet, path, function(all)
    local places
    names, places = reading.selection(operation, options, all)
    return places
  end)
  return function(limit)
    local vectors, levels, rows =
      reading.call(operation, private.read_parquet, path, reader, names, limit)
    if rows ~= limit then reader:free() end
    return frame.from_lists(names, vectors, levels, rows)
  end
end

---@param path string
---@param options { select: string[]? }?
function columnar.read_parquet(path, options, ...)
  return open("read_parquet", path, check.options("read_parquet", options, "select", ...))()
end

---@param path string
---@param options { select: string[]?, rows: integer? }?
---@return fun(): any
function columnar.scan_parquet(path, options, ...)
  options = check.options("scan_parquet", options, "select rows", ...)
  local limit = reading.rows("scan_parquet", options)
  local read, done = open("scan_parquet", path, options), false
  return function()
    local part = not done and read(limit)
    done = not part or #part < limit
    return part and #part > 0 and part or nil
  end
end

---@param stream any A pointer to an ArrowArrayStream.
function columnar.from_arrow(stream, ...)
  check.no_more("from_arrow", ...)
  return frame.from_lists(private.from_arrow(stream))
end

---@param stream any A pointer to an ArrowArrayStream to fill.
function frame.methods:to_arrow(stream, ...)
  check.no_more("to_arrow", ...)
  private.to_arrow(stream, frame.to_lists("to_arrow", self, true))
end

return columnar
