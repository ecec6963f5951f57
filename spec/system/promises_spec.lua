-- What release 0.1 offered must keep working, and what it stored must keep opening. Add to these
-- lists at each release. Never take anything out of them.
local T = require "lutensor"
local catalog = require "lutensor.help.catalog"
local core = require "lutensor.core"
local examples = require "spec.support.examples"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local tables = require "lutensor.base.tables"
local F, same = T.features, expect.same

local function words_of(text)
  local words = {}
  for word in (text or ""):gmatch "[^,%s]+" do
    words[#words + 1] = word
  end
  return words
end

local function is_optional(parameter)
  return parameter:find "^%[" ~= nil or parameter == "..."
end

local function count_required(parameters)
  local count = 0
  for _, parameter in ipairs(parameters) do
    if not is_optional(parameter) then count = count + 1 end
  end
  return count
end

-- help_spec.lua holds the help's parameters and options to those that the functions accept.
describe("each name of 0.1", function()
  local entries, holders = {}, catalog.holders()
  for _, entry in ipairs(catalog.entries) do
    entries[entry.id] = entry
  end

  local function check_line(line)
    local prefix, name = line:match "^([%w.]+[.:])([%w_]+)"
    local holder = holders[prefix]
    local entry = assert(entries[prefix .. name], "it is gone from the help")
    assert(not holder or holder[name] ~= nil, "it is gone")
    assert(not line:find " method" or (core.methods[name] and T[name]), "it has lost a form")
    local released = words_of(line:match "%((.*)%)")
    assert(#(entry.parameters or {}) >= #released, "it takes fewer arguments")
    assert(count_required(entry.parameters or {}) <= count_required(released), "it needs more")
    local options = tables.places_of(entry.options)
    for _, key in ipairs(words_of(line:match "{(.*)}")) do
      assert(options[key], "it has lost the option " .. key)
    end
  end

  it("is still there, with its arguments and its options", function()
    local count = 0
    for line in expect.read("spec/fixtures/public_0.1.txt"):gmatch "\n([^\n]+)" do
      local ok, fault = pcall(check_line, line)
      assert(ok, ("%s: %s"):format(line, tostring(fault)))
      count = count + 1
    end
    same(count, 341)
  end)

  it("would be missed", function()
    for _, line in ipairs { "T.gone(x)", "T.sum(x) {gone}", "T.clone(x, y)", "T.add(a)" } do
      assert.is_false((pcall(check_line, line)))
    end
  end)
end)

describe("0.1's", function()
  it("properties, operators and report fields are still there", function()
    local fields = {
      [T.ones({ 1 }, { names = { "a" } })] = "shape strides dtype ndim names",
      [T.batch({ { 1 } }, { names = { "a" } })] = "shape dtype ndim names data mask dims sizes",
      [T.text { "a" }] = "dtype levels codes",
      [T.info()] = "isa blas threads",
      [T.memory()] = "live cached peak",
      [core.metatable] = "__add __sub __mul __div __mod __pow __unm __idiv __band __bor __bxor "
        .. "__shl __shr __bnot __eq __lt __le __len __concat __index __newindex __tostring",
    }
    for holder, names in pairs(fields) do
      for _, name in ipairs(words_of(names)) do
        assert(holder[name] ~= nil, name .. " is gone")
      end
    end
  end)

  -- Each call, with every word that it took in place of %q.
  for code, words in pairs {
    ["T.zeros({1}, {dtype = %q})"] = "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 "
      .. "float16 bfloat16 float32 float64",
    ["T.batch{{1}}:padded{side = %q}"] = "left right",
    ["T.batch{{1}}:truncate(1, {keep = %q})"] = "first last",
    ["T.searchsorted({1}, {1}, {side = %q})"] = "left right",
    ["T.index_of({1}, {1}, {unknown = %q})"] = "error zero",
    ["T.one_hot({1}, 1, {unknown = %q})"] = "error zero",
    ["T.multi_hot({1}, 1, {unknown = %q})"] = "error zero",
    ["T.segment_one_hot({1}, {1}, 1, {unknown = %q})"] = "error zero",
    ["T.batch_bucket_one_hot({1}, {{1}}, {nan = %q})"] = "error zero",
    ["T.bucketize({1}, {1}, {closed = %q})"] = "left right",
    ["F.numeric('a', {scale = %q})"] = "standard minmax none",
    ["F.numeric('a', {impute = %q})"] = "mean median",
    ["F.numeric('a', {transform = %q})"] = "log1p",
    ["F.one_hot('a', {unknown = %q})"] = "error zero slot",
    ["F.ids('a', {unknown = %q})"] = "error zero slot",
    ["F.multi_hot('a', {unknown = %q})"] = "error zero slot",
    ["F.buckets('a', {uniform = 2, unknown = %q})"] = "error zero slot",
  } do
    it("words are still taken by " .. code, function()
      for _, word in ipairs(words_of(words)) do
        examples.run(code:format(word), ".")
      end
    end)
  end

  it("flags, commands and variables still work", function()
    local folder = examples.new_folder()
    local spec, data = folder .. "/spec.lua", folder .. "/a.csv"
    local json, script = folder .. "/e.json", folder .. "/script.lua"
    expect.write(spec, "return F.encoder { F.one_hot 'a' }")
    expect.write(data, "a\nx\n")
    expect.write(script, "io.write('ran', ...)")
    local chosen = { LUTENSOR_THREADS = 7, LUTENSOR_ISA = "baseline" }
    for _, row in ipairs {
      { { "--help" }, "usage" },
      { { "--version" }, "lutensor" },
      { { "-e", "io.write(#T.eye(2))", "-eio.write(type(F))" }, "2table" },
      { { "--", script, "!" }, "ran!" },
      { { "-" }, "piped", input = "print 'piped'" },
      { { "-i", "-e", "x = 'kept'" }, "kept", input = "x" },
      { {}, "T.sum", input = "?sum" },
      { {}, "T.eigh", input = "??eigenvalues" },
      { {}, "ran", input = "%time x = 1\n%timeit x = 1\n%who\n%run " .. script },
      { { "describe", data }, "1 row" },
      { { "fit", spec, data, "-o", json }, "" },
      { { "merge", "-o", json, "--", json, json }, "" },
      { { "encode", json, data, "-o", folder .. "/x.npy" }, "" },
      { { "encode", json, data, "-o", folder .. "/x.npz" }, "" },
      { { "encode", json, data, "-o", folder .. "/x.safetensors" }, "" },
      { { "-e", "io.write(T.info().threads, T.info().isa)" }, "7baseline", env = chosen },
    } do
      local output, status = shell.lutensor(row[1], row)
      assert(status == 0 and output:find(row[2], 1, true), output)
      assert(not output:find "lutensor:", output)
    end
    examples.remove_folder(folder)
  end)
end)

-- The specs of each format check what these files hold.
describe("a stored file", function()
  for name, row in pairs {
    ["encoder_v1.json"] = { F.load, "4000089396" },
    ["vocab_v1.json"] = { F.load, "1482794183" },
    ["metadata_v1.npz"] = { T.load, "1212741963" },
    ["metadata_v1.safetensors"] = { T.load, "1455520885" },
    ["metadata_v2.npz"] = { T.load, "435395855" },
    ["metadata_v2.safetensors"] = { T.load, "1650713127" },
  } do
    it(name .. " is as it was first written, and opens", function()
      local path = "spec/fixtures/" .. name
      same(shell.start_line("cksum " .. path)():match "%d+", row[2])
      assert.truthy(row[1](path))
    end)
  end
end)
