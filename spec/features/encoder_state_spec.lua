-- Updating, merging and saving encoders, and the commands that do so.
local T = require "lutensor"
local dialect = require "spec.support.dialect"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local F, same = T.features, expect.same

teardown(expect.remove_files)

local SPEC = [[return F.encoder {
  F.numeric("x", { impute = "median" }),
  F.one_hot({ "word", "n" }, { min_count = 3, unknown = "zero" }),
  F.buckets("x", { quantiles = 4 }),
  F.buckets("n", { uniform = 3 }),
  F.multi_hot("word", { split = "1" }),
  F.hashed("word", { size = 4 }),
}]]

local function fresh()
  return assert(dialect.compile(SPEC, "=spec", { F = F }))()
end

local function sample(count)
  T.seed(3)
  local words = T.randint({ count }, 1, count / 2):totable()
  for i, number in ipairs(words) do
    words[i] = "w" .. number
  end
  local x = (T.randn { count } + 1e6):masked_fill(T.range(count):le(10), 0 / 0)
  return T.frame { word = words, x = x, n = T.randint({ count }, 1, 9) }
end

local function reloaded(e, options)
  local path = expect.file ".json"
  e:save(path, options)
  return F.load(path)
end

describe("fitting in parts", function()
  local rows, shards = sample(200), {}
  for i, range in ipairs { { 1, 10 }, { 1, 0 }, { 11, 120 }, { 121, 200 } } do
    shards[i] = rows[{ range }] -- the first has no x, and the second no rows
  end

  it("gives one fit on all of it, by update, by merge, and through files", function()
    local whole, updated, merged = fresh():fit(rows), fresh(), fresh()
    for i, shard in ipairs(shards) do
      updated:update(shard)
      merged = reloaded(merged:merge(reloaded(fresh():fit(shards[#shards + 1 - i] or shard))))
    end
    for _, e in ipairs { updated, merged } do
      same(e:feature_names(), whole:feature_names())
      same(e:transform(rows), whole:transform(rows), 1e-6)
    end
  end)

  it("changes nothing when it fails, and nothing in the other encoder", function()
    local e, other = fresh():fit(rows), fresh():fit(shards[3])
    local before, others = e:transform(rows), other:feature_names()
    for _, method in ipairs { "fit", "update" } do
      local parts = { shards[3], rows:select "x" }
      assert.is_false(pcall(e[method], e, function()
        return table.remove(parts, 1)
      end))
    end
    assert(e:transform(rows) == before)
    e:merge(other):merge(e)
    same(other:feature_names(), others)
    assert(e:fit(rows):transform(rows) == before)
  end)

  it("keeps quantiles exact up to 65,536 values, and within 0.1% in rank beyond", function()
    local function shares(x, parts)
      local e = F.encoder { F.buckets("x", { quantiles = 8 }) }
      for _, part in ipairs(x:split(#x / parts)) do
        e:merge(F.encoder({ F.buckets("x", { quantiles = 8 }) }):fit(T.frame { x = part }))
      end
      return e:transform(T.frame { x = x }):sum(1):cumsum() / #x
    end
    same(shares(T.range(65536), 4), T.range(8) / 8)
    T.seed(4)
    for _, x in ipairs { T.range(6e5), T.randn({ 6e5 }):exp() } do
      same(shares(x, 12), T.range(8) / 8, 1e-3)
    end
  end)

  it("refuses unlike encoders", function()
    local function on(step, content, options)
      return F.encoder({ step }):fit(T.read_csv(expect.file(".csv", content), options))
    end
    local values = {
      F = F,
      e = on(F.one_hot "a", "a\nx\n"),
      numbers = on(F.one_hot "a", "a\n1\n"),
      cut = on(F.one_hot("a", { min_count = 2 }), "a\nx\n"),
      dashes = on(F.one_hot "a", "a\nx\n", { missing = "-" }),
      bare = reloaded(on(F.one_hot "a", "a\nx\n"), { state = false }),
    }
    expect.refusals(values, {
      { "e:merge(numbers)", 'column "a"', "text", "numbers", "types" },
      { "e:merge(cut)", '"a"', "min_count = 2", "same steps" },
      { "e:merge(dashes)", "missing", '"-"' },
      { "e:merge(bare)", "state = false" },
      { "bare:update(T.frame { a = { 'x' } })", "state = false" },
      { "e:merge(F.encoder { F.one_hot 'a' })", "not fitted" },
      { "e:merge(3)", "an encoder" },
    })
  end)
end)

describe("a saved encoder", function()
  it("keeps every bit, with or without its state", function()
    local rows = sample(50):with("word", T.text { "\255", "a\0", [50] = '"' })
    rows = rows:with("n", rows.n:to("float32"):masked_fill(rows.n:eq(1), math.huge))
    local e = fresh():fit(rows)
    for _, state in ipairs { true, false } do
      local loaded = reloaded(e, { state = state })
      same(loaded:feature_names(), e:feature_names())
      same(
        loaded:transform(rows, { dtype = "float64" }):bytes(),
        e:transform(rows, { dtype = "float64" }):bytes()
      )
    end
  end)

  it("keeps lists that are written in slices, in JSON that reads the same as a whole", function()
    local words =
      T.cat { T.paste { 'a "[\t\n', T.range(40000) }, T.text { "\255", '{"long_list":1}' } }
    local rows = T.frame { word = words, y = T.range(#words) / 7 }
    local e = F.encoder({ F.one_hot "word", F.target("word", { label = "y" }) }):fit(rows)
    local path, want = expect.file ".json", e:transform(rows, { sparse = true })
    e:save(path)
    local text = expect.read(path)
    local on_one_line = expect.file(".json", (text:gsub("[\t\n]", "")))
    for _, loaded in ipairs { F.load(path), F.load(on_one_line) } do
      local got = loaded:transform(rows, { sparse = true })
      assert(got.indices == want.indices and got.data == want.data)
      same(loaded:merge(e):sizes(), { word = #words + 1 })
    end
    for _, damaged in ipairs {
      text:sub(1, 1500000),
      (text:gsub(",\n", ",\n1,", 1)),
      (text:gsub("\n]", "\n", 1)),
    } do
      expect.raises(function()
        F.load(expect.file(".json", damaged))
      end, "load", "a long list is damaged")
    end
  end)

  it("of version 1 still loads, reads its files, and merges", function()
    local e = F.load "spec/fixtures/encoder_v1.json"
    same(
      e:transform(expect.file(".csv", "3,0;b;b|a\n-;-;-\n")),
      { { 1, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1 }, { 0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0 } }
    )
    same(e:merge(F.load "spec/fixtures/encoder_v1.json"):sizes(), { n = 4, c = 4, tags = 3 })
  end)

  -- It was fitted on three rows: n is 1, 3 and a gap; c is a, b and a; and tags are "ab|cd", "ab"
  -- and a gap.
  it("of version 2 still loads, derives its columns, and merges", function()
    local e = F.load "spec/fixtures/encoder_v2.json"
    local record = { c = "a", tags = "cd", at = "02/05/2024 06:00" }
    local want = { 0, 1, 0, 1, 0, 5, 2, 0, 1, -1, 1, 0, 1 }
    same(e:transform_row(record), want, 1e-7)
    want[7], want[10] = 4, -0.5 -- the count doubles, and the quartiles move apart
    same(e:merge(F.load "spec/fixtures/encoder_v2.json"):transform_row(record), want, 1e-7)
  end)

  it("is of version 1 unless it uses something that 0.1 lacks", function()
    local function version_of(step, options)
      local path = expect.file ".json"
      F.encoder({ step }, options):fit(T.frame { a = { 1, 2 }, b = { 1, 1 } }):save(path)
      return tonumber(expect.read(path):match '"format_version":(%d+)')
    end
    local function unused(r)
      return { other = r.a }
    end
    same(
      version_of(F.numeric("a", { indicator = false }), { derive = unused, csv = { sep = ";" } }),
      1
    )
    for _, step in ipairs {
      F.count "a",
      F.numeric("a", { scale = "robust" }),
      F.numeric("a", { by = "b" }),
      F.numeric("a", { indicator = true }),
      F.ids("a", { categories = { 1, 2 } }),
    } do
      same(version_of(step), 2)
    end
    same(version_of(F.numeric "other", { derive = unused }), 2)
    same(version_of(F.numeric "a", { csv = { skip_end = 1 } }), 2)
  end)

  local function check_damage(text)
    local path, record = expect.file ".json", { n = 1, c = "a", tags = "a" }
    for from, to in text:gmatch "():[^,}]*()" do
      for _, junk in ipairs { ":null", ":-1", ':"x"', ":[[]]", ":1e300" } do
        expect.write(path, text:sub(1, from - 1) .. junk .. text:sub(to))
        local ok, fault = pcall(function()
          local e = F.load(path)
          return tostring(e),
            e:inverse(e:transform_row(record)),
            e:feature_names(),
            e:merge(e):sizes()
        end)
        assert(ok or not (fault:find "attempt to" or fault:find "bad argument"), fault)
      end
    end
  end

  it("is refused if it is newer, or damaged anywhere", function()
    local text = expect.read "spec/fixtures/encoder_v1.json"
    expect.raises(function()
      F.load(expect.file(".json", (text:gsub('"format_version":1', '"format_version":3'))))
    end, "format_version 3", "upgrade")
    check_damage(text)
    check_damage(expect.read "spec/fixtures/encoder_v2.json")
  end)
end)

describe("the commands", function()
  local rows, spec, files = sample(200), nil, {}

  setup(function()
    spec, files = expect.file(".lua", SPEC), { expect.file ".csv", expect.file ".csv.gz" }
    T.write_csv(files[1], rows[{ { 1, 80 } }])
    T.write_csv(files[2], rows[{ { 81, -1 } }])
  end)

  it("fit, merge and encode several files, in silence", function()
    local one, two, both = expect.file ".json", expect.file ".json", expect.file ".json"
    same({ shell.lutensor { "fit", spec, files[1], "-o", one } }, { "", 0 })
    same({ shell.lutensor { "fit", "-o", two, spec, files[2] } }, { "", 0 })
    same({ shell.lutensor { "merge", one, two, "-o", one } }, { "", 0 })
    same({ shell.lutensor { "fit", spec, files[1], files[2], "-o", both } }, { "", 0 })
    local want = fresh():fit(rows):transform(rows)
    same(F.load(both):transform(rows), want, 1e-6)
    for _, extension in ipairs { ".npy", ".npz", ".safetensors" } do
      local out = expect.file(extension)
      same({ shell.lutensor { "encode", one, files[1], files[2], "-o", out } }, { "", 0 })
      same(T.load(out), extension == ".npy" and want or { x = want }, 1e-6)
    end
  end)

  it("fail with a status, and leave the old output and nothing else", function()
    local encoder, folder = expect.file ".json", expect.file ".d"
    fresh():fit(rows):save(encoder)
    shell.start_line(("mkdir %s && echo old > %s/x.npy"):format(folder, folder))()
    local bad = expect.file(".csv", "word,n,x\nw1,1,heavy\n")
    local output, status =
      shell.lutensor { "encode", encoder, files[1], bad, "-o", folder .. "/x.npy" }
    same({ output:match 'line 2, column "x"', status }, { 'line 2, column "x"', 1 })
    same(select(2, shell.lutensor { "fit", spec, files[1], bad, "-o", folder .. "/e.json" }), 1)
    same(
      shell.start_line(("ls -A %s; cat %s/x.npy; rm -r %s"):format(folder, folder, folder))(),
      "x.npy\nold\n"
    )
    for _, misuse in ipairs {
      { "fit", spec, files[1] },
      { "fit", spec, files[1], "-o", files[1] },
      { "merge", "-x" },
      { "encode", encoder, "-o", "x.npy" },
    } do
      same(select(2, shell.lutensor(misuse)), 2)
    end
  end)
end)

it("an encoder is fitted and runs with the same bits on every instruction set #once", function()
  local code = [[
    T.seed(1)
    local f = T.frame { v = T.range(5000) / 3000 .. T.rand { 5000 } * 1e6 .. { 1e308 } }
    local steps = {
      F.numeric("v", { transform = "log1p", impute = "median" }),
      F.numeric("v", { transform = "log1p", scale = "none" }),
      F.buckets("v", { quantiles = 5 }),
      F.cyclic("small", { period = 0.7 }),
      F.target("bucket", { label = "small" }),
    }
    local NAMES = "sqrt rsqrt exp expm1 log log1p log2 log10 sin cos tan asin acos atan sinh "
      .. "cosh tanh erf sigmoid pow atan2 hypot mod idiv"
    local function derive(r)
      local small = r.v:minimum(1e9) % 0.997 + 0.001
      local columns = { small = small, bucket = (small * 9):floor() }
      for name in NAMES:gmatch "%S+" do
        local is_binary = ("pow atan2 hypot mod idiv"):find("%f[%w]" .. name .. "%f[%W]")
        columns[name] = is_binary and T[name](small * 50, small + 0.3) or T[name](small)
      end
      return columns
    end
    for name in NAMES:gmatch "%S+" do
      table.insert(steps, F.numeric(name, { scale = "none" }))
    end
    local e = F.encoder(steps, { derive = derive })
    local x = e:fit_transform(f, { dtype = "float64" })
    assert(math.abs(x[{ -1, 2 }] - math.log(1e308)) < 1e-12)
    e:save "-"
    io.write(x:bytes())]]
  local want = { shell.lutensor({ "-e", code }, { env = { LUTENSOR_ISA = "baseline" } }) }
  same(want[2], 0)
  for _, isa in ipairs { "avx2", "avx512" } do
    assert(shell.lutensor({ "-e", code }, { env = { LUTENSOR_ISA = isa } }) == want[1], isa)
  end
end)
