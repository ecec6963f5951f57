local T = require "lutensor"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local same = expect.same

teardown(expect.remove_files)

local PARTS = {
  year = "%Y",
  month = "%m",
  day = "%d",
  hour = "%H",
  minute = "%M",
  second = "%S",
  weekday = "%u",
  yearday = "%j",
  week = "%V",
}

local function random_seconds(count)
  math.randomseed(5)
  local seconds = {}
  for i = 1, count do
    seconds[i] = math.random(0, 47000) * 86400 + math.random(0, 86399)
  end
  return seconds
end

-- What the C library says, through date(1).
local function dates_in(zone, seconds, format)
  local path = expect.file(".txt", "@" .. table.concat(seconds, "\n@") .. "\n")
  local command = ("TZ=%s LC_ALL=C date -f %s %s"):format(zone, path, shell.quote("+" .. format))
  local lines = {}
  for line in shell.start_line(command)():gmatch "[^\n]+" do
    table.insert(lines, line)
  end
  return lines
end

describe("time agrees with the C library", function()
  local seconds = random_seconds(200)

  for _, zone in ipairs { "UTC", "Europe/Dublin", "Australia/Lord_Howe", "Asia/Kathmandu" } do
    it("in " .. zone, function()
      local t = T.time(seconds, { zone = zone })
      for part, format in pairs(PARTS) do
        same(t[part](t), T.text(dates_in(zone, seconds, format)):to "float64")
      end
      local FORMAT = "%a %A %b %B %e %y %I%p %z %%"
      same(t:format(FORMAT):totable(), dates_in(zone, seconds, FORMAT))
      same(T.time(dates_in(zone, seconds, "%FT%T%:z")):seconds(), seconds)
      same(T.time(t:format()):seconds(), seconds)
      same(t:floor("month"):format("%F %H"):totable(), dates_in(zone, seconds, "%Y-%m-01 00"))
    end)
  end

  it("in every spelling that needs no format", function()
    for _, format in ipairs {
      "%F %T",
      "%Y/%m/%d %T",
      "%-d %b %Y %T",
      "%B %-d, %Y %-I:%M:%S %p",
      "%^B %d, %Y %T",
      "%d.%m.%Y %T",
      "%d/%m/%Y %T",
      "%-m/%-d/%Y %I:%M:%S %P",
    } do
      same(T.time(dates_in("UTC", seconds, format)):seconds(), seconds)
    end
    local FORMAT = "%j of %Y, %Hh%Mm%S"
    same(T.time(dates_in("UTC", seconds, FORMAT), { format = FORMAT }):seconds(), seconds)
  end)
end)

describe("a time column", function()
  local OSLO = { zone = "Europe/Oslo" }

  it("takes the first of a local time that the clocks repeat", function()
    local t = T.time({ "2024-10-27 02:30" }, OSLO)
    same({ t[1], (t + 3600)[1] }, { "2024-10-27T02:30:00+02:00", "2024-10-27T02:30:00+01:00" })
    same((t + 3600):floor("hour")[1], "2024-10-27T02:00:00+01:00")
  end)

  it("keeps a zone's rules to the last year", function()
    same(T.time({ "9999-01-01 12:00Z", "9999-07-01 12:00Z" }, OSLO):hour(), { 13, 14 })
  end)

  it("changes at the right second where winter is the seasonal time", function()
    local t = T.time({ "2050-03-27 00:59:59Z", "2050-03-27 01:00Z" }, { zone = "Europe/Dublin" })
    same(t:format("%T %Z"):totable(), { "00:59:59 GMT", "02:00:00 IST" })
  end)

  it("floors to the start of a day whose midnight was skipped", function()
    local t = T.time({ "2018-11-04 12:00" }, { zone = "America/Sao_Paulo" })
    same(t:floor("day")[1], "2018-11-04T01:00:00-02:00")
  end)

  it("keeps microseconds, on both sides of 1970", function()
    local list =
      { "1969-12-31T23:59:59.999999Z", "0001-01-01T00:00:00Z", "9999-12-31T23:59:59.000001Z" }
    same(T.time(list):totable(), list)
    same(T.time({ 1500 }, { unit = "ms" })[1], "1970-01-01T00:00:01.500000Z")
    same(T.time(list):floor("week")[1], "1969-12-29T00:00:00Z")
  end)

  it("keeps its gaps", function()
    local t = T.time { "2024-01-02", "", "2024-01-01" }
    same({ t:day(), t - "2024-01-01", (t + 1):missing() }, {
      { 2, 0 / 0, 1 },
      { 86400, 0 / 0, 0 },
      { false, true, false },
    })
    local other = T.time { "", "2024-01-01", "" }
    for _, comparison in ipairs { "lt", "le", "gt", "ge", "eq" } do
      same(t[comparison](t, other):any(), false)
      same(t[comparison](T.time { 5 }, " "), { false })
    end
    same({ t:le(t), t:ne(t) }, { { true, false, true }, { false, true, false } })
    same({ t:min(), t:max(), t[2] }, { "2024-01-01T00:00:00Z", "2024-01-02T00:00:00Z" })
    same(T.where(t:missing(), "2000-01-05", t):day(), { 2, 5, 1 })
  end)

  it("is read from a file only on request, and written as ISO 8601", function()
    local path = expect.file(".csv", "at,n\n13/01/2024,1\nNA,2\n02/03/2024,3\n")
    same(T.read_csv(path).at.dtype, "text")
    local f = T.read_csv(path, { types = { at = "time" } })
    same(f.at:month(), { 1, 0 / 0, 3 })
    local months = {}
    for part in T.scan_csv(path, { types = { at = "time" }, rows = 2 }) do
      table.insert(months, part.at:month()[1])
    end
    same(months, { 1, 3 })
    T.write_csv(path, f)
    same(expect.read(path), "at,n\n2024-01-13T00:00:00Z,1\n,2\n2024-03-02T00:00:00Z,3\n")
  end)

  it("neither uses nor changes the process's zone", function()
    local code = "local t = T.time({ 0 }, { zone = 'Asia/Tokyo' }) "
      .. "io.write(t[1], T.time({ 0 })[1], os.getenv 'TZ', os.date(' %H', 0))"
    local output = shell.lutensor({ "-e", code }, { env = { TZ = "America/Lima" } })
    same(output, "1970-01-01T09:00:00+09:001970-01-01T00:00:00ZAmerica/Lima 19")
  end)

  it("is plotted against round dates", function()
    local t = T.time { "2023-12-20", "2024-04-10" }
    assert.matches("Jan 2024 .* Apr 2024", tostring(T.plot.line(t, { 1, 2 }, { width = 70 })))
    assert.matches("in UTC", tostring(T.plot.hist(t)))
  end)

  it("names the row and the cure in a mistake", function()
    expect.refusals({ OSLO = OSLO, t = T.time { 0, 1 } }, {
      { "T.time { '2024-01-01', '2024-02-30' }", '"2024-02-30" in row 2', "format" },
      { "T.time { '03/05/2024' }", "day or the month first", "format" },
      { "T.time { '13/05/2024', '05/13/2024' }", "different orders" },
      { "T.time({ '2024-03-31 02:30' }, OSLO)", "row 1", "skip" },
      { "T.time({ '5' }, { format = '%Y-%m' })", '"%Y-%m"' },
      { "T.time({ 0 }, { zone = 'Mars/Olympus' })", '"Mars/Olympus"' },
      { "T.time({ 0 }, { zone = 'UTC+1' })", '"UTC+1"' },
      { "T.time({ 0 }, { zone = '../../etc/passwd' })", "zone" },
      { "T.time { 1.7e12 }", "row 1", "unit" },
      { "t + 1e12", "9999" },
      { "t + t", "seconds" },
      { "t:lt(5)", "a time column or a string" },
      { "t:floor 'days'", '"day"' },
    })
  end)
end)
