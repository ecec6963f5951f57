-- Lists of paths.
local T = require "lutensor"
local expect = require "spec.support.expect"
local tables = require "spec.support.tables"
local same, contents = expect.same, tables.contents

teardown(expect.remove_files)

local nan = 0 / 0

local function files(...)
  local paths = {}
  for i, content in ipairs { ... } do
    paths[i] = expect.file(".txt", content)
  end
  return paths
end

local function scan(paths, options)
  return tables.joined(T.scan_csv(paths, options))
end

describe("a list of paths", function()
  it("gives their rows in order, with columns matched by name", function()
    local paths = files("a,b\n1,x\n", "a,b\n", "b;a\n7x;2.5\n", "a,b\n3,\n")
    for _, read in ipairs { T.read_csv, scan } do
      local said, f = expect.warnings(read, paths)
      same({ said, contents(f) }, { "", { { "a", { 1, 2.5, 3 } }, { "b", { "x", "7x", false } } } })
    end
    same(T.read_csv(files("a,b\n1,2\n", "a,b\n")).a.dtype, "int64")
  end)

  it("gives a column the type that one file of all the rows would", function()
    for _, pair in ipairs {
      { "1.50", "x" },
      { "NA", "x" },
      { "true", "5" },
      { "9007199254740993", "0.5" },
    } do
      local paths = files("a,b\n" .. pair[1] .. ",0\n", "a,b\n" .. pair[2] .. ",0\n")
      same(contents(select(2, expect.warnings(T.read_csv, paths)))[1], { "a", pair })
    end
  end)

  it("has gaps where a file lacks a column, with a warning unless it is JSON", function()
    local paths = files("a,b\n1,x\n", "a,c\n2,3\n")
    local f = expect.warns(function()
      return T.read_csv(paths)
    end, paths[2], '"b"')
    local want = { { "a", { 1, 2 } }, { "b", { "x", false } }, { "c", { nan, 3 } } }
    same(contents(f), want)
    local objects = files('{"a":1,"b":"x"}', '{"a":2,"c":3}')
    local said, from_json = expect.warnings(T.read_jsonl, objects)
    same({ said, contents(from_json) }, { "", want })
    same(contents(T.read_jsonl(objects, { select = "c" })), { want[3] })
    same(contents(tables.joined(T.scan_jsonl(objects, { select = "b" }))), { want[2] })
  end)

  it("warns if the files were read with different decimal marks", function()
    expect.warns(function()
      T.read_csv(files("a\tb\n1,5\t1.234\n", "a\tb\n2\t2.345\n"))
    end, '"b"', "decimal")
  end)

  it("keeps the types of a scan's earlier files, or names the one that cannot", function()
    local text, numbers = "a,b\nx,0\n", "a,b\n1.50,0\n"
    same(contents(scan(files(text, numbers)))[1], { "a", { "x", "1.50" } })
    local paths = files(numbers, text)
    expect.raises(function()
      scan(paths)
    end, paths[2], '"a"', "types")
  end)

  it("is refused if it is not one of paths", function()
    expect.refusals({ path = files("a,b\n1,2\n")[1] }, {
      { "T.read_csv {}", "path" },
      { "T.read_csv {path, 1}", "each entry of path" },
      { "T.read_csv {path, '-'}", "standard input" },
      { "T.read_csv {path, '/no/such.csv'}", "/no/such.csv" },
      { "T.read_csv({path, path}, {select = 'c'})", '"c"' },
    })
  end)
end)
