-- Round times for an axis: the starts of years, months, days and so on, in its zone.
local T = require("lutensor.core").public
local time = require "lutensor.frame.columns.time"

local calendar = {}

local HOUR, DAY = 3600, 86400
local EARLIEST, LATEST = -62135424000, 253402128000 -- two days within the years 1 to 9999

---From the finest. A step is some of a unit; `first` is the number that the unit's first one has.
local UNITS = {
  { name = "minute", seconds = 60, steps = { 1, 2, 5, 10, 15, 30 }, format = "%H:%M" },
  { name = "hour", seconds = HOUR, steps = { 1, 2, 3, 6, 12 }, format = "%d %b %H:%M" },
  { name = "day", seconds = DAY, steps = { 1 }, format = "%d %b" },
  { name = "week", seconds = 7 * DAY, steps = { 1 }, format = "%d %b" },
  { name = "month", seconds = 30.4 * DAY, steps = { 1, 2, 3, 6 }, format = "%b %Y", first = 1 },
  { name = "year", seconds = 365 * DAY, steps = { 1, 2, 5, 10, 20, 50, 100, 500 }, format = "%Y" },
}

---@param range lutensor.Axis
---@param seconds any
---@return any column
local function times_at(range, seconds)
  return time.new(T.clamp(seconds, EARLIEST, LATEST), { zone = range.zone })
end

---The finest step that cuts the range into at most about `count` parts.
---@param range lutensor.Axis
---@param count number
---@return table unit, integer step
local function choose_step(range, count)
  for _, unit in ipairs(UNITS) do
    for _, step in ipairs(unit.steps) do
      if step * unit.seconds * count >= range.high - range.low then return unit, step end
    end
  end
  return UNITS[#UNITS], 2000
end

---Round times in order, from one before the range to one after it.
---@param range lutensor.Axis
---@param count number
---@return any seconds, string format
function calendar.steps(range, count)
  local unit, step = choose_step(range, count)
  local margin = (step + 1) * unit.seconds
  -- Units vary in length, so two samples are taken in each.
  local samples = T.range(range.low - margin, range.high + margin, unit.seconds / 2)
  local starts = times_at(range, samples):floor(unit.name)
  local numbers = starts[unit.name](starts) - (unit.first or 0)
  return starts:seconds()[(numbers % step):eq(0)]:unique(), unit.format
end

---@param range lutensor.Axis
---@param seconds any
---@param format string?
---@return string[]
function calendar.labels(range, seconds, format)
  return times_at(range, seconds):format(format):totable()
end

return calendar
