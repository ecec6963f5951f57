local T = require "lutensor"
local expect = require "spec.support.expect"
local same = expect.same

describe("einsum", function()
  local m = T.tensor { { 1, 2 }, { 3, 4 } }

  it("takes diagonals, traces, transposes and implicit outputs", function()
    same(
      { T.einsum("ii->i", m), T.einsum("ii", m), T.einsum("ji", m) },
      { { 1, 4 }, 5, { { 1, 3 }, { 2, 4 } } }
    )
    same(T.einsum("ij, j", m, { 1, 10 }), { 21, 43 })
  end)

  it("broadcasts its ellipsis, and dims of size 1", function()
    same(T.einsum("...i,...i->...", { { { 1, 0 } }, { { 0, 1 } } }, m), { { 1, 3 }, { 2, 4 } })
    same(T.einsum("i,i", { 2 }, { 1, 10 }), 22)
  end)

  it("orders a chain so that no huge product is made", function()
    local v = T.ones { 1e6 }
    same(T.einsum("i,j,i,j", v, v, v, v), 1e12)
  end)
end)

describe("linear algebra", function()
  it("gives orthonormal factors, in order", function()
    T.seed(1)
    local a = T.randn { 2, 6, 4 }
    local u, s = a:svd()
    local values, vectors = a:transpose():matmul(a):eigh()
    for _, columns in ipairs { u, (a:qr()), vectors } do
      same(columns:transpose():matmul(columns), T.eye(4):expand { 2, 4, 4 }, 1e-12)
    end
    same(s:square():flip(2), values, 1e-12)
  end)

  it("solves stacks, large systems and badly scaled ones", function()
    same(T.solve({ { { 2 } }, { { 4 } } }, { 8 }), { { 4 }, { 2 } })
    same(T.solve({ { 1e-200, 0 }, { 0, 1e100 } }, { 1e-200, 1e100 }), { 1, 1 }, 1e-15)
    local a = T.rand { 450, 450 } + T.eye(450) * 450
    same(a:solve(a:sum(2)), T.ones { 450 }, 1e-12)
  end)

  it("gives the shortest least-squares answer", function()
    same(T.lstsq({ { 1, 0 }, { 1, 1 }, { 1, 2 } }, { 0, 2, 1 }), { 0.5, 0.5 }, 1e-12)
    same(T.lstsq({ { 1, 1 } }, { 2 }), { 1, 1 }, 1e-12)
  end)

  it("takes a determinant that overflows on the way, or is zero", function()
    same(T.diag({ 1e200, 1e200, 1e-200, 1e-200 }):det(), 1, 1e-12)
    same({ T.det { { 1, 2 }, { 2, 4 } }, T.zeros({ 0, 0 }):det() }, { 0, 1 })
  end)

  it("multiplies a transposed operand without copying it", function()
    local code =
      "local a = T.ones{1500, 1500} a:transpose():matmul(a[{{}, {1, 2}}]) io.write(T.memory().peak)"
    assert.is_true(tonumber((require("spec.support.shell").lutensor { "-e", code })) < 19e6)
  end)

  it("refuses what has no answer, or is too large for BLAS", function()
    expect.refusals({ m = T.ones { 2, 3 }, huge = T.ones({ 1 }):expand { 2 ^ 31 } }, {
      { "T.inv{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}", "singular" },
      { "T.solve({{{1}}, {{0}}}, {1})", "matrix 2", "singular" },
      { "T.cholesky{{1, 2}, {2, 1}}", "positive definite" },
      { "T.svd{{1 / 0, 1}, {1, 1}}", "infinity" },
      { "T.eigh{{0 / 0}}", "NaN" },
      { "T.lstsq(m, {0 / 0, 1})", "NaN" },
      { "m:det()", "square" },
      { "T.solve(T.eye(2), {1, 2, 3})", "2 rows", "3" },
      { "huge:dot(huge)", "BLAS" },
      { "T.ones{1}:expand{5e4, 5e4}:svd()", "LAPACK" },
      { "m:dot(m)", "matmul" },
      { "T.einsum('ij,jk', m, m)", '"j"', "2", "3" },
      { "T.einsum('ijk', m)", "operand 1" },
      { "T.einsum('ij,jk', m)", "more terms" },
      { "T.einsum('ij->k', m)", '"k"' },
      { "T.einsum('ii', m)", "square" },
      { "T.einsum('i$', m)", "cannot be read" },
    })
  end)
end)
