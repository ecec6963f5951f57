local T = require "lutensor"
local dialect = require "spec.support.dialect"
local expect = require "spec.support.expect"
local same = expect.same

teardown(expect.remove_files)

local function sample()
  return T.frame { size = { 1, 2, 3 }, kind = { "b", nil, "B" }, row = T.range(3):to "int8" }
end

describe("a frame", function()
  it("has columns by name, in order", function()
    local f = sample()
    same(
      { #f, f:columns(), f.size, f:column "row" },
      { 3, { "kind", "row", "size" }, { 1, 2, 3 }, { 1, 2, 3 } }
    )
    same(T.frame({ a = { 1 }, b = { 2 } }, { columns = { "b", "a" } }):tensor(), { { 2, 1 } })
    same({ f:row(2), f:row(-1).kind }, { { size = 2, row = 2 }, "B" })
  end)

  it("gives a matrix of its numeric columns", function()
    local x = sample():tensor({ "row", "size" }, { dtype = "float32" })
    same({ x, x.dtype }, { { { 1, 1 }, { 2, 2 }, { 3, 3 } }, "float32" })
  end)

  it("chooses rows by range, ids or mask, and keeps its levels", function()
    local f = sample()
    same({ f[{ { 2, 3 } }].size, f[T.tensor { 3, 1 }].kind:totable() }, { { 2, 3 }, { "B", "b" } })
    same(f[f.kind:eq "b"].kind.levels, { "B", "b" })
  end)

  it("chooses rows whatever its columns call their dims", function()
    local f = T.frame { a = T.range(3):rename { "i" }, b = T.range(4, 6):rename { "j" } }
    local part = f[f.a:gt(1)]
    same({ part.a, part.b, part.b.names }, { { 2, 3 }, { 5, 6 }, { "j" } })
  end)

  it("gives new frames, and stays as it was", function()
    local f = sample()
    same(
      { f:select({ "size", "kind" }):columns(), f:with("new", { 7, 8, 9 }).new },
      { { "size", "kind" }, { 7, 8, 9 } }
    )
    same(
      { f:with("size", { 1, nil, 0 }):drop_missing("size").size, f:drop_missing().size },
      { { 1, 0 }, { 1, 3 } }
    )
    same({ f:columns(), f.size }, { { "kind", "row", "size" }, { 1, 2, 3 } })
  end)

  it("refuses to round a 64-bit integer to make room for a missing value #int64", function()
    local large = dialect.int64(2 ^ 53) + 1
    assert.is_true(T.frame({ id = { large } }).id[1] == large)
    for _, id in ipairs { large, -large } do
      expect.raises(function()
        T.frame { id = { 1, nil, id } }
      end, "row 2's nil", "row 3's integer")
    end
    same(T.frame({ id = { large - large, nil, 2 ^ 60 } }).id, { 0, 0 / 0, 2 ^ 60 })
  end)

  it("sorts stably by several columns, with missing values last", function()
    local f = T.frame { a = { "y", "", "x", "y", "y" }, b = { 2, 0, 5, 1, 2 }, id = T.range(5) }
    same(
      { f:sort_by({ "a", "b" }).id, f:sort_by("a", { descending = true }).id },
      { { 3, 4, 1, 5, 2 }, { 1, 4, 5, 3, 2 } }
    )
  end)

  it("splits at random, with every row in one part", function()
    local train, test = T.frame({ id = T.range(11) })
      :random_split({ 0.8, 0.2 }, { generator = T.generator(1) })
    same({ #train, (train.id .. test.id):sort() }, { 9, T.range(11) })
  end)

  it("groups a column by first appearance of its key", function()
    local f =
      T.frame { text = { "b", "a", "", "b" }, number = { 0 / 0, 5, 0 / 0, 1 }, id = T.range(4) }
    local keys, groups = f:group_by("text", "id")
    same(
      { keys:totable { missing = "?" }, groups },
      { { "b", "a", "?" }, { { 1, 4 }, { 2 }, { 3 } } }
    )
    same({ f:group_by("number", "id") }, { { 0 / 0, 5, 1 }, { { 1, 3 }, { 2 }, { 4 } } })
  end)

  it("describes its columns", function()
    local summary = T.frame({ n = { 1, 0 / 0, 5 }, t = { "a", "a", "" } }):describe()
    same(summary:row(1), {
      column = "n",
      dtype = "float64",
      missing = 1,
      distinct = 2,
      mean = 3,
      std = 2,
      min = 1,
      median = 3,
      max = 5,
    })
    same({ summary.missing[2], summary.distinct[2], #T.frame({}):describe() }, { 1, 1, 0 })
  end)

  it("prints as a table that fits, with control characters escaped", function()
    local f = T.frame { a = { "é\27", "" }, b = { 1.5, 10 } }
    same(
      tostring(f),
      [[
frame of 2 rows and 2 columns
  a            b
  text   float64
  é\027      1.5
  nil       10.0]]
    )
    local columns = {}
    for k = 1, 200 do
      columns["column" .. k] = T.range(1e4)
    end
    assert.is_true(#tostring(T.frame(columns)) < 8000)
  end)

  it("outlives the handles that it gives out", function()
    local f = sample()
    f.size:free()
    f.kind.codes:free()
    same({ f.size, f.kind[1] }, { { 1, 2, 3 }, "b" })
  end)
end)

describe("a text column", function()
  it("has sorted levels, and codes with 0 for missing", function()
    local c = T.text { "é", "", "a\0b", "a", "é" }
    same(
      { #c, c.dtype, c.levels, c.codes, c.codes.dtype },
      { 5, "text", { "a", "a\0b", "é" }, { 3, 0, 2, 1, 3 }, "int32" }
    )
    same({ c[1], c[2], c:missing():sum(), c:isin({ "a", "é", "z" }):sum() }, { "é", nil, 1, 3 })
    same(c:totable({ missing = "?" })[2], "?")
  end)

  it("keeps its values when the list of its levels is changed", function()
    local f, path = T.frame { job = { "cook", "vet", "cook" } }, expect.file ".csv"
    f.job.levels[1], f.job.levels[2] = "vet", "cook"
    T.write_csv(path, f)
    same(expect.read(path), "job\ncook\nvet\ncook\n")
    same(f.job:counts():row(1), { value = "cook", count = 2 })
    local e = T.features.encoder({ T.features.one_hot("job", { max_size = 1 }) }):fit(f)
    same(e:feature_names(), { "job=cook", "job=<rare>" })
    same(e:transform(f), { { 1, 0 }, { 0, 1 }, { 1, 0 } })
  end)

  it("maps each level once, and counts", function()
    local calls = 0
    local c = T.text({ "a.", "b", "a", "", "x" }):map(function(level)
      calls = calls + 1
      return level ~= "x" and level:gsub("%.$", "") or nil
    end)
    same(
      { calls, c:totable { missing = "?" }, c.levels },
      { 4, { "a", "b", "a", "?", "?" }, { "a", "b" } }
    )
    same({ c:counts().value:totable(), c:counts().count }, { { "a", "b" }, { 2, 1 } })
  end)
end)

it("misuse of a frame is explained at the caller's line", function()
  expect.refusals({ f = sample() }, {
    { "f.sise", 'no column "sise"', 'did you mean "size"' },
    { "f:tensor()", '"kind" is text' },
    { "f:with('x', {1})", "1 rows", "3" },
    { "f:random_split{0.5, 0.2}", "sum" },
    { "f:sort_by 'z'", '"z"' },
    { "f:select('size', 'kind')", 'too many arguments, from "kind" on' },
    { "f:drop_missing(nil, {how = 'all'})", '"how"' },
    { "f:select()", "a name or a list of them" },
    { "f.select 'size'", 'must be a frame, not "size"', "write f:select(" },
    { "f:with('x', f)", "not a frame" },
    { "f:row(4)", "1..3" },
    { "f[2]", "use row" },
    { "f.size = 1", "cannot be changed" },
    { "f.kind:totable()", "row 2 is missing" },
    { "f.kind:totable{mising = 1}", 'did you mean "missing"' },
    { "T.frame{a = {1}, b = {1, 2}}", '"b" has 2 rows' },
    { "T.text{'a', 1}", "entry 2" },
  })
end)
