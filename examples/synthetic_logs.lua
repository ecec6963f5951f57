-- Writes made-up input for sequences.lua and trips.lua.
--
--   lutensor examples/synthetic_logs.lua EVENTS.csv TRIPS.csv
local T = require "lutensor"

assert(arg[2], "usage: synthetic_logs.lua EVENTS.csv TRIPS.csv")
local ROWS, MONTH = 5000, 30 * 86400

T.seed(1)
local starts = T.time({ "2024-06-01" }):seconds() + T.randint({ ROWS }, 0, MONTH)
local function ids(prefix, count)
  return T.paste { prefix, T.randint({ ROWS }, 1, count) }
end

T.write_csv(arg[1], T.frame { user = ids("u", 900), item = ids("i", 200), at = T.time(starts) })

local seconds = T.randint({ ROWS }, 120, 2400)
local trips = T.frame {
  zone = ids("z", 12),
  pickup = T.time(starts):format "%m/%d/%Y %I:%M:%S %p",
  dropoff = T.time(starts + seconds):format "%m/%d/%Y %I:%M:%S %p",
  km = (seconds * T.randint({ ROWS }, 10, 40) / 360):round() / 10,
}
T.write_csv(arg[2], trips)
