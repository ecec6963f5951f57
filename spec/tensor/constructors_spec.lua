local T = require "lutensor"
local expect = require "spec.support.expect"
local same = expect.same
local int64 = require("spec.support.dialect").int64

describe("constructors", function()
  it("read nested lists, and choose their dtype", function()
    local function read(data)
      local x = T.tensor(data)
      return { x.dtype, x.shape }
    end
    same(read { { 1, 2 }, { 3, 4 } }, { "float64", { 2, 2 } })
    same(read { true, false }, { "bool", { 2 } })
    same(read { true, 2 }, { "float64", { 2 } })
    same(read { {}, {} }, { "float64", { 2, 0 } })
    same(read(3), { "float64", {} })
    same(read { T.ones({ 3 }, { dtype = "int8" }) }, { "int8", { 1, 3 } })
  end)

  it("read long lists, whatever comes late in them", function()
    local list = {}
    for i = 1, 3000 do
      list[i] = i
    end
    same({ T.tensor(list):sum(), T.tensor(list, { dtype = "int16" }):sum() }, { 4501500, 4501500 })
    list[2999] = "7"
    expect.refusals({ list = list }, { { "T.tensor(list)", "position 2999", '"7"' } })
  end)

  it("keep every bit of a 64-bit integer #int64", function()
    local list, large = T.range(3000):totable(), int64(2 ^ 60) + 1
    list[2999] = large
    assert.is_true(T.tensor(list)[2999] == large)
    assert.is_true(T.range(large - 1, large)[2] == large)
  end)

  it("take any 64-bit cdata for an integer #ffi", function()
    same(T.tensor({ 1, int64(2) }).dtype, "int64")
  end)

  it("take the shape first", function()
    same(T.from_data({ 2, 1 }, { 5, 6 }), { { 5 }, { 6 } })
    same({ T.zeros { 2 }, T.ones {}, T.full({ 2 }, true) }, { { 0, 0 }, 1, { true, true } })
    same(T.eye(2, { dtype = "int8" }), { { 1, 0 }, { 0, 1 } })
    same(T.from_bytes({ 2 }, "\1\0\0\1", { dtype = "uint16" }), { 1, 256 })
    same(T.from_bytes({ 1 }, "\7", { dtype = "bool" }):sum(), 1)
  end)

  it("give zeros in memory that was used before", function()
    T.ones({ 1e5 }):free()
    same(T.zeros({ 1e5 }):any(), false)
  end)

  it("fill from a function, in row-major order", function()
    local calls = 0
    local x = T.fill({ 2, 2 }, { names = { "a", "b" } })(function(i, j)
      calls = calls + 1
      return 100 * calls + 10 * i + j
    end)
    same({ x, x.names }, { { { 111, 212 }, { 321, 422 } }, { "a", "b" } })
    same(T.fill({ 2 }, T.isfinite).dtype, "bool")
  end)

  it("count as a numeric for does", function()
    local ranges = {
      { 1, 4, 1 },
      { 10, 4, -3 },
      { 0, 1, 0.25 },
      { 3, 1, 1 },
      { 0, 0.3, 0.1 },
      { 0, 0.6, 0.1 },
      { 0, 1, 0.01 },
    }
    for _, ends in ipairs(ranges) do
      local want = {}
      for value = ends[1], ends[2], ends[3] do
        want[#want + 1] = value
      end
      same(T.range(unpack(ends)), want, 1e-14)
      assert.is_false(T.range(unpack(ends)):gt(math.max(ends[1], ends[2])):any())
    end
    same(
      { T.linspace(0, 1, 3), T.linspace(2, 5, 1), T.linspace(0.1, 0.7, 7)[7] },
      { { 0, 0.5, 1 }, { 2 }, 0.7 }
    )
  end)

  it("say what is wrong, and what to write", function()
    local loop = {}
    loop[1] = loop
    expect.refusals({ loop = loop }, {
      { "T.zeros(2, 3)", "zeros: ", "T.zeros{2, 3}" },
      { "T.ones(4)", "T.ones{4}" },
      { "T.zeros(T.ones{2})", "zeros_like" },
      { "T.zeros{-1}", "negative" },
      { "T.zeros{2.5}", "whole number", "2.5" },
      { "T.zeros{2^32, 2^32}", "too many elements" },
      { "T.zeros{2^50}", "not enough memory" },
      { "T.zeros({2}, {dtpye = 'int8'})", 'did you mean "dtype"' },
      { "T.zeros({2}, {dtype = 'float'})", "float32" },
      { "T.zeros({2}, {names = {'a', 'b'}})", "2 names for 1 dims" },
      { "T.tensor{{1, 2}, {3}}", "row 2", "T.batch" },
      { "T.tensor{1, {2}}", "position 2" },
      { "T.tensor{[1] = 1, [3] = 3}", "nil" },
      { "T.tensor{a = 1}", '"a"' },
      { "T.tensor{1, 2, dtype = 'int8'}", '"dtype"' },
      { "T.tensor{[0] = 1, 2}", "key 0" },
      { "T.tensor(loop)", "holds itself" },
      { "T.tensor({1, 2.5}, {dtype = 'int32'})", "position 2", "2.5" },
      { "T.full({1}, 300, {dtype = 'uint8'})", "uint8", "300" },
      { "T.from_data({2, 2}, {1, 2, 3})", "needs 4", "has 3" },
      { "T.from_bytes({2}, 'abc')", "16 bytes" },
      { "T.fill({2}, function() return 'x' end)", "must return a number" },
      { "T.fill({2}, function() error 'mine' end)", "mine" },
      { "T.range(1, 2, 0)", "step" },
      { "T.range(1 / 0)", "finite" },
    })
  end)
end)
