local expect = require "spec.support.expect"
local pty = require "spec.support.pty"
local shell = require "spec.support.shell"
local same = expect.same

teardown(expect.remove_files)

local function piped(lines)
  return shell.lutensor({}, { input = table.concat(lines, "\n") .. "\n", env = { COLUMNS = 40 } })
end

describe("piped input", function()
  it("shows values, keeps the last, and is silenced by a semicolon", function()
    same(
      { piped { "1 + 1, 'a'", "_ * 5;", "_ -- ten", "nil", "_", "x = 1; x + 1", "" } },
      { "2\ta\n10\nnil\n10\n2\n", 0 }
    )
  end)

  it("keeps top-level locals, as true locals", function()
    local output = piped {
      "local a, type = 1, nil local function add(n) a = a + n return a end",
      "for _ = 1, 200 do add(1) end a = a + 1000",
      "do local a = 5 end if a then local b = 'local c' end",
      "add(0), a, b, c, type, rawget(_G, 'a')",
      "local a = 'new' --[[ local d ]] error 'stop'",
      "a, add(0)",
    }
    local shared = rawget(debug, "upvaluejoin") and "1201" or "%d+"
    assert.matches(
      ("^%s\t%s\tnil\tnil\tnil\tnil\n.*stop\nnew\t%s\n$"):format(shared, shared, shared),
      output
    )
  end)

  it("sees a change to a local that compiled code has used", function()
    local lines = {
      "local k = 1",
      "function f() local s = 0 for _ = 1, 999 do s = s + k end return s end",
      "f()",
      "k = 2",
      "f()",
    }
    same(piped(lines), rawget(debug, "upvaluejoin") and "999\n1998\n" or "999\n999\n")
  end)

  it("writes tables as Lua, with cycles and large ones cut short", function()
    same(
      piped { "t = { 1, 'a\\n\\27', [true] = {}, x = T.ones { 2 } } t.t = t", "t" },
      [[
{
  1,
  "a\n\027",
  t = <cycle>,
  x = float64 {2},
  [true] = {},
}
]]
    )
    assert.matches(" 40[.0]*,%s+%.%.%. 99960 more,\n}\n$", (piped { "T.range(1e5):totable()" }))
  end)

  it("shows an error with the user's frames alone, and fails at the end", function()
    local output, status = piped {
      "function f(x)",
      "  local y = x:sume()",
      "end",
      "f(T.ones { 1 })",
      "T.zeors {}",
      "x = 1 000",
    }
    assert.matches(
      '^lutensor: input%[1%]:2: [^\n]*"sum"%?\n  input%[1%]:2 in f\n  input%[2%]:1\nlutensor: ',
      output
    )
    assert.matches('did you mean "zeros"%?\nlutensor: input%[4%]:1: [^\n]*near', output)
    same(status, 1)
  end)

  it("times code that uses the last value", function()
    assert.matches("per call", (piped { "T.range(3);", "%timeit _:sum()" }))
  end)

  it("keeps a constant #lua54", function()
    same({ piped { "local k <const> = 5", "k + 1", "k + 2" } }, { "6\n7\n", 0 })
  end)

  it("suggests a global, whatever other keys the globals have", function()
    assert.matches('did you mean "print"', (piped { "_G[1] = 1", "prnt()" }))
  end)

  it("computes deferred results in %time and %timeit", function()
    local lines = { "%time y = x * 2", "%time x * 2;", "%timeit x * 2", "%timeit y = x * 2" }
    for _, line in ipairs(lines) do
      local output = piped { "x = T.ones { 1e5 }", line, "T.memory().peak > 1.5e6" }
      assert.matches("true\n$", output)
    end
  end)

  it("has %time, %timeit, %who and %run", function()
    local script =
      expect.file(".lua", "#!/usr/bin/env lutensor\nlocal kept = T.ones { 250, tonumber(arg[1]) }")
    local output =
      piped { "%run " .. script .. " 2", "%time kept:sum()", "%timeit kept:sum()", "%who", "%what" }
    assert.matches(
      "^wall [%d.]+ %S*s, cpu [^\n]*\n500[.0]*\n[%d.]+ %S*s per call; [^\n]*\n  "
        .. "kept  float64 {250, 2}  4 kB\n.*%%who\n$",
      output
    )
  end)
end)

describe("the prompt, on a terminal", function()
  local terminal

  local function start(env)
    terminal = pty(env)
    terminal:await "\n> "
  end

  after_each(function()
    same(terminal:close(), 0)
  end)

  it("keeps locals, continues unfinished input, and edits UTF-8", function()
    start "LANG=C LC_ALL=C"
    same(terminal:enter "local word = 'né日x'\2\127\127", "")
    terminal:send "#word +\r"
    terminal:await ">> "
    same(terminal:enter "0, word", "3\tné")
  end)

  it("runs a paste as one block, and takes its tabs for text", function()
    start()
    terminal:send "\27[200~local x = T.range(3)\r\t:sum()\rprint('a\tb')\r\rx + 1\r\27[201~\r"
    assert.matches("\na\tb\n7[.0]*\n> $", terminal:await "\n7[.0]*\n> ")
  end)

  it("completes variables, fields, methods, columns and paths", function()
    local path = expect.file(".data.csv", "height,the width\n1,2\n3,4\n")
    start()
    same(terminal:enter(("local measures = T.read_c\t '%s\t"):format(path:sub(1, -5))), "")
    assert.matches("^4", terminal:enter "measu\t.hei\t:cums\t():select(1, 2):item()")
    assert.matches("^6", terminal:enter "measures:column('the\t):sum()")
    same(terminal:enter "by, when = measures:group_by 'the\t, T.time { 0 }", "")
    assert.matches("^4", terminal:enter "by.hei\t:sum().data:sum()")
    assert.matches("^4", terminal:enter "when:weekd\t()[1]")
    terminal:send "T.cum\t"
    terminal:await "cumprod +cumsum\n"
    same(terminal:enter "sum == T.cumsum", "true")
  end)

  it("keeps its history between runs, and searches it", function()
    local state = expect.file ".state"
    start("XDG_STATE_HOME=" .. state)
    terminal:enter "'first\\\\n'"
    terminal:enter "'second'"
    terminal:close()
    start("XDG_STATE_HOME=" .. state)
    same(terminal:enter "\27[A", "second")
    terminal:send "\18firs\r"
    terminal:await "\nfirst\\n\n> "
    same(shell.start_line(("ls %s/lutensor; rm -r %s"):format(state, state))(), "history\n")
  end)

  it("comes back from Ctrl-C with its variables", function()
    start()
    terminal:enter "local n, wide = 0, T.ones { 1 }:expand { 1e13 }"
    for _, endless in ipairs {
      "while true do n = n + 1 end",
      "while true do end",
      "while true do pcall(function() while true do end end) end",
      "wide:sum()",
      "T.read_csv '-'",
      "T.rand { 4000, 4000 }:svd()",
    } do
      terminal:send("print('run' .. 'ning'); " .. endless .. "\r")
      terminal:await "running\n"
      os.execute "sleep 0.2"
      terminal:send "\3"
      terminal:await "interrupted\n.-> "
    end
    terminal:send "half a line"
    terminal:await "half a line"
    terminal:send "\3"
    terminal:await "\n> "
    same(terminal:enter "n > 1000, wide.ndim, T.range(1e6):sum() == 500000500000", "true\t1\ttrue")
    same(terminal:enter "(T.eye(1100) * 2):inv():sum() == 550", "true")
  end)

  it("has colour unless NO_COLOR is set", function()
    for _, env in ipairs { "", "NO_COLOR=1" } do
      if env ~= "" then terminal:close() end
      start(env)
      terminal:enter "error 'red'"
      same(terminal.raw:find "\27%[[%d;]*m" ~= nil, env == "")
    end
  end)
end)

it("the commands show their rate on a terminal", function()
  local spec, data =
    expect.file(".lua", "return F.encoder { F.numeric 'x' }"), expect.file(".csv", "x\n1\n2\n")
  local terminal = pty("", ("fit %s %s -o %s"):format(spec, data, expect.file ".json"))
  assert.matches("^fit: 2 rows, %d+ rows/s\nstatus 0", terminal:await "status %d")
  terminal.input:close()
end)
