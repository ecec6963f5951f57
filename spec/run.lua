-- Runs all the specs with 1 thread on the baseline kernels, and with 3 on the widest that this
-- processor has. Any other instruction set gets the specs that kernels bear on, with the fewer
-- shapes if it lies between those two.
-- Given the commands of other builds, it runs them once under each of those instead.
local shell = require "spec.support.shell"

local passed, failed = 0, 0

local function has_isa(isa)
  return shell.lutensor({ "-e", "io.write(T.info().isa)" }, { env = { LUTENSOR_ISA = isa } }) == isa
end

local KERNEL_SPECS = { "spec/tensor", "spec/features/encoder_spec.lua" }

-- Threads change no result, which a spec checks, so only one count of them gets every shape.
local function start(isa, threads, paths, is_quick)
  local env, arguments = { LUTENSOR_ISA = isa, LUTENSOR_THREADS = threads }, { "spec/busted.lua" }
  if threads == 1 or is_quick then env.LUTENSOR_SPEC_QUICK = 1 end
  if threads > 1 then env.LUTENSOR_SPEC_AGAIN = 1 end
  for _, path in ipairs(paths or {}) do
    table.insert(arguments, path)
  end
  local label = ("%s, %d thread%s"):format(isa, threads, threads > 1 and "s" or "")
  return { label = label, finish = shell.start(arguments, { env = env }) }
end

local function report(run)
  local output, status = run.finish()
  local good, bad, errors = output:match "(%d+) success%a* / (%d+) failures? / (%d+) errors?"
  local faults = math.max((bad or 0) + (errors or 0), (status == 0 and good) and 0 or 1)
  if faults > 0 then print(output) end
  print(("%s: %d of %d"):format(run.label, good or 0, (good or 0) + faults))
  passed, failed = passed + (good or 0), failed + faults
end

local function start_isas()
  local runs, paths = { start("baseline", 1) }, nil
  for _, isa in ipairs { "avx512", "avx2", "baseline" } do
    if has_isa(isa) then
      local is_between = paths ~= nil and isa ~= "baseline"
      table.insert(runs, start(isa, 3, paths, is_between))
      paths = KERNEL_SPECS
    else
      print(isa .. ": not on this processor")
    end
  end
  return runs
end

local function start_builds(commands)
  local runs = {}
  for k, command in ipairs(commands) do
    local options =
      { command = command, env = { LUTENSOR_SPEC_QUICK = 1, LUTENSOR_SPEC_AGAIN = 1 } }
    runs[k] = { label = command, finish = shell.start({ "spec/busted.lua" }, options) }
  end
  return runs
end

for _, run in ipairs(arg[1] and start_builds(arg) or start_isas()) do
  report(run)
end

print(("%d passed, %d failed"):format(passed, failed))
os.exit(failed == 0 and passed > 0 and 0 or 1)
