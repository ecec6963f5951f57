-- The functions that take settings or sizes, and no tensor.
local T = require "lutensor"
local expect = require "spec.support.expect"
local same = expect.same

describe("T.dtype_info", function()
  it("gives the limits of IEEE 754 and of two's complement", function()
    local function facts(dtype)
      local info = T.dtype_info(dtype)
      return { info.bytes, info.min, info.max, info.eps }
    end
    same(facts "int16", { 2, -32768, 32767 })
    same(facts "uint8", { 1, 0, 255 })
    same(facts "float16", { 2, -65504, 65504, 0.0009765625 })
    same(T.dtype_info("float64").max, 1.7976931348623157e308)
    expect.refusals({}, { { "T.dtype_info 'flaot32'", "flaot32" } })
  end)
end)

describe("T.hann", function()
  it("is periodic, so windows that half overlap add up to 1", function()
    local window = T.hann(8)
    same(window + window:roll(4, 1), T.ones({ 8 }):totable(), 1e-15)
    same(window[1], 0)
    same(T.hann(1), { 1 })
  end)
end)

describe("T.set_print", function()
  local earlier
  before_each(function()
    earlier = T.set_print {}
  end)
  after_each(function()
    T.set_print(earlier)
  end)

  it("sets the digits", function()
    T.set_print { digits = 7 }
    assert.matches("3.1415927$", tostring(T.tensor { math.pi }))
  end)

  it("shows all the elements up to its count, and not beyond", function()
    T.set_print { elements = 300 }
    assert.matches(" 150%s", tostring(T.range(300)))
    assert.not_matches(" 1500%s", tostring(T.range(3000)))
  end)

  it("changes nothing if a setting is wrong", function()
    expect.refusals({}, { { "T.set_print{digits = 2, elements = 0}", "elements" } })
    same(T.set_print({}).digits, 4)
  end)
end)
