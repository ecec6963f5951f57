-- The prompt's own commands, which start with %.
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local frame = require "lutensor.frame"
local inspect = require "lutensor.cli.repl.inspect"
local memory = require "lutensor.base.memory"
local session = require "lutensor.cli.repl.session"
local tables = require "lutensor.base.tables"
local terminal = require "lutensor.base.terminal"
local text = require "lutensor.frame.text"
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
    value, k = value / step, k + 1
  end
  return (value < 999 and "%.3g %s" or "%.0f %s"):format(value, units[k])
end

---@param seconds number
local function duration(seconds)
  return scaled(seconds * 1e9, 1000, { "ns", "µs", "ms", "s" })
end

---@param code function
local function run_timed(code)
  local start, cpu = private.seconds(), os.clock()
  local results = pack(code())
  print(("wall %s, cpu %s"):format(duration(private.seconds() - start), duration(os.clock() - cpu)))
  return unpack(results, 1, results.n)
end

function magics.commands.time(rest, name)
  local compiled = session.compile(rest, name)
  local code = compiled.chunk
  compiled.chunk = code and function()
    return run_timed(code)
  end
  return compiled
end

---@param run fun(calls: integer)
local function time_it(run)
  local ROUNDS, ROUND_SECONDS, PATIENCE = 5, 0.1, 3
  local function seconds_for(calls)
    local start = private.seconds()
    run(calls)
    return private.seconds() - start
  end
  local calls, best, rounds = 1, seconds_for(1), 1
  while best < ROUND_SECONDS and calls < 2 ^ 30 do
    calls = calls * 4
    best = seconds_for(calls)
  end
  while rounds < ROUNDS and rounds * best < PATIENCE do
    best, rounds = math.min(best, seconds_for(calls)), rounds + 1
  end
  print(("%s per call; the best of %d rounds of %d"):format(duration(best / calls), rounds, calls))
end

---The loop is compiled with the code, and its result is stored so that LuaJIT cannot drop the work.
function magics.commands.timeit(rest, name)
  local LOOP = "do local __sink = {} for __call = 1, ... do %s\nend end"
  local compiled = session.compile(rest, name)
  if not compiled.chunk then return compiled end
  local run = session.compile_block(LOOP:format("__sink[1] = " .. rest), name)
    or session.compile_block(LOOP:format(rest), name)
  return {
    chunk = run and function()
      time_it(run)
    end,
    fault = "%timeit needs an expression, or statements that can be repeated",
  }
end

---@param value any
---@return number? bytes Of the elements that it shows.
local function bytes_of(value)
  if type(value) == "string" then return #value end
  if text.is_text(value) then return 4 * #value + #table.concat(text.levels_of(value)) end
  if frame.is_frame(value) then
    local total = 0
    for _, name in ipairs(value:columns()) do
      total = total + bytes_of(value:column(name))
    end
    return total
  end
  if not (T.is_tensor(value) or T.is_batch(value)) or not pcall(T.has_names, value) then
    return nil
  end
  local count = T.is_batch(value) and value.sizes:prod(2):sum() or value:numel()
  return tonumber(count) * memory.element_size(value.dtype)
end

---@param value any
---@return string
local function summary_of(value)
  if type(value) ~= "table" then
    return type(value) == "function" and "function" or inspect.brief(value)
  end
  local count = 0
  for _ in next, value do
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
  local variables, rows = session.variables(), {}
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
  return rest:find "%S" and { fault = "%who takes nothing after it" } or { chunk = list_variables }
end

---@param line string
---@return string[] words From 0. Quotes keep spaces in one.
local function words_of(line)
  local words, count, at = {}, 0, line:find "%S"
  while at do
    local _, last, _, quoted = line:find("^([\"'])(.-)%1", at)
    words[count], count = quoted or line:match("^%S+", at), count + 1
    at = line:find("%S", (last or at + #words[count - 1] - 1) + 1)
  end
  return words
end

function magics.commands.run(rest)
  local words = words_of(rest)
  if not words[0] then return { fault = "%run needs a file" } end
  return {
    chunk = function()
      local chunk, fault =
        session.compile_file(check.as("%run", private.read_text, words[0]), words[0])
      rawset(_G, "arg", words)
      return (chunk or error(fault, 0))(unpack(words))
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
