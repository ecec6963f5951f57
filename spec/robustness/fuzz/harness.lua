-- Seeds the target that ./run names, and gives driver.c its functions: run and mutate.
package.preload["lutensor.core"] = ...
package.path = "lua/?.lua;lua/?/init.lua;./?.lua"

local T = require "lutensor"
local expect = require "spec.support.expect"
local tools = require "spec.robustness.fuzz.tools"
local target =
  assert(require("spec.robustness.fuzz.targets")[os.getenv "FUZZ_TARGET"], "no such target")

rawset(io, "stderr", assert(io.open("/dev/null", "w"))) -- for warnings about CSV files

for i, seed in ipairs(target.seeds()) do
  tools.write("corpus/seed-" .. i, seed)
end

local baseline = expect.live_bytes()

local function run(input)
  tools.input = input
  assert(xpcall(function()
    target.run(input)
  end, debug.traceback))
  if T.memory().live > baseline then collectgarbage() end
  if T.memory().live > baseline and expect.live_bytes() > baseline then
    error(("%d bytes leaked"):format(T.memory().live - baseline))
  end
end

-- Gives nothing to leave the change to libFuzzer.
local function mutate(input, seed)
  if not target.mutate or seed % 4 == 0 then return nil end
  math.randomseed(seed)
  return target.mutate(input)
end

return run, mutate
