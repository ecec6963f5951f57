-- From the raw files of UCI Adult to a logistic regression, and to arrays for PyTorch.
--
--   lutensor examples/adult.lua DIR [OUT.npz]
--
-- DIR has adult.data and adult.test. The arrays go by default to adult.npz, in the current folder;
-- examples/train.py trains on them.
local T = require "lutensor"
local F = T.features

local COLUMNS = {
  "age",
  "workclass",
  "fnlwgt",
  "education",
  "education_num",
  "marital_status",
  "occupation",
  "relationship",
  "race",
  "sex",
  "capital_gain",
  "capital_loss",
  "hours_per_week",
  "native_country",
  "income",
}

-- The test file ends each label with a full stop.
local function read(path)
  local rows = T.read_csv(path, { column_names = COLUMNS, missing = { "?" } })
  return rows:with(
    "income",
    rows.income:map(function(label)
      return (label:gsub("%.$", ""))
    end)
  )
end

local function with_intercept(x)
  return x:to("float64"):pad(2, 0, 1, { value = 1 })
end

-- Newton's method, with a ridge of 1, which also settles the one-hot columns that sum to a
-- constant.
local function train(x, y)
  local w, ridge = T.zeros { x:size(2) }, T.eye(x:size(2))
  for _ = 1, 25 do
    local p = x:matmul(w):sigmoid()
    local curvature = x:transpose():matmul(x * (p * (1 - p)):unsqueeze(2)) + ridge
    local step = T.solve(curvature, (p - y):matmul(x) + w)
    w = w - step
    if step:abs():max() < 1e-6 then break end
  end
  return w
end

local function accuracy(w, x, y)
  return x:matmul(w):gt(0):eq(y):mean()
end

if not arg[1] then
  io.stderr:write "usage: adult.lua DIR [OUT.npz]\n"
  os.exit(2)
end
local rows = { train = read(arg[1] .. "/adult.data"), test = read(arg[1] .. "/adult.test") }

local encoder = F.encoder({
  F.numeric { "age", "fnlwgt", "education_num", "capital_gain", "capital_loss", "hours_per_week" },
  F.one_hot({
    "workclass",
    "education",
    "marital_status",
    "occupation",
    "relationship",
    "race",
    "sex",
    "native_country",
  }, { unknown = "zero" }),
  F.buckets({ "age", "hours_per_week" }, { quantiles = 10 }),
}):fit(rows.train)
local labels = F.encoder({ F.ids("income", { base = 0 }) }):fit(rows.train)
print(encoder)

local arrays = {}
for name, part in pairs(rows) do
  arrays["x_" .. name], arrays["y_" .. name] =
    encoder:transform(part), labels:transform(part):flatten()
end

local w = train(with_intercept(arrays.x_train), arrays.y_train)
for _, name in ipairs { "train", "test" } do
  local share = accuracy(w, with_intercept(arrays["x_" .. name]), arrays["y_" .. name])
  print(("%s accuracy: %.4f"):format(name, share))
end

local output = arg[2] or "adult.npz"
T.save(output, arrays)
print("Wrote x_train, y_train, x_test and y_test to " .. output)
