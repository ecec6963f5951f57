-- Strings, nested tables and chosen members, in files of tensors.
local T = require "lutensor"
local expect = require "spec.support.expect"
local sorted_keys = require("lutensor.base.tables").sorted_keys
local same = expect.same

teardown(expect.remove_files)

local function strings(column)
  return column:totable { missing = "" }
end

local function check_whole(loaded)
  same(sorted_keys(loaded), { "blob", "c.d", "layer", "note", "words" })
  same({ loaded.note, loaded.blob, strings(loaded.words) }, { "Zoë", "x\0", { "a", "", "bc" } })
  same({ loaded.layer.w, loaded.layer.w.names }, { { { 1, 2 } }, { "out", "in" } })
  same({ loaded.layer["a.b"].ids, loaded["c.d"] }, { { { 1 }, { 2, 3 } }, { 1, 2 } })
end

for _, extension in ipairs { ".npz", ".safetensors" } do
  local FIXTURE = "spec/fixtures/metadata_v2" .. extension

  describe(extension, function()
    it("holds strings, text and nested tables, in version 2", function()
      local path = expect.file(extension)
      check_whole(T.load(FIXTURE))
      T.save(path, T.load(FIXTURE))
      check_whole(T.load(path))
      T.save(path, { empty = "", bytes = "\255\0a", list = { "\255", "b" } })
      local loaded = T.load(path)
      same({ loaded.empty, loaded.bytes, strings(loaded.list) }, { "", "\255\0a", { "\255", "b" } })
    end)

    it("is still in version 1 if that can hold it", function()
      local path = expect.file(extension)
      T.save(path, T.load("spec/fixtures/metadata_v1" .. extension))
      assert.matches('lutensor\\?":1', expect.read(path))
      assert.is_nil(expect.read(path):find "nested")
    end)

    it("loads only the members that are chosen", function()
      same(sorted_keys(T.load(FIXTURE, { select = { "note", "c.d" } })), { "c.d", "note" })
      same(sorted_keys(T.load(FIXTURE, { select = "layer" }).layer), { "a.b", "w" })
      local part = T.load(FIXTURE, { select = "layer.a.b.ids", mmap = true })
      same({ sorted_keys(part.layer), part.layer["a.b"].ids }, { { "a.b" }, { { 1 }, { 2, 3 } } })
      same(T.load(FIXTURE, { select = {} }), {})
    end)

    it("refuses a clash, a cycle and an unknown member", function()
      local path = expect.file(extension, "old")
      expect.refusals({ path = path, fixture = FIXTURE }, {
        { "T.save(path, {a = {b = 1}, ['a.b'] = 2})", '"a.b"' },
        { "T.save(path, {a = {b = T.batch{{1}}}, ['a.b.data'] = 2})", '"a.b.data"' },
        { "T.save(path, {a = {[true] = 1}})", "each key" },
        { "local t = {} t.t = t T.save(path, t)", "16 deep" },
        { "T.save(path, {a = T.text{'x\\0'}})", "zero byte" },
        { "T.load(fixture, {select = 'notes'})", 'did you mean "note"' },
      })
      same(expect.read(path), "old")
    end)
  end)
end

it("NumPy's strings are read, and a pickle can be left out", function()
  local path = "spec/fixtures/numpy_strings.npz"
  local got = T.load(path, { select = { "x", "note", "words", "raw", "big", "grid" } })
  same({ got.x, got.note, strings(got.words) }, { { 0, 1 }, "Zoë 😀", { "a", "", "ccc" } })
  same({ strings(got.raw), strings(got.big) }, { { "ab", "\255" }, { "é" } })
  same({ strings(got.grid[1]), strings(got.grid[2]) }, { { "a", "bb" }, { "c", "d" } })
  expect.refusals({ path = path }, {
    { "T.load(path)", "objects", "pickled", "select" },
    { "T.load('spec/fixtures/numpy_v1_int16.npy', {select = 'a'})", "one tensor" },
  })
end)
