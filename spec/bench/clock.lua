-- Times a function as run.py times the peers.
local ffi = require "ffi"

ffi.cdef [[
  typedef struct { long seconds, microseconds; } bench_timeval;
  int gettimeofday(bench_timeval *now, void *zone);
]]

local function now()
  local time = ffi.new "bench_timeval"
  ffi.C.gettimeofday(time, nil)
  return tonumber(time.seconds) + 1e-6 * tonumber(time.microseconds)
end

-- The median round's seconds per call. Results are dropped, and no collection is forced.
return function(fn, rounds, round_seconds)
  local function run(calls)
    local start = now()
    for _ = 1, calls do
      fn()
    end
    return (now() - start) / calls
  end
  local calls, times = 1, {}
  while run(calls) * calls < round_seconds do
    calls = calls * 2
  end
  for i = 1, rounds do
    times[i] = run(calls)
  end
  table.sort(times)
  return times[math.ceil(rounds / 2)]
end
