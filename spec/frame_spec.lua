local T = require "lutensor"
local expect = require "spec.support.expect"
local same = expect.same

local function sample()
  return T.frame { size = { 1, 2, 3 }, kind = { "b", nil, "B" }, row = T.range(3):to "int8" }
end

describe("a frame", function()
  it("has columns by name, in order", function()
    local f = sample()
    same(
      { #f, f:columns(), f.size, f:column "row" },
      { 3, { "kind", "row", "size" }, { 1, 2, 3 }, { 1, 2, 3 } }
    )
    same(T.frame({ a = { 1 }, b = { 2 } }, { columns = { "b", "a" } }):tensor(), { { 2, 1 } })
    same({ f:row(2), f:row(-1).kind }, { { size = 2, row = 2 }, "B" })
  end)

  it("gives a matrix of its numeric columns", function()
    local x = sample():tensor({ "row", "size" }, { dtype = "float32" })
    same({ x, x.dtype }, { { { 1, 1 }, { 2, 2 }, { 3, 3 } }, "float32" })
  end)

  it("chooses rows by range, ids or mask, and keeps its levels", function()
    local f = sample()
    same({ f[{ { 2, 3 } }].size, f[T.tensor { 3, 1 }].kind:totable() }, { { 2, 3 }, { "B", "b" } })
    same(f[f.kind:eq "b"].kind.levels, { "B", "b" })
  end)

  it("outlives the handles that it gives out", function()
    local f = sample()
    f.size:free()
    f.kind.codes:free()
    same({ f.size, f.kind[1] }, { { 1, 2, 3 }, "b" })
  end)
end)

describe("a text column", function()
  it("has sorted levels, and codes with 0 for missing", function()
    local c = T.text { "é", "", "a\0b", "a", "é" }
    same(
      { #c, c.dtype, c.levels, c.codes, c.codes.dtype },
      { 5, "text", { "a", "a\0b", "é" }, { 3, 0, 2, 1, 3 }, "int32" }
    )
    same({ c[1], c[2], c:missing():sum(), c:isin({ "a", "é", "z" }):sum() }, { "é", nil, 1, 3 })
    same(c:totable({ missing = "?" })[2], "?")
  end)
end)

it("misuse of a frame is explained at the caller's line", function()
  expect.refusals({ f = sample() }, {
    { "f.sise", 'no column "sise"', 'did you mean "size"' },
    { "f:tensor()", '"kind" is text' },
    { "f:row(4)", "1..3" },
    { "f[2]", "use row" },
    { "f.size = 1", "cannot be changed" },
    { "f.kind:totable()", "row 2 is missing" },
    { "f.kind:totable{mising = 1}", 'did you mean "missing"' },
    { "T.frame{a = {1}, b = {1, 2}}", '"b" has 2 rows' },
    { "T.text{'a', 1}", "entry 2" },
  })
end)
