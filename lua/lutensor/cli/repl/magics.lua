-- The prompt's own commands, which start with %.
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local eval = require "lutensor.eval"
local frame = require "lutensor.frame"
local kinds = require "lutensor.frame.columns.kinds"
local inspect = require "lutensor.cli.repl.inspect"
local memory = require "lutensor.base.memory"
local pool = require "lutensor.frame.columns.pool"
local session = require "lutensor.cli.repl.session"
local tables = require "lutensor.base.tables"
local terminal = require "lutensor.base.terminal"
local text = require "lutensor.frame.columns.text"
local pairs, raw_pairs = compat.pairs, compat.raw_pairs
local pack, unpack = compat.pack, compat.unpack
local T, private = core.public, core.private

local magics = {}

---Each compiles the rest of the input.
---@type table<string, fun(rest: string, name: string): lutensor.Compiled>
magics.commands = {}

---@param value number
---@param step number
---@param units string[] Each `step` times the one before.
---@return string
local function scaled(value, step, units)
  local k = 1
  while value >= step - 0.5 and units[k + 1] do
    value = value / step
    k = k + 1
  end
  if value < 999 then return ("%.3g %s"):format(value, units[k]) end
  return ("%.0f %s"):format(value, units[k]) -- where %.3g could give an exponent
end

---@param seconds number
local function duration(seconds)
  return scaled(seconds * 1e9, 1000, { "ns", "µs", "ms", "s" })
end

---Computes what is deferred in the variables themselves. A table among them may reach everything.
local function compute_variables()
  for _, value in pairs(session.variables()) do
    if type(value) == "userdata" then eval(value) end
  end
end

---@param code function
local function run_timed(code)
  compute_variables()
  local start, cpu = private.seconds(), os.clock()
  local results = pack(eval(code()))
  compute_variables()
  print(("wall %s, cpu %s"):format(duration(private.seconds() - start), duration(os.clock() - cpu)))
  return unpack(results, 1, results.n)
end

function magics.commands.time(rest, name)
  local compiled = session.compile(rest, name)
  local code = compiled.chunk
  if not code then return compiled end
  compiled.chunk = function()
    return run_timed(code)
  end
  return compiled
end

local MOST_ROUNDS, MOST_CALLS = 5, 2 ^ 30
local LEAST_ROUND_SECONDS, MOST_TOTAL_SECONDS = 0.1, 3

---Finds how many calls make a round long enough to time, and then takes the best of a few rounds.
---@param run fun(calls: integer, eval: function)
local function time_it(run)
  local function seconds_for(calls)
    local start = private.seconds()
    run(calls, eval)
    return private.seconds() - start
  end
  compute_variables()
  local calls = 1
  local best = seconds_for(calls)
  while best < LEAST_ROUND_SECONDS and calls < MOST_CALLS do
    calls = calls * 4
    best = seconds_for(calls)
  end
  local rounds = 1
  while rounds < MOST_ROUNDS and rounds * best < MOST_TOTAL_SECONDS do
    best = math.min(best, seconds_for(calls))
    rounds = rounds + 1
  end
  print(("%s per call; the best of %d rounds of %d"):format(duration(best / calls), rounds, calls))
end

---@param source string Statements.
---@return string code That computes the variables which they assign to.
local function computing_assigned(source)
  local names = {}
  for targets in source:gmatch "([%a_][%w_, ]*)=%f[^=]" do
    for name in (targets .. ","):gmatch "([%a_][%w_]*) *," do
      names[#names + 1] = name
    end
  end
  return ("\n;__eval(%s)"):format(table.concat(names, ", "))
end

---The loop is compiled with the code, and its result is stored so that LuaJIT cannot drop the work.
function magics.commands.timeit(rest, name)
  local LOOP = "do local __sink, __calls, __eval = {}, ... for __call = 1, __calls do %s\nend end"
  local compiled = session.compile(rest, name)
  if not compiled.chunk then return compiled end
  local run = session.compile_block(LOOP:format("__sink[1] = __eval(" .. rest .. "\n)"), name)
    or session.compile_block(LOOP:format(rest .. computing_assigned(rest)), name)
    or session.compile_block(LOOP:format(rest), name)
  if not run then
    return { fault = "%timeit needs an expression, or statements that can be repeated" }
  end
  return {
    chunk = function()
      time_it(run)
    end,
  }
end

---@param value any
---@return number? bytes Of the elements that it shows.
local function bytes_of(value)
  if type(value) == "string" then return #value end
  if text.is_text(value) then
    local strings, places = text.parts(value)
    return pool.size(strings) + bytes_of(places)
  end
  local kind = kinds.find(value)
  if kind == kinds.time then return 8 * #value end
  if kind == kinds.tokens then return bytes_of((kinds.tokens.elements(value))) end
  if frame.is_frame(value) then
    local total = 0
    for _, name in ipairs(value:columns()) do
      total = total + bytes_of(value:column(name))
    end
    return total
  end
  if not (T.is_tensor(value) or T.is_batch(value)) then return nil end
  if not pcall(T.has_names, value) then return nil end -- it is freed
  local count = T.is_batch(value) and value.sizes:prod(2):sum() or value:numel()
  return tonumber(count) * memory.element_size(value.dtype)
end

---@param value any
---@return string
local function summary_of(value)
  if type(value) == "function" then return "function" end
  if type(value) ~= "table" then return inspect.brief(value) end
  local count = 0
  for _ in raw_pairs(value) do
    count = count + 1
  end
  return ("table of %d"):format(count)
end

---What was there before the user's code ran.
---@type table<string, any>
local built_in = {}

function magics.note_built_ins()
  built_in = session.variables()
end

local function list_variables()
  local variables = session.variables()
  local rows = {}
  for _, name in ipairs(tables.sorted_keys(variables)) do
    local value = variables[name]
    if not rawequal(value, built_in[name]) and name ~= "_" and name ~= "arg" then
      local bytes = bytes_of(value)
      rows[#rows + 1] = {
        cells.escape(name),
        cells.fit(summary_of(value), math.max(20, terminal.width() - 40)),
        bytes and scaled(bytes, 1000, { "B", "kB", "MB", "GB" }),
      }
    end
  end
  print(rows[1] and table.concat(cells.table(rows), "\n") or "no variables")
end

function magics.commands.who(rest)
  if rest:find "%S" then return { fault = "%who takes nothing after it" } end
  return { chunk = list_variables }
end

---@param line string
---@return string[] words Counted from 0, as in `arg`. A word in quotes may have spaces.
local function words_of(line)
  local words = {}
  local count = 0
  local at = line:find "%S"
  while at do
    local _, last, _, word = line:find("^([\"'])(.-)%1", at)
    if not last then
      word = line:match("^%S+", at)
      last = at + #word - 1
    end
    words[count] = word
    count = count + 1
    at = line:find("%S", last + 1)
  end
  return words
end

function magics.commands.run(rest)
  local words = words_of(rest)
  if not words[0] then return { fault = "%run needs a file" } end
  return {
    chunk = function()
      local source = check.as("%run", private.read_text, words[0])
      local chunk, fault = session.compile_file(source, words[0])
      rawset(_G, "arg", words)
      if not chunk then error(fault, 0) end
      return chunk(unpack(words))
    end,
  }
end

---@param source string
---@param name string
---@return lutensor.Compiled
function magics.compile(source, name)
  local command, rest = source:match "^%s*%%(%S*)[ \t]*(.*)$"
  if magics.commands[command] then return magics.commands[command](rest, name) end
  local known = table.concat(tables.sorted_keys(magics.commands), ", %")
  return { fault = ("there is no %%%s; there are %%%s"):format(command, known) }
end

return magics
