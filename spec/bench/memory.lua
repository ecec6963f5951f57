-- Prints the peak resident megabytes of a loop that makes large tensors and never collects.
local T = require "lutensor"

local a, b = T.rand({ 2 ^ 24 }, { dtype = "float32" }), T.rand({ 2 ^ 24 }, { dtype = "float32" })
local c
for _ = 1, 300 do
  c = a + b
end
assert(#c == #a)

local status = assert(io.open "/proc/self/status")
print(status:read("*a"):match "VmHWM:%s*(%d+)" / 1024)
status:close()
