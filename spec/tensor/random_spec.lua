local T = require "lutensor"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local same = expect.same

describe("random numbers", function()
  before_each(function()
    T.seed(7)
  end)

  it("are SplitMix64's #ffi", function()
    -- Its published first outputs from state 0, which seed 0 leads to.
    local highest = require("ffi").new("uint64_t", 0) - 1
    local bits = T.randint({ 2 }, 0, highest, { dtype = "uint64", generator = T.generator(0) })
    same({ bit.tohex(bits[1]), bit.tohex(bits[2]) }, { "e220a8397b1dcdaf", "6e789e6aa1b965f4" })
  end)

  it("are those of release 0.1", function()
    T.seed(42)
    same(T.rand({ 5001 })[-1], 0.36082280284427293)
    same(T.randn({ 5001 })[-1], 0.031134316429356539, 1e-15)
    same({ T.randint({ 5001 }, 1, 1000)[-1], T.randperm(5001)[-1] }, { 635, 4400 })
  end)

  it("are Box and Muller's, rounded once to each dtype", function()
    local n = 20001
    local fractions = T.rand({ n + 1 }, { generator = T.generator(1) }):totable()
    local normals = {}
    for i = 1, n, 2 do
      local radius = math.sqrt(-2 * math.log(1 - fractions[i]))
      local angle = 2 * math.pi * fractions[i + 1]
      normals[i], normals[i + 1] = radius * math.cos(angle), radius * math.sin(angle)
    end
    local wanted = T.tensor(normals):narrow(1, 1, n)
    for _, dtype in ipairs { "float16", "bfloat16", "float32", "float64" } do
      local got = T.randn({ n }, { dtype = dtype, generator = T.generator(1) })
      assert(got == wanted:to(dtype), dtype)
    end
  end)

  it("repeat for a seed, and move on otherwise", function()
    local first = T.randn { 5 }
    assert.is_true(first ~= T.randn { 5 })
    assert.is_true(first == T.randn({ 5 }, { generator = T.generator(7) }))
  end)

  it("have their distribution's moments", function()
    local uniform, normal = T.rand { 2e5 }, T.randn { 2e5 + 1 }
    same(
      { uniform:mean(), uniform:var(), normal:mean(), normal:var() },
      { 0.5, 1 / 12, 0, 1 },
      0.01
    )
    same(normal:abs():lt(1):mean(), 0.6827, 0.01)
    same(T.randint({ 2e5 }, 1, 4):one_hot():mean(1), { 0.25, 0.25, 0.25, 0.25 }, 0.01)
  end)

  it("stay below 1 in every float dtype", function()
    for _, dtype in ipairs { "float16", "bfloat16", "float32" } do
      assert.is_true(T.rand({ 1e5 }, { dtype = dtype }):max() < 1)
    end
  end)

  it("give each permutation as often", function()
    local counts = {}
    for _ = 1, 6000 do
      local key = table.concat(T.randperm(3):totable())
      counts[key] = (counts[key] or 0) + 1
    end
    for _, key in ipairs { "123", "132", "213", "231", "312", "321" } do
      same(counts[key], 1000, 0.1)
    end
  end)

  it("refuse what they cannot give", function()
    expect.refusals({}, {
      { "T.rand({2}, {dtype = 'int32'})", "randint" },
      { "T.randint({2}, 5, 1)", "above" },
      { "T.randint({2}, 0, 300, {dtype = 'uint8'})", "300" },
      { "T.rand({2}, {generator = 5})", "T.generator" },
      { "T.seed(0.5)", "whole" },
    })
  end)
end)

describe("the children of a fork #ffi", function()
  local function draws(start)
    local code = start
      .. [[
      local ffi = require "ffi"
      ffi.cdef "int fork(void); int wait(int *);"
      local function show() print(T.rand { 1 }[1]) io.flush() end
      T.rand { 1 }
      for _ = 1, 2 do
        if ffi.C.fork() == 0 then show() os.exit(0) end
        ffi.C.wait(nil)
      end
      show()]]
    return shell.lutensor({ "-e", code }):match "^(%S+)\n(%S+)\n(%S+)\n$"
  end

  it("draw numbers of their own from an unseeded generator", function()
    local first, second, parent = draws ""
    assert(first and first ~= second and first ~= parent and second ~= parent)
  end)

  it("go on with a seeded one", function()
    local generator = T.generator(5)
    T.rand({ 1 }, { generator = generator })
    local want = tostring(T.rand({ 1 }, { generator = generator })[1])
    assert.same({ want, want, want }, { draws "T.seed(5) " })
  end)
end)
