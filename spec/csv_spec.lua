local T = require "lutensor"
local expect = require "spec.support.expect"
local same = expect.same
local int64 = require("ffi").typeof "int64_t"

teardown(expect.remove_files)

local function csv(content, options)
  return T.read_csv(expect.file(".csv", content), options)
end

local function values(column)
  return column.dtype == "text" and column:totable { missing = false } or column:totable()
end

local function column_of(fields, options)
  local column = csv("v,w\n" .. table.concat(fields, ",0\n") .. ",0\n", options).v
  return { column.dtype, values(column) }
end

local nan = 0 / 0

describe("read_csv", function()
  it("follows RFC 4180", function()
    local f = csv 'a,"b ""1"""\r\n"x,y","line\r\nbreak"\r\n" padded ",5" disc\r\n"",last'
    same(f:columns(), { "a", 'b "1"' })
    same(
      { values(f.a), values(f:column 'b "1"') },
      { { "x,y", " padded ", false }, { "line\r\nbreak", '5" disc', "last" } }
    )
  end)

  it("skips what is not data, and trims", function()
    for _, content in ipairs {
      "a,b\n1,2",
      "\239\187\191a,b\r1,2\r",
      "Title\n\n a , b \n,\n1 ,\t2,\n\n",
    } do
      local f = csv(content)
      same({ f:columns(), f:tensor() }, { { "a", "b" }, { { 1, 2 } } })
    end
    same({ csv("a\n1\n2\n").a, #csv "a,b\n", csv(""):columns() }, { { 1, 2 }, 0, {} })
    same(csv("a,,a,a_2\n"):columns(), { "a", "c2", "a_3", "a_2" })
  end)

  it("types a column by all its values, and alters none", function()
    same(column_of { "1", "-9223372036854775807" }, { "int64", { 1, int64(-2 ^ 63) + 1 } })
    same(column_of { "1", "", "n/a" }, { "float64", { 1, nan, nan } })
    same(column_of { "1", "2.5e1", "-inf" }, { "float64", { 1, 25, -math.huge } })
    same(column_of { "TRUE", "false" }, { "bool", { true, false } })
    same(column_of { "true", "?" }, { "float64", { 1, nan } })
    for _, fields in ipairs {
      { "NA", "NO" },
      { "1", "007" },
      { "9007199254740993", "0.5" },
      { "1", "9223372036854775808" },
      { "true", "1" },
      { "1e", "2" },
    } do
      same(column_of(fields), { "text", fields })
    end
  end)

  it("rounds floats as the C library does", function()
    math.randomseed(1)
    local fields, want =
      { "2.2250738585072011e-308", "0." .. ("3"):rep(900), "9007199254740993.0" }, {}
    for i = #fields + 1, 3000 do
      fields[i] = ("%." .. math.random(1, 19) .. "e"):format(
        math.random() * 10 ^ math.random(-30, 30)
      )
    end
    for i, field in ipairs(fields) do
      want[i] = tonumber(field)
    end
    same(column_of(fields), { "float64", want })
    same(column_of({ "1.00000005960464478" }, { types = "float32" })[2], { 1 + 2 ^ -23 })
  end)

  it("reads large files whose quotes span its chunks, and whose types change late", function()
    math.randomseed(2)
    local lines, notes, count = { "n,note,late" }, {}, 40000
    for i = 1, count do
      notes[i] = i == 20000 and ("long\n"):rep(4e5) or ('1,"\n'):rep(math.random(30)) .. i % 500
      lines[i + 1] = ('%d,"%s",%s'):format(
        i,
        notes[i]:gsub('"', '""'),
        i == count and "x" or "1.50"
      )
    end
    local f = csv(table.concat(lines, "\r\n"))
    assert.is_true(f.n == T.range(count))
    same({ values(f.note), f.late.levels }, { notes, { "1.50", "x" } })
    expect.raises(function()
      csv("a,b\n" .. ('"x\ny",1\n'):rep(2e5) .. "1\n")
    end, "line 400002")
  end)

  it("takes options", function()
    local f = csv('junk "\n# note\n1.234,5;x;-\n', {
      sep = ";",
      decimal = ",",
      thousands = ".",
      skip = 1,
      comment = "#",
      column_names = { "n", "t", "m" },
      missing = { "-" },
      select = { "m", "n" },
    })
    same({ f:columns(), f:tensor() }, { { "m", "n" }, { { nan, 1234.5 } } })
    same(csv("1,2\n", { header = false }):columns(), { "c1", "c2" })
    same(csv('a\n"x\n', { quote = false }).a[1], '"x')
    same(csv("a\n\128\n", { encoding = "windows-1252" }).a[1], "€")
    same(column_of({ "007" }, { types = { v = "uint8" } }), { "uint8", { 7 } })
    same(column_of({ "1.0" }, { types = "text" }), { "text", { "1.0" } })
  end)

  it("names the line, the column or the option that is wrong", function()
    expect.refusals({ file = expect.file }, {
      { [[T.read_csv(file('.csv', 'a,b\n1,2\n3,4,5\n'))]], "line 3 has 3 fields" },
      { [[T.read_csv(file('.csv', 'a,b\n1,2\n"3,4\n'))]], "line 3", "never closed" },
      { [[T.read_csv(file('.csv', 'a,b\n"1"x,2\n'))]], "line 2", "quote = false" },
      {
        [[T.read_csv(file('.csv', 'a,b\n1,2\n1,x\n'), {types = 'int8'})]],
        "line 3",
        '"b"',
        "int8",
      },
      { [[T.read_csv(file('.csv', 'a,b\n'), {select = {'bb'}})]], 'did you mean "b"' },
      { [[T.read_csv(file('.csv', 'a,b\n'), {types = {a = 'int'}})]], "unknown dtype" },
      {
        [[T.read_csv(file('.csv', '1,2\n'), {column_names = {'a', 'b', 'c'}})]],
        "column_names has 3",
      },
      { "T.read_csv('x', {seps = ';'})", 'did you mean "sep"' },
      { "T.read_csv('x', {sep = 'ab'})", "one ASCII character" },
      { "T.read_csv '/no/such.csv'", "/no/such.csv", "No such file" },
      { "T.read_csv 'spec'", "directory" },
    })
  end)
end)
