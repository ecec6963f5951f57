local T = require "lutensor"
local catalog = require "lutensor.help.catalog"
local check = require "lutensor.base.check"
local examples = require "spec.support.examples"
local expect = require "spec.support.expect"
local help = require "lutensor.help"
local shell = require "spec.support.shell"
local signature = require "lutensor.help.signature"
local tables = require "lutensor.base.tables"
local same = expect.same

local PARQUET = "spec/fixtures/pyarrow_types.parquet"

local function lacks_duckdb(entry)
  if not entry.name:find "parquet" or os.getenv "LUTENSOR_SPEC_NEEDS_DUCKDB" then return false end
  return select(2, pcall(T.read_parquet, PARQUET)):find "not found"
end

-- An operation has one entry, whether as T.op, x:op or b:op.
local function key_of(prefix, name)
  return (prefix:gsub("^[xb]:", "T."):gsub("^b%.", "x.")) .. name
end

local function public_names()
  local holders, names = catalog.holders(), {}
  holders["c."] = getmetatable(T.text {}).__fields
  holders["w."] = getmetatable(T.text({}):tokens()).__fields
  holders["t."] = getmetatable(T.time {}).__fields
  for prefix, holder in pairs(holders) do
    for name in pairs(holder) do
      names[key_of(prefix, name)] = true
    end
  end
  for name in expect.read("src/bind/ops/queries.c"):gmatch 'strcmp%(key, "([%w_]+)"%)' do
    names["x." .. name] = true
  end
  return names
end

local function as_set(words)
  local set = {}
  for word in words:gmatch "%S+" do
    set[word] = true
  end
  return table.concat(tables.sorted_keys(set), " ")
end

local function signatures(subject)
  local ids = {}
  for id in ("\n\n" .. T.help(subject)):gmatch "\n\n([%w_.:]+)" do
    ids[#ids + 1] = id
  end
  return table.concat(ids, " ")
end

describe("the help's entries", function()
  it("are just the public names, once each", function()
    local unlisted = public_names()
    for _, entry in ipairs(catalog.entries) do
      local key = key_of(entry.prefix, entry.name)
      assert(unlisted[key], entry.id .. " is not public, or is listed twice")
      unlisted[key] = nil
      if entry.is_also_function then unlisted["T." .. entry.name] = nil end
    end
    assert(
      not next(unlisted),
      "there is no help for " .. table.concat(tables.sorted_keys(unlisted), " ")
    )
  end)

  it("each have a description, and an example that uses the name", function()
    for _, entry in ipairs(catalog.entries) do
      assert(entry.text:find "%.$", entry.id .. " has no description")
      local use = "[.:]" .. entry.name .. "%f[^%w_]"
      assert(table.concat(entry.example, "\n"):find(use), entry.id .. " is not in its example")
      for _, note in ipairs(entry.base and {} or entry.notes) do
        local is_used = signature.text(entry):find(note.name, #entry.id, true)
        assert(is_used, entry.id .. " has no " .. note.name)
      end
    end
  end)
end)

describe("the example of", function()
  local folder, checked_keys
  local check_options = check.options

  setup(function()
    folder = examples.new_folder()
    shell.start_line(("cp %s %s/example.parquet"):format(PARQUET, shell.quote(folder)))()
    -- A function in Lua declares its option keys only by checking them.
    check.options = function(name, options, known, ...)
      checked_keys[name] = checked_keys[name] or {}
      checked_keys[name][as_set(known)] = true
      return check_options(name, options, known, ...)
    end
  end)

  teardown(function()
    check.options = check_options
    examples.remove_folder(folder)
  end)

  for _, entry in ipairs(catalog.entries) do
    local test = lacks_duckdb(entry) and pending or it
    local code = table.concat(entry.example, "\n")
    test(
      entry.id .. " gives what it shows" .. (examples.needs_ffi(code) and " #ffi" or ""),
      function()
        checked_keys = {}
        examples.run(code, folder)
        -- These two have no options, but call the text column's method of the same name.
        if entry.id == "f:totable" or entry.id == "w:totable" then return end
        local keys = checked_keys[entry.name]
        assert(not keys or keys[as_set(table.concat(entry.options, " "))], "it has other options")
      end
    )
  end

  it("a wrong result fails", function()
    assert.has_error(function()
      examples.run("print(T.range(2), 3) --> {1, 2}, 4", folder)
    end)
  end)
end)

describe("T.help", function()
  it("gives the signature, description, options and example", function()
    local text = T.help "sum"
    assert.matches("T.sum(x, [dims], {keepdim =, skipnan =, empty =, out =})", text, 1, true)
    for _, part in ipairs { "x:sum(...)", "The total.", "Keep each", "print(x:sum()) --> 10" } do
      assert.matches(part, text, 1, true)
    end
  end)

  it("takes the forms that people type", function()
    for want, subjects in pairs {
      ["T.sum"] = { "sum", "T.sum", "x:sum", "b:sum", " T.sum() ", "weights:sum", T.sum },
      ["x:add_"] = { "add_", "T.add_", T.add_ },
      ["F.one_hot"] = { "F.one_hot", "features.one_hot", "T.features.one_hot", T.features.one_hot },
      ["T.one_hot"] = { "T.one_hot", "ids:one_hot" },
      ["T.plot.hist"] = { "hist", "plot.hist", "T.plot.hist" },
      ["e:fit"] = { "fit", "e:fit", "encoder.fit" },
      ["x.shape"] = { "shape", "x.shape" },
      ["T.features"] = { "F", "features", T.features },
      ["f:select"] = { "f:select", T.frame({}).select },
      ["T.select f:select"] = { "select", "rows:select" },
      ["T.save e:save v:save plot:save"] = { "save" },
      ["b.sizes e:sizes"] = { "sizes" },
    } do
      for _, subject in ipairs(subjects) do
        same(signatures(subject), want)
      end
    end
  end)

  it("finds every entry by its own name, and lists every family", function()
    for _, entry in ipairs(catalog.entries) do
      same(signatures(entry.id), entry.id)
      assert.matches(entry.id, signatures(entry.name), 1, true)
    end
    for _, family in ipairs(catalog.families) do
      assert.matches(family.name, T.help(), 1, true)
      assert.matches(family.entries[1].id, T.help(family.name), 1, true)
    end
  end)

  it("refuses what it does not know, and suggests the nearest", function()
    expect.refusals({ help = help }, {
      { "T.help 'T.sofmax'", 'no help for "sofmax"; did you mean "softmax"?' },
      { "T.help 'reduction'", 'did you mean "reductions"?' },
      { "T.help 'x:'", "no help for" },
      { "T.help(print)", "a function of lutensor" },
      { "T.help(3)", "not 3" },
      { "help.search ' '", "the word" },
      { "help.search()", "the word" },
    })
  end)

  it("is not loaded until it is used", function()
    local code = "io.write(tostring(package.loaded['lutensor.help.catalog']))"
    same(shell.lutensor { "-e", code }, "nil")
  end)
end)

describe("searching the help", function()
  it("gives a line for each hit, names first, in any case", function()
    assert.matches("^T.softmax [^\n]*\nT.log_softmax [^\n]*\nT.nn.", help.search "SoftMax")
    assert.matches("^T.eigh ", help.search " eigenvalues ")
    assert.matches("^T.median [^\n]*\nf:describe ", help.search "median")
    assert.matches("T.sum ", help.search "keepdim")
  end)

  it("matches whole words, or else the start of one", function()
    assert.matches("^T.sin [^\n]*$", help.search "sin")
    assert.matches("^T.cummax [^\n]*\nT.cummin [^\n]*$", help.search "cumm")
    assert.matches("T.eigh ", help.search "eigenvalue")
    assert.matches("^nothing", help.search "oftma")
  end)

  it("says what to write for another library's name", function()
    assert.matches("write T.stft", help.search "spectrogram")
    assert.matches("write f:group_by", help.search "groupby")
  end)

  it("takes the word as plain text", function()
    assert.matches("^T.mod [^\n]*$", help.search "a % b")
    same(help.search "[z", 'nothing in the help has "[z"')
  end)

  it("shows an in-place form only if its operation is no hit", function()
    assert.matches("^T.hypot [^\n]*$", help.search "hypot")
    assert.matches("^x:hypot_ [^\n]*$", help.search "hypot_")
  end)

  it("fits the terminal", function()
    local code = "print(require 'lutensor.help'.search 'e') print(T.help())"
    local output, status = shell.lutensor({ "-e", code }, { env = { COLUMNS = 40 } })
    same(status, 0)
    for line in output:gmatch "[^\n]+" do
      assert(#line <= 40, line)
    end
  end)
end)
