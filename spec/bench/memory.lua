-- Prints the peak resident megabytes of a loop that makes large tensors and never collects. Given a
-- CSV file, it prints those of reading it, and the megabytes of the frame.
local T = require "lutensor"

local function peak()
  local status = assert(io.open "/proc/self/status")
  local kilobytes = status:read("*a"):match "VmHWM:%s*(%d+)"
  status:close()
  return kilobytes / 1024
end

if arg[1] then
  local rows = T.read_csv(arg[1])
  print(peak(), T.memory().live / 2 ^ 20)
  assert(#rows > 0)
  return
end

local a, b = T.rand({ 2 ^ 24 }, { dtype = "float32" }), T.rand({ 2 ^ 24 }, { dtype = "float32" })
local c
for _ = 1, 300 do
  c = a + b
end
assert(#c == #a)
print(peak())
