-- Turns a CSV file into a float32 matrix for a model: text columns are one-hot encoded, and numeric
-- ones are cut into buckets of equal width. A missing value gives zeros.
--
--   lutensor examples/preprocess.lua FILE [OUT.npy]
--
-- The result goes by default to the file's name with .npy, in the current folder.
local T = require "lutensor"

local BUCKETS = 8

-- If its first row has a number in it, the file has no header.
local function read(path)
  local first = T.scan_csv(path, { header = false, types = "text", rows = 1 })()
  for _, field in pairs(first and first:row(1) or {}) do
    if tonumber(field) then return T.read_csv(path, { header = false }) end
  end
  return T.read_csv(path)
end

local function encode_text(column)
  return T.one_hot(column.codes, #column.levels, { unknown = "zero" }), "one-hot"
end

local function encode_numbers(column)
  local finite = column[column:isfinite()]:to "float64"
  local edges = T.linspace(finite:min { empty = 0 }, finite:max { empty = 0 }, BUCKETS + 1)
  return T.batch_bucket_one_hot(column, { edges[{ { 2, -2 } }] }, { nan = "zero" }), "buckets"
end

if not arg[1] then
  io.stderr:write "usage: preprocess.lua FILE [OUT.npy]\n"
  os.exit(2)
end
local output = arg[2] or arg[1]:match("[^/]*$"):gsub("%.[^.]*$", "") .. ".npy"
local rows, blocks, width = read(arg[1]), {}, 0

for i, name in ipairs(rows:columns()) do
  local column = rows:column(name)
  local block, method = (column.dtype == "text" and encode_text or encode_numbers)(column)
  print(("  %-24s %-8s columns %d..%d"):format(name, method, width + 1, width + block:size(2)))
  blocks[i], width = block, width + block:size(2)
end

T.save(output, T.cat(blocks, 2))
print(("Wrote %d rows of %d features to %s"):format(#rows, width, output))
