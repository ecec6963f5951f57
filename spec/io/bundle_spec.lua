local T = require "lutensor"
local binary = require "spec.support.binary"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local same = expect.same

teardown(expect.remove_files)

local GRID = { { 1, 2, 3 }, { 4, 5, 6 } }

for _, extension in ipairs { ".npz", ".safetensors" } do
  describe(extension, function()
    it("opens version 1 of our metadata", function()
      local loaded = T.load("spec/fixtures/metadata_v1" .. extension)
      same(loaded, { x = { { 1, 2 }, { 3, 4 } }, b = { { 1, 2 }, {}, { 3 } } })
      same(
        { loaded.x.names, loaded.b.names, loaded.b.dims },
        { { "row", "*" }, { "time" }, { true } }
      )
    end)

    it("round-trips views, scalars, empty tensors, odd keys and any batch", function()
      local path = expect.file(extension)
      local given = {
        ['a/"é".npy'] = T.tensor(GRID, { dtype = "uint8" }):flip(2),
        scalar = T.tensor(true),
        empty = T.zeros { 0, 2 },
        boxes = T.batch { T.ones { 0, 3 }, T.ones { 2, 1 } },
        none = T.batch {},
      }
      T.save(path, given)
      for _, loaded in ipairs { T.load(path), T.load(path, { mmap = true }) } do
        same(loaded, given)
        for key, value in pairs(given) do
          assert.is_true(loaded[key] == value and loaded[key].dtype == value.dtype)
        end
      end
      T.save(path, {})
      same(T.load(path), {})
    end)

    it("refuses a newer version, and any cut file", function()
      local whole = expect.read("spec/fixtures/metadata_v1" .. extension)
      expect.raises(function()
        T.load(expect.file(extension, (whole:gsub('(lutensor\\?":)1', "%13"))))
      end, "version 3")
      for length = 0, #whole - 1, 7 do
        assert.is_false(pcall(T.load, expect.file(extension, whole:sub(1, length))))
      end
    end)

    it("leaves the old file whole when a write fails", function()
      local path = expect.file(extension, "old")
      local code = ("T.save(%q, {x = T.ones{1e6}})"):format(path)
      assert.matches(
        "cannot write",
        (shell.lutensor({ "-e", code }, { prefix = "trap '' XFSZ; ulimit -f 64;" }))
      )
      same(expect.read(path), "old")
    end)
  end)
end

describe("files that others wrote", function()
  it("load", function()
    same(T.load "spec/fixtures/numpy_deflated.npz", { grid = GRID, flag = true })
    same(T.load "spec/fixtures/safetensors_plain.safetensors", { grid = GRID })
  end)

  it("never give wrong numbers for a damaged byte", function()
    local whole = expect.read "spec/fixtures/numpy_deflated.npz"
    for at = 1, #whole do
      local path = expect.file(
        ".npz",
        whole:sub(1, at - 1) .. string.char((whole:byte(at) + 4) % 256) .. whole:sub(at + 1)
      )
      local ok, loaded = pcall(T.load, path)
      same(ok and loaded.grid or GRID, GRID)
    end
  end)

  it("may not have tensors that overlap, though an empty one may lie anywhere", function()
    local function with_second(begin, size)
      local entry = '"%s":{"dtype":"U8","shape":[%d],"data_offsets":[%d,%d]}'
      local first, second = entry:format("x", 3, 1, 4), entry:format("y", size, begin, begin + size)
      local header = "{" .. first .. "," .. second .. "}"
      return expect.file(".safetensors", binary.long(#header) .. header .. "\1\2\3\4\5\6\7\8")
    end
    same(T.load(with_second(0, 1)), { x = { 2, 3, 4 }, y = { 1 } })
    same(T.load(with_second(2, 0)).y, {})
    expect.refusals({ with_second = with_second }, {
      { "T.load(with_second(3, 2))", '"x" and "y" overlap' },
      { "T.load(with_second(0, 2), {mmap = true})", "overlap" },
    })
  end)

  it("are checked before they are believed", function()
    local function safetensors(entry)
      local header = '{"x":' .. entry .. "}"
      return expect.file(".safetensors", string.char(#header) .. ("\0"):rep(7) .. header .. "1234")
    end
    local flipped =
      expect.read("spec/fixtures/metadata_v1.npz"):gsub("\1%z\2%z\3%z\4%z", "\9\0\2\0\3\0\4\0")
    expect.refusals({ st = safetensors, file = expect.file, flipped = flipped }, {
      {
        [[T.load(st '{"dtype":"U8","shape":[9999999999],"data_offsets":[0,9999999999]}')]],
        "cut short",
      },
      { [[T.load(st '{"dtype":"F32","shape":[2],"data_offsets":[0,4]}')]], "offsets" },
      { [[T.load(st '{"dtype":"U8","shape":[-1],"data_offsets":[0,4]}')]], "negative" },
      { [[T.load(st '{"dtype":"F8_E5M2","shape":[4],"data_offsets":[0,4]}')]], "F8_E5M2" },
      { "T.load(file('.npz', flipped))", "CRC" },
      { "T.save(file '.npz', T.ones{1})", "table by name" },
      { "T.save(file '.npz', {b = T.batch{{1}}, ['b.data'] = 1})", '"b.data"' },
      { "T.save(file '.safetensors', {__metadata__ = 1})", "reserved" },
      { "T.save(file '.t7', {})", "extension" },
    })
  end)
end)
