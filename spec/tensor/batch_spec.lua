local T = require "lutensor"
local expect = require "spec.support.expect"
local same = expect.same

local function ragged()
  return T.batch { { 1, 2, 3 }, {}, { 4 } }
end

describe("a batch", function()
  it("has data, a mask, dims and sizes", function()
    local b = T.batch({ { { 1, 2 } }, { { 3 }, { 4 } } }, { dtype = "int8", names = { "y", "x" } })
    same(b.data, { { { 1, 2 }, { 0, 0 } }, { { 3, 0 }, { 4, 0 } } })
    same(b.mask:to "int8", { { { 1, 1 }, { 0, 0 } }, { { 1, 0 }, { 1, 0 } } })
    same(
      { b.dims, b.sizes, b.dtype, b.ndim, #b },
      { { true, true }, { { 1, 2 }, { 2, 1 } }, "int8", 2, 2 }
    )
    same(
      { b.names, b.data.names, T.is_batch(b), T.is_tensor(b) },
      { { "y", "x" }, { "batch", "y", "x" }, true, false }
    )
    same(b:examples()[2], { { 3 }, { 4 } })
  end)

  it("comes from tensors, rows, packed runs or padded data", function()
    same(T.batch { T.range(2), { 7 } }, { { 1, 2 }, { 7 } })
    same(T.batch(T.eye(2)).dims, { false })
    assert.is_true(T.batch_from_packed({ 1, 2, 3, 4 }, { 3, 0, 1 }) == ragged())
    assert.is_true(T.batch_from_padded(ragged().data, ragged().mask, { true }) == ragged())
    same(T.batch({ {}, { { 1, 2 } } }).sizes, { { 0, 2 }, { 1, 2 } })
  end)

  it("is a list to brackets", function()
    local b = ragged()
    same(
      { b[-1], b[{ { 2, 3 } }], b[T.tensor { 3, 3 }] },
      { { 4 }, { {}, { 4 } }, { { 4 }, { 4 } } }
    )
    same(
      { b[b:size(1):gt(0)], b[{ { step = -2 } }] },
      { { { 1, 2, 3 }, { 4 } }, { { 4 }, { 1, 2, 3 } } }
    )
    b[1][2] = 9
    b[3] = 0
    same(b, { { 1, 9, 3 }, {}, { 0 } })
  end)

  it("may have no examples", function()
    local none = T.batch({ { { 1, 2 } } })[{ { 1, 0 } }]
    same(
      { #none, none.data.shape, none:sum(1).data.shape, none:flip(1).dims },
      { 0, { 0, 0, 2 }, { 0, 2 }, { true, false } }
    )
    same(
      { #(T.batch {} + 1), #T.batch({}):select(1, 2), #T.batch(T.zeros { 0, 2, 2 }):inv() },
      { 0, 0, 0 }
    )
  end)

  it("knows which dims of a result are dynamic, even if their sizes agree", function()
    local b = T.batch { { { 1, 2 } }, { { 3, 4 } } }
    same(b:transpose().dims, { false, true })
    same(b:matmul(b:transpose()).dims, { true, true })
    same(
      { b:sum(1).dims, b:narrow(1, 1, 1).dims, b:flatten().dims },
      { { false }, { false, false }, { true } }
    )
    same(
      { b:sum(1):slice(b:sum(1):gt(0)).dims, T.zeros({ b:size(1), 3 }).dims },
      { { true }, { true, false } }
    )
  end)

  it("of scalars stands for Lua values", function()
    local b = T.batch({ { 200, 100 }, { 7 } }, { dtype = "uint8" })
    same({ b:max().dtype, (b:to "float32" / b:size(1)).dtype }, { "uint8", "float32" })
    same(
      { b:max() * 100, T.range(b:size(1)), b:select(1, b:size(1)) },
      { { 20000, 700 }, { { 1, 2 }, { 1 } }, { 100, 7 } }
    )
  end)

  it("of scalars wraps no more than Lua's numbers do, and yields as they do", function()
    local b = T.batch({ { 1, 2 } }, { dtype = "uint8" })
    same({ b:sum() - 10, -b:sum(), b:sum() * 1e10 * 1e10 }, { { -7 }, { -3 }, { 3e20 } })
    same((b * T.where(b:any(), 2, 3)).dtype, "uint8")
  end)

  it("pads on either side, packs and truncates", function()
    local b = ragged()
    local data, mask = b:padded { side = "left", value = 9, multiple_of = 2 }
    same(data, { { 9, 1, 2, 3 }, { 9, 9, 9, 9 }, { 9, 9, 9, 4 } })
    same(mask, data:ne(9))
    same(b:truncate(2):padded { length = 2 }, { { 1, 2 }, { 0, 0 }, { 4, 0 } })
    same({ b:packed() }, { { 1, 2, 3, 4 }, { 3, 0, 1 } })
    same(
      T.batch({ { { 1, 2 } }, { { 3 }, { 4 } } }):padded { side = "left" },
      { { { 0, 0 }, { 1, 2 } }, { { 3, 0 }, { 4, 0 } } }
    )
  end)

  it("is written whole or not at all, and as if from copies", function()
    local b = T.batch { { 1, 2 }, { 3 } }
    expect.raises(function()
      b:scatter_(1, { 2 }, 0)
    end, "example 2")
    b:scatter_add_(1, { 1 }, b[1][{ { 1 } }])
    same(b, { { 2, 2 }, { 4 } })
  end)

  it("is reached by assign_, but not by a write to one of its views", function()
    local b = T.batch { { 1, 2, 3 }, { 4 } }
    for _, view in ipairs { b:select(1, -1), b:reshape { -1 }, b:slice { {} }, b:flip(1) } do
      view:fill_(0)
    end
    expect.same(b, { { 1, 2, 3 }, { 4 } })
    assert.is_true(rawequal(b:assign_({ -1 }, b:size(1)), b))
    expect.same(b, { { 1, 2, 3 }, { 1 } })
    expect.refusals({ b = b }, { { "b:assign_({ 2 }, 0)", "assign_: example 2: ", "position 2" } })
    expect.same(b, { { 1, 2, 3 }, { 1 } })
  end)

  it("names the example, or the counts, that an error is about", function()
    expect.refusals({ b = ragged() }, {
      { "b + T.batch{{1}, {1}, {1}, {1}}", "3 examples", "4" },
      { "b + T.ones{3}", "add: example 2: shapes {0} and {3}" },
      { "b:max()", "max: example 2" },
      { "b:one_hot(3)", "example 3: id 4 at position 1" },
      { "b:squeeze()", "example 3", "ranks" },
      { "b:unbind()", "example 2 gives 0" },
      { "T.ones{1}:add_(b)", "target is not" },
      { "b:padded{length = 2}", "example 1", "truncate" },
      { "T.batch{{{1}}, {{1, 2}}}:packed()", "differ only" },
      { "T.minibatches(b, 0)", "size" },
      { "T.minibatches(b, 1, {shufle = true})", 'did you mean "shuffle"' },
      { "b[4]", "outside 1..3" },
      { "b[{1, 2}]", "slice" },
      { "T.batch({{{1}}, {{1, 2}}}, {dims = {true, false}})", "dim 2 is static", "example 2" },
      { "T.batch{{1}, {{1}}}", "example 2 has 2 dims" },
      { "T.batch{{1}, {2, [4] = 4}}", "example 2", "nil" },
      { "T.batch({{1}, {2, 2.5}}, {dtype = 'int64'})", "example 2, position 2", "2.5" },
      { "T.batch{{1}, {2, 'x'}}", "example 2, position 2" },
      {
        "T.batch_from_padded({{1, 2}, {1, 2}}, {{true, true}, {false, true}}, {true})",
        "example 2",
        "hole",
      },
      { "T.batch_from_packed({1, 2}, {3})", "add up to 3" },
    })
  end)
end)

describe("minibatches", function()
  local function parts_of(...)
    local parts, positions = {}, {}
    for part, at in T.minibatches(...) do
      parts[#parts + 1], positions[#parts + 1] = part, at
    end
    return parts, positions
  end

  it("cut a list, a tensor, a batch or a frame in order", function()
    same({ parts_of({ "a", "b", "c" }, 2) }, { { { "a", "b" }, { "c" } }, { { 1, 2 }, { 3 } } })
    same(parts_of(T.range(3) * 2, 2), { { 2, 4 }, { 6 } })
    same(parts_of(ragged(), 2), { { { 1, 2, 3 }, {} }, { { 4 } } })
    same(parts_of(T.frame { x = { 5, 6, 7 } }, 2)[2].x, { 7 })
    same(parts_of({}, 2), {})
  end)

  it("cut each entry of a table alike, by the lengths of its batches", function()
    local source =
      { x = T.batch { { 1, 1 }, { 2 }, { 3, 3, 3 } }, y = T.range(3), z = { "a", "bbbb", "c" } }
    local next_part = T.minibatches(source, 2, { by_length = true })
    expect.same(
      { next_part() },
      { { x = { { 2 }, { 1, 1 } }, y = { 2, 1 }, z = { "bbbb", "a" } }, { 2, 1 } }
    )
    expect.same({ next_part() }, { { x = { { 3, 3, 3 } }, y = { 3 }, z = { "c" } }, { 3 } })
    assert.is_nil(next_part())
    expect.refusals({ x = T.range(3) }, {
      { "T.minibatches({ x = x, y = { 1 } }, 2)", "source.y has 1 examples, but source.x has 3" },
      { "T.minibatches({ x = x, y = 1 }, 2)", "source.y must be a list, a tensor" },
      {
        "T.minibatches({ indptr = x, indices = x, data = x, shape = x }, 2)",
        "rows and of columns",
      },
    })
  end)

  it("shuffle by a seed, give each example once, and group like lengths", function()
    local list = {}
    for i = 1, 60 do
      list[i] = T.zeros { i % 6 }
    end
    local function shuffled(source, seed)
      return parts_of(
        source,
        5,
        { shuffle = true, by_length = true, generator = T.generator(seed) }
      )
    end
    local parts, positions = shuffled(T.batch(list), 1)
    same(T.cat(positions):sort(), T.range(60))
    for _, part in ipairs(parts) do
      assert.is_true(part.mask:all())
    end
    same(select(2, shuffled(list, 1)), positions)
    assert.is_false(T.cat((select(2, shuffled(list, 2)))) == T.cat(positions))
  end)
end)
