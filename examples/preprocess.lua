-- Turns a CSV file into a float32 matrix for a model: text columns are one-hot encoded, and numeric
-- ones are cut into buckets of equal width. Missing values, and rare ones, get slots of their own.
--
--   lutensor examples/preprocess.lua FILE [OUT.npy]
--
-- The result goes by default to the file's name with .npy, in the current folder.
local T = require "lutensor"

local F = T.features

local BUCKETS, MOST_CATEGORIES = 8, 256

-- If its first row has a number in it, the file has no header.
local function read(path)
  local rows = T.read_csv(path, { header = true })
  for _, name in ipairs(rows:columns()) do
    if tonumber(name) then return T.read_csv(path, { header = false }) end
  end
  return rows
end

local function step_for(name, column)
  if column.dtype == "text" or column.dtype == "bool" then
    return F.one_hot(name, { max_size = MOST_CATEGORIES })
  end
  return F.buckets(name, { uniform = BUCKETS })
end

if not arg[1] then
  io.stderr:write "usage: preprocess.lua FILE [OUT.npy]\n"
  os.exit(2)
end
local output = arg[2] or arg[1]:match("[^/]*$"):gsub("%.[^.]*$", "") .. ".npy"
local rows, steps = read(arg[1]), {}
for i, name in ipairs(rows:columns()) do
  steps[i] = step_for(name, rows:column(name))
end

local encoder = F.encoder(steps):fit(rows)
local x = encoder:transform(rows)
T.save(output, x)
print(encoder)
print(("Wrote %d rows of %d features to %s"):format(#x, x:size(2), output))
