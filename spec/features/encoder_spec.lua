-- What each step gives. encoder_state_spec.lua has merging and saving.
local T = require "lutensor"
local expect = require "spec.support.expect"
local F, same = T.features, expect.same

teardown(expect.remove_files)

local NAN = 0 / 0

local function csv(content, options)
  return T.read_csv(expect.file(".csv", content), options)
end

local function fitted(step, columns)
  return F.encoder({ step }):fit(T.frame(columns))
end

local function column_through(step, values, later)
  return fitted(step, { a = values }):transform(T.frame { a = later or values })
end

local function densified(csr)
  local x = T.zeros(csr.shape, { dtype = csr.data.dtype })
  for row = 1, csr.shape[1] do
    for k = csr.indptr[row] + 1, csr.indptr[row + 1] do
      assert(csr.data[k] ~= 0 and (k == csr.indptr[row] + 1 or csr.indices[k] > csr.indices[k - 1]))
      x[{ row, csr.indices[k] + 1 }] = csr.data[k]
    end
  end
  return x
end

describe("numeric", function()
  local function scaled(options, values, later)
    return column_through(F.numeric("a", options), values, later):flatten()
  end

  it("takes its statistics from the values present", function()
    same(scaled({}, { 1, NAN, 3 }), { -1, 0, 1 })
    same(scaled({ scale = "minmax", impute = "median" }, { 2, NAN, 3, 10 }), { 0, 0.125, 0.125, 1 })
    same(scaled({ scale = "none", impute = -1 }, { 2, NAN }), { 2, -1 })
    same(scaled({}, { 1e9 + 1, 1e9 + 3 }), { -1, 1 })
  end)

  it("clamps, transforms, imputes and scales, in that order", function()
    local options =
      { min = 0, max = math.exp(2) - 1, transform = "log1p", impute = 1, scale = "minmax" }
    same(scaled(options, { -5, NAN, math.huge }), { 0, 0.5, 1 }, 1e-7)
  end)

  it("gives 0 for a constant column, whatever comes later", function()
    for _, scale in ipairs { "standard", "minmax" } do
      same(scaled({ scale = scale }, T.full({ 999 }, 0.1), { 0.1, 7, NAN }), { 0, 0, 0 })
    end
  end)
end)

describe("one_hot and ids", function()
  local values = { "b", "a", "b", "", "c", "b", "a", "D" }

  it("lay out sorted categories, then rare, missing and unknown", function()
    local e = fitted(F.one_hot("a", { min_count = 2, unknown = "slot" }), { a = values })
    same(e:feature_names(), { "a=a", "a=b", "a=<rare>", "a=<missing>", "a=<unknown>" })
    same(e:transform(T.frame { a = { "a", "b", "D", "", "new" } }), T.eye(5))
    same(e:sizes(), { a = 5 })
  end)

  it("keep the commonest under max_size, and the first among equals", function()
    local e = fitted(F.one_hot("a", { max_size = 3 }), { a = values })
    same(e:feature_names(), { "a=D", "a=a", "a=b", "a=<rare>", "a=<missing>" })
  end)

  it("treat missing as unknown where fitting met none", function()
    local later = { "", "z", "x" }
    same(
      column_through(F.one_hot("a", { unknown = "zero" }), { "x" }, later),
      { { 0 }, { 0 }, { 1 } }
    )
    same(column_through(F.ids("a", { unknown = "slot" }), { "x" }, later), { { 2 }, { 2 }, { 1 } })
    same(column_through(F.ids("a", { unknown = "zero" }), { "x" }, later), { { 0 }, { 0 }, { 1 } })
  end)

  it("sort numbers by value, and name them by their shortest text", function()
    local e = fitted(F.one_hot "a", { a = { 10, 0.1, 2, -0.0, 0 } })
    same(e:feature_names(), { "a=0", "a=0.1", "a=2", "a=10" })
    same(e:transform_row { a = " 2.0" }, { 0, 0, 1, 0 })
    e = fitted(F.one_hot "a", { a = T.tensor({ 0.1 }, { dtype = "float32" }) })
    same(
      { e:feature_names(), e:transform_row { a = 0.1 }, e:transform_row { a = "0.1" } },
      { { "a=0.1" }, { 1 }, { 1 } }
    )
    same(fitted(F.one_hot "a", { a = { true, false } }):feature_names(), { "a=false", "a=true" })
  end)

  it("never round a 64-bit integer", function()
    local content = "a\n9007199254740993\n9007199254740992\n"
    local rows, path = csv(content), expect.file(".csv", content)
    for _, source in ipairs { rows, path } do
      local e = F.encoder({ F.ids "a" }):fit(source)
      same({ e:transform(rows), e:transform(path) }, { { { 2 }, { 1 } }, { { 2 }, { 1 } } })
      same(e:transform_row { a = "9007199254740993" }, { 2 })
      same(e:transform_row({ a = "9007199254740993" }).dtype, "int64")
    end
  end)

  it("ignore the levels that a slice does not use", function()
    local rows = T.frame { a = { "x", "y", "z" } }
    local e = F.encoder({ F.one_hot "a" }):fit(rows[{ { 1, 2 } }])
    same(e:transform(rows[{ { 2, 2 } }]), { { 0, 1 } })
  end)
end)

describe("buckets", function()
  it("match batch_bucket_one_hot on T.quantile's bounds", function()
    T.seed(1)
    for _, dtype in ipairs { "float64", "float32", "int16" } do
      local x = (T.randn { 999 } * 100):to(dtype)
      local bounds = x:to("float64"):quantile(T.range(6) / 7)
      same(
        column_through(F.buckets("a", { quantiles = 7 }), x),
        T.batch_bucket_one_hot(x, { bounds })
      )
    end
  end)

  it("give a dominant value its own bucket, and name each interval", function()
    local e =
      fitted(F.buckets("a", { quantiles = 10 }), { a = T.zeros { 95 } .. T.tensor { 1, 2, NAN } })
    same(e:feature_names(), { "a in (-inf, 0)", "a in [0, 0]", "a in (0, inf)", "a=<missing>" })
    e = fitted(F.buckets("a", { uniform = 3 }), { a = { 0, 3, math.huge } })
    same(e:feature_names(), { "a in (-inf, 1]", "a in (1, 2]", "a in (2, inf)" })
  end)

  it("round given bounds to the column's dtype", function()
    local x = T.tensor({ 0.1, 0.2 }, { dtype = "float32" })
    same(column_through(F.buckets("a", { bounds = { 0.1 } }), x), T.eye(2))
  end)

  it("follow unknown for a gap that fitting did not meet", function()
    same(
      column_through(F.buckets("a", { bounds = { 1 }, unknown = "zero" }), { 1 }, { NAN }),
      { { 0, 0 } }
    )
    same(
      column_through(F.buckets("a", { bounds = { 1 }, unknown = "slot" }), { 1 }, { NAN }),
      { { 0, 0, 1 } }
    )
  end)
end)

describe("multi_hot", function()
  it("splits and trims, and counts a repeat once", function()
    local e = fitted(
      F.multi_hot("a", { split = "::", min_count = 2, unknown = "slot" }),
      { a = { "x :: y", "y::z::z", "::" } }
    )
    same(e:feature_names(), { "a=y", "a=<rare>", "a=<missing>", "a=<unknown>" })
    same(
      e:transform(T.frame { a = { "z::x::y", "", "new::y::" } }),
      { { 1, 1, 0, 0 }, { 0, 0, 1, 0 }, { 1, 0, 0, 1 } }
    )
  end)
end)

describe("hashed", function()
  it("goes where scikit-learn's FeatureHasher(1000, alternate_sign=False) does", function()
    local function places(name, values)
      return fitted(F.hashed(name, { size = 1000 }), { [name] = values })
        :transform(T.frame { [name] = values })
        :argmax(2) - 1
    end
    same(places("city", { "Oslo", "Zürich", "a", "ab", "abc" }), { 913, 927, 191, 702, 734 })
    same(places("n", { 3, 0.1, -2.5e-7 }), { 916, 153, 53 })
    same(places("n", csv("n\n9007199254740993\n").n), { 14 })
  end)

  it("counts its columns together, and skips gaps", function()
    local rows = T.frame { a = { "x", "" }, b = { 1, 2 } }
    same(
      F.encoder({ F.hashed({ "a", "b" }, { size = 1 }) }):fit(rows):transform(rows),
      { { 2 }, { 1 } }
    )
  end)
end)

describe("an encoder of every step", function()
  local ROWS, rows, e = 3000, nil, nil

  setup(function()
    T.seed(2)
    local words, tags, picks = {}, {}, T.randint({ ROWS, 3 }, 1, 30)
    for i = 1, ROWS do
      words[i] = picks[{ i, 1 }] > 1 and "w" .. picks[{ i, 1 }] or ""
      tags[i] = ("t%d|t%d"):format(picks[{ i, 2 }], picks[{ i, 3 }])
    end
    local x = T.rand({ ROWS }):masked_fill(T.rand({ ROWS }):lt(0.1), NAN) * 50
    rows = T.frame {
      word = words,
      tags = tags,
      x = x,
      n = picks:select(2, 2),
      flag = picks:select(2, 3):gt(9),
    }
    e = F.encoder({
      F.numeric({ "x", "flag" }, { transform = "log1p" }),
      F.one_hot { "word", "n", "flag" },
      F.buckets({ "x", "n" }, { quantiles = 5 }),
      F.multi_hot "tags",
      F.hashed({ "word", "n", "x" }, { size = 7 }),
    }):fit(rows)
  end)

  it("gives the same bits row by row, from numbers and from text", function()
    for _, dtype in ipairs { "float32", "float64", "float16" } do
      local whole = e:transform(rows, { dtype = dtype })
      local out = T.ones({ whole:size(2), 2 }, { dtype = dtype }):select(2, 1)
      for i = 1, ROWS, 37 do
        local record = rows:row(i)
        same(e:transform_row(record, { out = out }):bytes(), whole[i]:bytes())
        record.x, record.n, record.flag =
          ("%.17g "):format(record.x):gsub("-nan", "nan"), " " .. record.n, tostring(record.flag)
        same(e:transform_row(record, { out = out }):bytes(), whole[i]:bytes())
      end
    end
  end)

  it("gives the same from a file, from an iterator, and as sparse rows", function()
    local whole, path = e:transform(rows), expect.file ".csv"
    T.write_csv(path, rows)
    assert(e:transform(path) == whole and e:transform(T.scan_csv(path, { rows = 700 })) == whole)
    assert(densified(e:transform(T.scan_csv(path, { rows = 1100 }), { sparse = true })) == whole)
    same({ whole.dtype, whole:size(2) }, { "float32", #e:feature_names() })
    same(e:transform(rows[{ { 1, 0 } }]).shape, { 0, whole:size(2) })
    same(e:transform(rows[{ { 1, 0 } }], { sparse = true }).indptr, { 0 })
  end)

  it("inverts what it can", function()
    local back, present = e:inverse(e:transform(rows)), rows.x:isfinite()
    same(back:columns(), { "x", "flag", "word", "n", "tags" })
    same(back.x[present], rows.x[present], 1e-5)
    same(
      { back.n, back.word:totable { missing = "" } },
      { rows.n, rows.word:totable { missing = "" } }
    )
    assert(e:transform(rows:with("tags", back.tags)) == e:transform(rows))
    local labels = F.encoder({ F.ids("word", { base = 0 }) }):fit(rows)
    same(labels:inverse(T.tensor { 0, 29 }).word:totable { missing = "gap" }, { "w10", "gap" })
  end)

  it("counts what it has not met", function()
    local later = T.frame {
      word = { "w2", "?", "!" },
      tags = { "t1|new", "t2", "" },
      x = { NAN, 1, 2 },
      n = { 1, NAN, 99 },
      flag = { true, true, false },
    }
    same(e:unknown_counts(later), { word = 2, tags = 2, x = 0, n = 2, flag = 0 })
  end)

  it("prints a line for each column of each step", function()
    assert.matches(
      "^encoder of 5 columns into %d+ float32 features, fitted on 3000 rows\n",
      tostring(e)
    )
    assert.matches("\n  3..32 +one_hot +word +29: w10, w11, [^\n]*; missing\n", tostring(e))
  end)
end)

describe("the rules of the fitted file", function()
  it("read a record's strings", function()
    local rows = csv('n;c\n1.234,5;a\n2,5;" a "\n-;-\n', { missing = { "-" } })
    local e = F.encoder({ F.numeric("n", { scale = "none", impute = -1 }), F.one_hot "c" })
      :fit(rows[{ { 1, 3 } }])
    same(e:transform_row { n = " 1.500 ", c = "\ta " }, { 1500, 0, 1, 0 })
    same(e:transform_row { n = "0,25", c = " a " }, { 0.25, 1, 0, 0 })
    for _, gap in ipairs { "-", "", NAN } do
      same(e:transform_row { n = gap, c = gap }, { -1, 0, 0, 1 })
    end
    same(
      { e:transform_row {}, e:transform_row { n = "N/A" } },
      { { -1, 0, 0, 1 }, { -1, 0, 0, 1 } }
    )
    same(e:transform_row(setmetatable({}, { __index = { n = 2, c = "a" } })), { 2, 0, 1, 0 })
  end)

  it("read a later file that alone would be read otherwise", function()
    local options = { column_names = { "zip", "n" } }
    local e = F.encoder({ F.ids "zip" }):fit(csv("0123,1\n4567,2\n", options))
    same(e:transform(expect.file(".csv", "4567,1\n")), { { 2 } })
    e = F.encoder({ F.numeric("n", { scale = "none" }) }):fit(expect.file(".csv", "n;m\n1,5;1\n"))
    same(e:transform(expect.file(".csv", "n;m\n1,250;1\n")), { { 1.25 } })
  end)
end)

describe("files that do not show the same rules", function()
  local function on(step, content, options)
    return F.encoder({ step }, { csv = options }):fit(expect.file(".csv", content))
  end

  it("take marks from the columns that are not encoded, and from later files", function()
    local x = F.numeric("x", { scale = "none" })
    same(on(x, "x;y\n1;1,5\n2;2,25\n"):transform_row { x = "1.500" }, { 1500 })
    same(
      on(x, "x;y\n1;1\n"):update(expect.file(".csv", "x;y\n1,5;1\n")):transform_row { x = "2,5" },
      { 2.5 }
    )
  end)

  it("keep a missing token missing when it comes as a number", function()
    local e = on(F.numeric "x", "x\n-999\n1\n3\n", { missing = "-999" })
    same(
      { e:transform_row { x = -999 }, e:transform(T.frame { x = { -999, 1 } }) },
      { { 0 }, { { 0 }, { -1 } } }
    )
  end)

  it("hash the spaces that quotes kept", function()
    local e = on(F.hashed("x", { size = 1000 }), 'x\n" a"\na\n')
    same(
      { e:transform_row({ x = " a" }):argmax(), e:transform_row({ x = "a " }):argmax() },
      { 301, 183 }
    )
  end)

  it("are refused where one fit would have read them otherwise", function()
    expect.refusals({ F = F, on = on, csv = csv, file = expect.file }, {
      {
        "on(F.numeric 'x', 'x;y\\n1.5;1'):merge(on(F.numeric 'x', 'x;y\\n1,5;1'))",
        '"x"',
        "decimal",
      },
      { "on(F.one_hot 'x', 'x\\n1234'):update(file('.csv', 'x\\n01234'))", '"x"', "types" },
      { "on(F.one_hot 'x', 'x\\nNA'):update(file('.csv', 'x\\nEU'))", "NA", "types" },
      {
        "on(F.one_hot 'x', 'x\\n1', { types = 'float16' }):update(T.frame { x = { 1e5 } })",
        "float16",
      },
      { "F.encoder({ F.multi_hot 'x' }):fit(csv 'x\\n1.0')", "needs text" },
      { "on(F.numeric 'x', 'x\\n1e-170\\n2e-170'):sizes()", "minmax" },
      { "on(F.numeric 'x', 'x\\n1\\n2'):transform_row { x = 1e39 }", "too large for float32" },
    })
  end)
end)

describe("misuse of an encoder", function()
  it("is refused, with the column and the remedy", function()
    local rows = T.frame { n = { 1, 2 }, c = { "a", "b" }, gaps = { NAN, NAN } }
    local e = F.encoder({ F.numeric "n", F.one_hot "c" }):fit(rows)
    local wide = F.encoder({ F.hashed("c", { size = 2 ^ 30 }) }):fit(rows)
    local many = T.frame { c = rows.c[T.ones { 100000 }] }
    e:transform(rows)
    wide:sizes()
    local values = {
      F = F,
      e = e,
      rows = rows,
      wide = wide,
      many = many,
      path = expect.file(".csv", "n,cc\n1,a\n"),
    }
    expect.refusals(values, {
      { "e:transform(rows:select 'n')", 'no column "c"', "add it" },
      { "e:transform(path)", 'no column "c"', '"cc"' },
      { "e:transform(rows:with('c', { 1, 2 }))", 'column "c"', "fitted on text", "types" },
      { "e:transform(rows:with('n', { 'a', 'b' }))", 'column "n"', "text", "types" },
      {
        "e:transform(rows:with('c', { 'a', 'zebra' }))",
        'row 2, column "c"',
        '"zebra"',
        "unknown =",
      },
      {
        "e:transform(rows:with('n', { 1, 1 / 0 }))",
        'row 2, column "n"',
        "not finite",
        "min and max",
      },
      { "e:transform(rows, { dtype = 'int8' })", 'column "n"', "float32" },
      { "e:transform(3)", "a frame, a path, a list of paths or an iterator" },
      { "e:transform(function() return 3 end)", "must be a frame" },
      { "e:transform_row { n = 1 }", 'column "c"', "missing", "unknown =" },
      { "e:transform_row { n = '1 kg', c = 'a' }", 'column "n"', '"1 kg"' },
      { "e:transform_row { n = {}, c = 'a' }", 'column "n"', "a table" },
      { "e:transform_row { 1, 'a' }", "not a list" },
      { "e:transform_row({ c = 'a' }, { out = T.zeros { 2 } })", "{3}", "{2}" },
      { "e:inverse(T.zeros { 2, 2 })", "3 columns" },
      { "e.transform(rows)", "e:transform" },
      { "e:transfrom(rows)", '"transform"' },
      { "wide:transform(many)", 'column "c"', "sparse = true" },
      { "F.encoder({ F.numeric 'n' }):transform(rows)", "not fitted", "fit" },
      { "F.encoder({ F.numeric 'c' }):fit(rows)", 'column "c"', "needs numbers" },
      { "F.encoder({ F.numeric 'gaps' }):fit(rows):transform(rows)", '"gaps"', "impute" },
      { "F.encoder({ F.numeric 'n' }):fit(rows[{ { 1, 0 } }]):sizes()", "no rows" },
      {
        "F.encoder({ F.numeric('n', { transform = 'log1p' }) }):fit(T.frame { n = { -1 } })",
        "log1p of -1",
      },
      { "F.encoder { F.ids 'c', F.numeric 'n' }", "no other steps" },
      { "F.encoder {}", "at least one step" },
      { "F.encoder(F.numeric 'n')", "steps must be a list, not a step" },
      { "F.numeric('n').options", "a step has no" },
      { "e:merge(e, e)", "too many arguments" },
      { "F.encoder({ F.numeric 'n' }, { csv = { types = { 'text' } } })", "each key of types" },
      { "F.encoder({ F.numeric 'n' }, { csv = { skip = 'x' } })", "skip must be" },
      {
        "F.encoder({ F.numeric('n', { scale = 'minmax' }) })"
          .. ":fit(T.frame { n = { -1e308, 1e308 } }):sizes()",
        "its range",
        "min and max",
      },
      { "F.encoder { 'n' }", "each step" },
      { "F.encoder({ F.ids 'c' }, { csv = { spe = ',' } })", "sep" },
      { "F.numeric('n', { scale = 'max' })", '"minmax", "robust" or "none"' },
      { "F.numeric { 'n', scale = 'none' }", "a table of their own" },
      { "F.numeric('n', { min = 2, max = 1 })", "min" },
      { "F.one_hot { 'c', 'c' }", "twice" },
      { "F.ids('c', { base = 0, unknown = 'zero' })", "slot" },
      { "F.buckets 'n'", "quantiles" },
      { "F.buckets('n', { bounds = { 2, 1 } })", "sorted" },
      { "F.hashed 'c'", "size" },
    })
  end)

  it("leaves out as it was", function()
    local e, out = fitted(F.one_hot { "a", "b" }, { a = { "x" }, b = { "y" } }), T.full({ 2 }, 7)
    assert.is_false(pcall(e.transform_row, e, { a = "x", b = "z" }, { out = out }))
    same(out, { 7, 7 })
  end)
end)

describe("a few rows of a column with many levels", function()
  local LEVELS, all, few, e = 100000, nil, nil, nil

  setup(function()
    local ids = {}
    for i = 1, LEVELS do
      ids[i] = i == 3 and "" or ("u%06d"):format(i)
    end
    all = T.frame { id = ids }
    few, e = all[T.tensor { LEVELS, 3, 2, 2 }], F.encoder({ F.ids "id" }):fit(all)
  end)

  teardown(function()
    all, few, e = nil, nil, nil -- which would slow every later collection
  end)

  it("give what the same rows give alone", function()
    same(e:transform(few):flatten(), { LEVELS - 1, LEVELS, 2, 2 })
    same(
      e:inverse(e:transform(few)).id:totable { missing = "" },
      { "u100000", "", "u000002", "u000002" }
    )
    same(F.encoder({ F.ids "id" }):fit(few):unknown_counts(all), { id = LEVELS - 3 })
    same(few.id:eq "u000002", { false, false, true, true })
    same(
      { few.id:counts().value:totable(), #few.id.levels },
      { { "u000002", "u100000" }, LEVELS - 1 }
    )
  end)

  it("cost memory by the rows, and not by the levels #not_puc51", function()
    for _, call in ipairs { e.transform, e.unknown_counts } do
      call(e, few) -- which may build tables to keep
      collectgarbage "stop"
      local heap, peak = collectgarbage "count", T.memory().peak
      local filler = T.zeros({ peak - T.memory().live }, { dtype = "uint8" })
      call(e, few)
      local growth = (collectgarbage "count" - heap) * 1024 + T.memory().peak - peak
      filler:free()
      collectgarbage "restart"
      assert(growth < LEVELS, growth)
    end
  end)
end)
