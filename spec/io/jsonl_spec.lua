local T = require "lutensor"
local expect = require "spec.support.expect"
local tables = require "spec.support.tables"
local same, contents = expect.same, tables.contents

teardown(expect.remove_files)

local nan = 0 / 0

local function file(content)
  return expect.file(".jsonl", content)
end

-- A read and a scan must agree.
local function read(content, options)
  local path = file(content)
  local whole = contents(T.read_jsonl(path, options))
  same(contents(tables.joined(T.scan_jsonl(path, tables.with(options, { rows = 2 })))), whole)
  return whole
end

local function column_of(values, options)
  local content = '{"v":' .. table.concat(values, '}\n{"v":') .. "}"
  local dtype = T.read_jsonl(file(content), options).v.dtype
  return { dtype, read(content, options)[1][2] }
end

describe("read_jsonl", function()
  it("takes objects on lines, in an array, or laid out in any way", function()
    local a, b = '{"x":1,"s":"}\\"{\\\\"}', '{ "s" : "\\u00e9\\ud83d\\ude00\\n" ,\t"x" : 2.5 }'
    for _, content in ipairs {
      a .. "\n" .. b .. "\n",
      "\239\187\191\r\n  " .. a .. " \r\n\r\n" .. b,
      a .. "\r" .. b .. "\r",
      "[" .. a .. "," .. b .. "]",
      "[\n  " .. a .. ",\n  " .. b .. "\n]\n",
      a .. ",\n" .. b .. ",\n",
      a:gsub(",", ",\n") .. b,
    } do
      same(read(content), { { "x", { 1, 2.5 } }, { "s", { '}"{\\', "é😀\n" } } })
    end
    for _, content in ipairs { "", "\n", "[]" } do
      same(T.read_jsonl(file(content)):columns(), {})
    end
  end)

  it("has columns in order of first appearance, with nested keys as a.b", function()
    same(read '{"b":1,"u":null}\n{}\n{"u":{"n":{"k":2},"e":{}},"a":"x"}', {
      { "b", { 1, nan, nan } },
      { "u.n.k", { nan, nan, 2 } },
      { "a", { false, false, "x" } },
    })
  end)

  it("finds each column's type", function()
    same(column_of { "1", "-2" }, { "int64", { 1, -2 } })
    same(column_of { "1", "null", "2e0", "NaN" }, { "float64", { 1, nan, 2, nan } })
    same(column_of { "Infinity", "-Infinity" }, { "float64", { math.huge, -math.huge } })
    same(column_of { "true", "false" }, { "bool", { true, false } })
    same(column_of { '"12"', '"NA"', '""', "NaN" }, { "text", { "12", "NA", false, false } })
    same(column_of { "9007199254740993", "null" }, { "text", { "9007199254740993", false } })
    same(column_of { "123456789012345678901" }, { "text", { "123456789012345678901" } })
  end)

  it("makes lists and tokens of flat arrays, and keeps others as text", function()
    same(column_of { "null", "[1, 2]", "[]" }, { "int64", { {}, { 1, 2 }, {} } })
    same(column_of { "[1]", "[null, 0.5]" }, { "float64", { { 1 }, { nan, 0.5 } } })
    same(column_of { "[]", '[null, "a", "1"]' }, { "tokens", { {}, { "a", "1" } } })
    for _, pair in ipairs {
      { "[]", '[{"a": 1}]' },
      { "[1, [2]]", "[3]" },
      { "[1]", '["a"]' },
      { '["a"]', "[1]" },
      { "[1]", "2" },
    } do
      same(column_of(pair), { "text", pair })
    end
  end)

  it("warns of strings among other values, and keeps both as they were written", function()
    local content = '{"v":1.50}\n\n{"v":"n/a"}\n{"v":2}\n'
    local f = expect.warns(function()
      return T.read_jsonl(file(content))
    end, '"n/a"', "line 3", "missing")
    same(f.v:totable(), { "1.50", "n/a", "2" })
    same(read(content, { missing = "n/a" })[1][2], { 1.5, nan, 2 })
  end)

  it("warns of a table that is wrapped in one object", function()
    for _, content in ipairs { '{"a":{"0":1,"1":2}}', '{"count":1,"results":[{"a":1}]}' } do
      expect.warns(function()
        T.read_jsonl(file(content))
      end, "one row", "records")
    end
  end)

  it("takes select and types", function()
    local content = '{"a":"7","b":{"c":[1]},"d":"2024-01-02","e":[]}'
    local types = { a = "int8", ["b.c"] = "float32", d = "time" }
    local f = T.read_jsonl(file(content), { select = { "d", "b.c", "a" }, types = types })
    same(
      { f:columns(), f.a.dtype, f:column("b.c").dtype },
      { { "d", "b.c", "a" }, "int8", "float32" }
    )
    same({ f.a[1], f.d[1] }, { 7, "2024-01-02T00:00:00Z" })
    same(read(content, { types = "text" })[2], { "b.c", { "[1]" } })
  end)

  it("names the line and the cause of a fault", function()
    for second, cause in pairs {
      ['{"a":'] = "cut short",
      ["{'a':1}"] = "not valid JSON",
      ['{"a":1,}'] = "comma",
      ['{"a":01}'] = "number",
      ['{"a":None}'] = "number",
      ['{"a":[1 2]}'] = "comma",
      ['{"a":"\\x"}'] = "escape",
      ['{"a":1} {"a":2}'] = "follows",
      ['{"a":1,"a":2}'] = "twice",
      ['{"a.b":1,"a":{"b":2}}'] = "twice",
      ["[1, 2]"] = "object",
      ["# a note"] = "object",
    } do
      local path = file('{"a":1}\n' .. second .. '\n{"a":3}\n')
      expect.refusals({ path = path }, { { "T.read_jsonl(path)", "line 2", cause } })
    end
    expect.refusals({ cut = file '[{"a":1},', path = file '{"u":{"a":1.5}}\n' }, {
      { "T.read_jsonl(cut)", "cut short" },
      { "T.read_jsonl(path, {select = 'u'})", '"u"', "a.b" },
      { "T.read_jsonl(path, {types = {x = 'text'}})", '"x"' },
      { "T.read_jsonl(path, {types = 'int32'})", "line 1", '"u.a"', "1.5" },
    })
  end)

  it("reads a large file whose keys and types change late, as lines or as an array", function()
    local count, objects = 120000, {}
    for i = 1, count do
      objects[i] = ('{"n":%d,"l":[%d,0],"w":"w%d"}'):format(i, i, i % 7)
    end
    objects[count] = '{"late":true,"n":0.5,"l":[0.5]}'
    for _, content in ipairs {
      table.concat(objects, "\r\n"),
      "[" .. table.concat(objects, ",\n") .. "]",
    } do
      local path, total = file(content), count * (count - 1) / 2 + 0.5
      local f = T.read_jsonl(path)
      same({ f.n:sum(), f.l:packed():sum(), f.late:isnan():sum() }, { total, total, count - 1 })
      same({ f:columns(), f.w[8], f.w[count] }, { { "n", "l", "w", "late" }, "w1" })
      expect.raises(function()
        tables.joined(T.scan_jsonl(path))
      end, "line 120000", '"late"', "types")
      same(tables.joined(T.scan_jsonl(path, { types = { late = "float64" } })).late[count], 1)
    end
  end)
end)

describe("write_jsonl", function()
  it("writes every kind of column", function()
    local path = expect.file ".jsonl"
    local columns = {
      ['"\1'] = { 'é"\\\n\31', "" },
      n = { -0.25, nan },
      i = T.tensor({ 1, -2 }, { dtype = "int8" }),
      b = { true, false },
      l = T.batch { { 1, nan }, {} },
      t = T.time { "2024-01-02 03:04:05", "" },
      w = T.text({ "a b", "" }):tokens(),
    }
    T.write_jsonl(path, T.frame(columns))
    same(
      expect.read(path),
      [[{"\"\u0001":"é\"\\\n\u001f","b":true,"i":1,"l":[1.0,null],"n":-0.25,]]
        .. '"t":"2024-01-02T03:04:05Z","w":["a","b"]}\n'
        .. [[{"\"\u0001":null,"b":false,"i":-2,"l":[],"n":null,"t":null,"w":[]}]]
        .. "\n"
    )
  end)

  it("tells of what JSON cannot hold", function()
    local path = expect.file ".jsonl"
    expect.warns(function()
      T.write_jsonl(path, T.frame { x = { math.huge } })
    end, '"x"', "infinities")
    expect.raises(function()
      T.write_jsonl(path, T.frame { s = { "\255" } })
    end, '"s"', "UTF-8")
    same(expect.read(path), '{"x":null}\n')
  end)
end)

it("an encoder reads JSON lines as it reads the same rows from CSV", function()
  local json = expect.file ".log.gz"
  local csv = expect.file ".csv"
  local rows = T.frame { x = { 1, nan, 4 }, c = { "a", "b", "" } }
  T.write_jsonl(json, rows)
  T.write_csv(csv, rows)
  local function encoded(source)
    local F = T.features
    return F.encoder({ F.numeric "x", F.one_hot "c" }):fit(source):transform(source)
  end
  same(encoded(json), encoded(csv))
  same(encoded { json, csv }, encoded(T.cat { rows, rows }))
end)
