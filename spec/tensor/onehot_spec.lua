local T = require "lutensor"
local expect = require "spec.support.expect"
local same = expect.same
local int64 = require("spec.support.dialect").int64

describe("one-hot", function()
  it("finds the number of classes", function()
    same(
      { T.one_hot { 3, 1 }, T.one_hot({ 1 }, { base = 0 }) },
      { { { 0, 0, 1 }, { 1, 0, 0 } }, { { 0, 1 } } }
    )
    same(T.one_hot({}).shape, { 0, 0 })
  end)

  it("is right for results that are streamed, and for very wide rows", function()
    for _, n in ipairs { 101, 5003 } do
      local ids = T.randint({ math.ceil(5e6 / n) }, 1, n, { generator = T.generator(n) })
      assert.is_true(T.one_hot(ids, n) == ids:unsqueeze(2):eq(T.range(n)))
    end
  end)

  it("matches many columns against many values, as comparisons do", function()
    T.seed(1)
    for _, count in ipairs { 12, 300 } do
      local x, values = T.randint({ 12e5 / count, 5 }, -40, 40), T.randint({ 5, count }, -30, 30)
      local want = x:unsqueeze(3):eq(values):flatten { 2, 3 }
      assert.is_true(T.batch_one_hot(x, T.full({ 5 }, count), values:flatten()) == want)
    end
  end)

  it("places many rows among bounds, as comparisons do", function()
    T.seed(1)
    local x, bounds = T.randint({ 5003, 5 }, 0, 20), T.randint({ 5, 9 }, 0, 20):sort()
    local below, not_above = x:unsqueeze(3):gt(bounds):sum(3), x:unsqueeze(3):ge(bounds):sum(3)
    local buckets = (below + not_above):idiv(2) + 1
    local want = buckets:unsqueeze(3):eq(T.range(10)):flatten { 2, 3 }
    for _, dtype in ipairs { "float32", "int64" } do
      assert.is_true(
        T.batch_bucket_one_hot(x:to(dtype), T.full({ 5 }, 9), bounds:flatten()) == want
      )
    end
  end)

  it("tells 64-bit integers apart #int64", function()
    local large = int64(2 ^ 60) + 1
    same(T.batch_one_hot({ large }, { { large - 1, large } }), { { 0, 1 } })
    same(T.bucketize({ large }, { 2 ^ 60 }), { 2 })
  end)

  it("compares values as numbers, exactly", function()
    same(T.batch_one_hot({ -0.0, 0 / 0 }, { { 0, 0 / 0 } }), { { 1, 0 }, { 0, 0 } })
    same(T.batch_one_hot(T.tensor({ 0.1 }, { dtype = "float32" }), { { 0.1 } }), { { 1 } })
    same(T.bucketize(T.tensor({ 0.1 }, { dtype = "float16" }), { 0.1 }, { closed = "left" }), { 2 })
    same(T.batch_bucket_one_hot({ 0 / 0, 5 }, { { 1 } }, { nan = "zero" }), { { 0, 0 }, { 0, 1 } })
  end)

  it("leaves a target alone when an id is bad", function()
    local out, ids = T.full({ 1e5, 2 }, 7), T.ones { 1e5 }
    ids[-1], ids[60000] = 3, 4
    expect.raises(function()
      T.one_hot(ids, 2, { out = out })
    end, "id 4 at position 60000")
    same(out:eq(7):all(), true)
  end)

  it("names what is wrong", function()
    expect.refusals({}, {
      {
        "T.one_hot({1, 2, 0}, 10)",
        "one_hot: id 0 at position 3 is outside 1..10; for ids counted from 0, pass {base = 0}",
      },
      { "T.one_hot({{1, 1}, {1, 9}}, 3)", "position {2, 2}" },
      { "T.one_hot({1.5}, 3)", "1.5", "whole" },
      { "T.one_hot({0 / 0})", "NaN" },
      { "T.one_hot({-1}, 3, {unknown = 'zero'})", "negative" },
      { "T.one_hot({1}, 3, {unknown = 'skip'})", '"zero"' },
      { "T.one_hot({1}, 3, {base = 2})", "0 or 1" },
      { "T.one_hot({1}, 3, {dtype = 'uint8', off = -1})", "uint8" },
      { "T.one_hot({1}, 2^60)", "too many" },
      { "T.multi_hot(1, 3)", "scalar" },
      { "T.segment_one_hot({2, -1}, {1}, 3)", "-1" },
      { "T.segment_one_hot({1}, {1, 2}, 3)", "add up to 1", "2 ids" },
      { "T.batch_one_hot({{1, 2}}, {{1}})", "2 columns" },
      { "T.batch_bucket_one_hot({{1, 2}}, {{1}, {3, 2}})", "column 2", "sorted" },
      { "T.batch_bucket_one_hot({1}, {{}})", "no bounds" },
      { "T.batch_bucket_one_hot({1, 0 / 0}, {{1}})", "NaN at position 2", "zero" },
      { "T.bucketize({1}, {0 / 0})", "NaN" },
    })
  end)
end)
