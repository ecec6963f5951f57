local T = require "lutensor"
local binary = require "spec.support.binary"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local same = expect.same

teardown(expect.remove_files)

local PATH = "spec/fixtures/pyarrow_types.parquet"
local EDGES = "spec/fixtures/pyarrow_edges.parquet"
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

local function read_edge(name)
  return T.read_parquet(EDGES, { select = name }):column(name)
end

local function quiet(name)
  local said, column = expect.warnings(read_edge, name)
  same(said, "")
  return column
end

local function warned(name, text)
  return expect.warns(function()
    return read_edge(name)
  end, name, text)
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

  it("scans across the windows that it asks DuckDB for", function()
    local parts = {}
    for f in T.scan_parquet("spec/fixtures/pyarrow_long.parquet", { rows = 9000 }) do
      parts[#parts + 1] = f.n
    end
    assert(#parts == 4 and T.cat(parts) == T.range(30000))
    same(T.read_parquet(EDGES, { select = "file_row_number" }).file_row_number, { 7, 8, 9 })
  end)

  it("rounds decimals once, and keeps ids that a float would alter", function()
    same(quiet "fine", { 0.1, -98765432109876.543210987654321011, 1234.567890123456789012 })
    same(quiet "ids_small", { 1, 0 / 0, 2 ^ 60 })
    same(quiet("ids_long"):bytes(), binary.int(1, 2 ^ 21, 0, 2 ^ 31, 3, 0))
    same(quiet("ids_gappy"):totable { missing = "?" }, { "9007199254740993", "?", "3" })
    same(quiet("ids_huge"):totable(), { "1" .. ("0"):rep(36) .. "1", "-5", "3" })
  end)

  it("keeps such ids exact whatever their scale, unless an encoder needs numbers", function()
    same(quiet("ids_scaled"):bytes(), quiet("ids_long"):bytes())
    local steps = { T.features.numeric("ids_gappy", { scale = "none", impute = 0 }) }
    same(T.features.encoder(steps):fit(EDGES):transform(EDGES):flatten(), { 2 ^ 53, 0, 3 })
  end)

  it("gives no wrong decimal of over 38 digits", function()
    same(warned("digits_76", "38 digits"), { 1.5, -2.25, 0 / 0 })
    expect.refusals({ path = EDGES }, {
      { "T.read_parquet(path, {select = 'digits_40'})", '"digits_40"', "40 digits", "select" },
    })
  end)

  it("warns where a time loses digits, and only there", function()
    same(quiet "ns_whole", { 1, -2, 0 / 0 })
    same(warned("ns_cut", "nanoseconds"), { 1, 2, 3 })
    same(warned("ns_zoned", "nanoseconds"), { 1, 2, 3 })
    same(quiet "last_day", { 253402214400e6, 0 / 0, 86400e6 })
    same(warned("last_instant", "rounds")[1], 253402300800e6)
    expect.warns(function()
      for _ in T.scan_parquet(EDGES, { select = "ns_cut", rows = 1 }) do
        collectgarbage "step"
      end
    end, "nanoseconds")
  end)

  it("does not hang in a forked child that drops or goes on with a scan #ffi", function()
    local code = [[
      local ffi = require "ffi"
      ffi.cdef "int fork(void); int wait(int *); unsigned alarm(unsigned);"
      local frames = T.scan_parquet("spec/fixtures/pyarrow_long.parquet", { rows = 9000 })
      if ffi.C.fork() > 0 then os.exit(ffi.C.wait(nil) > 0) end
      ffi.C.alarm(20)
      io.write(select(2, pcall(frames)), " ")
      io.write(#T.read_parquet "spec/fixtures/pyarrow_long.parquet")]]
    local output = shell.lutensor({ "-e", code }, { env = { LUTENSOR_THREADS = 3 } })
    assert.matches("before a fork; open it again 30000$", output)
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
