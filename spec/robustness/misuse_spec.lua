-- Takes a real call of each public function from its example in the help, and spoils it: first each
-- argument and option in turn, and then several at random.
local T = require "lutensor"
local catalog = require "lutensor.help.catalog"
local dialect = require "spec.support.dialect"
local examples = require "spec.support.examples"
local expect = require "spec.support.expect"

local RANDOM_CALLS = 30

-- These have to trust the address that they are given, or leave memory for a consumer to free.
local UNCHECKABLE = {
  ["T.from_pointer"] = true,
  ["T.from_dlpack"] = true,
  ["T.to_dlpack"] = true,
  ["f:to_arrow"] = true,
}

local function freed(value)
  value:free()
  return value
end

local function cyclic()
  local list = {}
  list[1] = list
  return list
end

-- Made anew for each function, which may write to them. The callbacks come from `callbacks_for`.
local function odd_values()
  -- stylua: ignore
  return {
    true, false, 0, -1, 1, 0.5, 17, 2 ^ 53, -2 ^ 63, 2 ^ 63, 1e300, 1 / 0, 0 / 0,
    "", "odd", "a\0b", "\255", ("long"):rep(2000), "...",
    {}, { {} }, { 0 }, { -1, -1 }, { 2 ^ 40, 2 ^ 40 }, { 0 / 0 }, { "odd" }, { 1, "a", {} },
    { { 1, 2 }, { 3 } }, { odd = 1 }, cyclic(), io.stdout, coroutine.create(cyclic),
    T.tensor(2), T.zeros { 0 }, T.zeros { 2, 0, 2 }, T.tensor { true, false },
    T.tensor { 0 / 0, 1 / 0 }, T.frame {}, T.frame { a = { "x" } }, T.text { "x" },
    T.tensor({ -2 ^ 63, 2 ^ 62 }, { dtype = "int64" }), T.ones({ 2, 2 }, { dtype = "float16" }),
    T.ones({ 1 }):expand { 3, 3 }, T.ones { 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1 },
    T.ones({ 2, 3 }, { names = { "a", "b" } }), freed(T.range(3)), { freed(T.range(3)) },
    T.batch { { 1, 2 }, {} }, freed(T.batch { { 1 } }),
  }
end

local function callbacks_for(call)
  local function free_arguments(...)
    for _, value in ipairs { call[1], call[2], ... } do
      if T.is_tensor(value) or T.is_batch(value) then value:free() end
    end
    collectgarbage "step"
    return ...
  end
  local function raise()
    error("the callback's own error", 0)
  end
  return { raise, coroutine.yield, free_arguments }
end

-- The arguments of the first call that the entry's example makes to it.
local function call_in_example(entry, holder, folder)
  local original, call = holder[entry.name], nil
  holder[entry.name] = function(...)
    call = call or { n = select("#", ...), ... }
    return original(...)
  end
  pcall(examples.run, table.concat(entry.example, "\n"), folder)
  holder[entry.name] = original
  return call
end

-- A place is the position of an argument, or the key of an option.
local function spoilt(call, changes)
  local arguments = { n = call.n, unpack(call, 1, call.n) }
  for _, change in ipairs(changes) do
    if type(change.place) == "number" then
      arguments[change.place], arguments.n = change.value, math.max(arguments.n, change.place)
    else
      local last, options = arguments[arguments.n], { [change.place] = change.value }
      local has_options = type(last) == "table" and not getmetatable(last) and last[1] == nil
      for key, value in pairs(has_options and last or {}) do
        if key ~= change.place then options[key] = value end
      end
      arguments.n = arguments.n + (has_options and 0 or 1)
      arguments[arguments.n] = options
    end
  end
  return arguments
end

-- Each error that is not clear, with a call that gave it.
local unclear

local function check_call(entry, fn, call, changes)
  local arguments = spoilt(call, changes)
  local ok, fault = coroutine.resume(coroutine.create(function()
    return tostring((fn(unpack(arguments, 1, arguments.n))))
  end))
  if ok or fault:find "yield" or fault:find "^example:%d+: attempt" then return end
  if fault:find "attempt to" or fault:find "bad argument" or fault:find "lutensor/[%w_/]+%.lua" then
    unclear[fault] = ("%s with %s at %s"):format(entry.id, type(changes[1].value), changes[1].place)
  end
end

local function misuse(entry, fn, call)
  local places, values = { unpack(entry.options) }, odd_values()
  for position = 1, call.n + 1 do
    places[#places + 1] = position
  end
  for _, place in ipairs(places) do
    for k = 0, #values do
      check_call(entry, fn, call, { { place = place, value = values[k] } })
    end
  end
  local function random_change()
    return { place = places[math.random(#places)], value = values[math.random(0, #values)] }
  end
  for _ = 1, RANDOM_CALLS do
    check_call(entry, fn, call, { random_change(), random_change() })
  end
  for _, callback in ipairs(callbacks_for(call)) do
    for _, place in ipairs(places) do
      check_call(entry, fn, call, { { place = place, value = callback } })
    end
  end
end

-- A call that ignores an argument today could never give it a meaning later.
local function check_surplus(entry, fn, call)
  local count = #entry.parameters + (entry.prefix:find ":$" and 1 or 0)
  if entry.parameters[#entry.parameters] == "..." then return end
  for _, surplus in ipairs { { "odd" }, { { odd = 1 } }, { {}, "odd" } } do
    local arguments = { unpack(call, 1, math.min(count, call.n)) }
    arguments[count + 1], arguments[count + 2] = surplus[1], surplus[2]
    if pcall(fn, unpack(arguments, 1, count + 2)) then unclear[entry.id] = "ignores an argument" end
  end
end

describe("misuse gives a result or a clear error, and leaks nothing,", function()
  local folder, threads
  local holders = catalog.holders()

  setup(function()
    folder, threads = examples.new_folder(), T.info().threads
  end)

  teardown(function()
    examples.remove_folder(folder)
    T.set_threads(threads)
    T.on_warning(nil)
  end)

  local function misuse_entry(entry)
    local holder = holders[entry.prefix]
    if not (holder and entry.parameters) or UNCHECKABLE[entry.id] then return end
    if examples.needs_ffi(table.concat(entry.example)) and not dialect.ffi then return end
    local call = call_in_example(entry, holder, folder)
      or entry.is_operation and call_in_example(entry, holders["x:"], folder)
    assert(call, entry.id .. " is not called in its example")
    local ok, fault = examples.call_in(folder, function()
      check_surplus(entry, holder[entry.name], call)
      misuse(entry, holder[entry.name], call)
    end)
    assert(ok, fault)
  end

  for _, family in ipairs(catalog.families) do
    it("in " .. family.name, function()
      math.randomseed(1)
      unclear = {}
      local before = expect.live_bytes()
      for _, entry in ipairs(family.entries) do
        misuse_entry(entry)
      end
      assert.same({}, unclear)
      assert(expect.live_bytes() <= before, "leaked")
    end)
  end
end)
