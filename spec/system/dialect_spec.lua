-- What differs between LuaJIT, Lua 5.1 and Lua 5.4, and what must not.
local T = require "lutensor"
local check = require "lutensor.base.check"
local dialect = require "spec.support.dialect"
local expect = require "spec.support.expect"
local same = expect.same

local function int64s(values)
  return T.tensor(values, { dtype = "int64" })
end

describe("an integer that this Lua cannot hold", function()
  it("is refused beyond 2^53 #no_int64", function()
    local x = int64s { 2 ^ 53 }
    same(x[1], 2 ^ 53)
    expect.refusals({ x = x + 1 }, {
      { "x[1]", "cannot hold 9007199254740993" },
      { "x:sum()", "cannot hold" },
      { "x:totable()", "cannot hold" },
    })
  end)

  it("is refused beyond 2^63 #no_ffi", function()
    local x = int64s({ -1 }):to "uint64"
    expect.refusals({ x = x }, { { "x[1]", "cannot hold 18446744073709551615" } })
  end)
end)

it("the integer operators work on tensors #lua53", function()
  local code = "return { x // 4, x & 3, 1 | x, x ~ x, ~x, x << 1, x >> 1 }"
  same(
    assert(dialect.compile(code, "=code", { x = int64s { 6, -7 } }))(),
    { { 1, -2 }, { 2, 1 }, { 7, -7 }, { 0, 0 }, { -7, 6 }, { 12, -14 }, { 3, -4 } }
  )
end)

it("a message shows a number alike on every Lua", function()
  local show, nan = check.show, 0 / 0
  same({ show(2 ^ 3), show(10.05), show(nan), show(-nan) }, { "8", "10.05", "nan", "nan" })
end)
