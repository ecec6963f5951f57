-- What spec/tensor/operations/layers.lua leaves: masks, sizes past one block, and refusals.
local T = require "lutensor"
local expect = require "spec.support.expect"
local same = expect.same

before_each(function()
  T.seed(1)
end)

describe("attention", function()
  local function by_definition(q, k, v, added)
    return (q:matmul(k:transpose()) / math.sqrt(q:size(-1)) + added):softmax():matmul(v)
  end

  it("takes masks of booleans and of floats, over several blocks", function()
    local q, k, v = T.randn { 2, 130, 5 }, T.randn { 2, 700, 5 }, T.randn { 2, 700, 3 }
    local may_look, added = T.rand({ 130, 700 }):lt(0.5), T.randn { 700 }
    local want = by_definition(q, k, v, T.where(may_look, 0, -math.huge))
    assert(T.nn.attention(q, k, v, { mask = may_look }):allclose(want))
    assert(T.nn.attention(q, k, v, { mask = added }):allclose(by_definition(q, k, v, added)))
  end)
end)

describe("a convolution", function()
  it("of a long signal is the product with its windows", function()
    local x, w = T.randn { 3, 50000 }, T.randn { 4, 3, 5 }
    assert(T.nn.conv1d(x, w):allclose(T.einsum("ctk,ock->ot", x:unfold(2, 5, 1), w)))
  end)
end)

describe("a convolution with a group for each channel", function()
  it("is one whose other weights are zero", function()
    for _, shape in ipairs { { 2, 3, 9, 37 }, { 1, 3, 300, 70 } } do
      local x, w, b = T.randn(shape), T.randn { 6, 1, 3, 2 }, T.randn { 6 }
      local is_own = T.eye(3):repeat_interleave(2):reshape { 6, 3, 1, 1 }
      local options = { stride = { 2, 1 }, padding = { 3, 1 }, dilation = { 1, 2 } }
      local want = T.nn.conv2d(x, w * is_own, b, options)
      options.groups = 3
      assert(T.nn.conv2d(x, w, b, options):allclose(want))
    end
  end)
end)

it("gelu is accurate to the last digits", function()
  local x = T.linspace(-10, 10, 4001)
  for dtype, tolerance in pairs { float32 = 1e-6, float64 = 5e-15 } do
    local exact = x:to(dtype):to "float64"
    same(T.nn.gelu(x:to(dtype)), exact * (1 + T.erf(exact / math.sqrt(2))) / 2, tolerance)
  end
end)

it("the transform of one long signal is that of the same signal among many", function()
  for _, n in ipairs { 2 ^ 15, 36000 } do
    local z = T.randn { n, 2 }
    local inputs = { fft = z, ifft = z, rfft = z:select(2, 1), irfft = z[{ { 1, n / 2 + 1 } }] }
    for name, x in pairs(inputs) do
      local want = T[name](x:unsqueeze(1):repeat_interleave(16))[1]
      assert(T[name](x):allclose(want, { atol = 1e-9 }), name)
      assert((T[name](x:to "float32") - want):norm() < 1e-6 * want:norm(), name)
    end
  end
end)

it("a transform does not depend on the count of threads", function()
  local x, threads = T.randn { 37, 1000 }, T.info().threads
  local spectra = { x:rfft(), x[{ { 1, 21 } }]:rfft() }
  T.set_threads(threads == 1 and 3 or 1)
  local again = { x:rfft(), x[{ { 1, 21 } }]:rfft() }
  T.set_threads(threads)
  assert(spectra[1] == again[1] and spectra[2] == again[2])
end)

describe("cdist", function()
  it("keeps small distances between points far from the origin", function()
    local points = T.randn { 300, 40 } + 1e8
    same(points:cdist(points):diagonal():max(), 0)
    local want = (points - points[1]):norm(2)
    assert(points:cdist(points):select(2, 1):allclose(want))
  end)
end)

it("bad shapes are refused with both shapes and the layout", function()
  expect.refusals({ nn = T.nn, z = T.zeros }, {
    { "nn.linear(z{2, 3}, z{4, 5})", "{2, 3}", "{4, 5}", "{outputs, inputs}" },
    { "nn.layer_norm(z{2, 3}, z{4})", "{2, 3}", "{4}" },
    { "nn.conv2d(z{3, 8, 8}, z{4, 2, 3, 3})", "{3, 8, 8}", "{4, 2, 3, 3}", "channels" },
    { "nn.conv1d(z{1, 2}, z{1, 1, 3})", "{1, 2}" },
    { "nn.conv1d(z{1, 5}, z{1, 1, 3}, nil, {stride = 0})", "stride" },
    { "nn.max_pool2d(z{5}, 2)", "{5}" },
    { "nn.attention(z{2, 3}, z{4, 5}, z{4, 5})", "{2, 3}", "{4, 5}" },
    { "nn.cross_entropy(z{2, 3}, {0, 1})", "{base = 0}" },
    { "T.fft(z{4, 3})", "{4, 3}", "2" },
    { "T.cdist(z{2, 3}, z{4, 5})", "{2, 3}", "{4, 5}" },
  })
end)
