-- lutensor describe, fit, merge and encode.
local F = require("lutensor").features
local check = require "lutensor.base.check"
local encode_files = require "lutensor.features.encode_files"
local encoder = require "lutensor.features.encoder"
local reader_options = require "lutensor.cli.reader_options"
local with_progress = require "lutensor.cli.progress"

local commands = {}

---@param name string The command.
---@param path string
---@return any
local function load_encoder(name, path)
  local loaded = check.as(name, F.load, path)
  if not encoder.unwrap(loaded) then check.fail(name, "%s: it is not an encoder", path) end
  return loaded
end

---@param spec string
---@param files string[]
---@param output string
local function fit(spec, files, output)
  local chunk, fault = loadfile(spec)
  local e = chunk and chunk() or chunk == nil and check.fail("fit", "%s", fault)
  local state = encoder.unwrap(e)
    or check.fail("fit", "%s must return an encoder: return F.encoder {...}", spec)
  with_progress("fit", function(watch)
    function state.watch(fitted)
      watch(fitted.rows)
    end
    e:fit(files[1])
    for i = 2, #files do
      check.as("fit", e.update, e, files[i])
    end
  end)
  e:save(output)
end

---@param first string
---@param others string[]
---@param output string
local function merge(first, others, output)
  local e = load_encoder("merge", first)
  for _, path in ipairs(others) do
    check.as("merge: " .. path, e.merge, e, load_encoder("merge", path))
  end
  e:save(output)
end

---@param path string
---@param files string[]
---@param output string
---@param options { sparse: boolean? }
local function encode(path, files, output, options)
  local state = encoder.state_of("encode", load_encoder("encode", path))
  with_progress("encode", function(watch)
    local write = options.sparse and encode_files.sparse or encode_files.dense
    write(state.model, files, output, watch)
  end)
end

---@param path string
---@param options table The reader's.
local function describe(path, _, _, options)
  print(require "lutensor.cli.summary"(path, options))
end

local COMMANDS = {
  describe = { run = describe, operands = 1, needs = "one FILE", only_prints = true },
  fit = { run = fit, operands = 2, needs = "SPEC.lua and a FILE", saves_json = true },
  merge = { run = merge, operands = 1, needs = "an ENC.json", saves_json = true },
  encode = { run = encode, operands = 2, needs = "ENC.json and a FILE" },
}

---@param arguments string[]
---@param writes boolean Whether it takes -o.
---@param options table Gains those of the reader, if it does not write, or --sparse.
---@return string[]? operands, string? output Or else the fault.
local function split(arguments, writes, options)
  local operands, output, takes_options, i = {}, nil, true, 2
  while arguments[i] do
    local word = arguments[i]
    if not (takes_options and word:find "^%-.") then
      operands[#operands + 1] = word
    elseif word == "--" then
      takes_options = false
    elseif word == "-o" and writes and not output then
      output, i = arguments[i + 1], i + 1
    elseif word == "--sparse" and arguments[1] == "encode" then
      options.sparse = true
    elseif not writes then
      local taken, fault = reader_options.take(options, word, arguments[i + 1])
      if not taken then return nil, fault end
      i = i + taken - 1
    else
      return nil, word == "-o" and "-o is given twice" or "unknown option " .. word
    end
    i = i + 1
  end
  if writes and not output then return nil, arguments[1] .. " needs -o and the file to write" end
  return operands, output
end

---@param arguments string[] The command's name, and then its own.
---@return function? job, string? fault
function commands.parse(arguments)
  local name, command = arguments[1], COMMANDS[arguments[1]]
  local options = {}
  local operands, output = split(arguments, not command.only_prints, options)
  if not operands then return nil, output end
  if #operands < command.operands or (command.only_prints and #operands > command.operands) then
    return nil, name .. " needs " .. command.needs
  end
  if output and command.saves_json and not output:lower():find "%.json$" then
    return nil, name .. " writes a .json file, not " .. output -- which may well be the data
  end
  return function()
    command.run(table.remove(operands, 1), operands, output --[[@as string]], options)
  end
end

return commands
