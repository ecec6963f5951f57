-- These check lifetimes within lutensor. spec/interop/ checks the layouts against other libraries.
local T = require "lutensor"
local expect = require "spec.support.expect"
local ffi = require("spec.support.dialect").ffi
local same = expect.same

local function collect()
  for _ = 1, 3 do
    collectgarbage()
  end
  return T.memory().live
end

describe("pointers #ffi", function()
  it("share memory both ways", function()
    local x = T.tensor({ 1, 2, 3 }, { dtype = "int16" })
    x[{ { 2, 3 } }]:pointer()[1] = 9
    T.from_pointer({ 1 }, x:pointer(), { dtype = "int16", owner = x }):fill_(7)
    same(x, { 7, 2, 9 })
    same(T.from_pointer({ 2 }, ffi.new("const float[2]", 1, 2)), { 1, 2 })
    same(T.from_pointer({ 1 }, x:to("uint64"):pointer()).dtype, "uint64")
  end)

  it("keep their owner for just as long as some view lives", function()
    local alive = setmetatable({ ffi.new("double[2]", 5, 6), {} }, { __mode = "v" })
    local views = { T.from_pointer({ 2 }, alive[1], { owner = { alive[1], alive[2] } }):flip(1) }
    collect()
    same({ views[1], alive[2] }, { { 6, 5 }, {} })
    views[1] = nil
    collect()
    same(alive[2], nil)
  end)
end)

it("DLPack shares a view, which outlives its source and is then released", function()
  local before, x = collect(), T.range(6):reshape { 2, 3 }
  local y = T.from_dlpack(x:transpose():to_dlpack())
  x[{ 1, 2 }] = 0
  x:free()
  collect()
  same(y, { { 1, 4 }, { 0, 5 }, { 3, 6 } })
  y:free()
  same(collect(), before)
end)

it("Arrow carries a frame, shares its numbers, and releases them #ffi", function()
  local function round_trip()
    local stream = ffi.new "void *[5]"
    local f = T.frame { n = { 1, 2 }, flag = { false, true }, word = { "", "é" } }
    f:to_arrow(stream)
    local g = T.from_arrow(stream)
    f.n[1] = 5
    same(
      { g.n, g.flag, g.word:totable { missing = "?" } },
      { { 5, 2 }, { false, true }, { "?", "é" } }
    )
  end
  local before = collect()
  round_trip()
  same(collect(), before)
end)

it("what is no pointer, or cannot be shared, is refused", function()
  expect.refusals({}, {
    { "T.from_pointer({1}, 5)", "pointer" },
    { "T.range(2):flip(1):to_dlpack()", "reversed" },
  })
end)

it("a typed pointer is refused without the FFI #no_ffi", function()
  expect.refusals({}, { { "T.range(2):pointer()", "LuaJIT's FFI" } })
end)

it("a pointer to nothing usable is refused #ffi", function()
  expect.refusals({ ffi = ffi, bytes = ffi.new "char[16]" }, {
    { "T.from_pointer({1}, ffi.cast('void *', 0))", "NULL" },
    { "T.from_pointer({1}, bytes + 1, {dtype = 'int32'})", "aligned" },
    { "T.from_arrow(ffi.new 'void *[5]')", "released" },
  })
end)
