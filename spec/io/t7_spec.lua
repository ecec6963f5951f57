local T = require "lutensor"
local binary = require "spec.support.binary"
local expect = require "spec.support.expect"
local same = expect.same

teardown(expect.remove_files)

local int, long, double = binary.int, binary.long, binary.double
local object, text = binary.t7_object, binary.t7_text

local STORAGE = object(3, "torch.DoubleStorage", long(6) .. double(1, 2, 3, 4, 5, 6))

local function tensor(layout, storage)
  return object(2, "torch.DoubleTensor", layout .. (storage or STORAGE))
end

local function file(content)
  return expect.file(".t7", content)
end

describe(".t7", function()
  it("loads a strided tensor, and rank 0 as an empty one", function()
    same(T.load(file(tensor(int(2) .. long(2, 2, 1, 3, 2)))), { { 2, 5 }, { 3, 6 } })
    same(T.load(file(tensor(int(0) .. long(1), int(0)))).shape, { 0 })
  end)

  it("loads tables, with shared values and cycles", function()
    local pairs_of = int(2) .. text "self" .. int(3, 1) .. int(1) .. double(1) .. int(5, 1)
    local loaded = T.load(file(int(3, 1, 2) .. pairs_of))
    assert.is_true(rawequal(loaded.self, loaded) and loaded[1])
  end)

  it("loads a file whose longs have 4 bytes, and says so", function()
    local longs = object(3, "torch.LongStorage", int(3, 7, -8, 9))
    local doubles = object(3, "torch.DoubleStorage", int(2) .. double(5, 6))
    for content, want in pairs {
      [tensor(int(1, 2, 1, 1), doubles)] = { 5, 6 },
      [object(2, "torch.LongTensor", int(1, 2, 1, 2) .. longs)] = { -8, 9 },
    } do
      local said, loaded = expect.warnings(T.load, file(content))
      assert.matches("4-byte longs", said, 1, true)
      same(loaded, want)
    end
  end)

  it("refuses code, classes, and sizes that the file cannot back", function()
    local deep = {}
    for k = 1, 500 do
      deep[k] = int(3, k, 1, 5, 1)
    end
    expect.refusals({
      code = file(int(8, 1) .. text "\27LJ"),
      class = file(object(1, "nn.Linear", "")),
      outside = file(tensor(int(1) .. long(4, 2, 1))),
      huge = file(object(1, "torch.DoubleStorage", long(2 ^ 60))),
      deep = file(table.concat(deep)),
    }, {
      { "T.load(code)", "function" },
      { "T.load(class)", "nn.Linear" },
      { "T.load(outside)", "outside its storage" },
      { "T.load(huge)", "cut short" },
      { "T.load(deep)", "nested" },
    })
  end)
end)
