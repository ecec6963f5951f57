local R = require "spec.support.reference"
local T = require "lutensor"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local same = expect.same

teardown(expect.remove_files)

local GRID = { { 1, 2, 3 }, { 4, 5, 6 } }

local function with_header(header, data)
  return expect.file(".npy", "\147NUMPY\1\0" .. string.char(#header, 0) .. header .. (data or ""))
end

describe(".npy", function()
  it("loads what NumPy wrote", function()
    for _, name in ipairs { "v1_int16", "v2_fortran", "v3_big_endian" } do
      same(T.load("spec/fixtures/numpy_" .. name .. ".npy"), GRID)
    end
    same(
      T.load(with_header('{"shape": (2L,), "fortran_order": False, "descr": "|b1"}', "\0\9")),
      { false, true }
    )
  end)

  it("saves the bytes that NumPy does, and only the visible elements", function()
    local path = expect.file ".npy"
    T.save(
      path,
      T.tensor({ { 1, 4 }, { 2, 5 }, { 3, 6 }, { 0, 0 } }, { dtype = "int16" })[{ { 1, 3 } }]
        :transpose()
    )
    same(expect.read(path), expect.read "spec/fixtures/numpy_v1_int16.npy")
  end)

  it("round-trips every dtype that NumPy has, at any rank", function()
    local path = expect.file ".npy"
    for _, dtype in ipairs(R.ALL) do
      for _, shape in ipairs(dtype == "bfloat16" and {} or { {}, { 0 }, { 3, 0 }, { 2, 3, 4 } }) do
        local x = (T.rand(shape) * 100):to(dtype)
        T.save(path, x)
        assert.is_true(T.load(path) == x and T.load(path).dtype == dtype)
      end
    end
  end)

  it("maps a file, which later writes and saves never disturb", function()
    local path = expect.file ".npy"
    T.save(path, T.range(1e5))
    collectgarbage()
    local before, x = T.memory().live, T.load(path, { mmap = true })
    assert.is_true(T.memory().live - before < 1e4)
    x[1] = 7
    same(T.load(path)[1], 1)
    T.save(path, T.zeros { 1 })
    same({ x[1], x[-1] }, { 7, 1e5 })
    same(T.load("spec/fixtures/numpy_v2_fortran.npy", { mmap = true }), GRID)
  end)

  it("leaves the old file whole when a write fails", function()
    local path = expect.file(".npy", "old")
    local code = ("T.save(%q, T.ones{1e6})"):format(path)
    local output = shell.lutensor({ "-e", code }, { prefix = "trap '' XFSZ; ulimit -f 64;" })
    assert.matches("cannot write", output)
    same(expect.read(path), "old")
  end)

  it("refuses what it cannot read or write, by name", function()
    local function holding(descr, shape)
      return with_header(
        ("{'descr': %s, 'fortran_order': False, 'shape': %s}"):format(descr, shape)
      )
    end
    expect.refusals({ holding = holding, file = expect.file }, {
      { [[T.load(holding("'|O'", "(1,)"))]], "pickled" },
      { [[T.load(holding("'<c8'", "(1,)"))]], "<c8" },
      { [[T.load(holding("[('a', '<f4')]", "(1,)"))]], "structured" },
      { [[T.load(holding("'<f8'", "(99999999999,)"))]], "cut short" },
      { [[T.load(holding("'<f8'", "(99999999999999999999999,)"))]], "too many" },
      { [[T.load(holding("'<f8'", "(-1,)"))]], "damaged" },
      { "T.load(file('.npy', 'a,b\\n1,2\\n3,4'))", "not a .npy" },
      { "T.load '/no/such/file.npy'", "/no/such/file.npy", "No such file" },
      { "T.save('x.txt', 1)", ".npy" },
      { "T.save(file '.npy', T.batch{{1}})", "one tensor" },
      { "T.save(file '.npy', T.ones({1}, {dtype = 'bfloat16'}))", "bfloat16" },
    })
  end)
end)
