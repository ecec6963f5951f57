-- Runs all the specs with 1 thread on the baseline kernels, and with 3 on the widest that this
-- processor has. An instruction set between those two gets the specs that kernels bear on.
-- Given the commands of other builds, it runs them once under each of those instead.
local shell = require "spec.support.shell"

local passed, failed = 0, 0

local function has_isa(isa)
  return shell.lutensor({ "-e", "io.write(T.info().isa)" }, { env = { LUTENSOR_ISA = isa } }) == isa
end

local KERNEL_SPECS = "spec/tensor spec/features/encoder_spec.lua ! -name 'grad*'"

-- The checks for leaks collect the whole heap, which is slow once it holds every spec. So each file
-- has a process of its own.
local function start(label, command, variables, paths)
  local line = [[for file in $(find %s -name '*_spec.lua' | sort); do
    %s %s spec/busted.lua "$file" </dev/null; echo "exit status $? of $file"; done]]
  line = line:format(paths or "spec", variables, shell.quote(command))
  -- The output waits in a file, since a full pipe would hold this run up until it is read.
  local finish =
    shell.start_line(('log=$(mktemp); (%s) >"$log" 2>&1; cat "$log"; rm "$log"'):format(line))
  return { label = label, finish = finish }
end

local function start_isa(isa, threads, paths)
  local variables = ("LUTENSOR_ISA=%s LUTENSOR_THREADS=%d"):format(isa, threads)
  if paths then variables = variables .. " LUTENSOR_SPEC_QUICK=1" end
  if threads > 1 then variables = variables .. " LUTENSOR_SPEC_AGAIN=1" end
  local label = ("%s, %d thread%s"):format(isa, threads, threads > 1 and "s" or "")
  return start(label, shell.command, variables, paths)
end

local function start_isas()
  local runs = { start_isa("baseline", 1) }
  if has_isa "avx512" then
    table.insert(runs, start_isa("avx512", 3))
    table.insert(runs, start_isa("avx2", 3, KERNEL_SPECS))
  else
    table.insert(runs, start_isa(has_isa "avx2" and "avx2" or "baseline", 3))
  end
  return runs
end

local function start_builds(commands)
  local runs = {}
  for k, command in ipairs(commands) do
    runs[k] = start(command, command, "LUTENSOR_SPEC_QUICK=1 LUTENSOR_SPEC_AGAIN=1")
  end
  return runs
end

-- Shows the output of any file that failed.
local function report(run)
  local all_good, all_faults = 0, 0
  for output, status, file in run.finish():gmatch "(.-)exit status (%d+) of (%S+)\n" do
    local good, bad, errors = output:match "(%d+) success%a* / (%d+) failures? / (%d+) errors?"
    local faults = math.max((bad or 0) + (errors or 0), (status == "0" and good) and 0 or 1)
    if faults > 0 then print(file .. ":\n" .. output) end
    all_good, all_faults = all_good + (good or 0), all_faults + faults
  end
  print(("%s: %d of %d"):format(run.label, all_good, all_good + all_faults))
  passed, failed = passed + all_good, failed + all_faults
end

for _, run in ipairs(arg[1] and start_builds(arg) or start_isas()) do
  report(run)
end

print(("%d passed, %d failed"):format(passed, failed))
os.exit(failed == 0 and passed > 0 and 0 or 1)
