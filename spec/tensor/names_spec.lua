local T = require "lutensor"
local expect = require "spec.support.expect"
local same = expect.same

local function named(names, shape)
  return T.ones(shape or T.full({ #names }, 2):totable(), { names = names })
end

describe("names", function()
  it("are absent in one way only", function()
    local x = named { "N", "*" }
    for _, y in ipairs {
      named { "*" },
      x:rename(),
      x:rename { N = "*" },
      x:sum "N",
      x[1],
      x:reshape { 4 },
    } do
      same({ y.names, y:has_names() }, { nil, false })
    end
  end)

  it("align fully named operands, and otherwise pair up from the right", function()
    local x = T.tensor({ { 1, 2 }, { 30, 40 } }, { names = { "N", "C" } })
    same({ x - x:mean "C", x + x:transpose() }, { { { -0.5, 0.5 }, { -5, 5 } }, x * 2 })
    same((named { "C" } + named { "C", "N" }).names, { "C", "N" })
    same((named { "N", "*" } + named { "C" }).names, { "N", "C" })
    same(T.where(x:sum("C"):gt(5), x, 0), { { 0, 0 }, { 30, 40 } })
  end)

  it("serve for every dim argument", function()
    local x = T.rand({ 3, 4 }, { names = { "N", "C" } })
    for name, arguments in pairs {
      sum = {},
      median = {},
      cumsum = {},
      sort = {},
      softmax = {},
      flip = {},
      unbind = {},
      unsqueeze = {},
      select = { 1 },
      narrow = { 1, 2 },
      unfold = { 2, 1 },
      pad = { 1, 1 },
      index_select = { { 2 } },
      unflatten = { { 2, 2 } },
      gather = { { { 1 } } },
    } do
      same(x[name](x, "C", unpack(arguments)), x[name](x, 2, unpack(arguments)))
    end
    same(
      { x:roll(1, "C"), x:split(2, "C"), x:quantile(0.2, "N"), (x:topk(1, "N")) },
      { x:roll(1, 2), x:split(2, 2), x:quantile(0.2, 1), (x:topk(1, 1)) }
    )
    same(
      { x:transpose("C", "N"), x:permute { "C", "N" }, T.cat({ x:rename(), x }, "C") },
      { x:transpose(), x:transpose(), x:tile { 2 } }
    )
  end)

  it("reach a target only if the write does", function()
    local x = T.ones({ 2 }, { dtype = "int32" })
    local zeros = named({ "N" }):to "int32" * 0
    expect.raises(function()
      x:idiv_(zeros)
    end, "division by zero")
    same(x.names, nil)
    same(x:add_(named({ "N" }):to "int32").names, { "N" })
  end)

  it("that two operands share are batch dims of a contraction", function()
    local product =
      T.contract(named({ "B", "N", "K" }, { 2, 3, 4 }), named({ "K", "M", "B" }, { 4, 5, 2 }), "K")
    same({ product.names, product.shape, product:max() }, { { "B", "N", "M" }, { 2, 3, 5 }, 4 })
  end)

  it("that conflict or would repeat are refused", function()
    expect.refusals({ named = named, x = named { "N", "C" } }, {
      { "T.ones({2, 2}, {names = {'N', 'N'}})", '"N"' },
      { "T.ones({2}, {names = {'1st'}})", "1st" },
      { "x:sum 'Z'", '"Z"', "{N = 2, C = 2}" },
      { "x + named{'Z'}", '"C"', '"Z"' },
      { "named{'N', '*'} + named{'N'}", "both be named" },
      { "x:rename{N = 'C'}", "both be named" },
      { "x:rename{Z = 'Y'}", '"Z"' },
      { "x:refine_names{'Z', '...'}", "rename" },
      { "x:align_to{'N'}", "dim 2 (C)" },
      { "x:matmul(x)", "contract", '"C"', '"N"' },
      { "x:matmul(x:transpose())", "both be named" },
      { "T.einsum('ij,jk', x, x)", '"j"' },
      { "x:add(1, {out = x:transpose()})", "named both" },
      { "T.stack{x, x:transpose()}", "named both" },
      { "x[x:sum('N'):gt(0)]", "mask" },
    })
  end)
end)
