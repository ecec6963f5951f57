-- Writes six files of synthetic orders, which differ as real shards do.
--
--   lutensor examples/spark/synthetic_shards.lua FOLDER
local T = require "lutensor"

local folder = assert(arg[1], "usage: synthetic_shards.lua FOLDER")
local SHARDS = 6
local COUNTRIES, PRODUCTS = { "DE", "FR", "JP" }, { "100", "205", "A17" }

-- The first shard lacks the last choice.
local function draw(choices, rows, shard)
  local drawn = T.randint({ rows }, 1, shard == 1 and #choices - 1 or #choices):totable()
  for i, id in ipairs(drawn) do
    drawn[i] = choices[id]
  end
  return drawn
end

local function orders(shard)
  local rows = 400 + 100 * shard
  local country = draw(COUNTRIES, rows, shard)
  country[1] = "IS" -- rare in each shard, but not in all of them together
  if shard <= 2 then country[2] = "TV" end -- rare even then
  return T.frame {
    country = country,
    product = draw(PRODUCTS, rows, shard),
    price = T.randn({ rows }):exp() * 10 * shard,
    weight = (T.rand { rows } * 5):masked_fill(T.rand({ rows }):lt(0.1), 0 / 0),
  }
end

T.seed(1)
for shard = 1, SHARDS do
  T.write_csv(("%s/orders-%d.csv"):format(folder, shard), orders(shard))
end
print(("Wrote %d shards of synthetic data to %s"):format(SHARDS, folder))
