-- Deferring shows only in time and memory.
local T = require "lutensor"
local expect = require "spec.support.expect"
local run_program = require "spec.support.programs"
local shell = require "spec.support.shell"

local PROGRAMS = tonumber(os.getenv "LUTENSOR_SPEC_PROGRAMS") or 60

local function unchanged(value)
  return value
end

-- The most bytes that `work` adds, in a process of its own. The tensors a and b have 8 MB each.
local function peak_of(work)
  local script = [[local a, b = T.rand { 1000, 1000 }, T.rand { 1000, 1000 }
    local before = T.memory().peak
    %s
    io.write(T.memory().peak - before)]]
  local output = shell.lutensor { "-e", script:format(work) }
  return assert(tonumber(output), output)
end

describe("a deferred result", function()
  it("has the bits of one that is computed at its call, in random programs", function()
    local before = T.on_warning(unchanged)
    finally(function()
      T.on_warning(before)
    end)
    for seed = 1, PROGRAMS do
      local at_once, deferred = run_program(seed, T.eval), run_program(seed, unchanged)
      assert.equal(#at_once, #deferred)
      for k, answer in ipairs(at_once) do
        assert(answer == deferred[k], ("answer %d of program %d differs"):format(k, seed))
      end
    end
  end)

  it("agrees with Lua's arithmetic, through views and a row's own mean", function()
    local rows, width = 700, 150
    local x = T.rand({ width, rows }, { generator = T.generator(1) })
    local y = (x * 3):transpose():flip(2):clone() + 1
    local result = (y - y:mean(2, { keepdim = true })):narrow(1, 2, rows - 1) * 2
    for _, row in ipairs { 2, 300, rows } do
      local sum = 0
      for column = 1, width do
        sum = sum + x[{ column, row }] * 3 + 1
      end
      local wanted = (x[{ width, row }] * 3 + 1 - sum / width) * 2
      assert.near(wanted, result[{ row - 1, 1 }], 1e-12)
    end
  end)

  it("can still be read after it has served another, row by row", function()
    for _, shape in ipairs { { 701, 300 }, { 3, 5, 40000 } } do
      local x = T.rand(shape)
      local function steps(look)
        local e = look(x:exp())
        local last = look(e:narrow(-1, 2, shape[#shape] - 1):flip(-1))
        local shares = T.eval(last / look(e:sum(-1, { keepdim = true })))
        x:add_(0)
        return shares:bytes() .. e:bytes()
      end
      assert(steps(unchanged) == steps(T.eval))
    end
  end)

  it("keeps its value when an input is written to, however that is done", function()
    local writes = {
      "a:add_(5)",
      "a[7] = 9",
      "a[{ { 1, 9 } }] = 9",
      "a[a:gt(0)] = 9",
      "a:scatter_(1, T.tensor { 7 }, 9)",
      "a:reshape { 4, -1 }[1][7] = 9",
      "T.neg(a, { out = a })",
      "a:free()",
      "T.from_dlpack(a:to_dlpack()):fill_(9)",
      "T.batch_from_packed(a, { #a }):fill_(9)",
    }
    for _, write in ipairs(writes) do
      local a = T.ones { 1e5 }
      local chain, sums = (a + 1) * a, a:reshape({ 100, -1 }):sum(2)
      assert((rawget(_G, "loadstring") or load)("local T, a = ... " .. write))(T, a)
      assert.same({ write, 2, 2e5, 1000 }, { write, chain[7], chain:sum(), sums[1] })
    end
  end)

  it("may be left the old elements of a target, which no view or error shows", function()
    for _, has_view in ipairs { false, true } do
      local w = T.ones({ 200, 100 }, { dtype = "int32" })
      local view, before = has_view and w[3], w * 3
      assert(rawequal(w:add_(w * 2 + T.zeros_like(w):rename { "i", "j" }), w))
      assert.same({ 60000, 60000, { "i", "j" } }, { w:sum(), before:sum(), w.names })
      assert.equal(has_view and 300, view and view:sum())
      local doubled = w * 2
      assert.has_error(function()
        w:idiv_(w - 3)
      end)
      assert.same({ 60000, 120000 }, { w:sum(), doubled:sum() })
    end
  end)

  it("shares its elements with the views that were made while it waited", function()
    local x = T.ones { 100, 100 } * 2
    local turned = x:transpose()
    local later = turned + 1
    turned[{ 2, 1 }] = 7
    assert.same({ 7, 3 }, { x[{ 1, 2 }], later[{ 2, 1 }] })
  end)

  it("reads at once a tensor whose address has been handed out", function()
    local a = T.ones { 1e5 }
    local other_name = T.from_dlpack(a:to_dlpack())
    local from_a, from_other = a * 2, other_name * 2
    other_name[1] = 9
    a[2] = 9
    assert.same({ 2e5, 2e5 }, { from_a:sum(), from_other:sum() })
  end)

  it("raises its errors at the call", function()
    local n = T.ones({ 1e5 }, { dtype = "int32" })
    local gaps = T.full({ 400, 400 }, 0 / 0)
    expect.refusals({ n = n, gaps = gaps }, {
      { "(n + 1):idiv(n - 1)", "zero" },
      { "(n + 1) ^ (n - 2)", "negative power" },
      { "(gaps + 1):max(2, { skipnan = true })", "nothing but NaN" },
      { "(n + 1) + T.ones { 3 }", "do not broadcast" },
    })
  end)

  it("ends a chain of any length", function()
    local x, y, z = T.zeros { 5000 }, T.ones { 5000 }, T.ones { 200, 200 }
    for _ = 1, 2000 do
      x = x + 1
    end
    for _ = 1, 100 do
      y = (y + y * y) / 2
      z = z:max(2, { keepdim = true }) + z * 0
    end
    assert.same({ 2000, 1, 1 }, { x[1], y[1], z[{ 1, 1 }] })
  end)

  it("makes no full-size temporaries", function()
    local MB = 2 ^ 20
    assert(peak_of "T.eval(a * a + 2 * a * b + b * b)" < 9 * MB)
    assert(
      peak_of "T.eval((a - a:mean(2, { keepdim = true })) / a:std(2, { keepdim = true }))" < 11 * MB
    )
    local softmax = "local e = a:exp() T.eval(e / e:sum(2, { keepdim = true }))"
    assert(peak_of("T.set_threads(2) " .. softmax) < 11 * MB)
    assert(peak_of "T.where(a:gt(b), a:to 'float32', 0):transpose():flip(1):sum()" < 3 * MB)
    assert(peak_of "T.eval(((a:narrow(1, 1, 50):unsqueeze(2) - b) ^ 2):sum(-1))" < 3 * MB)
  end)

  it("does not keep large inputs that nothing else needs", function()
    local kept = "local sums = {} for k = 1, 30 do sums[k] = T.rand { 1000, 1000 }:sum(2) end"
    assert(peak_of(kept) < 80 * 2 ^ 20)
    assert(peak_of "for _ = 1, 30 do a = a + T.rand { 1000, 1000 } end" < 100 * 2 ^ 20)
  end)

  it("lets go of everything once it is dropped", function()
    local before = expect.live_bytes()
    local function make_and_drop()
      local x = T.ones { 300, 300 }
      assert.equal(300, #(x - x:mean(2, { keepdim = true })):transpose():exp())
    end
    make_and_drop()
    assert(expect.live_bytes() <= before)
  end)
end)

describe("T.eval", function()
  it("returns its arguments, whatever they are", function()
    local x, list = T.ones { 1e5 } * 2, {}
    list.itself = list
    local results = { T.eval(x, nil, "text", list, io.stdout) }
    assert(rawequal(x, results[1]))
    assert.same(
      { nil, "text", list, io.stdout },
      { results[2], results[3], results[4], results[5] }
    )
    assert.equal(2, select("#", T.eval(nil, nil)))
  end)

  it("computes what is inside tables and frames", function()
    local x = T.ones { 1e5 }
    local nested = { { x * 2 }, frame = T.frame { y = x * 3 } }
    local before = expect.live_bytes()
    T.eval(nested)
    assert(expect.live_bytes() - before > 7e5)
    local after = expect.live_bytes()
    assert.same({ 2, 3 }, { nested[1][1][1], nested.frame.y[1] })
    assert(expect.live_bytes() <= after)
  end)
end)

it("a reduction of a transposed product lets go of both factors", function()
  local function reduce()
    return (T.ones({ 251, 60 }):transpose() * T.ones { 251 }):sum(-1)[1]
  end
  local before = expect.live_bytes()
  expect.same(reduce(), 251)
  assert(expect.live_bytes() <= before)
end)
