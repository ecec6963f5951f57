local T = require "lutensor"
local expect = require "spec.support.expect"
local same = expect.same

local DRAWS = 40000 -- for which a share has a standard error of at most 0.0025

before_each(function()
  T.seed(1)
end)

describe("multinomial", function()
  it("draws in proportion to the weights", function()
    local counts = T.multinomial({ 1, 0, 3, 4 }, DRAWS):bincount(4)
    same(counts / DRAWS, { 0.125, 0, 0.375, 0.5 }, 0.01)
    same(counts[2], 0)
  end)

  it("without replacement, draws as if one after another", function()
    local drawn = T.tensor({ 1, 1, 2 }):expand({ DRAWS, 3 }):multinomial(2, { replace = false })
    local first, second = drawn:select(2, 1), drawn:select(2, 2)
    assert.is_false(first:eq(second):any())
    same(first:bincount(3) / DRAWS, { 0.25, 0.25, 0.5 }, 0.01)
    same(second:bincount(3) / DRAWS, { 1 / 3, 1 / 3, 1 / 3 }, 0.01)
  end)

  it("draws afresh for each example, from its own weights", function()
    local drawn = T.batch({ { 1, 1 }, { 1, 1 }, { 0, 0, 7 } }):multinomial(60):examples()
    assert.is_false(drawn[1] == drawn[2])
    same(drawn[3]:unique(), { 3 })
  end)

  it("refuses weights that cannot be drawn from", function()
    expect.refusals({}, {
      { "T.multinomial({1, -1}, 1)", "not negative" },
      { "T.multinomial({1, 0 / 0}, 1)", "finite" },
      { "T.multinomial({0, 0}, 1)", "not 0" },
      { "T.multinomial({1, 0}, 2, {replace = false})", "without replacement" },
      { "T.batch{{1}, {0}}:multinomial(1)", "example 2" },
    })
  end)
end)

describe("bernoulli", function()
  it("is true with each probability", function()
    local p = T.tensor({ 0, 0.2, 1 }):expand { DRAWS, 3 }
    same(p:bernoulli():mean(1), { 0, 0.2, 1 }, 0.01)
    expect.refusals({}, { { "T.bernoulli{1.5}", "from 0 to 1" } })
  end)
end)

describe("dropout", function()
  it("zeroes a share, and keeps the mean", function()
    local values, counts = T.nn.dropout(T.ones { DRAWS }, 0.75):unique { counts = true }
    same(values, { 0, 4 })
    same(counts / DRAWS, { 0.75, 0.25 }, 0.01)
  end)
end)

describe("a generator's state", function()
  it("goes on from where it was taken", function()
    local g = T.generator(5)
    T.randn({ 7 }, { generator = g })
    local copy = T.generator(g:state())
    same(T.rand({ 4 }, { generator = copy }), T.rand({ 4 }, { generator = g }):totable())
  end)

  it("opens as version 1 stored it", function()
    local state = expect.read("spec/fixtures/generator_v1.txt"):match "[^\n]+"
    local from_start = T.rand({ 6 }, { generator = T.generator(7) })
    same(T.rand({ 2 }, { generator = T.generator(state) }), from_start[{ { 5, 6 } }]:totable())
  end)

  it("must be whole", function()
    expect.refusals({}, { { "T.generator(T.generator(1):state():sub(1, -2))", "g:state()" } })
  end)
end)
