-- T.grad itself, and what spec/tensor/grad_rules_spec.lua has no case for.
local T = require "lutensor"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local same = expect.same

local function sum_of_squares(x)
  return x:square():sum()
end

describe("the first argument", function()
  it("gives the gradient its keys, shapes, names and dtypes", function()
    local w = T.tensor({ 1, 2 }, { dtype = "float16", names = { "k" } })
    local ids = T.ones({ 1 }, { dtype = "int64" })
    local g, loss, extra = T.grad(function(p)
      return sum_of_squares(p.layers[1].w) * p.scale, { p.label, p.scale * 2 }
    end) { layers = { { w = w } }, scale = 3, unused = T.ones { 2, 1 }, ids = ids, label = "a" }
    same(g, { layers = { { w = { 6, 12 } } }, scale = 5, unused = { { 0 }, { 0 } } })
    same(
      { g.layers[1].w.dtype, g.layers[1].w.names, loss, extra },
      { "float16", { "k" }, 15, { "a", 6 } }
    )
    same({ type(g.scale), type(loss), type(extra[2]) }, { "number", "number", "number" })
  end)

  it("has a variable for each place, and the same tensor from elsewhere is a constant", function()
    local w = T.tensor { 2 }
    same(
      T.grad(function(p, other)
        return (p[1] * p[2] * p[2] * other * w):sum()
      end)({ w, w }, w),
      { { 16 }, { 32 } }
    )
  end)

  it("keeps its methods", function()
    local model = setmetatable(
      { w = 3 },
      { __index = {
        loss = function(self)
          return self.w ^ 2
        end,
      } }
    )
    same(T.grad(model.loss)(model), { w = 6 })
  end)

  it("gets gradients that can each be written to", function()
    local g = T.grad(function(p)
      return (p.a + p.b):sum()
    end) { a = T.ones { 2 }, b = T.ones { 2 } }
    g.a:mul_(5)
    same(g, { a = { 5, 5 }, b = { 1, 1 } })
  end)

  it("gets zeros from a constant loss", function()
    same({ T.grad(function()
      return 7
    end)(T.ones { 2 }) }, { { 0, 0 }, 7 })
    same(
      T.grad(function(_, b)
        return b:sum()
      end)(1, T.batch { { 1 }, { 2, 3 } }),
      { 0, 0 }
    )
  end)
end)

describe("a value that would be a Lua number", function()
  it("promotes as one, and its tests are booleans", function()
    T.grad(function(x)
      local total, narrow = x:sum(), T.ones({ 2 }, { dtype = "float16" })
      same(
        { T.is_tensor(total), (total * narrow).dtype, (T.exp(x[1]) * x).dtype },
        { true, "float16", "float32" }
      )
      same(
        { T.gt(total, 1), T.eq(total / 2, 1), T.isnan(total), total:item() },
        { true, true, false, 2 }
      )
      same(
        { type(narrow:sum()), type(T.detach(total)), type(x:argmax()) },
        { "number", "number", "number" }
      )
      assert(tostring(x * 2):find "2%s+2")
      return total
    end)(T.ones({ 2 }, { dtype = "float32" }))
  end)

  it("counts as a float beside integers, even if it is whole", function()
    local counts = T.tensor({ 200, 100 }, { dtype = "uint8" })
    same(
      { T.grad(function(w)
        return (w * counts + w * counts:gt(150)):sum()
      end)(2) },
      { 301, 602 }
    )
    same(
      T.grad(function(x)
        return x:sum() * x:size(1)
      end)(T.batch { { 1, 2 }, { 3 } }),
      { { 2, 2 }, { 1 } }
    )
    same(
      T.grad(function(w)
        return T.cat({ counts, T.stack { w } }):sum()
      end)(0),
      1
    )
    expect.raises(function()
      T.grad(function(w)
        return counts:pad(1, 1, 0, { value = w }):sum()
      end)(1)
    end, "pad: integers have no gradient")
  end)

  it("goes into lists, and through rows", function()
    same(
      T.grad(function(x)
        local total = T.sum { { x[1] * x[2], 1 }, { x[2], 0 } }
        for _, value in x:rows() do
          total = total + value
        end
        return total
      end)(T.tensor { 3, 4 }),
      { 5, 5 }
    )
  end)
end)

it("detach, item and totable cut the dependence", function()
  same(
    T.grad(function(x)
      return (x * x:detach() * x:item() * x:totable() * T.detach({ x })[1]):sum()
    end)(T.tensor { 2 }),
    { 16 }
  )
end)

it("corners have the stated slopes", function()
  local function slope(fn, values)
    return (T.grad(function(x)
      return T.sum(fn(x))
    end)(T.tensor(values)))
  end
  same(slope(T.relu, { -1, 0, 1 }), { 0, 0, 1 })
  same(slope(T.max, { 3, 1, 3 }), { 0.5, 0, 0.5 })
  same(slope(T.cummax, { 3, 3, 1, 4 }), { 2, 1, 0, 1 })
  same(
    slope(function(x)
      return x:minimum(1)
    end, { 0, 1, 2 }),
    { 1, 0.5, 0 }
  )
  same(
    slope(function(x)
      return T.nn.max_pool2d(x, 2)
    end, { { 1, 1 }, { 0, 0 } }),
    { { 0.5, 0.5 }, { 0, 0 } }
  )
  same(slope(T.prod, { 2, 0, 3 }), { 0, 6, 0 })
  same(slope(T.cumprod, { 2, 0, 3 }), { 1, 8, 0 })
  same(slope(T.norm, { 0, 0 }), { 0, 0 })
  same(
    slope(function(x)
      return x:norm { p = 3 }
    end, { 0, 0 }),
    { 0, 0 }
  )
  same(
    slope(function(x)
      return x:norm { p = 3, skipnan = true }
    end, { 0 / 0, -2 }),
    { 0, -1 },
    1e-12
  )
  same(
    slope(function(x)
      return x:interp({ 0, 1, 2 }, { 0, 2, 4 })
    end, { 0.5, 1 }),
    { 2, 2 }
  )
  same(
    slope(function(x)
      return T.nn.gelu(x:to "float16", { approximate = "tanh" })
    end, { -100, 560 }),
    { 0, 1 }
  )
  same(
    slope(function(x)
      return x:rolling("std", 2)[2]
    end, { 1, 3, math.huge }),
    { -0.5, 0.5, 0 }
  )
  same(slope(T.std, { 1, 1 }), { 0, 0 })
  same(slope(T.logsumexp, { -math.huge, 0 }), { 0, 1 })
  same(
    slope(function(x)
      return x ^ T.tensor { 0, 1, 2 }
    end, { 0, 0, 0 }),
    { 0, 1, 0 }
  )
  same(slope(T.det, { { 1, 2 }, { 2, 4 } }), { { 4, -2 }, { -2, 1 } }, 1e-12)
  same(slope(T.pinv, { { 1, 0 }, { 0, 1 } }), { { -1, -1 }, { -1, -1 } }, 1e-12)
  same(
    slope(function(x)
      return x:to "float16" * 3
    end, { 0.1 }),
    { 3 }
  )
end)

it("gradients of 16 bits are summed in 32", function()
  same(
    T.grad(function(w)
      return (
        T.scan(function(total, x)
          return total + (w * x):sum()
        end, 0, T.ones({ 600, 1 }, { dtype = w.dtype }))
      )
    end)(T.ones({ 1 }, { dtype = "bfloat16" })),
    { 600 }
  )
  local x = T.full({ 1000 }, 100, { dtype = "float16" })
  same(
    T.grad(function(w)
      return (w * x):to("float32"):sum()
    end)(1),
    100000
  )
end)

describe("a write", function()
  it("through a pointer does not spoil the gradient", function()
    if not rawget(_G, "jit") then return end
    local w, factor = T.tensor { 3 }, T.tensor { 2 }
    local to_w, to_factor = w:pointer(), factor:pointer()
    same(
      T.grad(function(x)
        local loss = (x * x * factor):sum()
        to_w[0], to_factor[0] = 100, 100
        return loss
      end)(w),
      { 12 }
    )
  end)

  it("to a constant does not spoil the gradient", function()
    for _, size in ipairs { 2, 100000 } do
      local w, factor, spec = T.ones { size } * 3, T.ones { size }, { { 1, 1 } }
      local g = T.grad(function(x)
        local total = (x * x):sum() + x:slice(spec):sum()
        spec[1] = { 2, 2 }
        for k = 1, 3 do
          total = total + (x * factor):sum()
          if k == 1 then
            factor:add_(1)
          else
            factor[{ {} }] = 10
          end
        end
        local exponentials = (x - 3):exp()
        T.detach(exponentials):fill_(0)
        T.add(w, 1, { out = w })
        factor:free()
        exponentials:free()
        return total + exponentials:sum() + (x * x):sum()
      end)(w)
      same({ g[1], g[size], w[1] }, { 27, 26, 4 })
    end
  end)

  it("that involves the first argument is refused", function()
    local values = { buffer = T.zeros { 2 } }
    function values.inside(fn)
      return T.grad(fn)(T.ones { 2 })
    end
    expect.refusals(values, {
      { "inside(function(x) x:add_(1) end)", "add_: inside T.grad" },
      { "inside(function(x) x[1] = 5 end)", "cannot be written to" },
      { "inside(function(x) buffer[1] = x[1] end)", "cannot be written to" },
      { "inside(function(x) buffer:copy_(x * 2) end)", "copy_" },
      { "inside(function(x) buffer:index_add_(1, {1, 2}, x) end)", "index_add_: inside T.grad" },
      { "inside(function(x) T.exp(x, {out = buffer}) end)", "exp" },
      { "inside(function(x) T.exp(buffer, {out = x}) end)", "exp" },
    })
    same(values.buffer, { 0, 0 })
  end)
end)

it("mistakes are errors, and the tape is released", function()
  local cycle = {}
  cycle[1], cycle[2] = cycle, cycle
  local values = { cycle = cycle, b = T.batch { { 1, 2 }, { 3 } }, x = T.ones { 50000 } }
  function values.inside(fn)
    return T.grad(fn)(values.x)
  end
  expect.refusals(values, {
    { "T.grad(3)", "must be a function" },
    { "T.grad(T.sum)()", "the first argument must be", "nil" },
    { "T.grad(T.sum)(x:to 'int32')", "int32" },
    { "T.grad(T.sum)(cycle)", "holds itself" },
    { "inside(function(x) return x:exp() end)", "one element", "{50000}" },
    { "inside(function(x) return b * x[1] end)", "one element" },
    { "inside(function() end)", "the first result is nil" },
    { "inside(function(x) local y = x:exp() + {1, 2} end)", "add: shapes" },
    { "inside(function(x) local y = x + cycle end)", "holds itself" },
    { "inside(function(x) local y = T.fill({2}, function(i) return x[i] end) end)", "no gradient" },
    { "inside(function(x) local y = x:quantile(x[1] / 2) end)", "with respect to q" },
    { "inside(function(x) return (b * x[1]).data:sum() * b:sum() end)", "data mixes them" },
    { "T.detach 'a'", "x must be" },
  })
  same(T.ones({ 2 }):sum(), 2)
end)

describe("T.grad nests", function()
  it("without confusing the variables", function()
    same(T.grad(T.grad(T.grad(T.sin)))(0.5), -math.cos(0.5), 1e-12)
    same(
      T.grad(function(x)
        return x * T.grad(function(y)
          return x + y
        end)(1)
      end)(1),
      1
    )
    same(
      T.grad(function(x)
        return (T.grad(function(y)
          return x * y * y
        end)(x))
      end)(3),
      12
    )
  end)

  it("with T.fuse, either way round", function()
    local fused, gradient = T.grad(T.fuse(sum_of_squares)), T.fuse(T.grad(sum_of_squares))
    for k = 1, 3 do
      same({ fused(T.tensor { k }), (gradient(T.tensor { k })) }, { { 2 * k }, { 2 * k } })
    end
  end)
end)

describe("on batches", function()
  local b = T.batch { { 4, 9 }, { -1 }, { 0, 0, 0 } }

  it("an example that does not take a branch adds nothing, not even NaN", function()
    local function loss(w, x)
      local roots = (x * w):sqrt()
      return T.cond(T.gt(x:sum(), 0), function()
        return (roots + (x * w):log()):sum()
      end, function()
        return 2 * w
      end)
    end
    same(T.grad(loss)(1, b), { 4.5, 2, 2 })
    same(
      T.grad(function(w)
        return loss(w, b).data:sum()
      end)(1),
      8.5
    )
  end)

  it("T.grad works inside control flow", function()
    local g = T.cond(T.ge(b:sum(), 0), function(x)
      return (T.grad(sum_of_squares)(x))
        + T.grad(function(w)
          return (w * b):sum()
        end)(1)
    end, T.neg, b)
    same(g, { { 21, 31 }, { 1 }, { 0, 0, 0 } })
  end)

  it("a total stores no gradient for each example", function()
    local output = shell.lutensor {
      "-e",
      [[
      local ids = T.batch_from_packed(T.randint({ 3000 }, 1, 1000), T.full({ 1000 }, 3))
      T.grad(function(p)
        local x = T.embedding(p.table, ids) + p.table[ids]
        local y = x:matmul(p.w) + T.einsum("ij,jk->ik", x, p.w)
        y = y + p.w:matmul(x:transpose()):transpose()
        return T.nn.linear(y, p.w):sum().data:sum()
      end) { table = T.ones { 1000, 200 }, w = T.ones { 200, 200 } }
      print(T.memory().peak < 200e6)
    ]],
    }
    same(output, "true\n")
  end)
end)

it("memory stays flat", function()
  local step, w = T.grad(sum_of_squares), T.ones { 1000 }
  local before = expect.live_bytes()
  for _ = 1, 300 do
    w:sub_(0.001 * step(w))
  end
  assert(expect.live_bytes() <= before)
end)
