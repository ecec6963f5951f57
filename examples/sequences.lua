-- Turns a log of `user`, `item` and `at` into each user's last items, and the hours between them.
--
--   lutensor examples/sequences.lua EVENTS.csv OUT.npz
local T = require "lutensor"

local events = T.read_csv(arg[1], { types = { at = "time" } }):drop_missing():sort_by "at"
local g = events:group_by("user"):tail(20):group_by "user"
local users = g:agg { items = g.item, hours = (g.at - g.at:shift(1)):fill_nan(0) / 3600 }
users = users[g:count():ge(3)]
local items, mask = users.items:padded()
T.save(arg[2], { items = items, mask = mask, hours = (users.hours:padded()) })
print(users)
