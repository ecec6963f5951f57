-- The lutensor command: its arguments work as lua's do.
local chunks = require "lutensor.cli.chunks"
local private = require("lutensor.core").private

local cli = {}

local USAGE = [=[
usage: lutensor [-i] [-e CODE] [SCRIPT [ARG...]]
       lutensor describe FILE [--OPTION VALUE...]
       lutensor fit SPEC.lua FILE... -o ENC.json
       lutensor merge ENC.json... -o ENC.json
       lutensor encode ENC.json FILE... -o OUT.npy      (or .npz, .safetensors)
       lutensor encode --sparse ENC.json FILE... -o OUT.npz

With no arguments, lutensor gives a prompt. The prompt, -e and SPEC.lua have the library loaded as
T, and T.features as F. SPEC.lua returns an encoder.

  -e CODE     run CODE; may be repeated
  -i          give the prompt afterwards
  -           read the script from standard input
  --version   print the version
  --help      print this text

describe takes the options of the file's reader, such as:
  --sep ';' --skip 2 --header false --missing '***' --select a,b --types zip=text,day=time
]=]

---@class lutensor.Command
---@field code string[] What each -e gave.
---@field script integer? Where the script's name is among the arguments.
---@field prompt boolean? Whether to give the prompt at the end.
---@field reply string? Text to print, in place of running anything.

---@param arguments string[]
---@return lutensor.Command?, string? fault
local function parse(arguments)
  local command = { code = {} }
  local i = 1
  while arguments[i] and arguments[i]:find "^%-." do
    local flag = arguments[i]
    i = i + 1
    if flag == "--" then
      break
    elseif flag == "-e" then
      if not arguments[i] then return nil, "-e needs some code" end
      table.insert(command.code, arguments[i])
      i = i + 1
    elseif flag:find "^%-e" then
      table.insert(command.code, flag:sub(3))
    elseif flag == "-i" then
      command.prompt = true
    elseif flag == "--help" then
      command.reply = USAGE
    elseif flag == "--version" then
      command.reply = "lutensor " .. require("lutensor").version .. "\n"
    else
      return nil, "unknown option " .. flag
    end
  end
  if arguments[i] then command.script = i end
  if not command.script and #command.code == 0 then command.prompt = true end
  return command
end

---As in lua, the global `arg` has the script at 0, its arguments after it, and the rest before it.
---@param arguments string[]
---@param position integer
---@return boolean ok
local function run_script(arguments, position)
  local shifted = {}
  for i = 0, #arguments do
    shifted[i - position] = arguments[i]
  end
  rawset(_G, "arg", shifted)
  local path = shifted[0]
  if path == "-" then path = nil end -- standard input
  local chunk, fault = loadfile(path)
  return (chunks.run(chunk, fault, shifted))
end

local function load_globals()
  local T = require "lutensor"
  rawset(_G, "T", T)
  rawset(_G, "F", T.features)
end

---@param fault string?
---@return integer status
local function misused(fault)
  io.stderr:write("lutensor: ", fault, "\n", USAGE)
  return 2
end

local SUBCOMMANDS = { describe = true, fit = true, merge = true, encode = true }

---@param arguments string[]
---@return integer status
local function run_subcommand(arguments)
  load_globals()
  local job, fault = require("lutensor.cli.commands").parse(arguments)
  if not job then return misused(fault) end
  return chunks.run(job) and 0 or 1
end

---@param arguments string[]
---@return integer status
local function run(arguments)
  if SUBCOMMANDS[arguments[1]] then
    if arguments[#arguments] ~= "--help" then return run_subcommand(arguments) end
    arguments = { "--help" }
  end
  local command, fault = parse(arguments)
  if not command then return misused(fault) end
  if command.reply then
    io.stdout:write(command.reply)
    return 0
  end
  if command.prompt or command.code[1] then load_globals() end
  if command.prompt then require("lutensor.cli.repl").note_built_ins() end
  for _, code in ipairs(command.code) do
    if not chunks.run(chunks.compile(code, "=(command line)")) then return 1 end
  end
  if command.script and not run_script(arguments, command.script) then return 1 end
  if command.prompt and not require("lutensor.cli.repl").run() then return 1 end
  return 0
end

---@param arguments string[]
function cli.main(arguments)
  private.own_process()
  local status = run(arguments)
  if status == 0 and not chunks.run(private.flush_output) then status = 1 end
  os.exit(status, true)
end

return cli
