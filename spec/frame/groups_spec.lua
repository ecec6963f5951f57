local T = require "lutensor"
local expect = require "spec.support.expect"
local records = require "spec.support.records"
local same = expect.same

local function for_each_grouping(fn)
  records.for_each_size(function(count, spread)
    local list, f = records.random(count, spread, "id")
    local names = records.some_keys()
    fn(f, names, records.groups(list, names))
  end)
end

local function sorted(list)
  table.sort(list)
  return list
end

describe("groups agree with plain Lua", function()
  it("in their keys, counts and lists", function()
    for_each_grouping(function(f, names, groups)
      local g, want = f:group_by(names), {}
      for k, group in ipairs(groups) do
        want[k] = records.pick(group[1], names)
        want[k].n, want[k].ids, want[k].last = #group, records.field(group, "id"), group[#group].id
      end
      same(#g, #groups)
      records.check(g:agg { n = g:count(), ids = g.id, last = g.id:max() }, want)
    end)
  end)

  it("when their results go back to the rows", function()
    for_each_grouping(function(f, names, groups)
      local g, want = f:group_by(names), {}
      for _, group in ipairs(groups) do
        local total = 0
        for k, record in ipairs(group) do
          total = total + record.id
          want[record.id] = { total = total, n = #group, before = group[k - 1] and group[k - 1].id }
        end
      end
      local result = g:ungroup { total = g.id:cumsum(), n = g:count(), before = g.id:shift(1) }
      records.check(result:select { "total", "n", "before" }, want)
    end)
  end)

  it("in their first and last rows", function()
    for_each_grouping(function(f, names, groups)
      local firsts, heads, tails = {}, {}, {}
      for k, group in ipairs(groups) do
        firsts[k] = group[1].id
        for i, record in ipairs(group) do
          if i <= 2 then table.insert(heads, record.id) end
          if i > #group - 3 then table.insert(tails, record.id) end
        end
      end
      same(f:distinct(names).id, firsts)
      same(f:group_by(names):head(2).id, sorted(heads))
      same(f:group_by(names):tail(3).id, sorted(tails))
    end)
  end)

  it("when they are counted", function()
    for_each_grouping(function(f, names, groups)
      table.sort(groups, function(a, b)
        return #a > #b or (#a == #b and a[1].id < b[1].id)
      end)
      local want = {}
      for k, group in ipairs(groups) do
        want[k] = records.pick(group[1], names)
        want[k].count = #group
      end
      records.check(f:counts(names), want)
    end)
  end)

  it("when there are enough rows for threads", function()
    local ROWS = 150000
    for _, count in ipairs { 7, 40009 } do
      local ids = T.range(0, ROWS - 1, { dtype = "int64" })
      local key = ids * 7919 % count -- every `count` rows in a row have distinct keys
      for _, keys in ipairs { key, key * 1000000007, key / 3, T.text(key) } do
        local g = T.frame({ key = keys, id = ids }):group_by "key"
        local firsts = T.range(0, count - 1)
        assert(g.id:select(1, 1).data == firsts)
        assert(g:count() == ((ROWS - firsts) / count):ceil())
        assert(g.id:diff():eq(count):all().data:all())
        assert(g:ungroup({ again = g.id }).again == ids)
      end
    end
  end)
end)

describe("a group's keys", function()
  it("are equal for both zeros, and for every NaN", function()
    local x = T.tensor { 0, 1, 0, 1 } * T.tensor { 1, 0 / 0, -1, -(0 / 0) }
    same(T.frame({ x = x }):group_by("x"):count(), { 2, 2 })
  end)

  it("tell 64-bit integers apart", function()
    local x = T.text { "9007199254740992", "9007199254740993", "9007199254740992" }
    same(T.frame({ x = x:to "int64" }):group_by("x"):count(), { 2, 1 })
  end)

  it("may be lists or tokens", function()
    local f = T.frame { l = T.batch { { 1, 2 }, { 1 }, { 1, 2 }, {} } }
    f = f:with("w", T.text({ "a b", "b a", "a  b", "" }):tokens())
    same({ f:group_by("l"):count(), f:group_by("w"):count() }, { { 2, 1, 1 }, { 2, 1, 1 } })
  end)
end)

describe("groups", function()
  local f = T.frame { shop = { "b", "a", "b", "b" }, sale = { 1, 2, 3, 4 }, count = { 9, 8, 7, 6 } }

  it("work in T.cond and T.scan", function()
    local g = f:group_by "shop"
    local result = T.cond(g.sale:size(1):gt(1), function()
      return g.sale:sum()
    end, function()
      return g.sale:sum() * 100
    end)
    same(g:agg({ r = result }).r, { 8, 200 })
    local _, steps = T.scan(function(state, sale)
      return state * 2 + sale, state
    end, 0, g.sale)
    same(g:ungroup({ s = steps }).s, { 0, 0, 1, 5 })
  end)

  it("give text as codes and time as seconds, and their methods win over columns", function()
    local g = f:with("at", T.time { 5, 6, 7, 8 }):group_by "shop"
    same({ g.shop, g.at }, { { { 2, 2, 2 }, { 1 } }, { { 5, 7, 8 }, { 6 } } })
    same({ g:count(), g:column "count" }, { { 3, 1 }, { { 9, 7, 6 }, { 8 } } })
    same(tostring(g), "2 groups of 4 rows, by shop")
  end)

  it("give codes that the column turns back into text", function()
    local pages = f:with("page", { "home", "cart", "", "help" })
    local g, c = pages:group_by "shop", pages.page
    same(c:decode(g.page:select(1, -1)):totable(), { "help", "cart" })
    same(c:decode(g.page):totable(), { { "home", "help" }, { "cart" } })
    local before = c:decode(g:ungroup({ code = g.page:shift(1) }).code)
    same(before:totable { missing = "" }, { "", "", "home", "" })
    same(c:isin(before), { true, false, false, false })
    expect.refusals({ c = c }, { { "c:decode(T.tensor { 1.5 })", "1.5 is no code" } })
  end)

  it("name the column in a mistake, and show what to write", function()
    expect.refusals({ f = f, g = f:with("l", T.batch { {}, {}, {}, { 1 } }):group_by "shop" }, {
      { "f:group_by 'shp'", 'did you mean "shop"' },
      { "f:group_by {}", "at least one" },
      { "g.sales", 'did you mean "sale"' },
      { "g[1]", "g.x[i]" },
      { "g.l", '"l" holds lists', "explode" },
      { "g:agg { shop = g:count() }", '"shop" is a key' },
      { "g:agg { sale = 'sum' }", '"sale" is "sum"', "g.x:mean()" },
      { "f[f.shop == 'a']", "f[f.name:eq(value)]" },
      { "g:agg { s = f.sale }", '"s" has 4 rows, but there are 2 groups' },
      {
        "f:group_by 'shop':ungroup { d = f:group_by 'shop'.sale:diff() }",
        '"d" has 2 values in group 1, which has 3 rows',
      },
    })
  end)
end)
