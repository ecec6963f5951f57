-- Serves run.py: for each count on standard input, calls a workload that many times and prints the
-- seconds. Results are computed and dropped, and no collection is forced. At the end, it saves the
-- answers.
--
--   lutensor spec/bench/time.lua WORKLOAD FOLDER
local T = require "lutensor"
local now = require("lutensor.core").private.seconds

local here = arg[0]:match "^(.*)/" or "."
local name, folder = arg[1], arg[2]

local input = setmetatable({}, {
  __index = function(_, key)
    return T.load(("%s/%s.npy"):format(folder, key))
  end,
})
local fn = dofile(here .. "/workloads.lua")[name](input)

local eval = T.eval
local sink = {} -- luacheck: ignore 241
-- LuaJIT would drop arithmetic whose result goes nowhere
for calls in io.lines() do
  local start = now()
  for _ = 1, tonumber(calls) do
    local result = eval(fn())
    if type(result) == "number" then sink[1] = result end
  end
  print(now() - start)
  io.stdout:flush()
end

for k, answer in ipairs { fn() } do
  T.save(("%s/%s.answer%d.npy"):format(folder, name, k), answer)
end
