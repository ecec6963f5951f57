-- The routes that only large tensors take, and those that only small ones do.
local T = require "lutensor"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local same = expect.same

local NAN = 0 / 0

before_each(function()
  T.seed(1)
end)

describe("a long sort", function()
  local N = 150001

  -- Positions that are a permutation, in which values never fall and ties keep their order, are the
  -- stable order.
  local function check_sorted(x, descending)
    local order = x:argsort { descending = descending }
    assert(order:bincount(#x):eq(1):all())
    local sorted = x[order]
    local a, b = sorted[{ { 1, -2 } }], sorted[{ { 2, -1 } }]
    local tied = a:eq(b):logical_or(a:isnan():logical_and(b:isnan()))
    local comes_before = descending and T.gt or T.lt
    local rises = comes_before(a, b):logical_or(b:isnan():logical_and(a:eq(a)))
    assert(T.where(tied, order:diff():gt(0), rises):all())
    assert(x:sort({ descending = descending }):bytes() == sorted:bytes())
    assert(x:topk(70, { largest = descending }):bytes() == sorted[{ { 1, 70 } }]:bytes())
  end

  it("is stable, with NaN last and both zeros kept, however the values are spread", function()
    local special = T.tensor { 0, -0.0, NAN, -NAN, math.huge, -math.huge, 1e-310 }
    for k, x in ipairs {
      T.randn { N },
      T.randn({ N }):mul(30):exp(),
      T.rand { N } * 1e-9 + T.range(N):eq(5):to "float64" * 1e30 + 1,
      T.range(N):flip(1),
      T.full({ N }, 3),
      T.rand({ N }):clamp(0, 0.01),
      T.randn({ N }):relu(),
      T.where(T.rand({ N }):lt(0.5), special[T.randint({ N }, 1, #special)], T.randn { N }),
    } do
      check_sorted(x, k % 2 == 0)
      check_sorted(x:to "float32", k % 2 == 1)
    end
    for _, dtype in ipairs { "int64", "uint64", "int8" } do
      check_sorted(
        (T.randint({ N }, -2 ^ 31, 2 ^ 31) * 2 ^ 31):add(T.range(N, { dtype = "int64" })):to(dtype),
        dtype ~= "int64"
      )
    end
  end)
end)

describe("work that once grew with the square of its size #once", function()
  -- Each takes a fraction of a second. The limit on processor time is only there to end a failure.
  local function run(code)
    return { shell.lutensor({ "-e", code }, { prefix = "ulimit -t 20;" }) }
  end

  it("sorts data with a very common value in little memory", function()
    local code = [[
      for _, x in ipairs { T.rand { 3e5 }:clamp(0, 0.5), -T.randn { 3e5 }:relu() } do
        assert(x:sort()[-1] == x:max() and x[x:argsort()[1] ] == x:min())
      end
      io.write(tostring(T.memory().peak < 4e7))]]
    same(run(code), { "true", 0 })
  end)

  it("looks up evenly spaced keys, whatever their stride", function()
    local code = [[
      for _, stride in ipairs { 102334155, 1134903170, 2 ^ 32 } do
        local keys = T.range(5e5, { dtype = "int64" }) * stride
        assert(keys:index_of(keys) == T.range(5e5))
      end]]
    same(run(code), { "", 0 })
  end)
end)

describe("a large tensor", function()
  it("is transposed by tiles, in any size of element", function()
    for _, dtype in ipairs { "uint8", "int16", "float32", "int64" } do
      for _, shape in ipairs { { 1, 203, 197 }, { 3, 130, 101 } } do
        local flat = T.randint({ shape[1] * shape[2] * shape[3] }, 0, 100, { dtype = dtype })
        local x, places = flat:reshape(shape), T.range(#flat):reshape(shape)
        for _, order in ipairs { { 1, 3, 2 }, { 3, 2, 1 } } do
          local want = flat[T.tensor(places:permute(order):totable())]
          assert(x:permute(order):contiguous() == want and x:permute(order) + 1 == want + 1)
        end
      end
    end
  end)

  it("is written past the cache by a transpose, a gather, a line function and a chain", function()
    local x = T.range(2048 * 1040):reshape { 2048, 1040 }
    local rows, columns = T.range(0, 2047):unsqueeze(2), T.range(1040)
    assert(x:transpose():contiguous() == columns:unsqueeze(2) + rows:flatten() * 1040)
    assert(T.embedding(x, T.range(2048):flip(1), { padding = 1 }) == (x:flip(1) * rows:lt(2047)))
    assert(x:cumsum() == rows * 1040 * columns + columns * (columns + 1) / 2)
    assert(T.fuse(function(v)
      return (v - columns) / 1040
    end)(x) == rows:expand(x.shape))
  end)

  it("is folded in several streams", function()
    for _, n in ipairs { 2 ^ 16, 300007 } do
      local x = T.range(n, { dtype = "float32" })
      same(
        { x:to("float64"):sum(), x:mean(), x:argmax(), x:flip(1):contiguous():argmin() },
        { n * (n + 1) / 2, (n + 1) / 2, n, n }
      )
      same(T.stack({ x, -x, x * 0 }, 2):argmax(1), { n, 1, 1 })
    end
  end)
end)

it("exp is within two units in the last place, down to subnormals and up to overflow", function()
  for dtype, format in pairs {
    float32 = { from = -104, to = 88.7, fraction_bits = 23, least = 2 ^ -149 },
    float64 = { from = -745, to = 709.7, fraction_bits = 52, least = 2 ^ -1074 },
  } do
    local x = T.linspace(format.from, format.to, 20001):to(dtype)
    local want = x:to("float64"):map(math.exp)
    local unit = T.pow(2, want:log2():floor() - format.fraction_bits):maximum(format.least)
    assert(((x:exp() - want):abs() / unit):max() < 2)
    same(
      T.tensor({ NAN, math.huge, -math.huge, 800, -800 }, { dtype = dtype }):exp(),
      { NAN, math.huge, 0, math.huge, 0 }
    )
  end
end)

describe("elements, in a loop that is compiled", function()
  it("are read and written as the C core does", function()
    for _, dtype in ipairs { "int8", "uint32", "int64", "float16", "float32", "float64" } do
      local x, total = T.zeros({ 400 }, { dtype = dtype })[{ { step = -2 } }], 0
      for i = 1, #x do
        x[i] = i % 100
        total = total + x[i] + x[-1]
      end
      same({ total, x:totable()[199], x:sum() }, { 9900, 99, dtype == "float16" and 9904 or 9900 })
    end
  end)

  it("are refused as the C core refuses them", function()
    local freed = T.ones { 2 }
    freed:free()
    expect.refusals({ x = T.zeros({ 3 }, { dtype = "uint8" }), freed = freed }, {
      { "x[1] = 256", "uint8" },
      { "x[1] = 0.5", "uint8" },
      { "x[4] = 1", "4" },
      { "x[1.5]", "1.5" },
      { "x[0 / 0]", "NaN" },
      { "T.ones({ 1 }):expand { 3 }[2] = 1", "share" },
      { "freed[1]", "free" },
    })
  end)

  it("stay numbers, whatever bits a NaN has", function()
    local nans = { float64 = "\1\2\3\4\255\255\253\255", float32 = "\255\255\239\255" }
    for dtype, bytes in pairs(nans) do
      local x = T.from_bytes({ 300 }, bytes:rep(300), { dtype = dtype })
      local list = x:totable()
      for i = 1, #x do
        assert(type(x[i]) == "number" and x[i] ~= x[i] and type(list[i]) == "number")
      end
    end
  end)

  it("are numbers again once a NaN has been written over", function()
    local x = T.zeros { 1 }
    for i = 1, 2000 do
      x[1] = NAN
      assert(x[1] ~= x[1])
      x[1] = i
      assert(x[1] == i)
    end
  end)

  if not rawget(_G, "jit") then return end

  -- Above 2^23, each float32 is one more than the last, and so are its bits.
  it("show what was written through another dtype", function()
    local LEAST, ITS_BITS = 2 ^ 23, 0x4b000000
    local floats = T.zeros({ 1 }, { dtype = "float32" })
    local address = require("ffi").cast("int32_t *", floats:pointer())
    local bits = T.from_pointer({ 1 }, address, { dtype = "int32", owner = floats })
    local stale_floats, stale_bits = 0, 0
    for i = 1, 2000 do
      bits[1] = ITS_BITS + i
      if floats[1] ~= LEAST + i then stale_floats = stale_floats + 1 end
    end
    for i = 1, 2000 do
      floats[1] = LEAST + i
      if bits[1] ~= ITS_BITS + i then stale_bits = stale_bits + 1 end
    end
    assert.same({ 0, 0 }, { stale_floats, stale_bits })
  end)
end)
