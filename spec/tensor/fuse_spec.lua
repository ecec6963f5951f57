-- The unfused function is the reference, and operations_spec.lua checks its operations.
local T = require "lutensor"
local expect = require "spec.support.expect"
local same = expect.same

local ROWS = 700 -- enough for results to be deferred

local function identical(got, want)
  if not (T.is_tensor(want) or T.is_batch(want)) then return same(got, want) end
  local function parts(x)
    local is_batch = T.is_batch(x)
    return {
      x.dtype,
      x.names,
      is_batch and x.dims,
      is_batch and x.sizes or x.shape,
      (is_batch and x.data or x):totable(),
    }
  end
  same(parts(got), parts(want))
end

-- Traced and then replayed, on each list of arguments in turn. Gives how often fn itself ran.
local function agrees(fn, ...)
  local runs = 0
  local fused = T.fuse(function(...)
    runs = runs + 1
    return fn(...)
  end)
  for _, arguments in ipairs { ... } do
    for _ = 1, 2 do
      identical(fused(unpack(arguments)), fn(unpack(arguments)))
    end
  end
  return runs
end

local function sample(dtype, shape)
  return (T.randn(shape or { ROWS, 3 }) * 5):to(dtype or "float32")
end

describe("fuse", function()
  before_each(function()
    T.seed(1)
  end)

  it("gives the same bits for random chains of random dtypes", function()
    local DTYPES =
      { "bool", "uint8", "int16", "int64", "uint64", "float16", "bfloat16", "float32", "float64" }
    local NAMES = {
      "add",
      "mul",
      "div",
      "maximum",
      "lt",
      "logical_xor",
      "idiv",
      "abs",
      "tanh",
      "isnan",
      "where",
      "clamp",
    }
    local COUNTS, worked = { abs = 1, tanh = 1, isnan = 1, where = 3, clamp = 3 }, 0
    for _ = 1, 40 do
      local picks = T.randint({ 12, 4 }, 0, 999):totable()
      local function chain(...)
        local pool = { 3, 0.5, ... }
        for _, pick in ipairs(picks) do
          local name, operands = NAMES[pick[4] % #NAMES + 1], { pool[#pool] }
          for k = 2, COUNTS[name] or 2 do
            operands[k] = pool[pick[k] % #pool + 1]
          end
          pool[#pool + 1] = T[name](unpack(operands))
        end
        return pool[#pool]
      end
      local arguments = {}
      for k, shape in ipairs { { 3 }, { ROWS, 1 }, { 3, ROWS } } do
        arguments[k] = sample(DTYPES[picks[k][1] % #DTYPES + 1], shape)
      end
      arguments[3] = arguments[3]:transpose()
      local ok, fault = pcall(chain, unpack(arguments))
      if ok then
        worked = worked + agrees(chain, arguments)
      else
        same({ pcall(T.fuse(chain), unpack(arguments)) }, { false, fault })
      end
    end
    assert(worked > 20)
  end)

  it("aligns by name, and takes batches of any sizes", function()
    local function f(x, w)
      return ((x - x:mean(1)) * w + x:size(1)):sigmoid() / x:abs()
    end
    local w, examples = T.range(3), { sample(), sample(nil, { 0, 3 }), sample(nil, { 9, 3 }) }
    agrees(
      f,
      { T.batch(examples), w },
      { T.batch { sample(), sample() }, w },
      { T.batch { sample(), sample(nil, { 5, 1 }) }, 2 }
    )
    local named = sample():rename { "row", "col" }
    agrees(function(a, b)
      return a:exp() - (b * 2 + a):neg()
    end, { named, named:transpose() + 1 })
    agrees(function(x)
      return T.cond(x:sum():gt(0), T.fuse(T.exp), T.neg, x * 2) + 1
    end, { T.batch(examples) })
  end)

  it("takes chains with more steps and inputs than one pass holds", function()
    local list = sample(nil, { 20, ROWS, 3 }):unbind()
    agrees(function(xs)
      local total = xs[1]
      for i = 1, 100 do
        total = total * 0.5 + xs[i % #xs + 1] * i
      end
      return { total, first = xs[1] }
    end, { list })
  end)

  it("traces once for each signature, and again for another number", function()
    local function f(x, k)
      return x * k + 1
    end
    same(
      agrees(f, { sample(), 2 }, { sample(nil, { 900, 4 }), 2 }, { sample(nil, { 2, 2 }), 2 }),
      1
    )
    same(
      agrees(
        f,
        { sample(), 2 },
        { sample(), 3 },
        { sample "int16", 3 },
        { sample():rename { "a", "b" }, 3 }
      ),
      4
    )
  end)

  it("follows a branch on a value or a size", function()
    local function f(x)
      if x:sum() > 0 then return x * 2 - x:max() end
      return x[1][1] == 0 and #x > 3 and x + 1 or x - 1
    end
    local x = sample():abs()
    agrees(f, { x }, { x + 1 }, { -x }, { x * 0 }, { x[{ { 1, 2 } }] * 0 })
    agrees(function(v)
      return v * v[1]
    end, { T.range(3000) }, { T.range(3000) + 1 })
  end)

  it("tells an argument from the same tensor held by the function", function()
    local held = sample()
    local function f(a, b)
      return a * 2 - b + held
    end
    agrees(f, { held, held }, { sample(), sample() })
    local fused = T.fuse(f)
    fused(held, held)
    identical(fused(held:add_(1), held), f(held, held))
  end)

  it("gives the function the very tables that it was given", function()
    local x, DOUBLE = sample(), {}
    local state = { weights = x }
    local step = T.fuse(function(s, mode)
      s.weights = s.weights * (mode == DOUBLE and 2 or 3)
    end)
    step(state, DOUBLE)
    step(state, DOUBLE)
    step(state, {})
    identical(state.weights, x * 2 * 2 * 3)
    local parts = {}
    for i = 1, 30 do
      parts["w" .. i] = T.tensor { i }
      agrees(function(named)
        local list = {}
        for _, part in pairs(named) do
          list[#list + 1] = part
        end
        return T.cat(list)
      end, { parts })
    end
  end)

  it("keeps which arguments and results are one and the same", function()
    local x, y = sample(), sample()
    agrees(function(a, b)
      return rawequal(a, b) and a * 2 or a - b
    end, { x, x }, { x, y }, { y, y })
    local first = T.fuse(function(a)
      return a
    end)
    local twice = T.fuse(function(a)
      local list = { a + 1 }
      return list, list
    end)
    for _ = 1, 2 do
      assert(rawequal(first(x), x) and rawequal(twice(x)))
    end
  end)

  it("sees values as they were before a write, and draws new random numbers", function()
    agrees(function(x)
      local y = x:flatten():clone()
      local before = y * 2
      y[1] = 7
      return before + y:add_(1) + y:map(math.abs)
    end, { sample() })
    local noisy = T.fuse(function(x)
      return x + T.rand(x.shape)
    end)
    local x = sample()
    assert(noisy(x) ~= noisy(x))
  end)

  it("stores only the result", function()
    local x = T.ones { 2 ^ 16 }
    local fused = T.fuse(function(v)
      return ((v - 0.5) / 0.25 * v + #v):sqrt()
    end)
    for _ = 1, 2 do
      collectgarbage()
      collectgarbage "stop" -- so that any temporary would still be there
      local before = T.memory().live
      local first, grown = fused(x)[1], T.memory().live - before
      collectgarbage "restart"
      same(first, math.sqrt(2 + 2 ^ 16))
      assert(grown >= 2 ^ 19 and grown < 2 ^ 19 + 2 ^ 13, grown) -- the steps are a few recipes
    end
  end)

  it("passes on a userdata that hides its metatable", function()
    local file = io.tmpfile()
    local original = getmetatable(file)
    debug.setmetatable(file, { __metatable = "hidden" })
    local ok, result = pcall(T.fuse(type), file)
    debug.setmetatable(file, original)
    file:close()
    same({ ok, result }, { true, "userdata" })
  end)

  it("explains itself", function()
    local text = T.explain(
      T.fuse(function(x, k)
        return ((x - x:mean(1)) * k):sigmoid(), #x
      end),
      sample(),
      2
    )
    assert.matches(
      "mean%(%%1, 1%) +runs as usual\n.*sub%(%%1, %%2%) "
        .. "+fused\n.*sigmoid%(%%4%) +ends a chain\n.*700",
      text
    )
  end)

  it("raises at the function's own line, and leaves nothing waiting on exposed memory", function()
    local values = { x = sample(), leaked = {} }
    local leak = T.fuse(function(x)
      table.insert(values.leaked, x + 1)
    end)
    local exposed = T.ones { 2 ^ 13 }
    T.from_dlpack(exposed:to_dlpack())
    leak(exposed)
    leak(T.ones { 2 ^ 13, 1 })
    same(values.leaked[2]:sum(), 2 ^ 14)
    expect.refusals(values, {
      { "T.fuse(function(a) return (a + 1 + T.ones { 2 }) end)(x)", "add", "{700, 3}", "{2}" },
      { "T.fuse(function(a) local _ = (a:to 'int8' + 1):idiv(0) end)(x)", "division by zero" },
      { "leaked[1]:sum()", "did not return it" },
      { "T.fuse(3)", "a function" },
      { "T.explain(print)", "T.fuse" },
    })
    local resumed, fault = coroutine.resume(coroutine.create(T.fuse(coroutine.yield)))
    assert.is_false(resumed)
    assert.matches("yield", fault)
    same((values.x + 1):sum(), values.x:sum() + 2100, 1e-5)
  end)
end)

describe("a fused function that writes to an argument", function()
  it("gives it the names of the result, on its first call too", function()
    local x, out = sample():rename { "row", "col" }, sample()
    local result = T.fuse(function(from, to)
      return T.add(from * 2, 1, { out = to })
    end)(x, out)
    assert(rawequal(result, out))
    same({ out.names, out }, { { "row", "col" }, x * 2 + 1 })
  end)

  it("frees it for the caller too", function()
    local x = sample()
    T.fuse(T.free)(x)
    expect.refusals({ x = x }, { { "x + 1", "free" } })
  end)
end)
