local T = require "lutensor"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local same = expect.same

local function run(code, env)
  return (shell.lutensor({ "-e", code }, { env = env }))
end

describe("threads", function()
  local threads = T.info().threads
  teardown(function()
    T.set_threads(threads)
  end)

  it("never change a result", function()
    local function results()
      T.seed(3)
      local x = T.randn({ 3001, 257 }, { dtype = "float32" })
      return {
        x,
        x:exp(),
        x:sum(1),
        x:sum(2),
        x:flatten():sum(1),
        x:std(1),
        x:argmax(1),
        x:logsumexp(1),
        x:median(1),
        x:cumsum(1),
        x:softmax(),
      }
    end
    T.set_threads(1)
    local want = results()
    for count = 2, 5 do
      T.set_threads(count)
      for k, got in ipairs(results()) do
        assert.is_true(got:bytes() == want[k]:bytes())
      end
    end
  end)

  it("start again after a fork #ffi", function()
    local code = [[
      local ffi = require "ffi"
      ffi.cdef "int fork(void); int wait(int *); unsigned alarm(unsigned);"
      local x = T.ones { 1e6 } + 1
      if ffi.C.fork() > 0 then os.exit(ffi.C.wait(nil) > 0) end
      ffi.C.alarm(20)
      io.write((x + x):sum())]]
    same(run(code, { LUTENSOR_THREADS = 3 }), "4000000")
  end)

  it("and the instruction set follow the environment", function()
    local code = "io.write(T.info().threads, T.info().isa)"
    same(run(code, { LUTENSOR_THREADS = 5, LUTENSOR_ISA = "baseline" }), "5baseline")
    assert.matches("LUTENSOR_ISA must be", run(code, { LUTENSOR_ISA = "mmx" }))
    local refusal = run(code, { LUTENSOR_THREADS = "0" })
    assert.matches("^lutensor: LUTENSOR_THREADS must be [^\n]*\n?$", refusal)
  end)
end)

describe("memory", function()
  it("is released by free, while views stay valid", function()
    collectgarbage()
    local x = T.range(1e5)
    local view, live = x[{ { 2, 3 } }], T.memory().live
    x:free()
    x:free()
    same(view, { 2, 3 })
    view:free()
    assert.is_true(T.memory().live <= live - 8e5)
    expect.refusals(
      { x = x },
      { { "x + 1", "free" }, { "x.shape", "free" }, { "T.cat{x}", "free" } }
    )
  end)

  it("outlasts a callback that frees its own tensor", function()
    local x = T.range(3)
    local doubled = x:map(function(value)
      x:free()
      collectgarbage()
      return 2 * value
    end)
    same(doubled, { 2, 4, 6 })
  end)

  it("keeps the collector in step", function()
    local loop = "local a = T.ones { 2^19 } for _ = 1, 100 do local c = a + a end "
    assert.is_true(tonumber(run(loop .. "io.write(T.memory().peak)")) < 40e6)
  end)

  it("leaves a stopped collector stopped #not_puc51", function()
    local code =
      "collectgarbage 'stop' for _ = 1, 20 do T.ones { 2^17 } end io.write(T.memory().live)"
    assert.is_true(tonumber(run(code)) >= 20 * 2 ^ 20)
  end)
end)

it("the library makes no global", function()
  local script = [[
    setmetatable(_G, { __newindex = function(_, name) error(name) end })
    io.write(require("lutensor").zeros({ 1 }):sum())]]
  same(shell.lutensor({ "-" }, { input = script }), "0")
end)
