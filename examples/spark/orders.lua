-- The encoder for the files that synthetic_shards.lua writes.
local T = require "lutensor"
local F = T.features

-- Left to guess, a shard whose product codes happen to be all digits would read them as numbers.
local types = { price = "float64", weight = "float64", country = "text", product = "text" }

local function derive(r)
  return { heavy = T.paste({ r.product, r.weight:gt(4) }, "/") }
end

return F.encoder({
  F.numeric { "price", "weight" },
  F.buckets("price", { quantiles = 5 }),
  F.one_hot("country", { min_count = 5 }),
  F.one_hot { "product", "heavy" },
}, { csv = { types = types }, derive = derive })
