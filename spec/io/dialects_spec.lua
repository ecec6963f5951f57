-- CSV files as people and programs really save them. Each is both read and scanned.
local T = require "lutensor"
local expect = require "spec.support.expect"
local tables = require "spec.support.tables"
local same, contents = expect.same, tables.contents

teardown(expect.remove_files)

local nan = 0 / 0

local function scan(path, options)
  return tables.joined(T.scan_csv(path, tables.with(options, { rows = 70 })))
end

-- Gives the contents and the warnings, on which a read and a scan must agree.
local function read(content, options)
  local path = expect.file(".csv", content)
  local said, whole = expect.warnings(T.read_csv, path, options)
  local scan_said, scanned = expect.warnings(scan, path, options)
  same(contents(scanned), contents(whole))
  same(scan_said:gsub("[^\n]-warning: ", "") .. "", said:gsub("[^\n]-warning: ", "") .. "")
  return contents(whole), said
end

local function quiet(content, options)
  local columns, said = read(content, options)
  same(said, "")
  return columns
end

local function warned(content, ...)
  local columns, said = read(content)
  assert(not said:find "\n.", said)
  for _, text in ipairs { ... } do
    assert(said:find(text, 1, true), ("%q lacks %q"):format(said, text))
  end
  return columns
end

local function refused(content, ...)
  expect.refusals({ path = expect.file(".csv", content) }, {
    { "T.read_csv(path)", ... },
    { "T.scan_csv(path)", ... },
  })
end

local XY = { { "x", { 1, 3 } }, { "y", { 2.5, 4 } } }

describe("short rows", function()
  it("are padded, with one warning of their count and first line", function()
    for _, sep in ipairs { ",", ";", "\t" } do
      local content = ("a,b,c\n1,2,x\n\n3\n4,5\n"):gsub(",", sep)
      same(warned(content, "2 rows", "line 4"), {
        { "a", { 1, 3, 4 } },
        { "b", { 2, nan, 5 } },
        { "c", { "x", false, false } },
      })
    end
  end)

  it("may be most of a large file, beside quotes that span lines", function()
    local header = ("h,"):rep(39) .. "h\n"
    local path = expect.file(".csv", header .. ('7\n8,"a\n9"\n'):rep(1e5))
    local f = expect.warns(function()
      return T.read_csv(path)
    end, "200000 rows", "line 2")
    same({ #f, f.h:sum(), f.h_2.levels, f.h_40:isnan():all() }, { 2e5, 15e5, { "a\n9" }, true })
  end)

  it("do not hide the separator, a long row, or wrong column_names", function()
    same(warned("a;b;c\n1,5;2\n2,5;3\n", "2 rows")[1], { "a", { 1.5, 2.5 } })
    refused("a,b\n1,2\n3,4,5\n6,7,8\n", "line 3", "3 fields")
    refused("a,b\n1,2,3,4\n5,6,7,8\n", "line 2", "4 fields")
    refused("a,b\n1,2,3\n4,5\n", "line 2")
    local names = { column_names = { "a", "b", "c" } }
    same(read("1,2\n3,4,5\n", names)[3], { "c", { nan, 5 } })
    expect.raises(function()
      read("1,2\n3,4\n", names)
    end, "column_names has 3")
  end)

  it("need no warning if they lack only spare separators", function()
    same(quiet "x,y,,\n1,2.5\n3,4,,\n", XY)
  end)
end)

describe("columns aligned with blanks", function()
  it("are found where the rows are numbers", function()
    same(quiet "  x   y\r\n  1 \t 2.5 \r\n\r\n  3   4\r\n", XY)
    same(quiet("1 2.5\n3 4", { column_names = { "x", "y" } }), XY)
    same(quiet("1 ?\n3 4\n", { header = false })[2], { "c2", { nan, 4 } })
    same(quiet("ab 1 2 3\ncd 4 5 6\n", { header = false })[1], { "c1", { "ab", "cd" } })
  end)

  it("are not found in a column of names, dates, phones or long numbers", function()
    for _, content in ipairs {
      "full name\nAda Lovelace\nBo Li\n",
      "start date\nJan 5 2024\nFeb 6 2025\n",
      "phone number\n555 123 4567\n555 765 4321\n",
      "address\n12 Main St\n5 High St\n",
      "pay\n1 234\n56 789\n",
    } do
      same(#quiet(content), 1)
    end
  end)

  it("get a warning where they are only likely", function()
    for _, content in ipairs {
      "name age\nAda 29\nBo 3\n",
      "x y\n1 234\n2 345\n",
      "# made today\n# by hand\n1.5 2.5\n3.5 4.5\n5.5 6.5\n",
      'a  b  c\tname\n1.5  2  3\t"x y"\n2.5  3  4\t"z"\n',
    } do
      warned(content, '"whitespace"')
    end
    same(
      quiet('n  s\n1\t"a  b"\n', { sep = "whitespace" }),
      { { "n", { 1 } }, { "s", { "a  b" } } }
    )
  end)

  it("are never what write_csv writes", function()
    local path, f = expect.file ".csv", T.frame { ["a b"] = { "1 2", "3 4" } }
    T.write_csv(path, f)
    same(quiet(expect.read(path)), contents(f))
  end)
end)

describe("a first row that is narrower than the rest", function()
  it("is R's header, if it lacks one name", function()
    for _, sep in ipairs { " ", "\t", ",", ";" } do
      local content = ('"x" "y"\n"oak" 1 2.5\n"elm" 3 4\n'):gsub(" ", sep)
      same(quiet(content), { { "c1", { "oak", "elm" } }, XY[1], XY[2] })
    end
    same(quiet '"x"\n"oak"\t1\n"elm"\t3\n', { { "c1", { "oak", "elm" } }, XY[1] })
    same(quiet('"a" "s"\n"1" 1.5 "x"\n"2" 2.5 NA\n')[3], { "s", { "x", "NA" } })
    same(warned("a,b\nu,v,w\nx,y,z\n", "title", "skip")[1], { "c1", { "u", "x" } })
  end)

  it("is a title, if a header follows", function()
    local rest = "x,y,note\n1,2.5,a\n3,4,b\n"
    for _, title in ipairs {
      "Report, 2024\n",
      "Sales\nSource,Me\n\nUpdated,2025-01-28\n\n",
      "Source,Me,\n,,\nUpdated,5,\n",
    } do
      for _, sep in ipairs { ",", ";" } do
        local content = (title .. rest):gsub(",", sep)
        same(quiet(content), { XY[1], XY[2], { "note", { "a", "b" } } })
      end
    end
    local years =
      '"Source","Bank",\n\n"place","code","1960","1961",\n"A","a","1","",\n"B","b","","2",\n'
    same(read(years)[4], { "1961", { nan, 2 } })
  end)

  it("is still the header, if it only leaves last columns unnamed", function()
    same(quiet "x,y,\n1,2.5,a\n3,4,b\n", { XY[1], XY[2], { "c3", { "a", "b" } } })
  end)
end)

describe("a backslash before a quote", function()
  local SPARK = 'id,note\n1,"a \\"b\\", c\\\\"\n2,"C:\\dir ""d"""\n'
  local NOTES = { "note", { 'a "b", c\\', 'C:\\dir "d"' } }

  it("is an escape if it is said to be, or if nothing else can be read", function()
    same(quiet(SPARK, { escape = "\\" })[2], NOTES)
    same(warned(SPARK, "line 2", "escape")[2], NOTES)
    same(quiet('id,path\n1,"C:\\"\n')[2], { "path", { "C:\\" } })
  end)

  it("is named if it comes too late to be detected", function()
    local path = expect.file(".csv", "a,b\n" .. ("1,some words\n"):rep(1e5) .. '2,"\\"x\\""\n')
    expect.refusals({ path = path }, { { "T.read_csv(path)", "line 100002", "escape" } })
  end)
end)

describe("skip_end", function()
  it("drops rows, whatever they hold, and passes over blank lines", function()
    local content = 'x,y\n1,2.5\n3,4\n"Total\nsum",6.5\n\n"5" disks, and, more\nSource\n\n'
    same(quiet(content, { skip_end = 3 }), XY)
    same(#T.read_csv(expect.file(".csv", content), { skip_end = 9 }), 0)
  end)

  it("may drop more than a window of the file", function()
    local path = expect.file ".csv"
    T.write_csv(path, T.frame { n = T.range(5e5, { dtype = "int64" }) })
    for _, count in ipairs { 1, 3e5 } do
      assert.is_true(T.read_csv(path, { skip_end = count }).n == T.range(5e5 - count))
    end
  end)
end)

describe("a few cells that make a numeric column text", function()
  local ROWS = "id,v\n" .. ("7,1.5\n"):rep(200)

  it("are named once, with their line and the cure", function()
    warned(ROWS .. "8,***\n9,2\n", '"v"', '"***"', "line 202", "missing")
    warned(ROWS .. "Total,300\n", '"Total"', "skip_end")
    warned(ROWS .. ROWS .. ROWS, '"id"', "line 202", "1 more")
    warned("id;v\n;kg\n" .. ("7;1,5\n"):rep(9), '"kg"', "line 2")
    quiet(ROWS .. "8,***\n", { missing = "***" })
    quiet(ROWS .. "8,***\n", { types = { v = "text" } })
    quiet(ROWS .. "8,***\n", { select = "id" })
  end)

  it("are not looked for among few values, or if they are many or are codes", function()
    quiet("v,w\nx,1\n" .. ("1,1\n"):rep(8))
    quiet(ROWS .. ("8,***\n"):rep(3))
    quiet(ROWS .. "007,1\n")
  end)

  it("are named by an encoder that needs numbers", function()
    local path = expect.file(".csv", ROWS .. "8,***\n")
    local encoder = T.features.encoder { T.features.numeric "v" }
    for _, source in ipairs { path, (select(2, expect.warnings(T.read_csv, path))) } do
      local _, fault = expect.warnings(function()
        return select(2, pcall(encoder.fit, encoder, source))
      end)
      assert.matches('needs numbers.*"%*%*%*" on line 202.*missing', fault)
    end
  end)
end)

describe("a guess that could be wrong", function()
  it("is told once, and the option that it names settles it", function()
    for _, row in ipairs {
      { 'id,a,b\n1,"2,3","4,7"\n', { decimal = "," }, '"a"', "types", "decimal" },
      { "a,b\n1.5,01.5\n003.21,1\n", { types = "float64" }, "003.21", "types" },
      { "city,n\nOslo,1\n\204\238,1\n", { encoding = "cp1251" }, "line 3", "encoding" },
      { 'a\tb\nw\t4\n"x\t1\ny\t2\nz"\t3\n', { quote = false }, "line 3", "quote" },
      { 'a,b,c\n1,",2\n3,",4\n', { quote = '"' }, "line 2", "quote" },
      { "city,n\nOslo,1\nTOTAL,1\n", { skip_end = 0 }, '"TOTAL"', "skip_end" },
      { "a,b\nx,1\n,\nSource: us,\nMay 2024,\n\n", { skip_end = 2 }, "line 4", "skip_end" },
      { 'v\n1\n""\n\n\n3\n', nil, "blank", "line 4" },
    } do
      warned(row[1], row[3], row[4], row[5])
      if row[2] then quiet(row[1], row[2]) end
    end
  end)

  it("is not made of an ordinary file", function()
    for _, content in ipairs {
      "v\n0.5\n-0.25\n\n\n",
      "v\n1,5\n2,5\n",
      'to,n\n"12 Main St, Apt 4\nOslo",1\n',
      'n,text\n1,"one\ntwo\nthree"\n',
      'id,pay\n1,"1,234,567"\n',
      "zip,n\n02134,1\n10001,2\n",
    } do
      quiet(content)
    end
  end)
end)

describe("numbers", function()
  it("are not made of IP addresses, which say nothing of another column's dots", function()
    local want = { { "ip", { "192.168.100.200" } }, { "load", { 1.125 } } }
    same(quiet "ip\tload\n192.168.100.200\t1.125\n", want)
  end)

  it(
    "of any length are read as the C library reads them, and written as their shortest text",
    function()
      math.randomseed(3)
      local function digits(count)
        return (
          ("d"):rep(count):gsub(".", function()
            return tostring(math.random(0, 9))
          end)
        )
      end
      local texts, want = {}, {}
      for i = 1, 60000 do
        local whole = i % 3 == 0 and "0" or math.random(9) .. digits(math.random(0, 12))
        texts[i] = (i % 2 == 0 and "-" or "") .. whole .. "." .. digits(math.random(1, 22))
        want[i] = tonumber(texts[i])
      end
      local path = expect.file(".csv", "a,b\n" .. table.concat(texts, ",0\n") .. ",0\n")
      local f = T.read_csv(path)
      assert.is_true(f.a == T.tensor(want, { dtype = "float64" }))
      T.write_csv(path, f:select "a")
      local row = 0
      for line in expect.read(path):sub(3):gmatch "[^\n]+" do
        row = row + 1
        local short = ("%.15g"):format(want[row])
        assert(tonumber(line) == want[row], line)
        local is_plain = tonumber(short) == want[row] and short:find "^[^e]*%.[^e]*$"
        assert(not is_plain or line == short, line)
      end
      same(row, #want)
    end
  )
end)
