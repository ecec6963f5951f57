local T = require "lutensor"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local same = expect.same

teardown(expect.remove_files)

local PATH = "spec/fixtures/pyarrow_types.parquet"
local FLAT = { "word", "small", "gappy", "flag", "bytes", "price", "at" }

it("without DuckDB, Parquet says how to install it", function()
  local output = shell.lutensor(
    { "-e", ("T.read_parquet %q"):format(PATH) },
    { env = { LUTENSOR_DUCKDB = "/none" } }
  )
  assert.matches("conda%-forge", output)
end)

local _, fault = pcall(T.read_parquet, PATH)
if fault:find "not found" and not os.getenv "LUTENSOR_SPEC_NEEDS_DUCKDB" then
  pending "Parquet, since DuckDB is not installed"
  return
end

describe("Parquet", function()
  it("gives each type as the manual says", function()
    local f, nan = T.read_parquet(PATH, { select = FLAT }), 0 / 0
    same(
      { f:columns(), f.small.dtype, f.flag.dtype, f.at.dtype },
      { FLAT, "int8", "bool", "int64" }
    )
    same({ f.gappy, f.price, f.at }, { { 1, nan, 3 }, { 1.25, nan, -3 }, { 1000, 2000, 3000 } })
    same(f.word:totable { missing = "?" }, { "b", "?", "a word of over twelve bytes" })
    same(f.bytes[1], "\0\255")
  end)

  it("scans, and takes any path as just a path", function()
    local parts = {}
    for f in
      T.scan_parquet(
        expect.file("'); --[*].parquet", expect.read(PATH)),
        { select = "small", rows = 2 }
      )
    do
      parts[#parts + 1] = f.small
    end
    same(parts, { { 1, 2 }, { 3 } })
  end)

  it("names what it cannot read", function()
    expect.refusals({ path = PATH, junk = expect.file(".parquet", "PAR1 junk PAR1") }, {
      { "T.read_parquet(path)", '"nested"', "select" },
      { "T.read_parquet(path, {select = {'huge'}})", '"huge"', "round" },
      { "T.read_parquet(path, {select = {'smal'}})", 'did you mean "small"' },
      {
        "T.read_parquet(path, {select = {'word', 'word'}})",
        'read_parquet: select lists "word" twice',
      },
      { "T.read_parquet(junk)", "Parquet" },
      { "T.read_parquet '/no/such.parquet'", "No such file" },
    })
  end)
end)
