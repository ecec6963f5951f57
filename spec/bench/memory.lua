-- Prints the peak resident megabytes of some work that never collects, and one more figure.
--
--   memory.lua csv FILE                reading it; the megabytes of the frame
--   memory.lua add ELEMENTS TABLES     300 rounds of c = a + b, with those alive; the seconds
local T = require "lutensor"

local function peak()
  local status = assert(io.open "/proc/self/status")
  local kilobytes = status:read("*a"):match "VmHWM:%s*(%d+)"
  status:close()
  return kilobytes / 1024
end

if arg[1] == "csv" then
  local rows = T.read_csv(arg[2])
  print(peak(), T.memory().live / 2 ^ 20)
  assert(#rows > 0)
  return
end

local shape, alive = { tonumber(arg[2]) }, {}
for i = 1, tonumber(arg[3]) do
  alive[i] = { i }
end
local a, b = T.rand(shape, { dtype = "float32" }), T.rand(shape, { dtype = "float32" })
local seconds = require("lutensor.core").private.seconds
local start, c = seconds(), nil
for _ = 1, 300 do
  c = T.eval(a + b)
end
print(peak(), seconds() - start)
assert(#c == #a and #alive == tonumber(arg[3]))
