-- The methods of text columns that work on their strings, and tokens.
local T = require "lutensor"
local expect = require "spec.support.expect"
local same = expect.same

local GAP = "(gap)"

local function random_strings(count)
  local PIECES = { "a", "B", "ab", " ", ",", "12", "7", "_", "-", "\t" }
  local list = {}
  for i = 1, count do
    local pieces = {}
    for k = 1, math.random(0, 6) do
      pieces[k] = PIECES[math.random(#PIECES)]
    end
    list[i] = table.concat(pieces)
  end
  return list
end

local function trimmed(s)
  return s:match "^%s*(.-)%s*$"
end

local function matches(s, pattern)
  local found = {}
  for piece in s:gmatch(pattern) do
    if trimmed(piece) ~= "" then table.insert(found, trimmed(piece)) end
  end
  return found
end

-- A method, its arguments, what a gap gives, and the same in plain Lua.
local CASES = {
  { "lower", {}, GAP, string.lower },
  { "upper", {}, GAP, string.upper },
  { "strip", {}, GAP, trimmed },
  { "length", {}, 0 / 0, string.len },
  { "extract", { [[(\d+),]] }, GAP, string.match, "(%d+)," },
  { "extract", { "[a-z]+" }, GAP, string.match, "[a-z]+" },
  { "replace", { [[(\d)a]], "<$1>" }, GAP, string.gsub, "(%d)a", "<%1>" },
  { "replace", { "[ ,]", "" }, GAP, string.gsub, "[ ,]", "" },
  { "split", { "," }, {}, matches, "[^,]+" },
  { "tokens", {}, {}, matches, "[%w_]+" },
  { "tokens", { [[\d]] }, {}, matches, "%d" },
}

local function listed(column)
  if column.dtype == "text" then return column:totable { missing = GAP } end
  return column:totable()
end

describe("a text column agrees with Lua's strings", function()
  for _, case in ipairs(CASES) do
    it("in " .. case[1] .. " " .. table.concat(case[2], " "), function()
      math.randomseed(3)
      for _, count in ipairs { 0, 1, 400 } do
        local list, want = random_strings(count), {}
        for i, s in ipairs(list) do
          want[i] = s == "" and case[3] or case[4](s, unpack(case, 5)) or GAP
          if want[i] == "" then want[i] = GAP end
        end
        local c = T.text(list)
        same(listed(c[case[1]](c, unpack(case[2]))), want)
      end
    end)
  end

  it("in tests, choices and pasting", function()
    math.randomseed(4)
    local a, b = random_strings(300), random_strings(300)
    local c, d = T.text(a), T.text(b)
    local has_digit = c:contains [[\d]]
    local chosen, pasted = listed(T.where(has_digit, c, d)), listed(T.paste({ c, "+", d }, " "))
    local equal, unequal, filled = c:eq(d), c:ne(d), listed(c:fill_missing(d))
    for i, s in ipairs(a) do
      local other = b[i] == "" and GAP or b[i]
      same({ has_digit[i], chosen[i] }, s:find "%d" and { true, s } or { false, other })
      same({ equal[i], unequal[i] }, { s == b[i] and s ~= "", s ~= b[i] or s == "" })
      same(filled[i], s == "" and other or s)
      same(pasted[i], (s == "" or b[i] == "") and GAP or s .. " + " .. b[i])
    end
  end)

  it("when there are enough strings for threads", function()
    local ids = T.range(60000, { dtype = "int64" })
    local c = T.paste { "Row ", ids, " é" }
    assert(c:upper():extract([[W (\d+) É]]):to "int64" == ids)
    assert(c:replace([[\D]], ""):to "int64" == ids)
    same({ c:tokens()[60000], #c:split(" ").levels }, { { "Row", "60000", "é" }, 60002 })
  end)
end)

describe("text", function()
  it("is Unicode", function()
    local c = T.text { "Straße ΟΔΟΣ", "\194\160été\227\128\128", "日本語 ٣" }
    same(
      { c:upper()[1], c:lower()[1], c:strip()[2] },
      { "STRASSE ΟΔΟΣ", "straße οδος", "été" }
    )
    same({ c:length(), c:tokens()[3], c:contains [[\d]] }, {
      { 11, 5, 5 },
      { "日本語", "٣" },
      { false, false, true },
    })
  end)

  it("becomes numbers, and numbers become their shortest text", function()
    local x = T.tensor { 0.1, 1e21, -2.5e-7, 100, 1 / 3, 0 / 0 }
    same(T.text(x):to "float64", x)
    same(listed(T.text(x[{ { 4, 6 } }])), { "100", "0.3333333333333333", GAP })
    same(T.text(T.tensor({ 0.1 }, { dtype = "float32" }))[1], "0.1")
    same(
      T.text(T.tensor { 1e-4, 9e-5, 1e20, -1 / 0 }):totable(),
      { "0.0001", "9e-05", "1e+20", "-inf" }
    )
    local ends = { "-9223372036854775808", "9223372036854775807" }
    same(T.text(T.text(ends):to "int64"):totable(), ends)
  end)

  it("of a float has the fewest digits that the C library reads back", function()
    math.randomseed(6)
    local numbers, want = {}, {}
    for i = 1, 2000 do
      numbers[i] = (math.random() - 0.5) * 10 ^ (i % 2 == 0 and math.random(-300, 300) or i % 9 - 5)
      for digits = 17, 15, -1 do
        local written = ("%." .. digits .. "g"):format(numbers[i])
        if tonumber(written) == numbers[i] then want[i] = written end
      end
      local is_whole = numbers[i] % 1 == 0 and math.abs(numbers[i]) < 1e20
      if is_whole then want[i] = ("%.0f"):format(numbers[i]) end
    end
    same(T.text(T.tensor(numbers)):totable(), want)
  end)

  it("is looked up and mapped, to text or to numbers", function()
    local c = T.text { "low", "", "high", "odd" }
    same(c:lookup({ low = 1, high = 3 }, { default = 0 }), { 1, 0 / 0, 3, 0 })
    same(listed(c[{ { 1, 2 } }]:lookup { low = "L" }), { "L", GAP })
    same(c:map(string.len), { 3, 0 / 0, 4, 3 })
    same(c[{ { 1, 2 } }]:compact().levels, { "low" })
  end)

  it("gives ids through a vocabulary", function()
    local w = T.text({ "to be", "", "be be or" }):tokens()
    local v = T.vocab(w, { min_count = 1 })
    same(v:encode(w), T.vocab(w:totable()):encode(w:totable()))
    same(v:encode(w), { { 4, 2 }, {}, { 2, 2, 3 } })
  end)

  it("is matched in the same way when it is long", function()
    local c = T.text { ("ab 1\r\n"):rep(1000) }
    same({ #c:tokens()[1], c:replace("1|b", ""):length(), c:contains "(*CRLF)(?m)1$" }, {
      2000,
      { 4000 },
      { true },
    })
  end)

  it("warns of a pattern that was written for Lua", function()
    expect.warns(function()
      return T.text({ "12" }):extract "%d+"
    end, "PCRE2", [[\d]])
    expect.warns(function()
      return T.text({ "ab" }):replace("(a)", [[\1\1]])
    end, "$1")
  end)

  it("names the cause of a mistake, and stops a pattern that explodes", function()
    expect.refusals(
      { c = T.text { "12", "", "1.5", "x" }, long = T.text { ("a"):rep(60) .. "!" } },
      {
        { "c:contains '(a'", '"(a"', "parenthesis" },
        { "c:replace('1', '$2')", "$2" },
        { "c:split ''", "sep" },
        { "c .. '-'", "T.paste" },
        { "c:to 'float64'", '"x" in row 4 is no float64' },
        { "c:to 'int8'", "row 2 is a gap" },
        { "c:lookup { x = 1, ['1.5'] = 2 }", '"12" in row 1', "default" },
        { "c:lookup { x = 1, y = 'a' }", "all strings or all numbers" },
        { "T.where(c:missing(), c, 1)", "T.text" },
        { "T.paste { c, long }", "rows" },
        { "long:contains '^(a+)+$'", "pattern" },
      }
    )
  end)
end)
