-- Work that uses the pool and the cache of blocks, for several states to run at once.
local T = require "lutensor"
local F = T.features

local N = 300000
local SUM = N * (N + 1) / 2

T.seed(7)
T.set_threads(math.random(2, 4))
local x, order = T.range(N), T.randperm(N)
local words = T.frame({ word = { "a", "b", "b" } })[order % 3 + 1]
local path = os.tmpname()
local twice = T.fuse(function(v)
  return (v - 1) * 2 + 2
end)

assert((x + x):sum() == 2 * SUM)
assert(twice(x):sum() == 2 * SUM)
assert(order:sort() == T.range(N, { dtype = "int64" }))
assert(T.one_hot(order % 4 + 1, 4):sum() == N)
assert(T.batch({ x, x, T.range(3) }):sum(1).data:sum() == 2 * SUM + 6)
assert(T.ones({ 200, 200 }):matmul(T.ones { 200, 200 }):mean() == 200)
assert(math.abs((T.eye(50) * 2):inv():sum() - 25) < 1e-9)
assert(T.rand({ N }):max() < 1)
assert(F.encoder({ F.one_hot "word" }):fit(words):transform(words):sum() == N)
assert(select(2, pcall(T.one_hot, order, 5)):find "one_hot")

local stamps = T.time(order * 600, { zone = "Europe/Oslo" })
local log = T.frame { key = order % 5000 * 1e9, word = T.text(order / 4), at = stamps, x = x }
assert(log:group_by({ "key", "at" }).x:sum().data:sum() == SUM)
assert(#log:join(T.frame { key = T.range(10000) % 5000 * 1e9 }, "key") == 2 * N)
assert(log.word:replace("[.]", ","):contains(","):sum() == N * 3 / 4)
assert(T.time(stamps:format()):eq(stamps):all())

T.write_csv(path, T.frame { x = x, word = words.word })
assert(T.read_csv(path).x:sum() == SUM)
os.remove(path)
