-- Takes a real call of each public function from its example in the help, and spoils it: first each
-- argument and option in turn, and then several at random. A value that the help's type rules out
-- must be refused, and an error must name the caller's line and the operation.
local T = require "lutensor"
local catalog = require "lutensor.help.catalog"
local declared = require "spec.support.declared"
local dialect = require "spec.support.dialect"
local examples = require "spec.support.examples"
local expect = require "spec.support.expect"
local parameters = require "tools.reference.parameters"

local RANDOM_CALLS = 30
local CALLBACK_ERROR = "the callback's own error"
local FREED_ERROR = "this tensor was released by free()"

-- These have to trust the address that they are given, or leave memory for a consumer to free.
local UNCHECKABLE = {
  ["T.from_pointer"] = true,
  ["T.from_dlpack"] = true,
  ["T.to_dlpack"] = true,
  ["f:to_arrow"] = true,
}

-- The places that take more than the help's type, or that are not always read.
local LENIENT = {
  ["T.free"] = { [1] = true }, -- freeing twice does nothing
  ["T.full"] = { [2] = true }, -- a list is broadcast
  ["T.full_like"] = { [2] = true },
  ["T.randint"] = { [2] = true, [3] = true }, -- a boolean counts as 0 or 1
  ["T.minibatches"] = { generator = true }, -- it is read only to shuffle
  ["T.frame"] = { columns = true }, -- false counts as left out
  ["f:tensor"] = { dtype = true }, -- likewise
}

-- The example's call cannot be made again: it has used up its stream, or it needs a Parquet file,
-- which takes too long to open for each odd value.
local UNREPEATABLE = {
  ["T.from_arrow"] = true,
  ["T.read_parquet"] = true,
  ["T.scan_parquet"] = true,
  ["T.write_parquet"] = true,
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
    error(CALLBACK_ERROR, 0)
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

local function is_options(value)
  return type(value) == "table" and not getmetatable(value) and value[1] == nil
end

local function has_receiver(entry)
  return entry.prefix:find ":$" ~= nil
end

local function count_required(entry)
  local count = has_receiver(entry) and 1 or 0
  for _, written in ipairs(entry.parameters) do
    if not written:find "^%[" then count = count + 1 end
  end
  return count
end

-- Puts the option in a copy of the call's options, or in a new last argument.
local function set_option(entry, arguments, key, value)
  local options = {}
  if arguments.n > count_required(entry) and is_options(arguments[arguments.n]) then
    for other, item in pairs(arguments[arguments.n]) do
      options[other] = item
    end
  else
    arguments.n = arguments.n + 1
  end
  options[key] = value
  arguments[arguments.n] = options
end

-- A change has a value and a place: the position of an argument, or the key of an option.
local function spoilt(entry, call, changes)
  local arguments = { n = call.n, unpack(call, 1, call.n) }
  for _, change in ipairs(changes) do
    if type(change.place) == "number" then
      arguments[change.place] = change.value
      arguments.n = math.max(arguments.n, change.place)
    else
      set_option(entry, arguments, change.place, change.value)
    end
  end
  return arguments
end

-- What went wrong in the family under test, each with a call that shows it.
local faults

-- The type that the help gives for a place, or nil if it has no such place.
local function type_at(entry, place)
  if type(place) == "string" then return parameters.describe(entry, place).type end
  if has_receiver(entry) and place == 1 then return "Receiver" end
  local written = entry.parameters[has_receiver(entry) and place - 1 or place]
  return written and parameters.describe(entry, written).type
end

local function must_refuse(entry, change)
  if LENIENT[entry.id] and LENIENT[entry.id][change.place] then return false end
  if type(change.place) == "number" and is_options(change.value) then return false end
  local kinds = type_at(entry, change.place)
  return kinds ~= nil and not declared.admits(kinds, change.value)
end

local function is_from_a_callback(message)
  return message == CALLBACK_ERROR
    or message:find "attempt to yield"
    or message:find "^example:%d+: "
end

-- Gives the operation and the reason, if the message starts with the line of this file's call.
local function parts_of(message)
  return message:match "^[^:]*misuse_spec%.lua:%d+: ([%w_]+): (%S.*)"
end

local function is_clear(message)
  if message:find "attempt to" or message:find "bad argument" then return false end
  if message:find "lutensor/[%w_/]+%.lua" then return false end
  return parts_of(message) ~= nil
end

local function names_operation(entry, message)
  local operation, reason = parts_of(message)
  -- A function that is written in Lua learns of these from its first call on the tensor.
  if reason == FREED_ERROR or reason:find "^this Lua cannot hold" then return true end
  -- The example of cond has library functions for its branches, and they raise for themselves.
  return operation == entry.name or (entry.name == "cond" and T[operation] ~= nil)
end

-- An invalid option that is not checked may still make the call fail later, for some other reason.
local function blames(entry, message, place)
  if type(place) == "number" or UNREPEATABLE[entry.id] then return true end
  if message:find(FREED_ERROR, 1, true) then return true end
  for _, wording in ipairs { "%s must ", "%s has ", "%s: options must ", "unknown %s" } do
    if message:find(wording:format(place), 1, true) then return true end
  end
  return false
end

-- In a coroutine, so that a callback may try to yield.
local function try(fn, arguments)
  return coroutine.resume(coroutine.create(function()
    return tostring((fn(unpack(arguments, 1, arguments.n))))
  end))
end

-- What is wrong with the outcome of a spoilt call, if anything.
local function fault_in(entry, changes, ok, message)
  if not ok and is_from_a_callback(message) then return nil end
  if not ok and not is_clear(message) then return message end
  if #changes > 1 then return nil end -- it is not known which change an error is about
  local is_invalid = must_refuse(entry, changes[1])
  if ok then return is_invalid and "no error" or nil end
  if not names_operation(entry, message) then return message end
  if is_invalid and not blames(entry, message, changes[1].place) then
    return "refused for another reason: " .. message
  end
end

local function check_call(entry, fn, call, changes)
  local fault = fault_in(entry, changes, try(fn, spoilt(entry, call, changes)))
  if not fault then return end
  local change = changes[1]
  faults[("%s with a %s at %s"):format(entry.id, type(change.value), change.place)] = fault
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

-- If the call failed as it stands, every spoilt one would be refused for that reason alone.
local function check_unspoilt(entry, fn, call)
  if UNREPEATABLE[entry.id] then return end
  local ok, message = try(fn, call)
  if not ok then faults[message] = entry.id .. " as its example calls it" end
end

-- A call that ignores an argument today could never give it a meaning later.
local function check_surplus(entry, fn, call)
  local count = #entry.parameters + (has_receiver(entry) and 1 or 0)
  if entry.parameters[#entry.parameters] == "..." then return end
  for _, surplus in ipairs { { "odd" }, { { odd = 1 } }, { {}, "odd" } } do
    local arguments = { unpack(call, 1, math.min(count, call.n)) }
    arguments[count + 1], arguments[count + 2] = surplus[1], surplus[2]
    if pcall(fn, unpack(arguments, 1, count + 2)) then faults[entry.id] = "ignores an argument" end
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
      check_unspoilt(entry, holder[entry.name], call)
      check_surplus(entry, holder[entry.name], call)
      misuse(entry, holder[entry.name], call)
    end)
    assert(ok, fault)
  end

  for _, family in ipairs(catalog.families) do
    it("in " .. family.name, function()
      math.randomseed(1)
      faults = {}
      local before = expect.live_bytes()
      for _, entry in ipairs(family.entries) do
        misuse_entry(entry)
      end
      assert.same({}, faults)
      assert(expect.live_bytes() <= before, "leaked")
    end)
  end
end)
