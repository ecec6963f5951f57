-- Frames from Parquet files, and to and from Arrow streams.
local check = require "lutensor.base.check"
local frame = require "lutensor.frame"
local reading = require "lutensor.io.reading"
local private = require("lutensor.core").private

local columnar = { public = {} }

---Gives a function that reads up to some rows, or all, and closes the file at its end.
---@param operation string
---@param path string
---@param options table
---@param quantities boolean[] For each selected column, whether it must be numbers even if rounded.
---@return fun(limit: integer?): any
local function open(operation, path, options, quantities)
  local names
  local function choose(all)
    local places
    names, places = reading.selection(operation, options, all)
    return places
  end
  local reader = check.as(operation, private.open_parquet, path, choose, quantities)
  return function(limit)
    local vectors, levels, rows =
      reading.call(operation, private.read_parquet, path, reader, names, limit)
    if rows ~= limit then reader:free() end
    return frame.from_lists(names, vectors, levels, rows)
  end
end

---@param path string
---@param options { select: string[]? }?
function columnar.public.read_parquet(path, options, ...)
  return open("read_parquet", path, check.options("read_parquet", options, "select", ...), {})()
end

---@param path string
---@param options table
---@param quantities boolean[]
---@return fun(): any
function columnar.scan(path, options, quantities)
  local limit = reading.rows("scan_parquet", options)
  local read, done = open("scan_parquet", path, options, quantities), false
  return function()
    local part = not done and read(limit)
    done = not part or #part < limit
    return part and #part > 0 and part or nil
  end
end

---@param path string
---@param options { select: string[]?, rows: integer? }?
---@return fun(): any
function columnar.public.scan_parquet(path, options, ...)
  return columnar.scan(path, check.options("scan_parquet", options, "select rows", ...), {})
end

---@param stream any A pointer to an ArrowArrayStream.
function columnar.public.from_arrow(stream, ...)
  check.no_more("from_arrow", ...)
  return frame.from_lists(private.from_arrow(stream))
end

---@param stream any A pointer to an ArrowArrayStream to fill.
function frame.methods:to_arrow(stream, ...)
  check.no_more("to_arrow", ...)
  private.to_arrow(stream, frame.to_lists("to_arrow", self, true))
end

return columnar
