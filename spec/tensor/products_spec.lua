-- Matrix products and factorisations, at the sizes where each of their routes begins.
local T = require "lutensor"
local expect = require "spec.support.expect"
local layouts = require "spec.support.layouts"
local same = expect.same

-- Small whole numbers, whose sums are exact in any order.
local function whole(shape)
  return T.randint(shape, -3, 3)
end

local function plain_product(a, b)
  local left, right, result = a:totable(), b:totable(), {}
  for i, row in ipairs(left) do
    result[i] = {}
    for j = 1, #right[1] do
      local sum = 0
      for k, factor in ipairs(row) do
        sum = sum + factor * right[k][j]
      end
      result[i][j] = sum
    end
  end
  return T.tensor(result, { dtype = "int64" })
end

local LAYOUTS = { "contiguous", "transposed", "stepped" }

describe("a product", function()
  before_each(function()
    T.seed(5)
  end)

  -- Rows, terms and columns.
  for _, sizes in ipairs {
    { 3, 3, 3 },
    { 2, 7, 2 },
    { 9, 1, 40 },
    { 8, 5, 19 },
    { 131, 300, 35 },
    { 5, 260, 200 },
    { 170, 9, 165 },
    { 23, 27, 1 },
    { 1, 27, 23 },
    { 4100, 11, 1 },
    { 1, 70001, 1 },
    { 3, 27000, 2 },
    { 1, 2100, 300 },
    { 20, 1500, 33 }, -- whose last panel is one column
    { 530, 3, 9 },
    { 13, 17, 64 },
    { 11, 270, 110 },
  } do
    local m, k, n = sizes[1], sizes[2], sizes[3]
    it(("of %d x %d and %d x %d is right in each dtype and layout"):format(m, k, k, n), function()
      local a, b = whole { m, k }, whole { k, n }
      local wanted = plain_product(a, b)
      for _, dtype in ipairs { "float16", "float32", "float64", "int8", "int32", "int64" } do
        for _, a_layout in ipairs(LAYOUTS) do
          for _, b_layout in ipairs(LAYOUTS) do
            local left = layouts.arrange[a_layout](a:to(dtype))
            local right = layouts.arrange[b_layout](b:to(dtype))
            assert(left:matmul(right) == wanted:to(dtype), dtype .. a_layout .. b_layout)
          end
        end
      end
    end)
  end

  it("of a matrix and its own transpose is mirrored", function()
    for _, shape in ipairs { { 96, 5 }, { 205, 30 } } do
      local a = whole(shape)
      local wanted = plain_product(a, a:transpose())
      for _, dtype in ipairs { "float32", "float64", "int32" } do
        for _, layout in ipairs(LAYOUTS) do
          local x = layouts.arrange[layout](a:to(dtype))
          assert(x:matmul(x:transpose()) == wanted:to(dtype), dtype .. layout)
        end
      end
    end
  end)

  it("of large matrices is right in its first and last rows", function()
    local a, b = whole { 610, 40 }, whole { 40, 620 }
    local ends = T.tensor { 1, 610 }
    for _, right in ipairs { b, a:transpose() } do
      local wanted = plain_product(a[ends], right)
      for _, dtype in ipairs { "float32", "float64" } do
        local x = a:to(dtype)
        local y = right == b and b:to(dtype) or x:transpose()
        assert(x:matmul(y)[ends] == wanted:to(dtype), dtype)
      end
    end
  end)

  it("in Einstein's notation goes element by element where matrices do not suit", function()
    local a, b = whole { 4, 5, 6 }, whole { 4, 5, 6 }
    local left, right = a:totable(), b:totable()
    local sums, swapped = T.zeros { 6, 4 }, T.zeros { 6, 5, 4 }
    for i = 1, 4 do
      for j = 1, 5 do
        for k = 1, 6 do
          sums[{ k, i }] = sums[{ k, i }] + left[i][j][k] * right[i][j][k]
          swapped[{ k, j, i }] = left[i][j][k] * right[i][1][k]
        end
      end
    end
    for _, dtype in ipairs { "float16", "float64", "int8" } do
      local x, y = a:to(dtype), b:to(dtype)
      assert(T.einsum("ijk,ijk->ki", x, y) == sums:to(dtype), dtype)
      assert(T.einsum("ijk,ik->kji", x, y:select(2, 1)) == swapped:to(dtype), dtype)
    end
    assert(T.einsum("ijk,ijk->ki", a:gt(9), b:gt(0)) == sums:gt(math.huge))
    assert(
      T.einsum("ijk,ijk,ijk->ki", a:ne(0), b:ne(0), a:ne(0)) == (a * b):ne(0):any(2):transpose()
    )
  end)

  it("of stacks pairs each matrix with its own", function()
    for _, sizes in ipairs { { 2, 2, 2 }, { 4, 4, 1 }, { 1, 20, 1 }, { 1, 9, 30 }, { 7, 6, 17 } } do
      local a = whole { 3, 70, sizes[1], sizes[2] }
      local b = whole { 70, sizes[2], sizes[3] }
      local got = a:to("float32"):matmul(b:to "float32")
      for _, place in ipairs { { 1, 1 }, { 2, 65 }, { 3, 70 } } do
        assert(got[place]:to "int64" == plain_product(a[place], b[place[2]]))
      end
    end
  end)

  it("has the same bits on any number of threads", function()
    local threads = T.info().threads
    finally(function()
      T.set_threads(threads)
    end)
    for _, shapes in ipairs {
      { { 100, 300 }, { 300, 90 } },
      { { 20, 300 }, { 300, 500 } },
      { { 701, 300 }, { 300 } },
      { { 300 }, { 300, 701 } },
      { { 2, 50000 }, { 50000, 2 } },
      { { 20, 3000 }, { 3000, 33 } },
    } do
      local a, b = T.randn(shapes[1]), T.randn(shapes[2])
      T.set_threads(1)
      local alone = a:matmul(b)
      T.set_threads(3)
      local shared = a:matmul(b)
      -- The baseline leaves these sizes to OpenBLAS, whose rounding depends on the panels.
      local is_blas = T.info().isa == "baseline"
      assert(shared:allclose(alone, is_blas and { atol = 1e-9 } or { atol = 0, rtol = 0 }))
    end
  end)
end)

describe("a factorisation", function()
  before_each(function()
    T.seed(5)
  end)

  local function assert_near(x, y)
    same((x - y):abs():max(), 0, 1e-9)
  end

  it("solves, inverts and takes determinants of narrow, halved and shared matrices", function()
    for _, n in ipairs { 1, 2, 3, 4, 5, 8, 9, 17, 70, 131 } do
      local a, b = T.randn { 9, n, n }, T.randn { 9, n, 2 }
      assert_near(a:matmul(a:solve(b)), b)
      assert_near(a:matmul(a:inv()), T.eye(n))
      local lower = a:tril(-1) / n + T.eye(n) * 2
      assert_near(lower:matmul(lower:transpose()):cholesky(), lower)
      local sign = math.floor(n / 2) % 2 == 0 and 1 or -1 -- of reversing the rows
      assert_near(lower:flip(2):det() / 2 ^ n, sign)
    end
  end)

  it("tells a singular matrix from one that is only ill-conditioned", function()
    for _, n in ipairs { 3, 16, 40, 131 } do
      local u, _, vt = T.randn({ n, n }):svd()
      local values = T.ones { n }
      values[n] = 1e-12
      local a = (u * values):matmul(vt)
      same((a:matmul(a:inv()) - T.eye(n)):abs():max(), 0, 0.01)
      local singular = whole { n, n }
      singular[n] = singular[1] * 3 - singular[2]
      assert.error_matches(function()
        singular:inv()
      end, "singular")
    end
  end)

  it("gives a tiny matrix the same bits wherever it is in a stack, and in any layout", function()
    for _, dtype in ipairs { "float32", "float64" } do
      local a, b = T.randn({ 21, 5, 3 }):to(dtype), T.randn({ 21, 5, 2 }):to(dtype)
      a:select(1, 4):select(2, 2):fill_(0) -- which the lanes leave to LAPACK
      local square = a:transpose(2, 3):matmul(a) + T.eye(3, { dtype = dtype })
      local function results(k)
        local function part(x)
          return k and layouts.arrange.transposed(x[k]) or x
        end
        local q, r = part(a):qr()
        local m = part(square)
        return { q, r, part(a):lstsq(part(b)), m:inv(), m:solve(r), m:cholesky(), m:det() }
      end
      local of_stack = results()
      for k = 1, #a do
        for number, result in ipairs(results(k)) do
          same(result, of_stack[number][k])
        end
      end
    end
  end)

  it("agrees with LAPACK on tiny matrices of any magnitude", function()
    for _, shape in ipairs { { 1, 1 }, { 3, 3 }, { 7, 2 }, { 20, 8 } } do
      for _, scale in ipairs { 1, 1e-170, 1e170 } do
        local a, b = T.randn(shape) * scale, T.randn { shape[1] }
        -- Rows of zeros change no answer, but make the matrix too large for the lanes.
        local tall_q, tall_r = a:pad(1, 0, 600):qr()
        local q, r = a:qr()
        local signs = r:diag():sign() * tall_r:diag():sign()
        assert(shape[1] == shape[2] or signs:min() == 1) -- a square's last row is not reflected
        assert_near(q * signs, tall_q:narrow(1, 1, #a))
        assert_near(r * signs:unsqueeze(2) / scale, tall_r / scale)
        assert_near(a:lstsq(b) * scale, a:pad(1, 0, 600):lstsq(b:pad(1, 0, 600)) * scale)
      end
    end
  end)

  it("names the first tiny matrix of a stack that it refuses", function()
    local a = T.eye(2):expand({ 5000, 2, 2 }):clone()
    a[4321] = T.tensor { { 1, 2 }, { 2, 4 } }
    a[4900] = T.tensor { { 1, 0 / 0 }, { 0, 1 } }
    same(a:narrow(1, 4320, 3):det(), { 1, 0, 1 })
    expect.refusals({ a = a }, {
      { "a:inv()", "matrix 4321", "singular" },
      { "a:cholesky()", "matrix 4321", "row 2" },
      { "a:det()", "matrix 4900", "NaN" },
    })
  end)

  it("names the row from which a large matrix is not positive definite", function()
    local a = T.eye(200)
    a[{ 150, 150 }] = -1
    a[{ 190, 190 }] = -1
    assert.error_matches(function()
      a:cholesky()
    end, "row 150 on")
  end)

  it("gives Q and R in blocks, for any shape", function()
    for _, shape in ipairs { { 150, 70 }, { 70, 150 }, { 5000, 1 }, { 65, 65 } } do
      local a = T.randn(shape)
      local q, r = a:qr()
      assert_near(q:matmul(r), a)
      assert_near(q:transpose():matmul(q), T.eye(#r))
      assert(r == r:triu())
    end
  end)

  it("gives the singular values of a tall matrix, of any magnitude", function()
    for _, shape in ipairs { { 200, 70 }, { 3000, 3 } } do
      local a = T.randn(shape)
      for _, scale in ipairs { 1, 1e-300 } do
        local u, values, vt = (a * scale):svd()
        assert_near((u * (values / scale)):matmul(vt), a)
        assert_near(u:transpose():matmul(u), T.eye(shape[2]))
      end
    end
  end)

  it("inverts a matrix whose rows and columns have very different units", function()
    for _, n in ipairs { 3, 70 } do
      local a = T.randn { n, n }
      local rows, columns = 2 ^ T.randint({ n, 1 }, -200, 200):to "float64", 10 ^ T.randn { n }
      local inverse = (a * rows * columns):inv() * rows:transpose() * columns:unsqueeze(2)
      assert_near(a:matmul(inverse), T.eye(n))
    end
  end)

  it("solves for many sides at once", function()
    local a, b = T.randn { 40, 40 }, T.randn { 40, 300 }
    assert_near(a:matmul(a:solve(b)), b)
  end)

  it("fits a tall system, of full rank or not, and of any magnitude", function()
    local a, b = T.randn { 200, 40 }, T.randn { 200, 2 }
    local x = a:lstsq(b)
    assert_near(a:transpose():matmul(a:matmul(x) - b), 0)
    assert_near(T.cat({ a, a }, 2):lstsq(b), (x .. x) / 2)
    assert_near((a * 1e307):lstsq(b * 1e307), x)
  end)
end)
