-- Takes a synthetic click log to a sparse file through the commands, and prints the rate and the
-- peak memory of each. It needs GNU time, and 13 GB in FOLDER.
--
--   build/lutensor spec/bench/click_log.lua FOLDER [all-large]
--
-- There are 13 numeric columns, and 26 of text with from 10 to a million values. With all-large,
-- every one has a million.
local T = require "lutensor"

local ROWS, ROWS_IN_A_FILE, MOST_VALUES = 1e7, 1e6, 1e6
local NUMERIC, TEXT = 13, 26
local folder = assert(arg[1], "usage: click_log.lua FOLDER [all-large]")

local SPEC = [[
  local F = require("lutensor").features
  local numbers, texts = {}, {}
  for k = 1, 13 do numbers[k] = "i" .. k end
  for k = 1, 26 do texts[k] = "c" .. k end
  return F.encoder { F.numeric(numbers, { transform = "log1p" }), F.one_hot(texts) }
]]

local function value_count(k)
  if arg[2] == "all-large" then return MOST_VALUES end
  return math.floor(math.min(MOST_VALUES, 10 ^ (1 + k / 4)))
end

local function write_log(path)
  local columns, shape = {}, { ROWS_IN_A_FILE }
  for k = 1, NUMERIC do
    columns["i" .. k] = (T.rand(shape) * k):exp():floor():masked_fill(T.rand(shape):lt(0.2), 0 / 0)
  end
  for k = 1, TEXT do
    columns["c" .. k] = T.paste { "x", T.randint(shape, 1, value_count(k)) * 7919 % 9999991 }
  end
  T.write_csv(path, T.frame(columns))
end

local function run(name, operands)
  local report = folder .. "/time.txt"
  local command = "env time -f '%%e %%M' -o '%s' '%s' %s %s"
  os.execute(command:format(report, arg[-1], name, operands))
  local file = assert(io.open(report))
  local seconds, kilobytes = file:read("*a"):match "^([%d.]+) (%d+)"
  file:close()
  assert(seconds, name .. " failed")
  print(("%s: %s s, %.0f rows/s, %.0f MB"):format(name, seconds, ROWS / seconds, kilobytes / 1024))
end

T.seed(1)
for part = 1, ROWS / ROWS_IN_A_FILE do
  write_log(("%s/clicks-%02d.csv"):format(folder, part))
end
local spec = assert(io.open(folder .. "/spec.lua", "w"))
spec:write(SPEC)
spec:close()
run("fit", ("'%s/spec.lua' '%s'/clicks-*.csv -o '%s/encoder.json'"):format(folder, folder, folder))
run(
  "encode --sparse",
  ("'%s/encoder.json' '%s'/clicks-*.csv -o '%s/x.npz'"):format(folder, folder, folder)
)
