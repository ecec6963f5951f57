-- Memory that only a collection can give back.
local T = require "lutensor"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local same = expect.same

teardown(expect.remove_files)

-- Nearly all the room is taken by tensors that the collector has seen alive, and that then die.
local LITTER = [[
  local function litter()
    local kept = {}
    for _, size in ipairs { 2 ^ 23, 2 ^ 20 } do
      while pcall(function() kept[#kept + 1] = T.zeros { size } end) do end
    end
    table.remove(kept):free()
  end
]]

local function capped(code)
  local options = { prefix = "ulimit -v 500000;", env = { LUTENSOR_THREADS = 2 } }
  return { shell.lutensor({ "-e", LITTER .. code }, options) }
end

describe("under a cap, garbage is collected before memory runs out #capped #once", function()
  for _, row in ipairs {
    { "T.ones { 2e7 }:sum()", "20000000" },
    { "x:sort()[-1]", "3000000" },
    { "T.batch { x, x }:flip(1).data[{ 2, 1 }]", "3000000" },
    { "#x:totable()", "3000000" },
    { "#x:bytes()", "24000000" },
    { "T.eye(50):inv():sum()", "50" },
  } do
    it("in " .. row[1], function()
      local code = "local x = T.range(3e6) litter() io.write(('%%d'):format(%s))"
      same(capped(code:format(row[1])), { row[2], 0 })
    end)
  end

  it("in a reader, which cannot start again", function()
    local path = expect.file(".csv", "a\n" .. ("1\n"):rep(3e6))
    same(capped(("litter() io.write(#T.read_csv %q)"):format(path)), { "3000000", 0 })
  end)

  it("and a callback still runs once for each element", function()
    local code = [[
      local calls = 0
      litter()
      T.fill({ 3e6 }, function() calls = calls + 1 return 0.5 end)
      io.write(calls)]]
    same(capped(code), { "3000000", 0 })
  end)

  it("and freed blocks are not kept from Lua", function()
    same(capped "T.zeros { 4.5e7 }:free() io.write(#('x'):rep(1e8))", { "100000000", 0 })
  end)
end)

describe("memory that is not ours", function()
  local N = 2 ^ 21
  local path = expect.file ".npy"
  T.save(path, T.zeros { N })

  it("counts as live once a mapped file is written to", function()
    for _, write in ipairs {
      function(x)
        x:add_(1)
      end,
      function(x)
        x[1] = 1
      end,
    } do
      local before, x = expect.live_bytes(), T.load(path, { mmap = true })
      assert(T.memory().live < before + 1000)
      write(x)
      assert(T.memory().live >= before + 8 * N)
      x:free()
      assert(T.memory().live <= before)
    end
  end)

  it("paces the collector", function()
    local lent = T.zeros { N }
    for _, borrow in ipairs {
      function()
        return T.load(path, { mmap = true })
      end,
      function()
        return T.from_dlpack(lent:to_dlpack())
      end,
    } do
      local alive = setmetatable({}, { __mode = "v" })
      for k = 1, 100 do
        alive[k] = borrow()
      end
      assert.is_nil(alive[50])
    end
  end)
end)
