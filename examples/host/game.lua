-- The script that host.c runs.
-- luacheck: globals spawn draw fall
local positions = spawn(3) -- the host's own memory
positions:add_(10)
fall(positions)
draw(positions)
draw(positions - positions:mean(1)) -- a tensor of lutensor's
