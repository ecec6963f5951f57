local T = require "lutensor"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local same, contents = expect.same, require("spec.support.tables").contents

teardown(expect.remove_files)

local ROWS = { { "id", { 1, 2 } }, { "word", { "one", "two" } } }

describe("a compressed file", function()
  local FIXTURES = { "python.csv.bz2", "python.csv.xz", "pyarrow.csv.zst", "python_one.zip" }
  for _, name in ipairs(FIXTURES) do
    local bytes = expect.read("spec/fixtures/" .. name)

    it("such as " .. name .. " is known by its content, from a pipe too", function()
      same(contents(T.read_csv(expect.file(".csv", bytes))), ROWS)
      local pipeline = [[cat spec/fixtures/%s | %s -e 'io.write(T.read_csv "-".word[2])']]
      same(shell.start_line(pipeline:format(name, shell.quote(shell.command)))(), "two")
    end)

    it("such as " .. name .. " is refused if it is cut short", function()
      local path = expect.file(".csv", bytes:sub(1, math.min(#bytes - 5, 90)))
      expect.refusals({ path = path }, { { "T.read_csv(path)", "cut short" } })
    end)
  end

  it("is written by its extension, with no time in it", function()
    local magic = { gz = "\31\139", bz2 = "BZh", xz = "\2537zXZ", zst = "\40\181\47\253" }
    local rows = T.frame { n = T.range(3e4), s = T.text(T.range(3e4) % 9) }
    for extension, start in pairs(magic) do
      local path = expect.file(".csv." .. extension)
      T.write_csv(path, rows)
      local bytes = expect.read(path)
      same(bytes:sub(1, #start), start)
      assert.is_true(T.read_csv(path).n == rows.n)
      if extension == "gz" then same(bytes:sub(5, 8), "\0\0\0\0") end
    end
  end)

  it("may be many gzip members, with names in their headers and zeros after them", function()
    local member = shell.start_line("gzip -c " .. expect.file(".csv", ("12,ab\n"):rep(9)))()
    local path = expect.file(".gz", (member .. member .. "\0"):rep(2e4))
    local f = T.read_csv(path, { header = false })
    same({ #f, f.c1:sum(), f.c2.levels }, { 36e4, 12 * 36e4, { "ab" } })
    for length = 3, #member - 1 do
      assert.is_false(pcall(T.read_csv, expect.file(".gz", member .. member:sub(1, length))))
    end
  end)

  it("may be empty", function()
    for _, extension in ipairs { "gz", "bz2", "xz", "zst" } do
      local path = expect.file(".jsonl." .. extension)
      T.write_jsonl(path, T.frame {})
      same(#T.read_jsonl(path), 0)
    end
  end)

  it("is refused if it is damaged, packed twice, or one of several", function()
    local gzip = shell.start_line "printf 'a\\n1\\n' | gzip"()
    local twice = shell.start_line "gzip < spec/fixtures/python.csv.xz"()
    local wrong_sum = gzip:sub(1, -9) .. "\0\0\0\0" .. gzip:sub(-4)
    expect.refusals({ twice = expect.file(".gz", twice), bad = expect.file(".gz", wrong_sum) }, {
      { "T.read_csv(bad)", "damaged" },
      { "T.read_csv(twice)", "twice" },
      { "T.read_csv 'spec/fixtures/python_two.zip'", "2 files", '"a.csv", "b.csv"' },
    })
  end)
end)
