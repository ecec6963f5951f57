local T = require "lutensor"
local expect = require "spec.support.expect"
local records = require "spec.support.records"
local same = expect.same

teardown(expect.remove_files)

local function every_kind()
  return T.frame {
    n = { 3, 1, 2 },
    c = { "x", "", "y" },
    t = T.time({ "2024-03-05 14:30", "", "2023-01-01" }, { zone = "Europe/Oslo" }),
    l = T.batch { { 1, 2 }, {}, { 3 } },
    w = T.text({ "a b", "", "c" }):tokens(),
  }
end

describe("records", function()
  it("go into a frame and come back, without their gaps", function()
    records.for_each_size(function(count, spread)
      local list, f = records.random(count, spread, "id")
      records.check(f, list)
      if count > 0 then records.check(T.frame(list), list) end
      for i, row in f:rows() do
        same(row, list[i])
      end
    end)
  end)
end)

describe("sort_by", function()
  local function comes_before(names, descending)
    return function(a, b)
      for k, name in ipairs(names) do
        local x, y = a[name], b[name]
        if x ~= y and (x == nil or y == nil) then return y == nil end
        if x ~= y then return (x < y) ~= descending[k] end
      end
      return a.id < b.id
    end
  end

  it("agrees with plain Lua, with a direction for each key", function()
    records.for_each_size(function(count, spread)
      local list, f = records.random(count, spread, "id")
      local names, descending = records.some_keys(), {}
      for k in ipairs(names) do
        descending[k] = math.random(2) == 1
      end
      table.sort(list, comes_before(names, descending))
      records.check(f:sort_by(names, { descending = descending }), list)
    end)
  end)
end)

describe("a frame's rows", function()
  it("are taken from either end, or at random", function()
    local f = T.frame { id = T.range(100) }
    same({ T.head(f).id, T.tail(f, 2).id, #f:head(0), #f:tail(200) }, {
      { 1, 2, 3, 4, 5 },
      { 99, 100 },
      0,
      100,
    })
    for _, n in ipairs { 0, 10, 60, 100 } do
      local drawn = T.sample(f, n, { generator = T.generator(n) })
      same(#T.distinct(drawn), n)
      same(drawn.id, f:sample(n, { generator = T.generator(n) }).id)
    end
  end)

  it("go end to end, with columns matched by name", function()
    records.for_each_size(function(count, spread)
      local list, f = records.random(count, spread, "id")
      local more, other = records.random(5, spread + 3, "id")
      for _, record in ipairs(more) do
        table.insert(list, record)
      end
      records.check(f .. other:select { "word", "wide", "time", "number", "id" }, list)
    end)
    local f = every_kind()
    records.check(T.cat { f:head(1), f:head(0), f:tail(2) }, f:totable())
  end)

  it("split with each value's share, or with each value whole", function()
    local ids = T.range(200)
    local f = T.frame { id = ids, label = ids:gt(160), user = ids % 20 }
    local train, test = f:random_split({ 0.75, 0.25 }, { stratify = "label" })
    same({ #train, train.label:sum(), test.label:sum() }, { 150, 30, 10 })
    same((train .. test).id:sort(), ids)
    train, test = f:random_split({ 0.75, 0.25 }, { group = "user" })
    same({ #T.counts(train, "user"), #test, #T.join(train, test, "user") }, { 15, 50, 0 })
  end)

  it("come from the elements of lists", function()
    local f = every_kind()
    same({ f:explode("l").l, T.explode(f, "l").n }, { { 1, 2, 3 }, { 3, 3, 2 } })
    same(f:explode("w").w:totable(), { "a", "b", "c" })
  end)

  it("pivot as in plain Lua", function()
    records.for_each_size(function(count, spread)
      local _, f = records.random(count, spread, "id")
      f = f:drop_missing("word"):distinct { "number", "word" }
      local want = {}
      for k, group in ipairs(records.groups(f:totable(), { "number" })) do
        want[k] = { number = group[1].number }
        for _, record in ipairs(group) do
          want[k][record.word] = record.id
        end
      end
      records.check(T.pivot(f, "number", "word", "id"), want)
    end)
  end)
end)

describe("a frame's columns", function()
  it("are added, dropped, renamed and filled", function()
    local f = T.drop(every_kind():with { z = "new", a = true, n = 0 }, { "l", "w" })
    same(T.rename(f, { c = "n", n = "c" }):columns(), { "n", "c", "t", "a", "z" })
    same(
      T.fill_missing(f, { c = "?", t = "2000-01-01" }):row(2),
      { a = true, c = "?", n = 0, t = "2000-01-01T00:00:00+01:00", z = "new" }
    )
  end)

  it("win over a method that is also a function of T", function()
    local f = T.frame { head = { 1, 2 }, join_asof = { "a", "b" } }
    same(
      { f.head, f.join_asof[1], #T.head(f, 1), #T.join_asof(f, f, "head") },
      { { 1, 2 }, "a", 1, 2 }
    )
    expect.refusals({ f = f }, {
      { "f:head()", 'a column "head", which hides the method; write T.head(f, ...)' },
      { "f:join_asof(f, 'head')", "T.join_asof(f, ...)" },
    })
  end)

  it("of every kind are sorted, filtered, described and printed", function()
    local f = every_kind()
    local rows = f:totable()
    records.check(f:sort_by "t", { rows[3], rows[1], rows[2] })
    records.check(f[f.t:gt "2024-01-01"], { rows[1] })
    records.check(f:drop_missing(), { rows[1], rows[3] })
    same(f:describe().dtype:totable(), { "text", "float64 list", "float64", "time", "tokens" })
    same({ f:describe().missing, f:describe().distinct }, { { 1, 0, 0, 1, 0 }, { 2, 3, 3, 2, 3 } })
    for _, cell in ipairs { "{1, 2}", '{"a", "b"}', "2024-03-05T14:30:00+01:00" } do
      assert.matches(cell, tostring(f), 1, true)
    end
  end)

  it("are named where they cannot be used", function()
    local values = { f = every_kind(), F = T.features, path = expect.file ".csv" }
    expect.refusals(values, {
      { "T.write_csv(path, f)", '"l"' },
      { "f:tensor { 't' }", '"t" holds time' },
      { "f:sort_by 'w'", '"w" holds tokens' },
      { "f:explode 'c'", '"c" holds text', "split" },
      { "f:pivot('n', 'c', 'n')", '"c" has a gap in row 2' },
      { "(f .. f):pivot('c', 'n', 'n')", "repeat", "group_by" },
      { "f .. f:drop 'w'", '"w"', "frame 2 has none" },
      { "f .. f:with { n = 'x' }", '"n"', "text" },
      { "f:rename { n = 'c' }", 'two columns would be named "c"' },
      { "f:fill_missing { n = 'x' }", '"n"', "a number" },
      { "F.encoder { F.numeric 't' }:fit(f)", '"t"', "time" },
    })
  end)
end)
