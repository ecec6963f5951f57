-- Runs the code that the help and the manual show.
local T = require "lutensor"
local dialect = require "spec.support.dialect"
local expect = require "spec.support.expect"
local lfs = require "lfs"
local shell = require "spec.support.shell"

-- Loaded from another folder, these would not be known for the library's own in an error.
local FIND = "cd lua && find lutensor -name '*.lua' ! -path '*/cli/*' ! -path '*/ffi/*'"
for path in shell.start_line(FIND)():gmatch "(%S+)%.lua" do
  require((path:gsub("/init$", ""):gsub("/", ".")))
end

local examples = {}

-- Results are shown to four decimals.
local TOLERANCE = 5e-5

function examples.new_folder()
  return (shell.start_line "mktemp -d"():match "[^\n]+")
end

function examples.needs_ffi(code)
  return code:find '"ffi"' or code:find ":pointer%("
end

function examples.remove_folder(folder)
  shell.start_line("rm -r " .. shell.quote(folder))()
end

local function print_nowhere(...)
  for k = 1, select("#", ...) do
    tostring((select(k, ...)))
  end
end

local function check_shown(got, want)
  expect.same(got, want, TOLERANCE)
end

local function with_checks(code)
  return (code:gsub("print(%b()) %-%-> ([^\n]+)", "check_shown({ list%1 }, { %2 })"))
end

local function list(...)
  return ...
end

-- Examples write files, and modules that load on first use must still be found from there.
function examples.call_in(folder, fn)
  local home, path = lfs.currentdir(), package.path
  package.path = path:gsub("[^;]+", function(template)
    return template:find "^/" and template or home .. "/" .. template
  end)
  assert(lfs.chdir(folder))
  local ok, fault = pcall(fn)
  assert(lfs.chdir(home))
  package.path = path
  return ok, fault
end

-- The code sees T and F, and has globals of its own. `print(...) --> values` must be right.
function examples.run(code, folder)
  local env =
    { T = T, F = T.features, print = print_nowhere, check_shown = check_shown, list = list }
  local chunk =
    assert(dialect.compile(with_checks(code), "=example", setmetatable(env, { __index = _G })))
  local threads = T.info().threads
  local ok, fault = examples.call_in(folder, chunk)
  T.set_threads(threads)
  if not ok then error(("%s\n%s"):format(fault, code), 2) end
end

return examples
