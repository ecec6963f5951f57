local T = require "lutensor"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local same = expect.same

teardown(expect.remove_files)

-- Runs fn on the batches, and compares each result with a loop over their examples.
local function check_law(fn, ...)
  local batches, got = { ... }, { fn(...) }
  for i = 1, #batches[1] do
    local examples = {}
    for k, b in ipairs(batches) do
      examples[k] = b[i]
    end
    for k, want in ipairs { fn(unpack(examples)) } do
      same(got[k][i], want, 1e-12)
    end
  end
  return unpack(got)
end

local function itself(...)
  return ...
end

describe("cond", function()
  it("runs a branch only on the examples that take it, and narrows outer batches", function()
    local result = check_law(function(x, scale)
      return T.cond(T.gt(x:size(1), 1), function()
        return x:select(1, 2) * scale
      end, function()
        return scale
      end)
    end, T.batch { { 1, 2 }, {}, { 3, 4, 5 }, { 6 } }, T.batch { 10, 20, 30, 40 })
    same(result, { 20, 20, 120, 40 })
  end)

  it("promotes dtypes, lets Lua numbers yield, and takes tables", function()
    local x = T.batch({ { 1 }, { 2, 3 } }, { dtype = "float32" })
    local parts, label = T.cond(x:sum():gt(1), function(v)
      return { total = v:sum(1), rest = v }, "same"
    end, function()
      return { total = 0, rest = T.ones { 3 } }, "same"
    end, x)
    same({ parts.total, parts.rest, label }, { { 0, 5 }, { { 1, 1, 1 }, { 2, 3 } }, "same" })
    same({ parts.total.dtype, parts.rest.dtype }, { "float32", "float64" })
  end)

  it("takes a batch with no examples", function()
    local none = T.batch {}
    same(#T.cond(none:any(), itself, itself, none), 0)
    same(#T.while_loop(T.any, itself, none), 0)
    same(#T.scan(T.add, 0, none), 0)
  end)
end)

describe("while_loop", function()
  it("nests with cond: the Collatz steps of each number", function()
    local steps = check_law(function(start)
      return (
        T.while_loop(function(_, n)
          return T.ne(n, 1)
        end, function(count, n)
          return count + 1,
            T.cond(T.eq(n % 2, 0), function()
              return n / 2
            end, function()
              return 3 * n + 1 + 0 * start
            end)
        end, 0, start)
      )
    end, T.batch { 1, 6, 27, 2 })
    same(steps, { 0, 8, 111, 1 })
  end)

  it("never restarts an example that has finished", function()
    local round = 0
    local result = T.while_loop(function(x)
      round = round + 1
      return T.logical_and(T.ne(x, round), round < 4)
    end, function(x)
      return x * 1
    end, T.batch { 1, 2, 9 })
    same({ result, round }, { { 1, 2, 9 }, 4 })
  end)

  it("makes a dim that it grows dynamic, even if all stop together", function()
    local limit = T.batch { 2, 2 }
    local result = T.while_loop(function(x)
      return T.lt(x:size(1), limit)
    end, function(x)
      return x .. x
    end, T.ones { 1 })
    same({ result, result.dims }, { { { 1, 1 }, { 1, 1 } }, { true } })
  end)

  it("keeps each coroutine's active examples apart #not_puc51", function()
    local b = T.batch { 1, 2, 3 }
    local paused = coroutine.wrap(function()
      return T.cond(b:gt(1), function()
        coroutine.yield()
        return b * 10
      end, itself, b)
    end)
    paused()
    same({ b + 1, #b }, { { 2, 3, 4 }, 3 })
    same(paused(), { 1, 20, 30 })
  end)
end)

describe("scan", function()
  it("stops at each example's end, nests, and keeps the dim's name", function()
    local _, ys = check_law(
      function(rows)
        return T.scan(function(total, row)
          local sum = T.scan(function(h, x)
            return h + x * rows:size(1)
          end, total, row)
          return sum, row * sum
        end, T.tensor(0), rows)
      end,
      T.batch(
        { { { 1, 2 } }, { { 3 }, { 4 }, { 5 } }, { { 6, 7, 8 }, { 9, 1, 2 } } },
        { names = { "time", "*" } }
      )
    )
    same({ ys[1], ys.names, ys.dims }, { { { 3, 6 } }, { "time", "*" }, { true, true } })
  end)

  it("goes in reverse, over a table, with several outputs", function()
    local function step(total, row)
      return total + row.x * row.w, total + row.x, { twice = row.x * 2 }
    end
    local options = { reverse = true, outputs = 2 }
    local x, w = T.batch { { 1, 2, 3 }, { 10 }, {} }, T.batch { { 1, 0, 2 }, { 3 }, {} }
    expect.same({ T.scan(step, 0, { x = x, w = w }, options) }, {
      { 7, 30, 0 },
      { { 7, 8, 3 }, { 10 }, {} },
      { twice = { { 2, 4, 6 }, { 20 }, {} } },
    })
    local plain = { T.scan(step, 0, { x = x[1], w = { 1, 0, 2 } }, options) }
    expect.same(plain, { 7, { 7, 8, 3 }, { twice = { 2, 4, 6 } } })
    local shared = { x = T.batch { { 1, 2 }, { 3, 4 } }, w = T.tensor { 10, 1 } }
    expect.same({ T.scan(step, 0, shared, { reverse = true, outputs = 0 }) }, { { 12, 34 } })
  end)

  it("refuses entries of different lengths", function()
    expect.refusals({ b = T.batch { { 1 }, { 2, 3 } }, x = T.range(2) }, {
      { "T.scan(T.add, 0, { a = x, b = { 1 } })", "xs.b has 1 rows, but xs.a has 2" },
      {
        "T.scan(T.add, 0, { a = b, b = b:truncate(1) })",
        "example 2: xs.b has 1 rows, but xs.a has 2",
      },
      { "T.scan(T.add, 0, { a = b, b = x })", "example 1: xs.b has 2 rows, but xs.a has 1" },
      { "T.scan(T.add, 0, { a = b, b = b[{ { 1 } }] })", "has 2 examples and another has 1" },
      { "T.scan(T.add, 0, { a = x, b = 1 })", "xs.b must be a tensor or a batch with rows" },
      { "T.scan(T.add, 0, x, { outputs = -1 })", "outputs must be a whole number" },
    })
  end)

  it("gives no steps for an empty example, and no ys if there are none", function()
    local last, ys = T.scan(function(h, x)
      return h + x, h
    end, 1, T.batch { {}, { 2, 3 } })
    same({ last, ys }, { { 1, 6 }, { {}, { 1, 3 } } })
    same({ T.scan(T.add, 0, { 1, 2 }) }, { 3 })
  end)
end)

it("control flow takes batches that are large enough to be deferred", function()
  local b = T.batch(T.range(6000):reshape { 3000, 2 })
  local firsts = T.range(1, 5999, 2)
  local is_low = b:select(1, 1):lt(3000)
  local outer, tripled = b * 2, b * 3
  local chosen = T.cond(is_low, function()
    return outer
  end, T.neg, tripled)
  same(chosen:select(1, 1).data, T.where(firsts:lt(3000), firsts * 2, firsts * -3))
  local halved = T.while_loop(function(x)
    return x:max():gt(1)
  end, function(x)
    return x / 2
  end, b + 0)
  same(halved:max():le(1).data:all() and halved:max():gt(0.5).data:all(), true)
  same(T.scan(T.add, 0, b + 1).data, firsts * 2 + 3)
end)

it("misuse of control flow is explained, and leaves no scope behind", function()
  local b = T.batch { { 1 }, { 2, 3 }, { 4, 5, 6 } }
  expect.refusals({ b = b, long = b:size(1):gt(1), id = itself }, {
    { "T.cond(long, function(x) local _ = x:select(1, 3) end, id, b)", "select: example 2" },
    { "T.cond(long, function(x) local _ = #x end, id, b)", "size" },
    { "T.cond(long, function(x) local _ = x[1] end, id, b)", "slice" },
    { "T.cond(long, function() b:add_(1) end, id)", "outside" },
    { "T.cond(long, id, T.sum, b)", "cond: ", "ranks" },
    { "T.cond(long, id, function() end, b)", "1 results", "0" },
    { "T.cond(long, id, tostring, b)", "for some examples" },
    { "T.cond(long, id, id, T.batch{1, 2})", "3 examples", "2" },
    { "T.cond(1, id, id)", "a test must be" },
    { "T.cond(b:gt(0), id, id)", "example 2", "one element" },
    { "T.while_loop(true, id)", "function" },
    { "T.scan(function(h, x) return h .. {0}, h end, T.ones{1}, b)", "example 2", "stacked" },
    { "T.scan(id, 0, b:sum())", "xs" },
  })
  same(#b, 3)
end)

describe("code for one sequence runs on a batch:", function()
  local prompts = T.batch(
    { { 5, 2 }, { 7 }, { 3, 9, 4, 4 }, { 1 }, { 8, 8, 2 } },
    { dtype = "int64" }
  )

  before_each(function()
    T.seed(3)
  end)

  it("an LSTM", function()
    local lstm = require "examples.lstm"
    local model = lstm.new(3, 5)
    check_law(function(sequence)
      return lstm.run(model, sequence)
    end, T.embedding(T.randn { 9, 3 }, prompts))
  end)

  for _, method in ipairs { "greedy", "beam" } do
    it(method .. " search", function()
      local search = require "examples.search"
      local model = search.new_model()
      check_law(function(prompt)
        return search[method](model, prompt)
      end, prompts)
    end)
  end

  it("masked self-attention", function()
    local attention = require "examples.attention"
    local model = attention.new(9)
    local result = check_law(function(sentence)
      return attention.run(model, sentence)
    end, prompts)
    same(result[3][1], attention.run(model, T.tensor { 3 })[1], 1e-12) -- no word sees later ones
    local output = shell.lutensor { "examples/attention.lua", expect.file(".txt", "a b a\n\nc\n") }
    assert.matches("2 sentences, 4 words, 3 distinct\n.*33%.3%%", output)
  end)
end)
