-- Turns trips with a `zone`, `pickup`, `dropoff` and `km` into features of time.
--
--   lutensor examples/trips.lua TRIPS.csv OUT.csv
local T = require "lutensor"

local trips = T.read_csv(arg[1])
local start = T.time(trips.pickup, { zone = "America/New_York" })
local minutes = (T.time(trips.dropoff, { zone = start.zone }) - start) / 60
trips = trips:with { minutes = minutes, kmh = 60 * trips.km / minutes, day = start:floor "day" }
trips = trips:with { hour = start:hour(), is_weekend = start:weekday():ge(6) }
local g = trips[minutes:gt(0)]:group_by { "zone", "hour" }
local features = g:ungroup { usual_kmh = g.kmh:median(), trips_in_hour = g:count() }
T.write_csv(arg[2], features:drop { "pickup", "dropoff" })
print(features:describe())
