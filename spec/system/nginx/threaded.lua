-- Does work that is large enough for the pool, and reports as JSON how many threads that started.
local T = require "lutensor"

local function thread_count()
  local file = assert(io.open "/proc/self/status")
  local count = file:read("*a"):match "Threads:%s*(%d+)"
  file:close()
  return tonumber(count)
end

return function()
  local before, square = thread_count(), T.ones { 512, 512 }
  local sum, product = T.range(2 ^ 22):sum(), square:matmul(square):sum()
  local report = '{"sum": %.0f, "product": %.0f, "started": %d}'
  return report:format(sum, product, thread_count() - before)
end
