-- A line on standard error that counts rows, if that is a terminal.
local private = require("lutensor.core").private

local SECONDS_BETWEEN = 0.2

---Runs a job that reports its rows as it goes. The line is finished however the job ends.
---@param label string
---@param job fun(watch: fun(rows: integer))
return function(label, job)
  if not private.is_terminal(2) then
    return job(function() end)
  end
  local total = 0
  local start = private.seconds()
  local shown_at = start
  local function show()
    shown_at = private.seconds()
    local rate = total / math.max(shown_at - start, 1e-6)
    io.stderr:write(("\r%s: %.0f rows, %.0f rows/s\27[K"):format(label, total, rate))
  end
  local ok, fault = pcall(job, function(rows)
    total = total + rows
    if private.seconds() - shown_at >= SECONDS_BETWEEN then show() end
  end)
  show()
  io.stderr:write "\n"
  if not ok then error(fault, 0) end
end
