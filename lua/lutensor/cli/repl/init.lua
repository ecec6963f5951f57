-- The prompt: reads input until it is whole, runs it, and prints its values.
local chunks = require "lutensor.cli.chunks"
local inspect = require "lutensor.cli.repl.inspect"
local magics = require "lutensor.cli.repl.magics"
local private = require("lutensor.core").private
local session = require "lutensor.cli.repl.session"

local repl = { note_built_ins = magics.note_built_ins }

---@class lutensor.Reader
---@field read fun(prompt: string): string?
---@field remember fun(entry: string)

local GREETING = "lutensor %s: T and F are loaded. ? gives help, and Ctrl-D leaves."
local PASTE_MARKS_ON, PASTE_MARKS_OFF = "\27[?2004h", "\27[?2004l"

local function write_now(...)
  io.stdout:write(...)
  io.stdout:flush()
end

---@return lutensor.Reader
local function editing_reader()
  local editor = require "lutensor.editor"
  local marks_pastes = os.getenv "TERM" ~= "dumb"
  local function complete(before)
    return require("lutensor.cli.repl.complete").at(before)
  end
  local function read(prompt)
    write_now(marks_pastes and PASTE_MARKS_ON or "")
    local line = editor.read(prompt, complete)
    write_now(marks_pastes and PASTE_MARKS_OFF or "", line and "" or "\n")
    return line
  end
  return { read = read, remember = require("lutensor.cli.repl.history").open(editor) }
end

---@param is_interactive boolean
---@return lutensor.Reader
local function plain_reader(is_interactive)
  local function read(prompt)
    write_now(is_interactive and prompt or "")
    return io.stdin:read "*l"
  end
  return { read = read, remember = function() end }
end

---@param question string What follows a question mark.
local function answer(question)
  local help = require "lutensor.help"
  local word = question:match "^%?%s*(.-)%s*$"
  if word then
    print(help.search(word))
  else
    print(help.text(question:match "^%s*(.-)%s*$"))
  end
end

---@param source string
---@param name string
---@return lutensor.Compiled
local function compile(source, name)
  if source:find "^%s*%%" then return magics.compile(source, name) end
  local question = source:match "^%s*%?(.*)"
  if not question then return session.compile(source, name) end
  return {
    chunk = function()
      answer(question)
    end,
  }
end

---@param results { n: integer }
local function show(results)
  local texts = {}
  local separator = "\t"
  for i = 1, results.n do
    texts[i] = inspect.text(results[i])
    if texts[i]:find "\n" then separator = "\n" end
  end
  if results.n > 0 then print(table.concat(texts, separator)) end
end

---@param compiled lutensor.Compiled
---@return boolean ok
local function evaluate(compiled)
  local ok, results = chunks.run(compiled.chunk, compiled.fault)
  if not (ok and results) then return false end
  if results[1] ~= nil then rawset(_G, "_", results[1]) end
  if compiled.is_silent then return true end
  return (chunks.run(show, nil, { results }))
end

---@param reader lutensor.Reader
---@param name string
---@return lutensor.Compiled? Nothing to run after Ctrl-C, and nil at the end of the input.
local function read_whole(reader, name)
  local source, compiled
  repeat
    local line = reader.read(source and ">> " or "> ")
    if not line and private.clear_interrupt() then return { chunk = function() end } end
    if not line then break end
    source = source and source .. "\n" .. line or line
    compiled = compile(source, name)
  until not compiled.is_unfinished
  if source then reader.remember(source) end
  return compiled
end

---bind/host/interrupt.c says why this starts the profiler. It is called before each input, since
---the user's code may have stopped the profiler.
local function arm_interrupts()
  if private.arm_interrupts() or not rawget(_G, "jit") then return end
  pcall(function()
    require("jit.profile").start("li1000000000", function() end)
  end)
end

---@param is_interactive boolean
---@return lutensor.Reader
local function best_reader(is_interactive)
  if is_interactive and private.is_terminal(1) then
    local can_edit, reader = pcall(editing_reader)
    if can_edit then return reader end
  end
  return plain_reader(is_interactive)
end

---Runs until the input ends.
---@return boolean ok False if input that was piped in had an error.
function repl.run()
  local is_interactive = private.is_terminal(0)
  local had_error = false
  local reader = best_reader(is_interactive)
  if is_interactive then print(GREETING:format(require("lutensor").version)) end
  for number = 1, math.huge do
    if is_interactive then arm_interrupts() end
    local compiled = read_whole(reader, ("=input[%d]"):format(number))
    if not compiled then break end
    if not evaluate(compiled) then had_error = true end
    private.clear_interrupt()
  end
  if is_interactive then private.disarm_interrupts() end
  return is_interactive or not had_error
end

return repl
