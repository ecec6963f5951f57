local T = require "lutensor"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local same = expect.same
local int64 = require("spec.support.dialect").int64

teardown(expect.remove_files)

local function csv(content, options)
  return T.read_csv(expect.file(".csv", content), options)
end

-- For a file whose warnings dialects_spec.lua checks.
local function quietly(content)
  return select(2, expect.warnings(csv, content))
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
    local wide = csv("v\n1\n-9223372036854775807\n").v
    same({ wide.dtype, wide[1], wide:sub(1):eq(-2 ^ 63) }, { "int64", 1, { false, true } })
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
    local f = quietly(table.concat(lines, "\r\n"))
    assert.is_true(f.n == T.range(count))
    same({ values(f.note), f.late.levels }, { notes, { "1.50", "x" } })
    expect.raises(function()
      csv("a,b\n" .. ('"x\ny",1\n'):rep(2e5) .. "1,2,3\n")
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

local function contents(f)
  local columns = {}
  for i, name in ipairs(f:columns()) do
    columns[i] = { name, f:column(name).dtype, values(f:column(name)) }
  end
  return columns
end

-- Gives what reading the text prints, warnings included.
local function printed(content, code)
  local script = ("local f = T.read_csv %q io.write(%s)"):format(expect.file(".csv", content), code)
  return (shell.lutensor { "-e", script })
end

describe("detection", function()
  local CLEAN = { { "name", "text", { "Zoë; A", "B" } }, { "size", "float64", { 1234.5, 0.25 } } }

  local function utf16(content, pattern)
    return (content:gsub("ë", "\235"):gsub(".", pattern))
  end

  it("reads one table, however it was saved", function()
    for _, content in ipairs {
      "name,size\nZoë; A,1234.5\nB,0.25",
      'name;size\r\n"Zoë; A";1234,5\r\nB;0,25\r\n',
      'name;size;\n"Zoë; A";1.234,5;\n;;\nB;0,25\n',
      'name,size\nZoë; A,"1,234.5"\nB,0.25\n',
      "name|size\rZoë; A|1 234,5\rB|0,25\r",
      "name\tsize\nZo\235; A\t1'234.5\nB\t0.25\n",
      "sep=:\nname:size\nZoë; A:1234.5\nB:0.25\n",
      "Sizes, in cm\n\nname\tsize\nZoë; A\t1\194\160234,5\nB\t0,25\n",
      "\255\254" .. utf16("name\tsize\r\nZoë; A\t1234.5\r\nB\t0.25", "%0\0"),
      utf16("name,size\nZoë; A,1234.5\nB,0.25\n", "\0%0"),
    } do
      same(contents(quietly(content)), CLEAN)
    end
  end)

  it("knows a single column", function()
    same(
      { csv("x\n1,5\n2,25\n").x, values(csv("tags\na|b\nc\nd\n").tags) },
      { { 1.5, 2.25 }, { "a|b", "c", "d" } }
    )
  end)

  it("takes no data for a title without a word", function()
    same(#csv "text\nhello\nworld\nbaz, qux\n", 3)
    same(csv("1,5\n2,5\n", { header = false, decimal = "," }).c1, { 1.5, 2.5 })
    assert.matches("warning: .* title", printed("name\nSmith, John\nDoe, Jane\n", "''"))
  end)

  it("takes no header for a title without a word", function()
    for _, content in ipairs {
      "name,\nann,NA\nbob,2\n",
      "name,,\nann,red,\nbob,blue,2\n",
      "id,\n1,5\n2,6\n",
    } do
      assert.matches("warning: .* 1 leading line as a title", printed(content, "''"))
    end
    assert.is_nil(printed("Sizes,,\nname,size,\nann,2,\n", "''"):find "warning")
  end)

  it("reads back a first name that looks like a sep= line", function()
    for _, name in ipairs { "sep=;", "SEP=x", "sep=" } do
      local path = expect.file ".csv"
      T.write_csv(path, T.frame { [name] = { 1, 2 }, z = { 3, 4 } })
      local read = T.read_csv(path)
      same({ read:columns(), read:column(name) }, { { name, "z" }, { 1, 2 } })
    end
  end)

  it("keeps dots as decimal points in a file of commas", function()
    same(quietly('ids,lat\n"1,2",45.123\n').lat, { 45.123 })
  end)

  it("lets one column settle another, and warns where none does", function()
    same(csv("a;b;c\n1.234;1,234;0,5\n"):tensor(), { { 1234, 1.234, 0.5 } })
    same(csv('a,b\n"1,234",0.5\n'):tensor(), { { 1234, 0.5 } })
    assert.matches(
      'warning: .* column "a" .* pass decimal or thousands\ntext$',
      printed("a;b\n1,234;x\n", "f.a.dtype")
    )
    assert.matches("warning: .*header = false", printed("1,x\n2,y\n", "''"))
    same(csv("a;b\n1,234;x\n", { decimal = "," }).a, { 1.234 })
  end)

  it("finds Windows-1252 far into a file, and refuses a mixture", function()
    local rows = "a,b\n" .. ("x,1\n"):rep(4e5)
    same(quietly(rows .. "\128,1").a[-1], "€")
    expect.raises(function()
      csv(rows .. "é,1\n\233,1\n")
    end, "line 400003", "encoding")
  end)

  it("reads gzip and standard input, even when a column must be read twice", function()
    local path = expect.file(".csv", "a,b\n" .. ("1.0,1\n"):rep(3e5) .. "x,1\n")
    local pipeline =
      [[(gzip < %s; : | gzip) | %s -e 'T.on_warning(type) f = T.read_csv "-" print(#f, f.a[1])']]
    same(shell.start_line(pipeline:format(path, shell.quote(shell.command)))(), "300001\t1.0\n")
    local packed = shell.start_line("gzip < " .. path)()
    expect.raises(function()
      T.read_csv(expect.file(".csv.gz", packed:sub(1, -20)))
    end, "cut short")
  end)
end)

describe("scan_csv", function()
  it("gives every row once, with numbers as float64", function()
    local lines = { "n;flag;word" }
    for i = 1, 150000 do
      lines[i + 1] = ("%d,5;true;w%d"):format(i, i % 7)
    end
    local parts, sizes = {}, {}
    for f in T.scan_csv(expect.file(".csv", table.concat(lines, "\n")), { rows = 70000 }) do
      parts[#parts + 1], sizes[#parts + 1] = f.n, #f
      same({ f.flag.dtype, f.word[-1] }, { "bool", ("w%d"):format((f.n[-1] - 0.5) % 7) })
    end
    same(sizes, { 70000, 70000, 10000 })
    assert.is_true(T.cat(parts) == T.range(150000) + 0.5)
  end)

  it("reads later rows in the style of the first", function()
    local last
    for f in T.scan_csv(expect.file(".csv", "a;b\n" .. ("1;2,5\n"):rep(1e5) .. "1.234;3,5\n")) do
      last = f.a[-1]
    end
    same(last, 1234)
  end)

  it("fixes types from the first 100,000 rows, and names a later misfit", function()
    local function scan(rows, last)
      local path, dtype = expect.file(".csv", "a,b\n" .. ("1,1\n"):rep(rows) .. last), nil
      for f in select(2, expect.warnings(T.scan_csv, path)) do
        dtype = f.a.dtype
      end
      return dtype
    end
    same({ scan(99999, "x,1"), scan(100000, ",1") }, { "text", "float64" })
    for _, misfit in ipairs { "x", "007", "9007199254740993", "true" } do
      expect.raises(function()
        scan(100000, misfit .. ",1")
      end, "scan_csv: ", "line 100002", '"a"', "types")
    end
  end)
end)

describe("write_csv", function()
  it("round-trips", function()
    local f = T.frame {
      ["a;b"] = { ' x"y ', "line\nbreak", "" },
      float = { 0.1 + 0.2, -math.huge, nan },
      whole = { 1, 2, nan },
    }
    local big = T.tensor({ int64 and 2 ^ 62 or 2 ^ 52, -1 }, { dtype = "int64" }) + 1
    local g = T.frame { flag = { true, false }, big = big, whole = { 1, 1e300 } }
    local forms = { [".csv"] = {}, [".tsv"] = { sep = "\t" }, [".csv.gz"] = {} }
    for extension, options in pairs(forms) do
      for _, original in ipairs { f, g, f:select "float" } do
        local path = expect.file(extension)
        T.write_csv(path, original, options)
        same(contents(T.read_csv(path)), contents(original))
      end
    end
  end)

  it("can keep a spreadsheet from running text, and leaves numbers alone", function()
    local path = expect.file ".csv"
    T.write_csv(
      path,
      T.frame { ["@a"] = { "=1+1", "ok" }, b = { -1, 2 } },
      { escape_formulas = true }
    )
    same(expect.read(path), "'@a,b\n'=1+1,-1.0\nok,2.0\n")
  end)
end)

describe("a scan of a long file", function()
  it("holds a bounded window, even after a row that is longer than it", function()
    local lines = ("1," .. ("x"):rep(97) .. "\n"):rep(2e5)
    local path = expect.file(".csv", "a,b\n" .. lines .. "2," .. ("y"):rep(2 ^ 21) .. "\n" .. lines)
    collectgarbage()
    local before, most, total = T.memory().live, 0, 0
    for part in T.scan_csv(path, { rows = 20000, select = "a" }) do
      total = total + part.a:sum()
      collectgarbage()
      most = math.max(most, T.memory().live - before)
    end
    same(total, 400002)
    assert(most < 16e6, most) -- of a file of 42 MB
  end)
end)

describe("the bytes of a file", function()
  it("may be gzip that is padded with zeros, but not with anything else", function()
    local path = expect.file ".csv.gz"
    T.write_csv(path, T.frame { a = { 1, 2 } })
    local member = expect.read(path)
    same(csv(member .. ("\0"):rep(100000)).a, { 1, 2 })
    same(#csv(member .. "\0\0\0" .. member .. "\0"), 5)
    expect.refusals({ csv = csv, member = member }, { { "csv(member .. '\\0junk')", "damaged" } })
  end)

  it("are decoded to the very last, which some encodings hold back", function()
    same(csv("a\nxe", { encoding = "windows-1258" }).a[1], "xe")
    same(csv("a\n\224\225", { encoding = "windows-1255" }).a[1], "\215\144\215\145")
  end)
end)

describe("a missing token that is a number", function()
  local CONTENT = "n,word\n1,a\n-999,-999\n-999.0,-999.0\n-9.99e2,b\n"

  it("stands for that number however it is written, but only among numbers", function()
    for _, types in ipairs { {}, { n = "float32" } } do
      local f = csv(CONTENT, { missing = "-999", types = types })
      same({ f.n, f.word:missing() }, { { 1, nan, nan, nan }, { false, true, false, false } })
    end
  end)

  it("means the same to a scan and to an encoder", function()
    local path, options = expect.file(".csv", CONTENT), { missing = "-999" }
    same(T.scan_csv(path, options)().n, { 1, nan, nan, nan })
    local steps = { T.features.numeric("n", { impute = 0, scale = "none" }) }
    local encoder = T.features.encoder(steps, { csv = options }):fit(path)
    same(encoder:transform(path):flatten(), { 1, 0, 0, 0 })
  end)
end)
