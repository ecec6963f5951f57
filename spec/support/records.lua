-- Random frames as lists of records, in which a gap is nil, and what plain Lua does with them.
local T = require "lutensor"
local expect = require "spec.support.expect"

local records = {}

local WORDS = { "a", "b", "B", "ab", "é", "z z" }

local DRAWS = {
  number = function(spread)
    return math.random(-1, spread) / 2
  end,
  wide = function(spread)
    return math.random(spread) * 1e12
  end,
  word = function(spread)
    local k = math.random(spread)
    return WORDS[k] or "word " .. k
  end,
  time = function(spread)
    return os.date("!%Y-%m-%dT%H:%M:%SZ", math.random(spread) * 40000)
  end,
}

records.KEYS = { "number", "time", "wide", "word" }

-- Gives the records and their frame. Each record has its row's number under `id_name`, and keys
-- with about `spread` values. `wide` is int64, and has no gaps.
function records.random(count, spread, id_name)
  local list, columns = {}, { number = {}, wide = {}, word = {}, time = {} }
  for i = 1, count do
    list[i] = { [id_name] = i }
    for _, name in ipairs(records.KEYS) do
      if name == "wide" or math.random(6) > 1 then list[i][name] = DRAWS[name](spread) end
      columns[name][i] = list[i][name] or (name == "number" and 0 / 0 or "")
    end
  end
  return list,
    T.frame {
      [id_name] = T.range(count),
      number = T.tensor(columns.number),
      wide = T.tensor(columns.wide, { dtype = "int64" }),
      word = T.text(columns.word),
      time = T.time(T.text(columns.time)),
    }
end

-- One to three of the keys' names.
function records.some_keys()
  local names, start = {}, math.random(4)
  for k = 1, math.random(3) do
    names[k] = records.KEYS[(start + k) % 4 + 1]
  end
  return names
end

-- Gives a string that is equal just where the keys are, and whether any is a gap.
function records.key(record, names)
  local parts, has_gap = {}, false
  for k, name in ipairs(names) do
    parts[k] = tostring(record[name])
    has_gap = has_gap or record[name] == nil
  end
  return table.concat(parts, "|"), has_gap
end

-- Lists of the records with equal keys, in order of first appearance.
function records.groups(list, names)
  local groups, by_key = {}, {}
  for _, record in ipairs(list) do
    local key = records.key(record, names)
    if not by_key[key] then
      by_key[key] = {}
      table.insert(groups, by_key[key])
    end
    table.insert(by_key[key], record)
  end
  return groups
end

function records.pick(record, names)
  local picked = {}
  for _, name in ipairs(names) do
    picked[name] = record[name]
  end
  return picked
end

function records.field(list, name)
  local values = {}
  for i, record in ipairs(list) do
    values[i] = record[name] or (0 / 0)
  end
  return values
end

function records.check(f, want)
  expect.same(f:totable(), want)
end

-- Calls fn(count, spread) for small frames of every sort, with a fixed seed.
function records.for_each_size(fn)
  math.randomseed(18)
  for _, count in ipairs { 0, 1, 2, 9, 70, 300 } do
    for _, spread in ipairs { 1, 4, 200 } do
      fn(count, spread)
    end
  end
end

return records
