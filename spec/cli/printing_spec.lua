local T = require "lutensor"
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local same = require("spec.support.expect").same
local screen = require "spec.support.screen"
local F = T.features

describe("text for a terminal", function()
  it("is measured as Unicode's East Asian Width has it, in the C locale", function()
    local widths = {
      abc = 3,
      ["日本"] = 4,
      ["ｱＡ"] = 3,
      ["e\204\129"] = 1,
      ["😀"] = 2,
      ["\226\157\164\239\184\143"] = 2,
      ["█⣿─"] = 3,
    }
    for text, width in pairs(widths) do
      same({ text, cells.width(text) }, { text, width })
    end
    same(os.setlocale(), "C")
  end)

  it("shows controls, changes of direction and invalid UTF-8", function()
    same(cells.escape "a\0\27\127é日", [[a\000\027\127é日]])
    same(
      cells.escape "\194\155\226\128\174\226\129\166\226\128\168",
      [[\u{9B}\u{202E}\u{2066}\u{2028}]]
    )
    same(cells.escape "\255\192\128\237\160\128\230\151", [[\255\192\128\237\160\128\230\151]])
  end)

  it("is cut between characters, and never inside an escape", function()
    same(cells.fit("日本語の文", 8), "日本...")
    same(cells.fit("日本語の文", 10), "日本語の文")
    same(cells.cut("e\204\129e\204\129", 1), "e\204\129")
    same(cells.fit("ab\27\27cd", 8), "ab...")
    same(check.show("a" .. ("é"):rep(99)), '"a' .. ("é"):rep(59) .. '"')
  end)
end)

describe("printed data", function()
  local long = ("日本\27[2J😀 "):rep(30)
  local rows =
    T.frame { [long] = { long, "b", "" }, n = { 1e300, 0 / 0, -1 }, word = { "a", "b", "c" } }
  local steps = { F.one_hot { long, "word" }, F.buckets("n", { bounds = { 1, 2, 3 } }) }
  local values = {
    T.randn { 30, 300 },
    T.full({ 9 }, -2 ^ 63, { dtype = "int64" }),
    T.zeros({ 2, 2, 2 }, { names = { ("a"):rep(30), ("b"):rep(30), ("c"):rep(30) } }),
    T.zeros { 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2 },
    T.batch { T.randn { 100 }, T.randn { 3 } },
    rows,
    rows:column(long),
    F.encoder(steps),
    F.encoder(steps):fit(rows),
    T.vocab { long, long .. "a", long .. "b" },
  }

  it("fits 40, 80 and 160 columns", function()
    for _, width in ipairs { 40, 80, 160 } do
      for _, value in ipairs(values) do
        screen.expect_fit(screen.shown_at(width, value), width)
      end
    end
  end)

  it("uses the room that there is", function()
    assert.is_nil(screen.shown_at(160, T.range(40)):find "%.%.%.")
    assert.matches(" 1 .* %.%.%. .* 40$", screen.shown_at(80, T.range(40)))
  end)

  it("lines up wide characters, and names the columns that it leaves out", function()
    local wide =
      T.frame { a = { "日本", "x" }, b = { 1, 2 }, [("c"):rep(24)] = { 1, 2 }, d = { 1, 2 } }
    same(screen.lines(screen.shown_at(30, wide)), {
      "frame of 2 rows and 4 columns",
      "  a           b",
      "  text  float64",
      "  日本        1",
      "  x           2",
      "2 more columns:",
      "  " .. ("c"):rep(24) .. ", d",
    })
  end)

  it("differs in its coloured form by colour alone", function()
    for _, value in ipairs(values) do
      screen.expect_only_colour(value)
    end
  end)
end)
