-- Prints the seconds that one workload takes, and saves its answers beside its inputs.
--
--   lutensor spec/bench/time.lua WORKLOAD FOLDER ROUNDS ROUND_SECONDS
local T = require "lutensor"

local here = arg[0]:match "^(.*)/" or "."
local name, folder = arg[1], arg[2]

local input = setmetatable({ folder = folder }, {
  __index = function(_, key)
    return T.load(("%s/%s.npy"):format(folder, key))
  end,
})

local fn = dofile(here .. "/workloads.lua")[name](input)
print(dofile(here .. "/clock.lua")(fn, tonumber(arg[3]), tonumber(arg[4])))
for k, answer in ipairs { fn() } do
  T.save(("%s/answer%d.npy"):format(folder, k), answer)
end
