local T = require "lutensor"
local expect = require "spec.support.expect"
local maths = require "spec.support.maths"
local same, raises = expect.same, expect.raises
local int64 = require("spec.support.dialect").int64

-- What numpy.result_type gives in NumPy 2.5, by kind and bytes. Rows and columns are in one order.
local NUMPY = {
  "b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8",
  "i1 i1 i2 i4 i8 i2 i4 i8 f8 f2 f4 f8",
  "i2 i2 i2 i4 i8 i2 i4 i8 f8 f4 f4 f8",
  "i4 i4 i4 i4 i8 i4 i4 i8 f8 f8 f8 f8",
  "i8 i8 i8 i8 i8 i8 i8 i8 f8 f8 f8 f8",
  "u1 i2 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8",
  "u2 i4 i4 i4 i8 u2 u2 u4 u8 f4 f4 f8",
  "u4 i8 i8 i8 i8 u4 u4 u4 u8 f8 f8 f8",
  "u8 f8 f8 f8 f8 u8 u8 u8 u8 f8 f8 f8",
  "f2 f2 f4 f8 f8 f2 f4 f8 f8 f2 f4 f8",
  "f4 f4 f4 f8 f8 f4 f4 f8 f8 f4 f4 f8",
  "f8 f8 f8 f8 f8 f8 f8 f8 f8 f8 f8 f8",
}

local function dtypes_in(row)
  local kinds, dtypes = { i = "int", u = "uint", f = "float" }, {}
  for kind, bytes in row:gmatch "(%a)(%d)" do
    dtypes[#dtypes + 1] = kinds[kind] and kinds[kind] .. 8 * bytes or "bool"
  end
  return dtypes
end

local function of(dtype, values)
  return T.tensor(values or { 1 }, { dtype = dtype })
end

local UINT64_MAX = of("int64", { -1 }):to "uint64"

describe("promotion", function()
  it("is NumPy's between tensors", function()
    local order = dtypes_in(NUMPY[1])
    for i, row in ipairs(NUMPY) do
      for j, want in ipairs(dtypes_in(row)) do
        same((of(order[i]) + of(order[j])).dtype, want)
      end
    end
  end)

  it("treats bfloat16 as float16, and the two as float32", function()
    for other, want in pairs { uint8 = "bfloat16", int16 = "float32", float16 = "float32" } do
      same((of "bfloat16" * of(other)).dtype, want)
    end
  end)

  it("lets a Lua number yield", function()
    same({ (of "int8" + 2).dtype, (of "int8" + 0.5).dtype }, { "int8", "float64" })
    same({ (of "bool" + 2).dtype, (of "float16" * 0.1).dtype }, { "int64", "float16" })
    same(of("uint8", { 150 }) / 300, { 0.5 })
    raises(function()
      return of "uint8" + 300
    end, "add", "uint8", "300")
  end)

  it("gives a Lua value for Lua values", function()
    same({ T.add(1, 2), T.gt(2, 1), T.bitwise_and(6, 3), T.pow(2, -1) }, { 3, true, 2, 0.5 })
  end)

  it("gives a 64-bit integer for 64-bit integers #int64", function()
    assert.is_true(T.add(int64(2 ^ 53) + 1, 2) == int64(2 ^ 53) + 3)
  end)

  it("compares integers exactly, whatever their range", function()
    same(of("uint8", { 0, 255 }):gt(-1), { true, true })
    same(of("int8"):eq(1e30), { false })
    local big = T.cat { of("uint64", { 2 ^ 62 }), UINT64_MAX, of("uint64", { 0 }) }
    local signed = of("int64", { 2 ^ 62, -1, 0 }) + of("int64", { 1, 0, 0 })
    same(
      { big:lt(signed), signed:lt(big), big:eq(signed) },
      { { true, false, false }, { false, true, false }, { false, false, true } }
    )
  end)
end)

describe("casts", function()
  it("wrap between integers, and saturate from floats", function()
    same(of("int32", { 300, -1 }):to "uint8", { 44, 255 })
    same(T.tensor({ 0 / 0, 1e30, -1e30, -2.7 }):to "int16", { 0, 32767, -32768, -2 })
    assert.is_true(T.tensor({ math.huge }):to "uint64" == UINT64_MAX)
  end)

  it("round every float16 back to itself, and halfway cases to even", function()
    local all = T.from_bytes(
      { 0x7c01 },
      T.range(0, 0x7c00, { dtype = "uint16" }):bytes(),
      { dtype = "float16" }
    )
    local wide = all:to "float64"
    same({ wide[2], wide[0x3c01], wide[-2], wide[-1] }, { 2 ^ -24, 1, 65504, math.huge })
    assert.is_true(wide:to "float16" == all)
    local low, high = wide[{ { 1, -3 } }], wide[{ { 2, -2 } }]
    local halfway, is_odd = (low + high) / 2, T.range(0, #low - 1):mod(2)
    assert.is_true(halfway:to "float16" == T.where(is_odd, high, low))
    assert.is_true((halfway * (1 + 2 ^ -40)):to "float16" == high)
  end)

  it("round to bfloat16 once", function()
    same(of("bfloat16", { 1 + 2 ^ -8, 1 + 2 ^ -8 + 2 ^ -40, 0 / 0 }), { 1, 1 + 2 ^ -7, 0 / 0 })
  end)
end)

describe("arithmetic at the edges", function()
  it("is defined for integers", function()
    local lowest = of("int64", { -2 ^ 63 })
    assert.is_true(lowest:idiv(-1) == lowest and lowest:abs() == lowest)
    same(
      { lowest % -1, of("int8", { -8 }):shift_right(100), of("int64"):shift_left(64) },
      { { 0 }, { -1 }, { 0 } }
    )
  end)

  it("refuses what integers cannot answer, before writing anything", function()
    local x = of("int32", { 6, 8 })
    raises(function()
      x:idiv_(of("int32", { 2, 0 }))
    end, "division by zero", "position 2")
    raises(function()
      x:pow_(-1)
    end, "negative power")
    raises(function()
      x:div_(2)
    end, "float64", "int32")
    same(x, { 6, 8 })
  end)

  it("follows libm for large arguments and special values", function()
    local inf, nan = math.huge, 0 / 0
    same(T.tensor({ 710, -710 }):sinh(), { maths.sinh(710), -maths.sinh(710) }, 1e-14)
    same(of("float32", { 89 }):cosh(), { maths.cosh(89) }, 1e-6)
    same(T.tensor({ 1.7e308 }):log1p(), { math.log(1.7e308) }, 1e-14)
    same(T.tensor({ inf, -inf, nan }):tanh(), { 1, -1, nan })
    same(T.tensor({ 800, -800 }):sigmoid(), { 1, 0 })
    same({ T.maximum({ nan, 1 }, { 1, nan }), T.relu { nan } }, { { nan, nan }, { nan } })
    same({ T.idiv(1, 0.1), T.mod(-1, inf), T.idiv(1, 0) }, { 9, inf, inf })
  end)
end)
