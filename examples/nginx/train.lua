-- Makes synthetic flats and rents, fits an encoder and a linear model, and saves all three.
--
--   lutensor examples/nginx/train.lua FOLDER
local T = require "lutensor"
local F = T.features

local folder = assert(arg[1], "usage: train.lua FOLDER")
local ROWS = 2000
local DISTRICTS, HEATING = { "centre", "harbour", "hills" }, { "gas", "electric", "" }

local function pick(choices, ids)
  local picked = {}
  for i, id in ipairs(ids:totable()) do
    picked[i] = choices[id]
  end
  return picked
end

local function synthetic_flats()
  local district, rooms = T.randint({ ROWS }, 1, #DISTRICTS), T.randint({ ROWS }, 1, 5)
  local area, age = rooms * 18 + T.rand { ROWS } * 30, T.randint({ ROWS }, 0, 120)
  return T.frame {
    district = pick(DISTRICTS, district),
    heating = pick(HEATING, T.randint({ ROWS }, 1, #HEATING)),
    rooms = rooms,
    area = area:masked_fill(T.rand({ ROWS }):lt(0.05), 0 / 0),
    age = age,
    rent = 600 + area * 11 - district * 90 - age + T.randn { ROWS } * 40,
  }
end

local function least_squares(features, target)
  local bias = target:mean()
  return { weights = T.lstsq(features, target - bias), bias = T.tensor(bias) }
end

T.seed(1)
local path = folder .. "/flats.csv"
T.write_csv(path, synthetic_flats())

-- This is saved with the encoder, so the server has no copy of it to keep in step.
local function derive(r)
  return { room_area = r.area / r.rooms }
end

-- Fitted on a file, the encoder reads a request's strings as it read that file's fields.
local encoder = F.encoder({
  F.numeric { "area", "room_area" },
  F.buckets("age", { quantiles = 4 }),
  F.one_hot { "district", "rooms" },
  F.one_hot("heating", { unknown = "slot" }),
}, { derive = derive }):fit(path)

local features = encoder:transform(path, { dtype = "float64" })
encoder:save(folder .. "/encoder.json", { state = false })
T.save(folder .. "/model.safetensors", least_squares(features, T.read_csv(path).rent))
print(("Fitted %d features on %d synthetic rows, in %s"):format(features:size(2), ROWS, folder))
