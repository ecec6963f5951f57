local T = require "lutensor"
local expect = require "spec.support.expect"
local records = require "spec.support.records"
local shell = require "spec.support.shell"
local same = expect.same

local function are_matched(a, b, names)
  local key, has_gap = records.key(a, names)
  return not has_gap and key == records.key(b, names)
end

local function pair(a, b, names)
  local record = records.pick(a or b, names)
  record.left, record.right = a and a.left, b and b.right
  return record
end

local function plain_join(left, right, names, how)
  local result, is_used = {}, {}
  for _, a in ipairs(left) do
    local count = 0
    for _, b in ipairs(right) do
      if are_matched(a, b, names) then
        count, is_used[b] = count + 1, true
        if how ~= "semi" and how ~= "anti" then table.insert(result, pair(a, b, names)) end
      end
    end
    local is_kept = count == 0 and how ~= "inner"
    if how == "semi" then is_kept = count > 0 end
    if is_kept then table.insert(result, pair(a, nil, names)) end
  end
  for _, b in ipairs(how == "full" and right or {}) do
    if not is_used[b] then table.insert(result, pair(nil, b, names)) end
  end
  return result
end

local function plain_asof(a, right, on, by)
  local best
  for _, b in ipairs(right) do
    local is_before = a[on] and b[on] and b[on] <= a[on] and are_matched(a, b, by)
    if is_before and (not best or b[on] >= best[on]) then best = b end
  end
  return best and best.right or (0 / 0)
end

local function exact(dtype, ...)
  return T.text({ ... }):to(dtype)
end

describe("a join", function()
  for _, how in ipairs { "inner", "left", "full", "semi", "anti" } do
    it("that is " .. how .. " agrees with plain Lua", function()
      records.for_each_size(function(count, spread)
        local names = records.some_keys()
        local left, f = records.random(math.min(count, 70), spread, "left")
        local right, other = records.random(math.random(0, 12), spread, "right")
        local joined = f:select({ "left", unpack(names) })
          :join(other:select { "right", unpack(names) }, names, { how = how })
        records.check(joined, plain_join(left, right, names, how))
      end)
    end)
  end

  it("matches numbers by their exact values, whatever their dtypes", function()
    local function matches(a, b)
      return T.frame({ k = a, id = T.range(#a) }):join(T.frame { k = b }, "k").id
    end
    local BIG, NEXT = "9007199254740992", "9007199254740993"
    same(matches(exact("int64", NEXT, BIG, "3"), T.tensor { 2 ^ 53, 3.5 }), { 2 })
    same(matches(exact("int64", "-1", NEXT), exact("uint64", "18446744073709551615", NEXT)), { 2 })
    same(matches(T.tensor { 0.1, 0.5 }, T.tensor({ 0.1, 0.5 }, { dtype = "float32" })), { 2 })
    same(matches(T.tensor { true, false }, exact("int8", "0")), { 2 })
  end)

  it("gives each kind of column its own gap", function()
    local other = T.frame {
      k = { 1 },
      n = exact("int8", "5"),
      c = { "x" },
      t = T.time { 0 },
      l = T.batch { { 1 } },
      w = T.text({ "a b" }):tokens(),
    }
    local f = T.frame({ k = { 2, 1 }, n = { 0, 0 } }):join(other, "k", { how = "left" })
    same(
      { f:columns(), f.n_right.dtype },
      { { "k", "n", "c", "l", "n_right", "t", "w" }, "float64" }
    )
    same(f:totable()[1], { k = 2, n = 0, l = {}, w = {} })
  end)

  it("pairs many rows on threads", function()
    local ids = T.range(120000, { dtype = "int64" })
    local other = T.frame { k = ids:flip(1) * 2000003, half = ids:flip(1) }
    local f = T.frame({ k = ids * 4000006, id = ids }):join(other, "k")
    assert(f.id == T.range(60000) and f.half == f.id * 2)
  end)

  it("names the column in a mistake, and shows what to write", function()
    local big = T.frame { k = { 1 }, id = exact("int64", "9007199254740993") }
    expect.refusals({ f = T.frame { k = { 1, 2 }, v = { 1, 2 }, v_right = { 0, 0 } }, big = big }, {
      { "f:join(T.frame { k = { '1' } }, 'k')", '"k" holds numbers here, but text', "T.text" },
      { "f:join(T.frame { K = { 1 } }, 'k')", 'no column "k"', "rename" },
      { "f:join(f, 'k')", '"v_right"', "suffix" },
      { "f:join(big, 'k', { how = 'left' })", '"id"', "would round 9007199254740993" },
      { "f:join(big, 'k', { how = 'outer' })", '"full"' },
      { "f:join_asof(T.frame { k = T.time { 1 } }, 'k')", '"k"', "T.time" },
    })
  end)

  it("that cannot fit says how many rows it would have", function()
    local code = "local f = T.frame { k = T.zeros { 1e6 } } f:join(f, 'k')"
    assert.matches("would have 1000000000000 rows", (shell.lutensor { "-e", code }))
  end)
end)

describe("join_asof", function()
  it("agrees with plain Lua", function()
    records.for_each_size(function(count, spread)
      local left, f = records.random(math.min(count, 70), spread, "left")
      local right, other = records.random(math.random(0, 40), spread, "right")
      for _, on in ipairs { "number", "time" } do
        local by = ({ {}, { "word" }, { "wide", "word" } })[math.random(3)]
        local want = {}
        for i, a in ipairs(left) do
          want[i] = plain_asof(a, right, on, by)
        end
        same(f:join_asof(other, on, { by = by }).right, want)
      end
    end)
  end)

  it("compares 64-bit integers exactly", function()
    local other =
      T.frame { at = exact("int64", "9007199254740992", "9007199254740993"), v = { 1, 2 } }
    for _, dtype in ipairs { "int64", "uint64", "float64" } do
      same(T.frame({ at = exact(dtype, "9007199254740992") }):join_asof(other, "at").v, { 1 })
    end
  end)
end)
