local T = require "lutensor"
local expect = require "spec.support.expect"
local screen = require "spec.support.screen"
local shell = require "spec.support.shell"
local plot, same = T.plot, expect.same
local NAN, INF = 0 / 0, math.huge

teardown(expect.remove_files)

local function lines_of(drawn)
  return screen.lines(tostring(drawn))
end

-- The rows between the axes, without their labels.
local function body_of(drawn)
  local rows = {}
  for _, line in ipairs(lines_of(drawn)) do
    rows[#rows + 1] = line:match "┤(.*)" or line:match "│(.*)"
  end
  return rows
end

local function count_dots(row)
  return select(2, row:gsub("\226[\160-\163]", ""))
end

describe("T.plot", function()
  it("lists its functions, and loads them on first use", function()
    local code = "for k in pairs(T.plot) do n = (n or 0) + 1 end "
      .. "print(n, package.loaded['lutensor.display.plot'])"
    same(shell.lutensor { "-e", code }, "4\tnil\n")
  end)

  it("draws a histogram's counts to scale, and says what it left out", function()
    local x = T.tensor({ 0, 1, 1, 3, 3, 3, 3, 4, NAN, INF }, { names = { "size" } })
    same(lines_of(plot.hist(x, { bins = 4, width = 20, height = 12, title = "Sizes" })), {
      "        Sizes",
      "count",
      "5 ┤            ████",
      "  │            ████",
      "  │            ████",
      "  │    ████    ████",
      "0 ┤████████    ████",
      "  └┬───────┬──────┬",
      "   0       2      4",
      "         size",
      "2 points left out as",
      "  not finite",
    })
  end)

  it("draws the counts of text, commonest first", function()
    local drawn = plot.hist(T.text { "b", "日本", "日本", "" }, { width = 20 })
    same(body_of(drawn), { ("█"):rep(12) .. " 2", ("█"):rep(6) .. " 1" })
    assert.matches("日本 ┤.*\n   b ┤.*1 missing value", tostring(drawn))
  end)

  it("puts a scatter's points in the right corners", function()
    local rows = body_of(plot.scatter({ 0, 9 }, { 0, 1 }, { width = 20, height = 10 }))
    same({ rows[1], rows[2], rows[8] }, { (" "):rep(16) .. "⠈", "", "⡀" })
  end)

  it("keeps a line's spikes, whichever way x goes", function()
    local n = 100000
    local y = T.zeros { n }
    y[n / 4], y[n / 2 + 1] = 1, -1
    for _, x in ipairs { T.range(n), -T.range(n), T.range(n):log(), (T.range(n) / 1e4):sin() } do
      local rows = body_of(plot.line(x, y, { width = 60, height = 12 }))
      same(
        { count_dots(rows[1]), count_dots(rows[3]) > 0, count_dots(rows[#rows]) },
        { 1, true, 1 }
      )
    end
  end)

  it("breaks a line at a gap", function()
    for _, n in ipairs { 30, 30000 } do
      local y = T.zeros { n }
      y[{ { n / 3, 2 * n / 3 } }] = NAN
      assert.matches("[^ ]  +[^ ]", table.concat(body_of(plot.line(y))))
    end
  end)

  it("numbers a matrix's lines, and labels axes with dim names", function()
    local y = T.tensor({ { 0, 1 }, { 0, 1 } }, { names = { "step", "run" } })
    assert.matches(" 2\n.* 1\n.* step\nlines: run$", tostring(plot.line(y)))
    assert.matches("^step\n.* run\n", tostring(plot.heatmap(y)))
  end)

  it("shades a heatmap from its top row, by the means of blocks if it is large", function()
    local rows = body_of(plot.heatmap { { 0, 5 }, { NAN, 10 } })
    same({ rows[1], rows[6] }, { ("·"):rep(8) .. ("▒"):rep(8), (" "):rep(8) .. ("█"):rep(8) })
    local tall = plot.heatmap(T.range(700):unsqueeze(2), { width = 60, height = 10 })
    assert.matches("\n50.5 .* 650.5  %(means of blocks%)$", tostring(tall))
  end)

  it("keeps its own copy of the data", function()
    local x = T.range(5)
    local drawn = plot.scatter(x, x)
    local before = tostring(drawn)
    x:fill_(0):free()
    same(tostring(drawn), before)
  end)

  it("fits any width with any data", function()
    local long = ("日本\27 "):rep(50)
    for _, data in ipairs {
      {},
      { NAN, INF, -INF },
      { 7, 7 },
      { 1e300 },
      { -1.7e308, 1.7e308 },
      { 5e-324, 1e-323 },
      { 1, 1 + 2 ^ -52 },
      { true, false },
      T.tensor({ 2 ^ 62, 2 ^ 62 + 4096 }, { dtype = "int64" }),
    } do
      local x, options = T.tensor(data), { title = long, xlabel = long, ylabel = long }
      for _, drawn in ipairs {
        plot.hist(x, options),
        plot.hist(x, { bins = 200 }),
        plot.line(x, options),
        plot.scatter(x, x, options),
        plot.heatmap(x:unsqueeze(1), options),
      } do
        for _, width in ipairs { 20, 40, 80, 160 } do
          local text = screen.shown_at(width, drawn)
          screen.expect_fit(text, width)
          assert(not (text:find "nan" or text:find "inf"), text)
        end
      end
    end
    screen.expect_only_colour(plot.hist { 1, 2, 2 })
  end)

  it("refuses what it cannot draw", function()
    expect.refusals({ p = plot.hist { 1 } }, {
      { "T.plot.hist()", "hist: x must be a tensor or a list, not nil" },
      { "T.plot.hist({1}, {bin = 3})", "hist", "bins" },
      { "T.plot.hist({1}, {bins = {2, 1}})", "rising edges" },
      { "T.plot.hist({1}, {title = 3})", "title must be a string" },
      { "T.plot.line(T.batch {{1}})", "y is a batch" },
      { "T.plot.line({1, 2}, {1})", "x has 2 points, but y has 1" },
      { "T.plot.line(T.zeros {2, 2000})", "transpose" },
      { "T.plot.scatter({1}, T.text {'a'})", "y is text" },
      { "T.plot.heatmap({1}, {width = 3})", "width must be" },
      { "T.plot.heatmap {1}", "matrix must be of rank 2" },
      { "p:save 'a.pdf'", "must be .png or .svg" },
      { "p.save 'a.png'", "must be a plot" },
    })
  end)
end)

describe("a saved plot", function()
  local function svg_texts(drawn)
    local path, texts = expect.file ".svg", {}
    drawn:save(path)
    for text in expect.read(path):gmatch "<text>(.-)</text>" do
      text = text:gsub("&(#?%w+);", { lt = "<", amp = "&", ["#x26"] = "&", ["#x3E"] = ">" })
      texts[text] = (texts[text] or 0) + 1
    end
    return texts
  end

  it("is a whole PNG file of the size that was asked for", function()
    local path = expect.file ".PNG"
    plot.line({ 1, NAN, 2, 3 }, { width = 30, height = 10 }):save(path)
    local image = expect.read(path)
    same(image:sub(1, 4) .. image:sub(17, 24), "\137PNG\0\0\1\44\0\0\0\200") -- 300 by 200
    same(image:sub(-8), "IEND\174\66\96\130")
  end)

  it("takes every kind, with data or without", function()
    for _, x in ipairs { T.zeros { 0 }, T.tensor { -1e308, NAN, 1e308 } } do
      same(svg_texts(plot.hist(x, { title = "t" })).t, 1)
      same(svg_texts(plot.scatter(x, x, { title = "t" })).t, 1)
      same(svg_texts(plot.heatmap(x:unsqueeze(1), { title = "t" })).t, 1)
    end
  end)

  it("keeps labels as text", function()
    local labels =
      { [['a' "b" \101]], "`echo a` $(echo b)", "@a b_c^d {/Bold e}", "5% %s %%", "&#x41; <b>]]>" }
    for _, label in ipairs(labels) do
      local options = { title = label, xlabel = label, ylabel = label }
      same({ label, svg_texts(plot.hist(T.text { label }, options))[label] }, { label, 4 })
    end
    same(svg_texts(plot.hist({ 1 }, { title = "a\nprint 1" }))["a\\010print 1"], 1)
  end)

  it("writes the number of a character that no font has", function()
    same(require("lutensor.display.plot.fonts").drawable "aé\244\143\191\189", [[aé\u{10FFFD}]])
  end)

  it("goes to exactly the path that it is given", function()
    local folder = expect.file ".d"
    local names = { "-e.svg", "`echo a` $(echo b) 'c' \"d\"\n@e%s.svg", "|cat.svg" }
    local code = "for i = 1, 3 do T.plot.hist {1}:save(os.getenv('NAME' .. i)) end"
    local line = 'c=$(realpath %s) && mkdir %s && cd %s && NAME1=%s NAME2=%s NAME3=%s "$c" -e %s'
    local words = { shell.command, folder, folder, names[1], names[2], names[3], code }
    for k, word in ipairs(words) do
      words[k] = shell.quote(word)
    end
    same({ shell.start_line(line:format(unpack(words)))() }, { "", 0 })
    for _, name in ipairs(names) do
      assert(os.remove(folder .. "/" .. name))
    end
    assert(os.remove(folder)) -- so it held nothing else
  end)

  it("names the package if gnuplot is missing, and leaves the old file", function()
    local path = expect.file(".png", "old")
    local code = ("T.plot.hist {1}:save %q"):format(path)
    -- The command's first line looks for its Lua on the PATH, so that is found beforehand.
    local line = "lua=$(command -v $(sed -n '1s/.* //p' %s)) && PATH=/nonexistent $lua %s -e %s"
    local command = shell.quote(shell.command)
    local output, status = shell.start_line(line:format(command, command, shell.quote(code)))()
    same({ output:match "gnuplot%-nox", status, expect.read(path) }, { "gnuplot-nox", 1, "old" })
  end)
end)
