-- A call on batches must give just what it gives when it is run on each example in turn: the same
-- bits, dynamic dims and errors. That route and Lua's own loop are the two oracles.
local R = require "spec.support.reference"
local T = require "lutensor"
local dialect = require "spec.support.dialect"
local expect = require "spec.support.expect"
local private = require("lutensor.core").private
local ragged = require "spec.support.ragged"
local shell = require "spec.support.shell"

local IS_QUICK = os.getenv "LUTENSOR_SPEC_QUICK"
local ROUNDS = tonumber(os.getenv "LUTENSOR_SPEC_ROUNDS") or (IS_QUICK and 12 or 30)
local DTYPES = { "float32", "int64", "float64", "uint8", "float32", "int32", "float16", "bool" }

local function run(code, inputs)
  local env = setmetatable({ T = T }, { __index = inputs })
  T.seed(1)
  return { pcall(assert(dialect.compile("return T.eval(" .. code .. ")", "=code", env))) }
end

local function run_singly(code, inputs)
  private.take_examples_singly(true)
  local outcome = run(code, inputs)
  private.take_examples_singly(false)
  return outcome
end

-- A matrix product may round in another way when it is one of a stack.
local function is_same_tensor(a, b, rounds)
  if a.dtype ~= b.dtype or not R.is_float(a.dtype) then return a.dtype == b.dtype and a == b end
  if a:isnan() ~= b:isnan() then return false end
  a, b = a:fill_nan(0), b:fill_nan(0)
  if not rounds then return a == b end
  local is_close = T.allclose(a, b, { rtol = 1e-2, atol = 1e-4 })
  return is_close == true or (is_close and is_close.data:all())
end

local function form_of(x)
  if not T.is_batch(x) then return { x.shape, x.names } end
  local yields = x.ndim == 0 and (x * T.ones({}, { dtype = "float16" })).dtype
  return { x.sizes:bytes(), x.names, x.dims, yields }
end

local function compare(got, want, rounds)
  if type(want) == "table" then
    expect.same(#got, #want)
    for k, part in ipairs(want) do
      compare(got[k], part, rounds)
    end
  elseif T.is_tensor(want) or T.is_batch(want) then
    expect.same({ got.dtype, form_of(got) }, { want.dtype, form_of(want) })
    if not is_same_tensor(got, want, rounds) then expect.same(got, want) end
  else
    expect.same(got, want, rounds and 1e-2)
  end
end

-- What a call on batches gave for one example.
local function part_for_example(result, index, like)
  if T.is_batch(result) then
    return T.is_tensor(like) and result[{ { index } }]:examples()[1] or result[index]
  end
  if type(result) ~= "table" then return result end
  if type(like) ~= "table" then return result[index] end
  return R.map_list(result, function(part, k)
    return part_for_example(part, index, like[k])
  end)
end

-- Lua values of a batch share one dtype, where those of single examples might not.
local function check_example(code, inputs, got, index, rounds)
  local want = run(code, ragged.example(inputs, index))
  assert(want[1], want[2])
  local own = part_for_example(got, index, want)
  if T.is_tensor(want[2]) then own[2] = own[2]:to(want[2].dtype) end
  compare(own, want, rounds)
end

-- Gives whether the call had results.
local function check_call(family, code, inputs)
  local rounds = family == "algebra"
  local got = run(code, inputs)
  compare(got, run_singly(code, inputs), rounds)
  if not got[1] then
    local index = tonumber(got[2]:match "^code:1: [%w_]+: example (%d+): ")
    assert(not (index and run(code, ragged.example(inputs, index))[1]), "it blames a good example")
  elseif family ~= "draws" then
    local count = #inputs.v
    for _, index in ipairs { 1, math.random(count), math.random(count), count } do
      check_example(code, inputs, got, index, rounds)
    end
  end
  return got[1]
end

-- `successes` gets each call that had results.
local function check_family(family, inputs, label, successes)
  for _, code in ipairs(ragged.CALLS[family]) do
    local ok, result = pcall(check_call, family, code, inputs)
    if not ok then error(("%s, %s: %s"):format(label, code, result), 0) end
    if result then successes[code] = true end
  end
end

-- Unlike math.random, this gives the same under every Lua.
local function one_of(choices)
  return choices[T.randint({ 1 }, 1, #choices)[1]]
end

local function small_inputs(round)
  T.seed(round)
  local count = ({ 1, 2, 7, 30, 5 })[round % 5 + 1]
  local shortest = ({ 0, 1, 3 })[round % 3 + 1]
  local is_square = round <= 3 -- for the calls that need one element, or n and m to match
  local n = T.randint({ count }, shortest, shortest + (is_square and 0 or one_of { 6, 0, 2, 40 }))
  local m = is_square and n or T.randint({ count }, shortest, shortest + one_of { 0, 1, 2, 4 })
  local named = not is_square and one_of { true, false }
  local options = { named = named, gaps = one_of { true, false, false } }
  return ragged.inputs(DTYPES[round % #DTYPES + 1], n, m, options)
end

-- Enough examples for several chunks; long ones; and one that is too large for a thread's share.
local function large_inputs()
  T.seed(1)
  local many = T.randint({ IS_QUICK and 600 or 5000 }, 3, 14)
  local few = T.tensor { 3, 9000, 4, IS_QUICK and 12000 or 150000, 700 }
  return {
    many = ragged.inputs("float32", many, T.randint({ #many }, 1, 3), {}),
    long = ragged.inputs("float32", T.tensor { 700, 900, 2 }, T.tensor { 3, 2, 1600 }, {}),
    few = ragged.inputs("float32", few, T.tensor { 2, 1, 3, 2, 2 }, {}),
  }
end

describe("a batch gives what its examples give, in", function()
  local large, handler

  setup(function()
    large, handler = large_inputs(), T.on_warning(tostring)
  end)

  teardown(function()
    large = nil
    T.on_warning(handler)
  end)

  for _, family in ipairs(require("lutensor.base.tables").sorted_keys(ragged.CALLS)) do
    it(family, function()
      math.randomseed(1)
      local successes, before = {}, expect.live_bytes()
      for round = 1, ROUNDS do
        check_family(family, small_inputs(round), "round " .. round, successes)
      end
      check_family(family, large.many, "many examples", successes)
      if family ~= "algebra" then
        check_family(family, large.long, "long examples", successes)
        check_family(family, large.few, "few examples", successes)
      end
      for _, code in ipairs(ragged.CALLS[family]) do
        assert.equal(family ~= "refusals", successes[code] == true, code)
      end
      assert(expect.live_bytes() <= before, "leaked")
    end)
  end
end)

-- The most bytes that `work` adds, in a process of its own. The batches have 100,000 examples, and
-- b has 4 MB of elements.
local function peak_of(work)
  local script = [[local lens = T.tensor { 5, 15 }:tile { 50000 }
    local b = T.batch_from_packed(T.rand({ 1e6 }, { dtype = "float32" }), lens)
    local ids, weights = T.batch_from_packed(T.randint({ 1e6 }, 1, 9), lens), T.rand { 9, 4 }
    local spent = T.zeros { (T.memory().peak - T.memory().live) / 8 } -- so that the peak is now
    collectgarbage "stop"
    local before, heap = T.memory().peak, collectgarbage "count"
    local result = T.eval(%s)
    io.write(T.memory().peak - before + 1024 * (collectgarbage "count" - heap))]]
  local output = shell.lutensor { "-e", script:format(work) }
  return assert(tonumber(output), output)
end

describe("a batch of many examples", function()
  it("defers, so that neither its steps nor its gathered rows are stored", function()
    assert.is_true(peak_of "(b - b:mean()):abs()" < 5e6)
    assert.is_true(peak_of "((b - b:mean()) * b):sum()" < 1.5e6)
    assert.is_true(peak_of "T.embedding(weights, ids):mean(1)" < 7e6) -- the rows have 32 MB
    assert.is_true(peak_of "(b + 1):unsqueeze(2):expand({ -1, 4 }):flatten()" < 28e6) -- of 16 MB
  end)

  it("makes nothing in Lua for each of them", function()
    assert.is_true(peak_of "b:select(1, -1)" < 2e6)
    assert.is_true(peak_of "b:slice(b:gt(0.5))" < 8e6)
    assert.is_true(peak_of "b:unsqueeze(2)" < 12e6)
    assert.is_true(peak_of "b .. b" < 12e6)
    assert.is_true(peak_of "b:unique()" < 16e6)
  end)
end)

describe("a view of a batch that waits to be copied", function()
  local VIEWS = { "b:unsqueeze(2)", "b:flatten()", "b:select(2, 1)", "b:expand { 1, -1, -1 }" }

  local function batch_of_ones(lens)
    return T.batch_from_packed(T.ones { 6000, 2 }, lens)
  end

  it("shares no write with its batch", function()
    for _, lens in ipairs { { 2000, 4000 }, { 3000, 3000 } } do
      for _, code in ipairs(VIEWS) do
        local b = batch_of_ones(lens)
        local view = assert(dialect.compile("return " .. code, "=code", { b = b }))
        local written, kept = view(), view()
        written:add_(1)
        expect.same(b:max(), { 1, 1 })
        b:fill_(7)
        expect.same({ written:min(), written:max() }, { { 2, 2 }, { 2, 2 } })
        b:free()
        expect.same({ kept:min(), kept:max() }, { { 1, 1 }, { 1, 1 } })
      end
    end
  end)
end)

describe("rows that wait to be fetched", function()
  local function weights_and_ids()
    local weights = T.range(800):reshape({ 8, 100 }):clone()
    return weights, T.range(400, { dtype = "int64" }) % 8 + 1
  end

  it("keep their values when the table or the ids are written to", function()
    local weights, ids = weights_and_ids()
    T.eval(ids)
    local want = weights[ids]
    local first, second = T.embedding(weights, ids), T.embedding(weights, ids) + 0
    weights:fill_(0)
    ids:fill_(1)
    assert.is_true(first == want and second == want)
  end)

  it("can be read through any view, and reduced along any dims", function()
    local weights, ids = weights_and_ids()
    ids = ids:reshape { 20, 20 }
    for _, code in ipairs {
      "x:sum(2)",
      "x:max { 1, 3 }",
      "x:transpose(1, 3) * 2",
      "x:narrow(1, 3, 15):to 'float32'",
      "x:flip(3) - x",
      "x - x:mean(-1, { keepdim = true })",
      "T.zeros({ 100, 20, 20 }):permute { 2, 3, 1 }:copy_(x)",
    } do
      local got = run(code, { x = T.embedding(weights, ids) })
      compare(got, run(code, { x = weights[ids] }))
      assert.is_true(got[1])
    end
  end)

  it("are added up where they lie in their table", function()
    for _, width in ipairs { 8, 33, 200 } do
      local weights = T.range(5):outer(T.range(width))
      local ids = T.batch { T.full({ 900 }, 2), { 1, 5, 5 }, T.range(5):tile { 30 }, { 4 } }
      local sums = T.embedding(weights, ids):sum(1)
      assert.is_true(sums.data == T.tensor({ 1800, 11, 450, 4 }):outer(T.range(width)))
    end
  end)

  it("may be written over their own table", function()
    local all = T.batch { T.ones { 1 }, T.full({ 1 }, 2), T.ones { 9000 } }
    all[{ { 2, 3 } }]:mul_(all[{ { 1, 2 } }])
    expect.same(all:sum(), { 1, 2, 18000 })
  end)

  it("have their ids checked at the call", function()
    local weights, ids = weights_and_ids()
    expect.raises(function()
      T.embedding(weights, ids + 1)
    end, "id 9 at position 7")
  end)
end)
