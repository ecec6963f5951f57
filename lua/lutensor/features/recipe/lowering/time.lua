-- What the operations on time become.
local calls = require "lutensor.features.recipe.calls"
local text_columns = require "lutensor.frame.columns.text"
local time_columns = require "lutensor.frame.columns.time"
local time_input = require "lutensor.frame.columns.time_input"

---@type table<string, lutensor.Lowering>
local time = {}

---@param instants lutensor.Value
---@param zone string?
---@return lutensor.Value
local function in_zone(instants, zone)
  return { type = "time", places = instants.places, make = instants.make, zone = zone }
end

---@param b lutensor.Builder
---@param value lutensor.Value Time, or a string such as "2024-03-05".
---@param zone string?
---@return lutensor.Value
local function time_beside(b, value, zone)
  if type(value.constant) ~= "string" then return value end
  local rules = { zone = time_columns.zone(b.op, zone or "UTC") }
  time_input.read(b.op, text_columns.new { value.constant }, rules)
  local date_order = rules.is_month_first and "month_first" or "day_first"
  return b:add("read_times", { value }, { zone = zone, date_order = date_order })
end

---@param b lutensor.Builder
---@param x lutensor.Value
---@param y lutensor.Value
---@return lutensor.Value x, lutensor.Value y, string? zone
local function both_as_time(b, x, y)
  local zone = x.type == "time" and x.zone or y.zone
  return time_beside(b, x, zone), time_beside(b, y, zone), zone
end

---@param b lutensor.Builder
---@param inputs lutensor.Value[]
---@return lutensor.Value
local function seconds_between(b, inputs)
  local later, earlier = both_as_time(b, inputs[1], inputs[2])
  return b:add("seconds_between", { later, earlier })
end

---@param b lutensor.Builder
---@param origin lutensor.Value
---@param amount lutensor.Value
---@param unit string
---@return lutensor.Value
local function moved(b, origin, amount, unit)
  local fields = { number = time_columns.NANOSECONDS_IN[unit] }
  return in_zone(b:add("move_times", { origin, amount }, fields), origin.zone)
end

---T.time, which takes values of any type.
function time.time(b, inputs, options)
  options = options or {}
  local given, zone = inputs[1], options.zone
  if given.type == "time" then return in_zone(given, zone or given.zone) end
  local is_counted = given.type == "numbers" or (not given.type and options.unit)
  if is_counted and not options.format then
    return in_zone(moved(b, b:add("start_of_1970", {}), given, options.unit or "s"), zone)
  end
  if (options.unit or "s") ~= "s" then
    error('unit is for numbers; for digits in text, write c:to "int64"', 0)
  end
  if is_counted then given = b:add("spell_numbers", inputs) end
  local fields = { zone = zone, format = options.format, date_order = b.date_order }
  return in_zone(b:add("read_times", { given }, fields), zone)
end

for part in calls.TIME_PARTS:gmatch "%S+" do
  time[part] = function(b, inputs)
    return b:add("time_part", inputs, { part = part, zone = inputs[1].zone })
  end
end

for comparison in ("lt le gt ge eq ne"):gmatch "%S+" do
  time[comparison] = function(b, inputs)
    return b:test(comparison, seconds_between(b, inputs), b:number(0))
  end
end

function time.seconds(b, inputs)
  return b:add("seconds_between", { inputs[1], b:add("start_of_1970", {}) })
end

function time.missing(b, inputs)
  return b:test("isnan", time.seconds(b, inputs))
end

function time.floor(b, inputs, unit)
  if not unit then error('floor needs a unit for time, such as "day"', 0) end
  local zone = inputs[1].zone
  return in_zone(b:add("floor_times", inputs, { part = unit, zone = zone }), zone)
end

function time.in_zone(b, inputs, zone)
  b:place_of(inputs[1], "time")
  return in_zone(inputs[1], zone)
end

function time.format(b, inputs, format)
  return b:add("spell_times", inputs, { format = format, zone = inputs[1].zone })
end

time.text = time.format

function time.add(b, inputs)
  if inputs[1].type == "time" then return moved(b, inputs[1], inputs[2], "s") end
  return moved(b, inputs[2], inputs[1], "s")
end

function time.sub(b, inputs)
  if inputs[2].type ~= "numbers" then return seconds_between(b, inputs) end
  return moved(b, inputs[1], b:add("map", { inputs[2] }, { op = "neg" }), "s")
end

function time.where(b, inputs)
  local chosen, other, zone = both_as_time(b, inputs[2], inputs[3])
  return in_zone(b:add("choose_instants", { inputs[1], chosen, other }), zone)
end

return time
