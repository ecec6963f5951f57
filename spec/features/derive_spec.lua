-- Derived columns. The oracle is the same function, called on a real frame.
local T = require "lutensor"
local dialect = require "spec.support.dialect"
local expect = require "spec.support.expect"
local trials = require "spec.support.trials"
local F, same = T.features, expect.same

teardown(expect.remove_files)

local NAN = 0 / 0
local EXACT = { dtype = "float64" }

local CHOICES = {
  a = { 1, -2, 0, 7, 0.5, NAN, 1000 },
  b = { 3, 0.25, -1, 2, NAN },
  n = { 0, 1, 2, 5, 12, 255 },
  name = { "Ek, Mr. Al", "ØSTBY, Dr. Bo", "Li", "", "Oz, Mrs. Cy Jo", "straße" },
  tag = { "x", "y", "", "Li" },
  digits = { "12", "-3", "0", "" },
  at = { "2024-03-31 00:30", "1999-12-31T23:59:59.5Z", "2024-10-27 03:10", "", "2020-02-29" },
}

local function sample(rows)
  local columns = {}
  for _, name in ipairs { "a", "b", "n", "name", "tag", "digits", "at" } do
    columns[name] = {}
    for row = 1, rows do
      columns[name][row] = CHOICES[name][row] or trials.any_of(CHOICES[name])
    end
  end
  return T.frame(columns):with("n", T.tensor(columns.n, { dtype = "int64" }))
end

local function compiled(code)
  local source = "local r = ...; return { z = " .. code .. " }"
  return assert(dialect.compile(source, "=derive", { T = T, math = math }))
end

local function reloaded(e)
  local path = expect.file ".json"
  e:save(path)
  return F.load(path)
end

local function same_by_record(e, f, x)
  for row, record in ipairs(f:head(12):totable()) do
    same(e:transform_row(record, { out = T.zeros { x:size(2) } }):bytes(), x[row]:bytes())
  end
end

-- The steps show a number to the bit, and any text, with their gaps.
local function steps_for(column)
  if column.dtype == "tokens" then return { F.multi_hot "z" } end
  if column.dtype == "text" then return { F.one_hot "z" } end
  return {
    F.numeric("z", { scale = "none", impute = 0, indicator = true, min = -1e300, max = 1e300 }),
  }
end

local function joined(tokens)
  local fields = {}
  for row = 1, #tokens do
    fields[row] = table.concat(tokens[row], "|")
  end
  return fields
end

local function check_against_frame(code, f)
  local derive = compiled(code)
  local z = derive(f).z
  local eager = T.frame { z = z.dtype == "tokens" and joined(z) or z }
  local oracle = F.encoder(steps_for(z)):fit(eager)
  local e = F.encoder(steps_for(z), { derive = derive }):fit(f)
  local x = e:transform(f, EXACT)
  same(e:feature_names(), oracle:feature_names())
  same(x, oracle:transform(eager, EXACT), 1e-12)
  local loaded = reloaded(e)
  same(loaded:transform(f, EXACT):bytes(), x:bytes())
  same_by_record(loaded, f, x)
end

local function check_all(codes, f)
  for _, code in ipairs(codes) do
    local ok, fault = pcall(check_against_frame, code, f)
    assert(ok, ("%s: %s"):format(code, tostring(fault)))
  end
end

local function lines_of(text)
  local lines = {}
  for line in text:gmatch "%S[^\n]*" do
    lines[#lines + 1] = line
  end
  return lines
end

describe("derive gives what the frame itself does", function()
  local f

  setup(function()
    math.randomseed(20)
    f = sample(40)
  end)

  it("for every elementwise operation", function()
    local codes = {}
    for name, traits in pairs(require("lutensor.features.recipe.calls").ELEMENTWISE) do
      local on_bits = name:find "^bitwise" or name:find "^shift"
      local operands = on_bits and { "r.n", "3" } or { "r.a", "r.b", "2" }
      if name == "masked_fill" then operands[2] = "r.b:gt(0)" end
      local count = name == "isclose" and 2 or traits.operands
      table.insert(codes, ("T.%s(%s)"):format(name, table.concat(operands, ", ", 1, count)))
    end
    assert(#codes > 60)
    check_all(codes, f)
  end)

  it("for numbers", function()
    check_all(
      lines_of [[
      -r.a * 2 + 1 / r.b - r.n ^ 2 % 5
      T.tensor(3) * r.a
      r.a:gt(0) + r.b:gt(0)
      r.a:gt(0) * r.b:gt(0)
      r.a:gt(0) + 1
      r.a:gt(0):bitwise_not():bitwise_xor(r.b:lt(1))
      r.a:clamp(nil, 2)
      r.a:isclose(1.05, { atol = 0.1 })
      r.a:isin { 7, 0.5, 0 / 0, -2 }
      r.a:isin(T.range(3))
      r.a:isin {}
      r.n:bucketize { 1, 5 }
      r.n:bucketize(T.tensor { 1, 5 }, { closed = "left" })
      (r.n / 7):to "float32"
      (r.n / 2):to "int32"
      r.a:to "bool"
      T.where(r.a:gt(0), r.b, 0 / 0)
      T.where(r.a:gt(0), true, r.b:isnan())
      r.a:clone()
    ]],
      f
    )
  end)

  it("for tests of float32", function()
    local narrow = T.frame { x = T.tensor({ 0.1, 0.3, 0.2 }, { dtype = "float32" }) }
    check_all(
      { "r.x:eq(0.1)", "T.lt(0.3, r.x)", "r.x:isin { 0.1 }", "r.x:bucketize { 0.1, 0.3 }" },
      narrow
    )
  end)

  it("for text", function()
    check_all(
      lines_of [[
      r.name
      r.name:extract ", (\\w+)\\."
      r.name:upper():replace("([AEIOU])", "<$1>"):lower()
      T.paste({ " ", r.tag, " " }):strip()
      r.name:length()
      r.name:contains "(?i)mr"
      r.name:eq(r.tag)
      r.name:ne "Li"
      r.tag:isin { "x", "Li", "x" }
      r.tag:missing()
      r.tag:fill_missing "none"
      r.tag:fill_missing(r.name)
      r.tag:lookup { x = 1, y = 0 / 0, Li = true }
      r.tag:lookup({ x = "ex", y = "" }, { default = "other" })
      r.digits:to "float64"
      T.text(r.a)
      T.text(r.a:gt(0))
      T.text((r.n / 7):to "float32")
      T.paste({ r.n, r.tag, 1.5, "", r.a:lt(1) }, "/")
      T.where(r.a:gt(0), "up", r.tag)
      r.a:gt(0):where("up", "")
      r.name:split ","
      r.name:lower():tokens()
    ]],
      f
    )
  end)

  it("for time", function()
    local codes = lines_of [[
      T.time(r.at):seconds()
      T.time(r.at) - "2024-01-01"
      "2024-01-01" - T.time(r.at, { zone = "Asia/Tokyo" })
      T.time(r.at) - T.time(r.at):floor "week"
      (T.time(r.at) + r.a):format()
      (3600 + T.time(r.at) - r.n):format "%d %b %Y, %H:%M:%S"
      T.text(T.time(r.at):in_zone "Europe/Oslo":floor "day")
      T.time(r.at):missing()
      T.time(r.at):fill_missing "2000-01-01":year()
      T.where(r.a:gt(0), T.time(r.at), "13/05/2001"):month()
      T.time(r.n * 1e9, { unit = "ms" }):yearday()
      T.time(r.n % 12 + 20240101, { format = "%Y%m%d" }):day()
      T.paste { T.time(r.at), r.tag }
    ]]
    for part in ("year month day hour minute second weekday yearday week"):gmatch "%S+" do
      table.insert(
        codes,
        ("T.time(r.at, { zone = 'America/Lima' }):in_zone 'Europe/Oslo':%s()"):format(part)
      )
    end
    for comparison in ("lt le gt ge eq ne"):gmatch "%S+" do
      table.insert(codes, ("T.time(r.at):%s '2020-02-29'"):format(comparison))
    end
    check_all(codes, f)
  end)

  it("for a raw time column, which a record gives as text", function()
    local timed = f:with("at", T.time(f.at, { zone = "Asia/Kolkata" }))
    check_all({ "r.at:hour()", "r.at:floor 'day':format()", "r.at - '2024-01-01'" }, timed)
    local e = F.encoder({ F.one_hot "z" }, { derive = compiled "r.at:hour()" }):fit(timed)
    same(e:transform(f), e:transform(timed))
  end)

  -- Each form has a letter in capitals for an operand: a Number, a Mask, a String or an Instant.
  local FORMS = {
    N = {
      "r.a",
      "r.b",
      "(N + N)",
      "(N * N)",
      "N:floor()",
      "S:length()",
      "T.where(M, N, N)",
      "I:hour()",
      "(I - I)",
    },
    M = {
      "r.a:gt(0)",
      "r.tag:missing()",
      "N:lt(N)",
      "S:eq(S)",
      "M:logical_or(M)",
      "S:contains '[a-m]'",
      "I:ge(I)",
    },
    S = {
      "r.name",
      "r.tag",
      "S:upper()",
      "T.paste({ S, N }, '-')",
      "T.where(M, S, S)",
      "S:extract '\\\\w+'",
      "S:fill_missing(S)",
    },
    I = { "T.time(r.at)", "T.time(r.n)", "(I + r.n)", "I:floor 'month'", "T.where(M, I, I)" },
  }

  local function random_code(letter, depth)
    local form = FORMS[letter][math.random(depth > 0 and #FORMS[letter] or 2)]
    return (
      form:gsub("%f[%w][NMSI]%f[%W]", function(operand)
        return random_code(operand, depth - 1)
      end)
    )
  end

  it("for random recipes, on few rows and on many that repeat", function()
    local many = T.cat { f, f[T.range(3000) % 40 + 1] }
    for trial = 1, 40 do
      check_all({ random_code(trials.any_of { "N", "S" }, 3) }, trial % 4 == 0 and many or f)
    end
  end)
end)

describe("a recipe", function()
  local function on(code, step)
    return F.encoder({ step or F.one_hot "z" }, { derive = compiled(code) })
  end

  it("is traced once, and reads only the columns that its steps need", function()
    local calls = 0
    local e = F.encoder({ F.numeric({ "a", "b" }, { scale = "none" }) }, {
      derive = function(r)
        calls = calls + 1
        return { a = r.a + 1, b = r:column "a" * 2, unused = r.absent }
      end,
    })
    local f = T.frame { a = { 1, 2 } }
    same(e:fit(f):update(f):transform(f), { { 2, 2 }, { 3, 4 } })
    same({ calls, e:transform_row({ a = "5" }, { strict = true }) }, { 1, { 6, 10 } })
  end)

  it("gives the same for a file, its frame and its records", function()
    local path =
      expect.file(".csv", 'price;kind;ok\n"1.234,5"; tea ;true\n-;NA;false\n2,5;-;true\n')
    local derive = function(r)
      return { z = T.paste({ (r.price * 2):fill_nan(0), r.kind:fill_missing "?", r.ok }, "/") }
    end
    local options = { missing = "-", thousands = "." }
    local e = F.encoder({ F.one_hot "z" }, { derive = derive, csv = options }):fit(path)
    same(e:feature_names(), { "z=0/NA/0", "z=2469/tea/1", "z=5/?/1" })
    same(e:transform(path), { { 0, 1, 0 }, { 1, 0, 0 }, { 0, 0, 1 } })
    same(e:transform(T.read_csv(path, options)), e:transform(path))
    same(e:transform_row { price = "1.234,5", kind = " tea", ok = true }, { 0, 1, 0 })
    same(e:transform_row { price = 2.5, kind = "-", ok = "true" }, { 0, 0, 1 })
  end)

  it("reads dates and ids from Parquet and JSON lines as their types were stated", function()
    local rows = T.frame {
      at = T.time { "2024-05-02", "1999-01-01" },
      id = T.tensor({ 10, 9 }, { dtype = "int64" }),
    }
    local paths =
      { expect.file ".jsonl", os.getenv "LUTENSOR_SPEC_NEEDS_DUCKDB" and expect.file ".parquet" }
    for _, path in ipairs(paths) do
      (path:find "jsonl" and T.write_jsonl or T.write_parquet)(path, rows)
      local options = {
        csv = { types = { at = "time", id = "text" } },
        derive = compiled "T.paste { r.id:length(), r.at:year() }",
      }
      local e = F.encoder({ F.one_hot "z" }, options):fit(path)
      same(
        { e:feature_names(), e:transform(path) },
        { { "z=11999", "z=22024" }, { { 0, 1 }, { 1, 0 } } }
      )
      same(e:transform_row { id = "7", at = "1999-12-31" }, { 1, 0 })
    end
  end)

  it("takes a column of gaps for whatever it later holds", function()
    local e = on "r.a:fill_missing(r.b):upper()"
    e:fit(T.frame { a = { NAN }, b = { NAN } }):update(T.frame { a = { "x", "" }, b = { "", "y" } })
    same(e:feature_names(), { "z=X", "z=Y", "z=<missing>" })
  end)

  it("keeps the order of day and month that fitting met", function()
    local function days(...)
      return on("T.time(r.at):day()", F.numeric("z", { scale = "none" })):fit(
        T.frame { at = { ... } }
      )
    end
    local british, american, plain =
      days "13/05/2024", days("01/02/2024", "05/13/2024"), days "2024-05-13"
    same(british:transform_row { at = "02/05/2024" }, { 2 })
    same(plain:transform_row { at = "02.05.2024" }, { 2 })
    same(reloaded(british):transform_row { at = "02/05/2024" }, { 2 })
    same(
      reloaded(american)
        :update(T.frame { at = { "03/04/2024" } })
        :transform_row { at = "02/05/2024" },
      { 5 }
    )
    expect.refusals({ british = british, american = american, plain = plain, days = days }, {
      { "british:merge(american)", "T.time(r.at)", "day first", "month first" },
      { "british:transform_row { at = '05/13/2024' }", "05/13/2024", "day first" },
      { "british:update(T.frame { at = { '05/13/2024' } })", "row 1", "05/13/2024" },
      { "plain:transform_row { at = '02/05/2024' }", "unknown", "format" },
      { "days '02/05/2024'", "02/05/2024", "format" },
    })
    same(plain:merge(american):transform_row { at = "02/05/2024" }, { 5 })
  end)

  it("is printed as it could be written", function()
    local code = 'T.paste({(r.a + 1) * 2, r["b c"]:lookup({["x"] = 1}, {default = 0})}, "-")'
    local e = on(code)
    assert(tostring(e):gsub("%s+", " "):find("derives z = " .. code, 1, true), tostring(e))
    e:fit(T.frame { a = { 1 }, ["b c"] = { "x" } })
    assert(tostring(e):find "encoder of 2 columns.*derives z = T.paste")
  end)

  it("merges with one that does the same, however it was written", function()
    local f = T.frame { a = { 1 }, b = { 2 } }
    local e = on("r.a * 2 + r.b * 3"):fit(f)
    local reordered = F.encoder({ F.one_hot "z" }, {
      derive = function(r)
        local second = r.b * 3
        return { z = r.a * 2 + second }
      end,
    })
    same(
      reloaded(e):merge(reordered:fit(T.frame { a = { 0 }, b = { 0 } })):feature_names(),
      { "z=0", "z=8" }
    )
    local without = F.encoder({ F.one_hot "z" }):fit(T.frame { z = { 1 } })
    expect.refusals({ e = e, other = on("r.a * 2 + r.b * 4"):fit(f), without = without }, {
      { "e:merge(other)", "recipe", "r.b * 3", "r.b * 4" },
      { "without:merge(e)", "recipe", "absent" },
    })
  end)

  it("refuses what does not work row by row", function()
    local function trace(derive)
      return F.encoder({ F.numeric "z" }, { derive = derive })
    end
    local rows = {}
    for _, row in ipairs {
      { "r.a - r.a:mean()", "mean", "row by row" },
      { "T.cumsum(r.a)", "cumsum", "row by row" },
      { "T.stack { r.a, r.b }", "stack", "row by row" },
      { "T.cat { r.a, r.b }", "cat", "row by row" },
      { "r.a:counts()", "counts", "row by row" },
      { "r:head().a", "head", "row by row" },
      { "T.head(r).a", "head", "row by row" },
      { "r.a[1]", "index", "row by row" },
      { "r.a / #r", "counts rows" },
      { "r.a.codes", "row by row", "codes" },
      { "r.a:isin(r.b)", "isin", "across rows" },
      { "r.a + T.range(3)", "same row", "tensor" },
      { "r.a:map(string.upper)", "map", "lookup" },
      { "r.a:add_(1)", "cannot change", "write add" },
      { "r.a:add(1, { out = r.b })", '"out"' },
      { "r.a < r.b", "x:lt(y)" },
      { "r.a > 1", "x:lt(y)" },
      { "r.a == 'f'", "a:eq(b)" },
      { "T.where(r.a == 'f', 1, 0)", "a:eq(b)" },
      { "r.a:gt(0):logical_and(r.b == 'f')", "a:eq(b)" },
      { "r.a .. r.b", "T.paste" },
      { "r.a:lowr()", "lower" },
      { "r.a:extract '('", "extract", "parenthesis" },
      { "r.a:bucketize { 2, 1 }", "sorted" },
      { "T.time(r.a, { zone = 'Mars' })", "Mars" },
      { "{}", '"z"', "same row" },
    } do
      row[1] = ("trace(function(r) return { z = %s } end)"):format(row[1])
      table.insert(rows, row)
    end
    table.insert(rows, { "trace(function(r) r.z = r.a end)", "return the new columns" })
    table.insert(rows, { "trace(function(r) return r.a end)", "what derive returns" })
    table.insert(rows, {
      "trace(function(r) local z = r.a; for i = 1, 1e5 do z = z + i end; return { z = z } end)",
      "limit",
    })
    table.insert(rows, { "trace(3)", "a function" })
    expect.refusals({ trace = trace }, rows)
  end)

  it("names the row and the cause of a fault in the data", function()
    local long = T.tensor({ 0, 2 ^ 53 }, { dtype = "int64" }) + 1
    local f = T.frame { n = { 1, 2 }, s = { "1", "x" }, long = long }
    local repeated = T.frame { s = T.text({ "1", "x" })[T.range(5000):eq(4321) + 1] }
    expect.refusals({ on = on, f = f, F = F, repeated = repeated }, {
      { "on('r.s + 1'):fit(f)", "add needs numbers", "r.s holds text", 'to "float64"' },
      { "on('r.n:lower()'):fit(f)", "lower needs text", "T.text" },
      { "on('r.s:hour()'):fit(f)", "T.time" },
      { "on('r.n:isin { \"a\" }'):fit(f)", "isin needs text" },
      { "on('T.time(r.n)'):fit(f)", '"z"', "t:hour()" },
      { "on('r.s:tokens()'):fit(f)", "F.multi_hot" },
      { "on('r.s', F.numeric 'z'):fit(f)", "needs numbers" },
      { "on('r.s:to \"int32\"'):fit(f)", "row 2", '"x"' },
      { "on('r.s:to \"int32\"'):fit(repeated)", "row 4321", '"x"' },
      { "on('r.s:lookup { x = 1 }'):fit(f)", "row 1", "default" },
      { "on('r.long + 1'):fit(f)", "row 2", '"long"', "9007199254740993" },
      { "on('r.sum'):fit(f)", '"sum"', "derive" },
      { "on('r.n + 1'):fit(f):transform_row { n = 'two' }", '"n"', '"two"' },
      { "on('r.n + 1'):fit(f):transform(T.frame { n = { 'a' } })", "fitted on numbers" },
      { "on('r.n + 1'):fit(f):transform_row({ m = 1 }, { strict = true })", 'no key "n"' },
    })
  end)

  it("makes no garbage for a record #not_puc51", function()
    local e = on("T.paste({ r.name:extract '\\\\w+', T.time(r.at):hour() })"):fit(sample(20))
    local record, options =
      { name = "Li", at = "" }, { out = T.zeros { #e:feature_names() }, strict = true }
    local function run()
      for _ = 1, 2000 do
        e:transform_row(record, options)
      end
    end
    run()
    collectgarbage "stop"
    local before, live = collectgarbage "count", T.memory().live
    run()
    local growth = (collectgarbage "count" - before) * 1024 + T.memory().live - live
    collectgarbage "restart"
    assert(growth < 2000 * 8, growth) -- less than a word a call, which leaves room for the compiler
  end)
end)
