-- Frames from Parquet files.
local check = require "lutensor.base.check"
local frame = require "lutensor.frame"
local reading = require "lutensor.io.reading"
local private = require("lutensor.core").private

local parquet = {}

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
    local vectors, pools, rows =
      reading.call(operation, private.read_parquet, path, reader, names, limit)
    if rows ~= limit then reader:free() end
    return frame.from_lists(names, vectors, pools, rows)
  end
end

---@param path string
---@param options { select: string[]? }?
function parquet.read_parquet(path, options, ...)
  options = check.options("read_parquet", options, "select", ...)
  local read = open("read_parquet", path, options, {})
  return read()
end

---@param path string
---@param options table
---@param quantities boolean[]
---@return fun(): any
function parquet.scan(path, options, quantities)
  local limit = reading.rows("scan_parquet", options)
  local read = open("scan_parquet", path, options, quantities)
  local is_done = false
  return function()
    if is_done then return nil end
    local part = read(limit)
    is_done = #part < limit
    return #part > 0 and part or nil
  end
end

---@param path string
---@param options { select: string[]?, rows: integer? }?
---@return fun(): any
function parquet.scan_parquet(path, options, ...)
  return parquet.scan(path, check.options("scan_parquet", options, "select rows", ...), {})
end

parquet.read = parquet.read_parquet

return parquet
