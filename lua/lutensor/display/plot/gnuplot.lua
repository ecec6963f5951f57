-- Saves a figure through gnuplot. The user's path reaches neither gnuplot nor the shell: the image
-- comes back through a pipe, and is written from here.
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local formats = require "lutensor.io.formats"
local private = require("lutensor.core").private
local script_of = require "lutensor.display.plot.script"

local NOT_FOUND = "127" -- the shell's status for a command that it cannot find

---@param word string
---@return string
local function quoted(word)
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

---The status is printed, because closing a pipe does not give it on every Lua.
---@param script string
---@param script_path string
---@param log_path string
---@return string image
local function run(script, script_path, log_path)
  private.write_text(script_path, script)
  local line = 'gnuplot --default-settings %s </dev/null 2>%s; echo " $?"'
  local pipe = assert(io.popen(line:format(quoted(script_path), quoted(log_path))))
  local output = pipe:read "*a" or ""
  pipe:close()
  local ending, status = output:sub(-6):match "( (%d+)\n)$" -- what echo wrote after the image
  if status == NOT_FOUND then
    error("it needs gnuplot, which is not on the PATH; install the package gnuplot-nox", 0)
  end
  if status ~= "0" or output == ending then
    local complaint = private.read_text(log_path):sub(-300):match "([^\n]*%S)%s*$" or "no image"
    error("gnuplot failed, with " .. cells.escape(complaint), 0)
  end
  return output:sub(1, -#ending - 1)
end

---@param figure lutensor.Figure
---@param path string
return function(figure, path)
  check.that(type(path) == "string", "save", "path", "a string", path)
  local format = formats.extension_of(path)
  if format ~= "png" and format ~= "svg" then
    local message = "%s: the extension chooses the format, and must be .png or .svg"
    check.fail("save", message, cells.escape(path))
  end
  local script = script_of(figure, format)
  local script_path, log_path = os.tmpname(), os.tmpname()
  local ok, result = pcall(run, script, script_path, log_path)
  os.remove(script_path)
  os.remove(log_path)
  if not ok then check.blame("save", result) end
  check.as("save", private.write_text, path, result)
end
