-- The encoder for the files that synthetic_shards.lua writes.
local F = require("lutensor").features

-- Left to guess, a shard whose product codes happen to be all digits would read them as numbers.
local types = { price = "float64", weight = "float64", country = "text", product = "text" }

return F.encoder({
  F.numeric { "price", "weight" },
  F.buckets("price", { quantiles = 5 }),
  F.one_hot("country", { min_count = 5 }),
  F.one_hot "product",
}, { csv = { types = types } })
