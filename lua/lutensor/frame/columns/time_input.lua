-- Instants from text. The order of a date such as 03/05/2024 is settled by its whole column.
local check = require "lutensor.base.check"
local pool = require "lutensor.frame.columns.pool"
local private = require("lutensor.core").private
local text = require "lutensor.frame.columns.text"

local time_input = {}

-- What became of a string, as in src/frame/time/parse.h.
local EITHER_ORDER, THIS_ORDER, OTHER_ORDER, MISFIT, SKIPPED = 1, 2, 3, 4, 5

---@class lutensor.Zone
---@field name string
---@field handle userdata

---@class lutensor.TimeRules
---@field zone lutensor.Zone Of a time with no offset.
---@field format string?
---@field is_month_first boolean? Set once a column has shown the order, and then kept to.
---@field has_missing_words boolean? Such as NA are gaps.
---@field rows_before integer? Added to the rows in messages.

---@class lutensor.TimeReading
---@field operation string
---@field rules lutensor.TimeRules
---@field strings lutensor.Pool
---@field places any
---@field instants any By place, from 0.
---@field outcomes any The same.

---@param reading lutensor.TimeReading
---@param is_month_first boolean
local function parse(reading, is_month_first)
  local rules = reading.rules
  reading.instants, reading.outcomes = check.as(
    reading.operation,
    private.parse_times,
    reading.strings,
    rules.zone.handle,
    is_month_first,
    rules.format
  )
end

---@param reading lutensor.TimeReading
---@param outcome integer
---@return boolean
local function has(reading, outcome)
  return reading.outcomes:eq(outcome):any()
end

---The first row with this outcome, as a message shows it.
---@param reading lutensor.TimeReading
---@param outcome integer
---@return string
local function first_with(reading, outcome)
  local row = pool.look_up(reading.outcomes:eq(outcome), reading.places):argmax()
  local shown = check.show(pool.entry(reading.strings, reading.places[row]))
  return ("%s in row %d"):format(shown, row + (reading.rules.rows_before or 0))
end

---@param reading lutensor.TimeReading
local function forgive_missing_words(reading)
  local misfits = reading.outcomes:eq(MISFIT):nonzero():flatten()
  for k = 1, #misfits do
    local written = pool.entry(reading.strings, misfits[k] - 1)
    if private.is_missing_word(written) then reading.outcomes[misfits[k]] = 0 end
  end
end

---@param reading lutensor.TimeReading
local function refuse_misfits(reading)
  local rules = reading.rules
  if rules.has_missing_words then forgive_missing_words(reading) end
  if not has(reading, MISFIT) then return end
  local fault = "is no date that exists, or else has an unusual form; "
    .. 'for that, pass format, such as "%d/%m/%y %H:%M"'
  if rules.format then fault = "is no date in the format " .. check.show(rules.format) end
  check.fail(reading.operation, "%s %s", first_with(reading, MISFIT), fault)
end

local ADVICE = 'T.time takes a format, such as "%d/%m/%Y" or "%m/%d/%Y"'

---Reads again if the month must come first.
---@param reading lutensor.TimeReading
local function settle_order(reading)
  local operation, rules = reading.operation, reading.rules
  local fits_this, fits_other = has(reading, THIS_ORDER), has(reading, OTHER_ORDER)
  if fits_other and (fits_this or rules.is_month_first ~= nil) then
    local earlier = fits_this and first_with(reading, THIS_ORDER) or "the earlier rows"
    local message = "%s and %s put the day and the month in different orders; %s"
    check.fail(operation, message, earlier, first_with(reading, OTHER_ORDER), ADVICE)
  end
  if rules.is_month_first ~= nil then return end
  if fits_this or fits_other then
    rules.is_month_first = fits_other
    if fits_other then parse(reading, true) end
  elseif has(reading, EITHER_ORDER) then
    local message = "%s could have the day or the month first, and no row shows which; %s"
    check.fail(operation, message, first_with(reading, EITHER_ORDER), ADVICE)
  end
end

---@param operation string
---@param column any A text column.
---@param rules lutensor.TimeRules
---@return any instants
function time_input.read(operation, column, rules)
  local reading = { operation = operation, rules = rules }
  reading.strings, reading.places = text.used_parts(operation, column)
  parse(reading, rules.is_month_first or false)
  refuse_misfits(reading)
  settle_order(reading)
  if has(reading, SKIPPED) then
    local message =
      "%s is a time that the clocks of %s skip; write its offset, or pass another zone"
    check.fail(operation, message, first_with(reading, SKIPPED), rules.zone.name)
  end
  return pool.look_up(reading.instants, reading.places)
end

return time_input
