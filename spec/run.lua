-- Runs all the specs with 1 thread on the baseline kernels, and with 3 on the widest that this
-- processor has. An instruction set between those two gets the specs that kernels bear on.
-- Given the commands of other builds, it runs them once under each of those instead.
local shell = require "spec.support.shell"

local passed, failed = 0, 0

local function has_isa(isa)
  return shell.lutensor({ "-e", "io.write(T.info().isa)" }, { env = { LUTENSOR_ISA = isa } }) == isa
end

local KERNEL_SPECS = { "spec/tensor", "spec/features/encoder_spec.lua" }

local function start(isa, threads, paths)
  local env, arguments = { LUTENSOR_ISA = isa, LUTENSOR_THREADS = threads }, { "spec/busted.lua" }
  if paths then env.LUTENSOR_SPEC_QUICK = 1 end
  if threads > 1 then env.LUTENSOR_SPEC_AGAIN = 1 end
  for _, path in ipairs(paths or {}) do
    table.insert(arguments, path)
  end
  local label = ("%s, %d thread%s"):format(isa, threads, threads > 1 and "s" or "")
  return { label = label, finish = shell.start(arguments, { env = env }) }
end

-- Shows the output if anything failed.
local function count_results(run)
  local output, status = run.finish()
  local good, bad, errors = output:match "(%d+) success%a* / (%d+) failures? / (%d+) errors?"
  local faults = math.max((bad or 0) + (errors or 0), (status == 0 and good) and 0 or 1)
  if faults > 0 then print(output) end
  return tonumber(good) or 0, faults
end

local function report(label, good, faults)
  print(("%s: %d of %d"):format(label, good, good + faults))
  passed, failed = passed + good, failed + faults
end

local function start_isas()
  local runs = { start("baseline", 1) }
  if has_isa "avx512" then
    table.insert(runs, start("avx512", 3))
    table.insert(runs, start("avx2", 3, KERNEL_SPECS))
  else
    table.insert(runs, start(has_isa "avx2" and "avx2" or "baseline", 3))
  end
  return runs
end

-- The checks for leaks collect the whole heap, which is slow on PUC Lua once it holds every spec.
-- So each file has a process of its own.
local function run_builds(commands)
  local env, totals = { LUTENSOR_SPEC_QUICK = 1, LUTENSOR_SPEC_AGAIN = 1 }, {}
  for path in shell.start_line "find spec -name '*_spec.lua' | sort"():gmatch "%S+" do
    local runs = {}
    for k, command in ipairs(commands) do
      local options = { command = command, env = env }
      runs[k] = { finish = shell.start({ "spec/busted.lua", path }, options) }
    end
    for k, run in ipairs(runs) do
      local good, faults = count_results(run)
      local total = totals[k] or { good = 0, faults = 0 }
      totals[k] = { good = total.good + good, faults = total.faults + faults }
    end
  end
  for k, command in ipairs(commands) do
    report(command, totals[k].good, totals[k].faults)
  end
end

if arg[1] then
  run_builds(arg)
else
  for _, run in ipairs(start_isas()) do
    report(run.label, count_results(run))
  end
end

print(("%d passed, %d failed"):format(passed, failed))
os.exit(failed == 0 and passed > 0 and 0 or 1)
