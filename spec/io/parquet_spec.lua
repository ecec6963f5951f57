local T = require "lutensor"
local binary = require "spec.support.binary"
local examples = require "spec.support.examples"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local tables = require "spec.support.tables"
local same, contents = expect.same, tables.contents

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
      { "T.read_parquet 'spec/fixtures/pyarrow_lists.parquet'", '"deep"', "nested", "select" },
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

local LISTS = "spec/fixtures/pyarrow_lists.parquet"
local nan = 0 / 0

describe("Parquet's", function()
  it("lists become lists and tokens", function()
    local options = { select = { "ints", "reals", "words", "pairs" } }
    local want = {
      { "ints", { { 1, 2 }, {}, {}, { 3 } } },
      { "reals", { { 0.5, nan }, {}, {}, { 2 } } },
      { "words", { { "a", "b" }, {}, {}, { "a long word of many bytes" } } },
      { "pairs", { { 1, 2 }, { 3, 4 }, { 5, 6 }, { 7, 8 } } },
    }
    same(contents(T.read_parquet(LISTS, options)), want)
    same(contents(tables.joined(T.scan_parquet(LISTS, tables.with(options, { rows = 3 })))), want)
  end)

  it("columns take the option types", function()
    local types = { id = "text", day = "time", pairs = "uint8" }
    local f = T.read_parquet(LISTS, { select = { "id", "day", "pairs" }, types = types })
    same(contents(f)[1][2], { "1152921504606846977", false, "1", "2" })
    same(
      { f.day[1], f.day[2] or false, f.day[4] },
      { "2024-02-29T00:00:00Z", false, "9999-12-31T00:00:00Z" }
    )
    same(f.pairs.dtype, "uint8")
    expect.refusals({ path = LISTS, flat = PATH }, {
      { "T.read_parquet(path, {select = 'reals', types = 'int32'})", '"reals"', "0.5" },
      { "T.read_parquet(path, {select = 'words', types = 'time'})", '"words"', "tokens" },
      { "T.read_parquet(flat, {select = 'gappy', types = 'int64'})", "a gap" },
      { "T.read_parquet(flat, {select = 'small', types = 'time'})", "T.time" },
      { "T.read_parquet(flat, {types = {nil_ = 'text'}})", '"nil_"' },
    })
  end)
end)

describe("write_parquet", function()
  it("keeps every kind of column, and any names, over several groups of rows", function()
    local path, rows = expect.file ".parquet", 130000
    local ids = T.range(rows, { dtype = "int64" })
    local words = T.text(ids % 1000)
    local f = T.frame {
      ['a"; DROP --'] = ids:to "uint32",
      flag = (ids % 2):eq(0),
      half = (ids % 8):to "float16",
      gappy = ids:to("float64"):masked_fill((ids % 3):eq(0), nan),
      bytes = T.where(ids:eq(rows), "\255", words),
      tokens = words:split "0",
      lists = T.batch_from_packed(ids, T.ones({ rows }, { dtype = "int64" })),
      at = T.time(ids, { unit = "us" }),
    }
    T.write_parquet(path, f)
    local back = T.read_parquet(path, { types = { at = "time" } })
    local sample = { 1, 3, 1000, 122880, 122881, rows }
    same({ #back, contents(back[T.tensor(sample)]) }, { rows, contents(f[T.tensor(sample)]) })
    for _, name in ipairs { "gappy", "bytes", "tokens" } do -- alone, it is read in parts
      local alone = T.read_parquet(path, { select = name })
      same(
        { #alone, contents(alone[T.tensor(sample)]) },
        { rows, contents(f:select(name)[T.tensor(sample)]) }
      )
    end
    T.write_parquet(path, f:head(0))
    same(T.read_parquet(path):columns(), f:columns())
  end)

  it("appends to standard output", function()
    local log = expect.file(".log", "before")
    local code = shell.quote "T.write_parquet('-', T.frame{a = {7}})"
    shell.start_line(("%s -e %s >> %s"):format(shell.quote(shell.command), code, log))()
    same(expect.read(log):sub(1, 10), "beforePAR1")
    same(T.read_parquet(expect.file(".parquet", expect.read(log):sub(7))).a, { 7 })
  end)

  it("refuses names that it could not keep", function()
    expect.refusals({ path = expect.file ".parquet" }, {
      { "T.write_parquet(path, T.frame{a = {1}, A = {2}})", "case" },
      { "T.write_parquet(path, T.frame{[''] = {1}})", "empty name" },
      { "T.write_parquet(path, T.frame{})", "a column" },
    })
  end)

  it("works after the other libraries with C++ in them have loaded", function()
    local code = "T.read_csv 'spec/fixtures/python.csv.xz' T.read_jsonl '/dev/null' "
      .. ("io.write(#T.read_parquet(%q, {select = 'ints'}))"):format(LISTS)
    same(shell.lutensor { "-e", code }, "4")
  end)
end)

it("a folder's key=value parts become columns", function()
  local folder = examples.new_folder()
  for k, part in ipairs {
    "year=9/city=S%C3%A3o",
    "year=10/city=07",
    "year=10/city=__HIVE_DEFAULT_PARTITION__",
  } do
    os.execute(("mkdir -p '%s/%s'"):format(folder, part))
    T.write_parquet(("%s/%s/part-0.parquet"):format(folder, part), T.frame { n = { k } })
  end
  for _, name in ipairs { "_SUCCESS", ".part.crc", "README.md" } do
    expect.write(folder .. "/" .. name, "not Parquet")
  end
  local want =
    { { "n", { 1, 2, 3 } }, { "year", { 9, 10, 10 } }, { "city", { "São", "07", false } } }
  same(contents(T.read_parquet(folder .. "/")), want)
  same(contents(tables.joined(T.scan_parquet(folder))), want)
  same(
    contents(T.read_parquet({ folder }, { select = "year", types = "text" }))[1][2],
    { "9", "10", "10" }
  )
  same(T.features.encoder({ T.features.ids "year" }):fit(folder):sizes().year, 2)
  os.execute(("mkdir '%s/_delta_log'"):format(folder))
  expect.refusals({ folder = folder }, { { "T.read_parquet(folder)", "Delta" } })
  examples.remove_folder(folder)
end)
