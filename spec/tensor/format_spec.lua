local T = require "lutensor"
local same = require("spec.support.expect").same

describe("printing", function()
  it("shows dtype, shape and names over aligned values", function()
    local x = T.tensor({ { 1, -2.5 }, { 0 / 0, 100 } }, { names = { "row", "*" } })
    same(tostring(x), "float64 {row = 2, 2}\n    1.0   -2.5\n    nan  100.0")
    same(tostring(T.tensor(true)), "bool {} true")
    same(tostring(T.zeros { 3, 0 }), "float64 {3, 0}")
  end)

  it("shows integers exactly, and never a fraction as whole or as zero", function()
    local highest = T.tensor({ -1 }, { dtype = "int64" }):to "uint64"
    same(tostring(highest), "uint64 {1}\n  18446744073709551615")
    same(tostring(T.tensor { 1.00001 }), "float64 {1}\n  1.0000")
    same(tostring(T.tensor { 1e-9 }), "float64 {1}\n  1.0000e-09")
  end)

  it("stays short and narrow for any shape", function()
    for _, shape in ipairs {
      { 1e9 },
      { 1e5, 1e5 },
      { 50, 50, 50, 50 },
      { 3, 3, 3, 3, 3, 3, 3, 3, 3 },
    } do
      local lines = 0
      for line in tostring(T.tensor(-1.23456):expand(shape)):gmatch "[^\n]+" do
        lines = lines + 1
        assert.is_true(#line <= 80)
      end
      assert.is_true(lines < 100)
    end
  end)

  it("shows a batch as its examples, with their sizes", function()
    same(
      tostring(T.batch { { 1, 20 }, {} }),
      "batch of 2, float64 {0..2}\n[1] {2}\n   1  20\n[2] {0}"
    )
  end)
end)
