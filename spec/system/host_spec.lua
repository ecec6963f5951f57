-- Builds examples/host/host.c against the Lua that runs this, and so tries include/lutensor.h.
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local same = expect.same

local LUA = rawget(_G, "jit") and "luajit" or "lua" .. _VERSION:match "%d%.%d"
local ALL_BACK = "0 buffers are still lent\n"

describe("a C host", function()
  local host

  lazy_setup(function()
    host = expect.file ""
    local build =
      "unset LD_PRELOAD; cc -std=c99 -Wall -Wextra -Werror -Iinclude examples/host/host.c"
    local line = ("%s -o %s $(pkg-config --cflags --libs %s)"):format(build, host, LUA)
    same({ shell.start_line(line)() }, { "", 0 })
  end)

  lazy_teardown(expect.remove_files)

  local function run(path)
    local env = { LUA_PATH = package.path, LUA_CPATH = package.cpath }
    return shell.lutensor({ path }, { command = host, env = env })
  end

  local function output_of(code)
    return (run(expect.file(".lua", 'local T = require "lutensor" ' .. code)))
  end

  it("lends buffers, takes tensors, and gets every buffer back", function()
    local drawn = "(10, 9) (11, 9) (12, 9) \n(-1, 0) (0, 0) (1, 0) \n"
    same({ run "examples/host/game.lua" }, { drawn .. ALL_BACK, 0 })
  end)

  it("reads views, and results that were deferred", function()
    same(output_of "draw(spawn(2):transpose():flip(1))", "(0, 0) (0, 1) \n" .. ALL_BACK)
    local deferred = "draw((T.ones({9000, 2}, {dtype = 'float32'}) * 3)[{{1, 1}}])"
    same(output_of(deferred), "(3, 3) \n" .. ALL_BACK)
  end)

  it("keeps a buffer lent while a view needs it", function()
    local code = "local x = spawn(9) local row = x[{{3, 3}}] x:free() collectgarbage() draw(row)"
    same(output_of(code), "(2, 0) \n" .. ALL_BACK)
  end)

  it("changes no result that was waiting on what it writes to", function()
    local code = "local x = T.zeros({9000, 2}, {dtype = 'float32'}) local y = x + 1 fall(x) "
    same(output_of(code .. "draw(x[{{1, 1}}] .. y[{{1, 1}}])"), "(0, -1) (1, 1) \n" .. ALL_BACK)
  end)

  it("refuses what does not fit, at the script's line", function()
    for _, row in ipairs {
      { "draw(3)", "bad argument #1 to 'draw' (tensor expected, got number)" },
      { "draw()", "got no value" },
      { "draw(T.batch{{1}})", "a batch has no one layout" },
      { "local x = spawn(1) x:free() draw(x)", "released by free()" },
      { "spawn(2, true):add_(1)", "read-only" },
      { "fall(spawn(2, true))", "read-only" },
      { "fall(spawn(2):flip(1))", "must be contiguous" },
      { "T.grad(function(x) draw(x) end)(spawn(1))", "no gradient" },
    } do
      local output = output_of(row[1])
      for _, text in ipairs { ".lua:1: ", row[2], ALL_BACK } do
        assert(output:find(text, 1, true), row[1] .. " gave " .. output)
      end
    end
  end)
end)

it("the header compiles as C++", function()
  local line = "unset LD_PRELOAD; c++ -fsyntax-only -Wall -Wextra -x c++ include/lutensor.h"
  same({ shell.start_line(("%s $(pkg-config --cflags %s)"):format(line, LUA))() }, { "", 0 })
end)

it("the release's rockspec is the development one, but for its version", function()
  local function body(version)
    return expect.read(("rockspec/lutensor-%s-1.rockspec"):format(version)):match "\ndescription.*"
  end
  same(body(require("lutensor").version), body "scm")
end)
