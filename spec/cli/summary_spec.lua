local T = require "lutensor"
local expect = require "spec.support.expect"
local screen = require "spec.support.screen"
local shell = require "spec.support.shell"
local same = expect.same

teardown(expect.remove_files)

local function describe_file(path, width, input)
  return shell.lutensor({ "describe", path }, { env = { COLUMNS = width or 100 }, input = input })
end

local function saved(extension, value)
  local path = expect.file(extension)
  T.save(path, value)
  return path
end

describe("lutensor describe", function()
  local CSV = "size,kind,ok,none\n0,b,true,\n0,a,true,\n30,b,false,\n,,true,\n"

  it("summarises each column of a CSV file", function()
    same(screen.lines((describe_file("-", 100, CSV))), {
      "standard input: 4 rows and 4 columns",
      "column  dtype    missing  distinct  min  histogram   max  mean    std",
      "size    float64        1         2    0  █        ▄  30     10  14.14",
      "kind    text           1         2  b (2), a (1)",
      "ok      bool           0         2  true (3), false (1)",
      "none    float64        4         0",
      "",
    })
  end)

  it("fits any width, with long names and values escaped", function()
    local long = ("日本\27 "):rep(40)
    local path = expect.file(".csv", ("%s,b\n%s,-1e300\nx,inf\n"):format(long, long))
    for _, width in ipairs { 40, 80, 160 } do
      local output, status = describe_file(path, width)
      screen.expect_fit(output, width)
      same({ status, output:find "█" ~= nil }, { 0, true })
    end
  end)

  it("reads compressed and empty files", function()
    local path = expect.file ".csv.gz"
    shell.start_line(("printf %%s %s | gzip > %s"):format(shell.quote(CSV), shell.quote(path)))()
    assert.matches(": 4 rows and 4 columns\n", (describe_file(path)))
    assert.matches(": 0 rows and 0 columns\n$", (describe_file(expect.file(".csv", ""))))
    assert.matches(": 0 rows and 2 columns\n", (describe_file(expect.file(".csv", "a,b\n"))))
  end)

  it("shows a matrix by column, and a batch without its padding", function()
    local output = describe_file(saved(".npy", T.tensor { { 1, 5 }, { 3, 5 } }))
    assert.matches("float64 {2, 2}\n.*\nall .*\n1 +float64 +0 +2 +1 .* 3 +2 +1\n2 ", output)
    for _, extension in ipairs { ".npz", ".safetensors" } do
      local path = saved(extension, { b = T.batch { { 2, 4 }, { 6 } }, e = T.zeros { 0 }, s = 1 })
      assert.matches(
        ": 3 items\n.*\nb +batch of 2, float64 {1..2} +0 +3 +2 .* 6 +4 +1.633\ne ",
        (describe_file(path))
      )
    end
  end)

  it("walks a Torch7 table that holds itself", function()
    local function int(value)
      return string.char(value, 0, 0, 0)
    end
    local TABLE, STRING = int(3), int(2)
    local content = TABLE .. int(1) .. int(1) .. STRING .. int(2) .. "me" .. TABLE .. int(1)
    assert.matches(
      "\nme +table +the same as the file\n",
      (describe_file(expect.file(".t7", content)))
    )
  end)

  it("shows saved encoders and vocabularies", function()
    local path = expect.file ".json"
    T.vocab({ "a" }):save(path)
    same(describe_file(path), 'vocabulary of 2 ids\n  "<unk>"  "a"\n')
    T.features.encoder({ T.features.one_hot "k" }):fit(T.frame { k = { "a", "b" } }):save(path)
    assert.matches("^encoder .*one_hot +k +2: a, b\n$", (describe_file(path)))
  end)

  it("exits 1 with one line on a bad file, and 2 on misuse", function()
    for _, extension in ipairs { ".parquet", ".npy", ".json", "\n.t7" } do
      local output, status = describe_file(expect.file(extension, "nonsense"))
      same({ output:find "^lutensor: describe: [^\n]+\n$" ~= nil, status }, { true, 1 })
    end
    for _, words in ipairs { {}, { "a", "b" }, { "a", "-o", "b" } } do
      same(select(2, shell.lutensor { "describe", unpack(words) }), 2)
    end
  end)
end)

describe("lutensor describe", function()
  local function described(path, ...)
    return shell.lutensor({ "describe", path, ... }, { env = { COLUMNS = 100 } })
  end

  it("takes the reader's options", function()
    local path = expect.file(".txt", "note\n1:***:x\n2:5:y\nend\n")
    local output = described(
      path,
      "--sep",
      ":",
      "--skip=1",
      "--skip-end",
      "1",
      "--column_names",
      "a,b,c",
      "--missing",
      "***",
      "--select",
      "b,a",
      "--types",
      "a=time,b=float32",
      "--types",
      "a=text"
    )
    assert.matches("2 rows and 2 columns\n.*\nb +float32.*\na +text", output)
    assert.matches("4 rows and 1 column", (described(path, "--header", "false", "--sep", "\\t")))
    assert.matches("unknown option %-%-sepp", (described(path, "--sepp", ";")))
    assert.matches("%-%-skip needs a value", (described(path, "--skip")))
    assert.matches("skip must be", (described(path, "--skip", "two")))
  end)

  it("shows JSON lines with any kinds of column, and files with strings", function()
    local json = '[{"l":[1,2],"w":["a"],"t":"2024-01-02","format_version":1}]'
    local output, status = described(expect.file(".json", json), "--types", "t=time")
    assert(status == 0 and output:find "1 row and 4 columns", output)
    output, status = described("spec/fixtures/metadata_v2.npz", "--select", "words,note")
    assert(status == 0 and output:find "Zoë" and output:find "words +text", output)
  end)
end)
