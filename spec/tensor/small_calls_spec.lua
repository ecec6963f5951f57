-- The quick routes for small calls. Their loops run often enough for LuaJIT to compile them.
local T = require "lutensor"
local dialect = require "spec.support.dialect"
local expect = require "spec.support.expect"
local same = expect.same

local DTYPES = { "float64", "float32", "float16", "int64", "uint64", "int32", "uint8" }
local ROUNDS = 300

local function pick(list)
  return list[math.random(#list)]
end

local function random_tensor()
  local shape, count = {}, 1
  for d = 1, math.random(5) do
    shape[d] = math.random(3)
    count = count * shape[d]
  end
  local x = T.range(count):to(pick(DTYPES)):reshape(shape)
  return pick { x, x:flip(1), x:transpose() }
end

local function random_position(size)
  return math.random(size) - pick { 0, size + 1 }
end

local function random_entry(size)
  local from, to, step = math.random(-4, 4), math.random(-4, 4), pick { -2, -1, 1, 2 }
  return pick {
    random_position(size),
    {},
    { from, to },
    { from, to, step = step },
    { step = step },
  }
end

local function from_start(position, size)
  return position < 0 and size + position + 1 or position
end

-- Indexes nested lists.
local function index_lists(list, index, depth)
  local entry = index[depth]
  if entry == nil then return list end
  if type(entry) == "number" then
    return index_lists(list[from_start(entry, #list)], index, depth + 1)
  end
  local step = entry.step or 1
  local from = from_start(entry[1] or (step > 0 and 1 or -1), #list)
  local to = from_start(entry[2] or (step > 0 and -1 or 1), #list)
  local taken = {}
  for i = step > 0 and math.max(from, 1) or math.min(from, #list), to, step do
    if list[i] then table.insert(taken, index_lists(list[i], index, depth + 1)) end
  end
  return taken
end

before_each(function()
  math.randomseed(4)
end)

describe("brackets", function()
  it("give what indexing nested lists gives", function()
    for _ = 1, ROUNDS do
      local x, index = random_tensor(), {}
      for d = 1, math.random(x.ndim) do
        index[d] = random_entry(x:size(d))
      end
      local lists, row = x:totable(), random_position(#x)
      same(x[index], index_lists(lists, index, 1))
      same(x:slice(index), index_lists(lists, index, 1))
      same(x[row], lists[from_start(row, #x)])
    end
  end)

  it("write one element", function()
    for _ = 1, ROUNDS do
      local x, index = random_tensor(), {}
      for d = 1, x.ndim do
        index[d] = random_position(x:size(d))
      end
      local lists = x:totable()
      local last = index_lists(lists, { unpack(index, 1, #index - 1) }, 1)
      last[from_start(index[#index], #last)] = 250
      x[index] = 250
      same(x, lists)
    end
  end)

  it("write a run from one that overlaps it", function()
    local x = T.range(5)
    x[{ { 2, 5 } }] = x[{ { 1, 4 } }]
    same(x, { 1, 1, 2, 3, 4 })
  end)

  it("fill just the elements of a strided view", function()
    for _ = 1, ROUNDS do
      local x, index = random_tensor(), {}
      for d = 1, math.random(x.ndim) do
        index[d] = random_entry(x:size(d))
      end
      local want = {}
      for k, value in ipairs(x:flatten():totable()) do
        want[k] = value
      end
      local places = T.range(#want):reshape(x.shape):slice(index):flatten()
      for _, place in ipairs(places:totable()) do
        want[place] = 250
      end
      x[index] = 250
      same(x:flatten(), want)
    end
  end)

  it("refuse in compiled code what they always refuse", function()
    local x = T.zeros({ 3, 4 }, { dtype = "uint8" })
    for _ = 1, ROUNDS do
      x[{ 1, 2 }] = x[{ { 1, 2 } }][2][1]
    end
    expect.refusals({ x = x, wide = T.zeros({ 1, 2 }):expand { 3, 2 } }, {
      { "x[{ 1, 2, step = 2 }]", "step" },
      { "x[{ { 1, 2, stride = 2 } }]", "stride" },
      { "x[{ { 1, 2, step = 0 } }]", "step must not be 0" },
      { "x[{ { 1, 2.5 } }]", "whole number" },
      { "x[{ [0] = 1, 1, 2 }]", "not at 0" },
      { "x[{ 1, 2, 3 }]", "2 dims" },
      { "x[{ 4, 1 }]", "outside 1..3" },
      { "x[0 / 0]", "whole number" },
      { "x[{ 1, 2 }] = 256", "cannot hold 256" },
      { "x[1] = 256", "cannot hold 256" },
      { "wide[{ 1, 2 }] = 1", "share memory" },
      { "wide:fill_(1)", "share memory" },
    })
  end)
end)

describe("a call with a quick route", function()
  -- A tensor of rank 0 serves for a number, and always takes the general route.
  local function wrapped(value)
    if type(value) == "number" then return T.tensor(value) end
    local list = {}
    for k, item in ipairs(value) do
      list[k] = wrapped(item)
    end
    return list
  end

  local function outcome(ok, result)
    if not ok then return (result:match(": (%a+: .*)"):gsub(", not .*", "")) end
    if not T.is_tensor(result) then return result end
    return { result:totable(), result.shape, result.strides, result.dtype }
  end

  for name, count in pairs {
    size = 1,
    squeeze = 1,
    unsqueeze = 1,
    flip = 1,
    transpose = 2,
    select = 2,
    narrow = 3,
    reshape = "list",
    permute = "list",
    expand = "list",
    unflatten = "dim and list",
  } do
    it(name .. " gives the result or the error of the general route", function()
      for _ = 1, ROUNDS do
        local x, arguments = random_tensor(), {}
        for k = 1, tonumber(count) or x.ndim do
          arguments[k] = math.random(-2, 3)
        end
        if count == "list" then arguments = { arguments } end
        if count == "dim and list" then arguments = { math.random(-2, 3), arguments } end
        local quick = outcome(pcall(x[name], x, unpack(arguments)))
        same(quick, outcome(pcall(x[name], x, unpack(wrapped(arguments)))))
      end
    end)
  end

  it("is_contiguous tells a view that is packed from one that is not", function()
    local x = T.zeros { 3, 4 }
    for _ = 1, ROUNDS do
      assert(x[2]:is_contiguous() and not x:transpose():is_contiguous())
    end
  end)

  it("zeros clears a block that has been used", function()
    for k = 1, ROUNDS do
      local shape, options = { k % 4, 3 }, { dtype = pick(DTYPES) }
      T.ones(shape, options):free()
      local x = T.zeros(shape, options)
      same(
        { x.shape, x.dtype, x:numel(), x:count_nonzero() },
        { shape, options.dtype, k % 4 * 3, 0 }
      )
    end
  end)
end)

describe("a small elementwise call", function()
  local function each(size, fn)
    local list = {}
    for i = 1, size do
      list[i] = fn(i % 100)
    end
    return list
  end

  for _, size in ipairs { 0, 1, 256, 257, 4095, 4096 } do
    it("takes numbers, a condition and a target, at " .. size .. " elements", function()
      for _, dtype in ipairs { "float32", "int64", "uint8" } do
        local x = T.tensor(each(size, math.abs), { dtype = dtype })
        local want = each(size, function(value)
          return value > 50 and 7 or 2 * math.max(value, 10)
        end)
        same(T.where(x:gt(50), 7, 2 * x:clamp(10, 60)), want)
        assert(rawequal(x:clamp_(10, 60):add_(x), x))
        same(x:masked_fill_(x:gt(100), 7), want)
        local out = T.zeros_like(x)
        assert(rawequal(T.minimum(x, 255, { out = out }), out))
        same(out, want)
      end
    end)
  end

  it("tests a condition that is also one of its values", function()
    local x = T.tensor { 3, 0, 0.5, -2 }
    same(T.where(x, x, 7), { 3, 7, 0.5, -2 })
    same(x:masked_fill(x, 7), { 7, 0, 7, 7 })
  end)

  it("reads an operand before it writes over it", function()
    local x = T.range(100)
    x[{ { 2, 100 } }]:sub_(x[{ { 1, 99 } }])
    same(x, T.ones { 100 })
    T.add(x[{ { 1, 99 } }], 1, { out = x[{ { 2, 100 } }] })
    same(x:sum(), 199)
  end)

  it("refuses a bad out, or another option beside it", function()
    expect.refusals({ x = T.ones { 3 } }, {
      { "x:add(x, { out = x, keepdim = true })", "keepdim" },
      { "x:add(x, { out = T.ones { 2 } })", "shape" },
      { "x:add(x, { out = x:to 'int8' })", "int8" },
      { "x:add_(x, { out = x })", "out" },
    })
  end)
end)

describe("beside deferred results, a quick route", function()
  local SIDE = 72 -- a square of this side is large enough to be deferred

  local function grid()
    return T.range(SIDE * SIDE):reshape { SIDE, SIDE }
  end

  -- Each gives the element at {2, 3}.
  for name, read in pairs {
    ["an element"] = "x[{ 2, 3 }]",
    ["a row"] = "x[2][3]",
    ["a slice"] = "x:slice({ { 2, 2 }, 3 }):item()",
    ["a view"] = "x:transpose():narrow(1, 3, 1):flatten()[2]",
    ["a small operand"] = "(x:narrow(1, 2, 1) + 0)[{ 1, 3 }]",
    ["a small source"] = "T.zeros({ 1, SIDE }):copy_(x:narrow(1, 2, 1))[{ 1, 3 }]",
  } do
    it("computes one before it reads " .. name, function()
      local a = grid()
      local code = "local x = ... return " .. read
      local element_of = dialect.compile(code, "=read", { T = T, SIDE = SIDE })
      for k = 1, ROUNDS do
        same(element_of(a + k), SIDE + 3 + k)
      end
    end)
  end

  -- Each sets the element at {2, 3} to k. The row is a view that is older than the result.
  for _, write in ipairs {
    "x[{ 2, 3 }] = k",
    "row[3] = k",
    "x[2] = T.full({ #row }, k)",
    "x[{ {}, 3 }] = k",
    "row:fill_(k)",
    "row:clamp_(k, k)",
    "T.add(T.zeros { #row }, k, { out = row })",
  } do
    local run = dialect.compile("local x, row, k = ... " .. write, "=write", { T = T })

    -- Every third round has nothing waiting, so that the quick route is compiled too.
    it("leaves one its input, after " .. write, function()
      local x = T.zeros { SIDE, SIDE }
      local row = x[2]
      for k = 1, ROUNDS do
        local doubled = x * 2
        if k % 3 == 0 then T.eval(doubled) end
        run(x, row, k)
        same({ doubled[{ 2, 3 }], row[3] }, { 2 * (k - 1), k })
      end
    end)

    it("writes to one that its views share, by " .. write, function()
      local zeros = T.zeros { SIDE, SIDE }
      for k = 1, ROUNDS / 10 do
        local x = zeros - 1
        local turned, row, later = x:transpose(), x:narrow(1, 2, 1):squeeze(1), x * 2
        run(x, row, k)
        same({ x[{ 2, 3 }], turned[{ 3, 2 }], later[{ 2, 3 }] }, { k, k, -2 })
      end
    end)
  end
end)
