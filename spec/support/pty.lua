-- Drives the lutensor command through a pseudo-terminal, which script(1) provides.
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"

local PATIENCE_SECONDS = 20

local Terminal = {}
Terminal.__index = Terminal

function Terminal:send(keys)
  self.input:write(keys)
  self.input:flush()
end

-- Waits for the pattern, and gives the output since the last wait, without escape sequences.
function Terminal:await(pattern)
  local deadline = os.time() + PATIENCE_SECONDS
  while true do
    self.raw = expect.read(self.log)
    local text = self.raw:gsub("\27%[[%d;?]*%a", ""):gsub("\r", ""):sub(self.seen + 1)
    local _, last = text:find(pattern)
    if last then
      self.seen = self.seen + last
      return text:sub(1, last)
    end
    if os.time() > deadline then error(("no %q in %q"):format(pattern, text), 2) end
    os.execute "sleep 0.01"
  end
end

-- Types a line, and gives what is printed between it and the next prompt.
function Terminal:enter(keys)
  self:send(keys .. "\r")
  return self:await("\n> "):match "\n(.-)\n?> $"
end

-- Gives the exit status.
function Terminal:close()
  self:send "\4"
  local status = self:await("status %d+\n"):match "status (%d+)"
  self.input:close()
  return tonumber(status)
end

-- `env` is shell code, and so are `arguments`.
return function(env, arguments)
  local log = expect.file(".log", "")
  local variables = "TERM=xterm NO_COLOR= HOME=/dev/null XDG_STATE_HOME= " .. (env or "")
  local command = ("env %s %s %s"):format(variables, shell.quote(shell.command), arguments or "")
  local line = "trap : INT; stty cols 200 rows 50; " .. command .. "; echo status $?"
  local runner = "SHELL=/bin/sh timeout 120 script -qfc %s /dev/null > %s 2>&1"
  local input = assert(io.popen(runner:format(shell.quote(line), log), "w"))
  return setmetatable({ input = input, log = log, seen = 0 }, Terminal)
end
