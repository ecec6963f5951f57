-- Writes a small synthetic CSV file for the demo. The plants are random numbers, not observations.
--
--   lutensor examples/synthetic_csv.lua OUT.csv
local T = require "lutensor"

local path = assert(arg[1], "usage: synthetic_csv.lua OUT.csv")
local ROWS = 200
local KINDS, PLOTS = { "fern", "moss", "reed" }, { "north", "south", '"east, lower"' }

T.seed(1)
local kind, plot = T.randint({ ROWS }, 1, #KINDS), T.randint({ ROWS }, 1, #PLOTS)
local height = kind * 12 + T.randn { ROWS } * 4 + 10
local leaves, unmeasured = T.randint({ ROWS }, 2, 40), T.rand({ ROWS }):lt(0.05)

local file = assert(io.open(path, "w"))
file:write "Synthetic data made by lutensor\nkind,plot,height_cm,leaves\n"
for i = 1, ROWS do
  local measured = unmeasured[i] and "NA" or ("%.1f"):format(height[i])
  file:write(("%s,%s,%s,%d\n"):format(KINDS[kind[i]], PLOTS[plot[i]], measured, leaves[i]))
end
assert(file:close())
print(("Wrote %d rows of synthetic data to %s"):format(ROWS, path))
