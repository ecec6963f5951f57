-- Tensors have no finalisers, and are released by a sweep after each cycle of Lua's collector.
local T = require "lutensor"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local same = expect.same

local newproxy = rawget(_G, "newproxy")

-- A value that calls `fn` when it is collected.
local function finalised_by(fn)
  if not newproxy then return setmetatable({}, { __gc = fn }) end
  local proxy = newproxy(true)
  getmetatable(proxy).__gc = fn
  return proxy
end

-- Runs `fn` where nothing that it leaves on the stack can keep a value alive.
local function apart(fn)
  coroutine.wrap(fn)()
end

local function step(times)
  for _ = 1, times do
    collectgarbage "step"
  end
end

local function steps_in_a_cycle()
  collectgarbage()
  local count = 1
  while not collectgarbage "step" and count < 1e4 do
    count = count + 1
  end
  return count
end

describe("a dead tensor", function()
  local PHASES = 24

  it("serves a newer finaliser, whatever the collector was doing when it died", function()
    local cycle = steps_in_a_cycle()
    for phase = 0, PHASES do
      local held, got = {}, nil
      apart(function()
        local row = T.tensor({ { 1, 2 }, { 3, phase } })[2]
        held[1] = finalised_by(function()
          got = select(2, pcall(T.sum, row))
        end)
      end)
      step(math.floor(cycle * phase / (PHASES - 4)))
      table.remove(held)
      collectgarbage()
      same(got, 3 + phase)
    end
  end)

  it("is released by one collection, whatever the collector was doing", function()
    local cycle = steps_in_a_cycle()
    for phase = 0, PHASES do
      local before, held = expect.live_bytes(), {}
      apart(function()
        held[1] = T.zeros { 1000 }
      end)
      step(math.floor(cycle * phase / (PHASES - 4)))
      table.remove(held)
      collectgarbage()
      assert(T.memory().live <= before)
    end
  end)

  it("is itself or freed, and never another, if a finaliser brings it back", function()
    local saved = {}
    collectgarbage()
    apart(function()
      local x = T.tensor { 1, 2 }
      finalised_by(function()
        saved.x = x
      end)
    end)
    collectgarbage()
    local others = T.zeros({ 100, 2 }):unbind()
    for _, read in ipairs {
      T.sum,
      function(x)
        return x[1] + x[2]
      end,
    } do
      local ok, got = pcall(read, saved.x)
      assert(ok and got == 3 or got:find "released by free")
    end
    assert(T.is_tensor(saved.x) and #others == 100)
  end)

  it("serves a finaliser while the state closes #not_puc51", function()
    local code = [[
      local x = T.range(3)
      local function last_words() io.write(("%d"):format((x + x)[{ { 2, 3 } }]:sum())) end
      keep = newproxy and newproxy(true) or setmetatable({}, { __gc = last_words })
      getmetatable(keep).__gc = last_words]]
    same({ shell.lutensor { "-e", code } }, { "10", 0 })
  end)
end)

it("an element is right or refused, whenever a finaliser frees its tensor", function()
  if rawget(_G, "jit") and jit.status() then -- finalisers run only between interpreted steps
    jit.off()
    jit.flush()
    finally(jit.on)
  end
  for _ = 1, 20 do
    local x = T.ones { 2, 2 }
    apart(function()
      finalised_by(function()
        x:free()
      end)
    end)
    local function use_until_freed()
      for _ = 1, 1e6 do
        x[{ 2, 2 }] = 5
        assert(x[{ 1, 2 }] == 1)
      end
    end
    assert(select(2, pcall(use_until_freed)):find "released by free")
  end
end)

describe("views", function()
  it("stay right while finalisers make others", function()
    local x, sums = T.range(200):reshape { 100, 2 }, 0
    local function meddle()
      sums = sums + x[{ { 1, 2 }, 1 }]:sum()
    end
    local kept = {}
    for k = 0, 3e4 do
      if k % 16 == 0 then finalised_by(meddle) end
      local i = k % 100 + 1
      kept[i] = x[i]
      assert(x[{ { i, i } }][{ 1, 2 }] == 2 * i)
    end
    collectgarbage()
    assert(sums > 0 and sums % 4 == 0)
    same(T.stack(kept), x)
  end)

  it("leave Lua's heap small again once a great many have died", function()
    local function heap()
      expect.live_bytes()
      collectgarbage()
      return collectgarbage "count"
    end
    local before = heap()
    apart(function()
      local rows = T.zeros({ 1e5, 1 }):unbind()
      collectgarbage()
      assert(#rows == 1e5)
    end)
    assert(heap() < before + 500)
  end)
end)
