-- Prints the time and the garbage of encoding one record that has three derived columns.
--
--   build/lutensor spec/bench/record.lua
local T = require "lutensor"
local seconds = require("lutensor.core").private.seconds
local F = T.features

local CALLS, ROUNDS = 100000, 7

local records = {
  {
    name = "Berg, Mrs. Ida",
    siblings = 1,
    children = 2,
    boarded = "2024-04-10 06:00",
    fare = 7.25,
  },
  { name = "Holm, Mr. Per", siblings = 0, children = 0, boarded = "2024-04-11 18:30", fare = 71.3 },
}

local function derive(r)
  return {
    title = r.name:extract [[, (\w+)\.]],
    family = r.siblings + r.children + 1,
    hour = T.time(r.boarded):hour(),
  }
end

local steps =
  { F.one_hot "title", F.numeric { "family", "fare" }, F.cyclic("hour", { period = 24 }) }
local encoder = F.encoder(steps, { derive = derive }):fit(T.frame(records))
local options = { out = encoder:transform_row(records[1]), strict = true }

local best, garbage = math.huge, 0
collectgarbage "stop"
for _ = 1, ROUNDS do
  local start, heap = seconds(), collectgarbage "count"
  for call = 1, CALLS do
    encoder:transform_row(records[call % 2 + 1], options)
  end
  best, garbage = math.min(best, seconds() - start), collectgarbage "count" - heap
end
print(
  ("%.2f µs and %.2f bytes of garbage a record"):format(best / CALLS * 1e6, garbage * 1024 / CALLS)
)
