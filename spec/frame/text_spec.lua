-- Text columns with too many distinct values to look up as they are read. Their levels are found
-- later, by a sort. The expected values come from plain Lua tables.
local T = require "lutensor"
local expect = require "spec.support.expect"
local same = expect.same

teardown(expect.remove_files)

local ROWS = 50000
local KEYS = 45007

local function is_before(a, b)
  for i = 1, math.min(#a, #b) do
    if a:byte(i) ~= b:byte(i) then return a:byte(i) < b:byte(i) end
  end
  return #a < #b
end

-- Most are distinct. Some share a long start, are a start of others, or have odd bytes.
local function many_strings()
  local ENDINGS = { "", "\0", "\0\0", "\255", "a", "abcdefg", "abcdefgh", ("long"):rep(12) }
  local strings, state = {}, 7
  for i = 1, ROWS do
    state = state * 16807 % 2147483647
    local start = i % 50 == 0 and "a start that they share/" or ""
    strings[i] = ("%s%d%s"):format(start, state % 20011, ENDINGS[state % #ENDINGS + 1])
  end
  return strings
end

local function numbered(form)
  local strings = {}
  for i = 1, ROWS do
    strings[i] = form:format(i * 7919 % KEYS)
  end
  return strings
end

local function check_levels(column, strings)
  local levels, codes, used = column.levels, column.codes:totable(), {}
  for k = 2, #levels do
    assert(is_before(levels[k - 1], levels[k]))
  end
  for i, value in ipairs(strings) do
    assert(levels[codes[i]] == value)
    used[codes[i]] = true
  end
  for code = 1, #levels do
    assert(used[code])
  end
end

local function ids_of_key(options)
  return T.features.encoder { T.features.ids("key", options) }
end

describe("a text column of many values #once", function()
  it("has sorted distinct levels", function()
    for _, strings in ipairs { many_strings(), numbered "https://example.org/%d" } do
      check_levels(T.text(strings), strings)
    end
  end)

  it("answers the same before and after its levels are found", function()
    local strings = many_strings()
    strings[3] = ""
    local column = T.text(strings)
    local part = column[{ { 2, 4 } }]
    for _ = 1, 2 do
      same(part:totable { missing = "?" }, { strings[2], "?", strings[4] })
      same({ column[ROWS], column:missing():sum() }, { strings[ROWS], 1 })
      same(column:isin({ strings[1], "" })[{ { 1, 3 } }], { true, false, false })
      same(#part.levels, #column.levels)
      same(part.codes, column.codes[{ { 2, 4 } }]:totable())
    end
  end)

  it("comes back from a CSV file, with quotes and line breaks", function()
    local strings = numbered 'he said "%d",\nand\n1,2\nleft é'
    local path = expect.file ".csv"
    T.write_csv(path, T.frame { n = T.range(ROWS), said = strings })
    local said = T.read_csv(path).said
    same(said:totable(), strings)
    check_levels(said, strings)
  end)

  it("makes no Lua strings to be read and encoded", function()
    local path = expect.file(".csv", "key\n" .. table.concat(numbered "key %d", "\n"))
    ids_of_key():fit(T.frame { key = { "this loads the modules" } })
    collectgarbage()
    local before = collectgarbage "count"
    local rows = T.read_csv(path)
    local encoder = ids_of_key():fit(rows)
    same(encoder:transform(rows):max(), KEYS)
    collectgarbage()
    assert(collectgarbage "count" - before < 500) -- as Lua strings, they would take over 2,000 KB
    same(encoder:transform(rows[{ { 1, 1 } }]).shape, { 1, 1 })
  end)

  it("is counted rightly by an encoder that meets it in parts", function()
    local strings, times = numbered "%d!", {}
    for _, value in ipairs(strings) do
      times[value] = (times[value] or 0) + 1
    end
    local rows = T.frame { key = strings }
    local encoder = ids_of_key({ min_count = 2 }):fit(T.minibatches(rows, 3000))
    local back = encoder:inverse(encoder:transform(rows)).key
    for i, value in ipairs(strings) do
      assert(back[i] == (times[value] >= 2 and value or nil))
    end
  end)
end)
