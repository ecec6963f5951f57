-- Time columns. Inside, one has an int64 vector of microseconds from 1970, and a zone.
local check = require "lutensor.base.check"
local core = require "lutensor.core"
local pool = require "lutensor.frame.columns.pool"
local preview = require "lutensor.frame.columns.preview"
local stand_ins = require "lutensor.frame.columns.stand_ins"
local style = require "lutensor.base.style"
local text = require "lutensor.frame.columns.text"
local time_input = require "lutensor.frame.columns.time_input"
local T, private = core.public, core.private

local time = {}

time.GAP = -2 ^ 63
time.AFTER_ALL = 2 ^ 62 -- later than any instant

time.NANOSECONDS_IN = { s = 1e9, ms = 1e6, us = 1e3, ns = 1 }

---@class lutensor.TimeState
---@field instants any
---@field zone lutensor.Zone
---@field has_gaps boolean? Once it has been asked.

local Time = require("lutensor.frame.classes").Time
local methods, metatable = Time.methods, Time.metatable
metatable.__name = "time column, whose numbers are its :seconds()" -- for where a tensor is wanted

---@type fun(operation: string, value: any): lutensor.TimeState
local state_of = Time.state_of

---@param value any
---@return boolean
function time.is_time(value)
  return Time.unwrap(value) ~= nil
end

---@param instants any
---@param zone lutensor.Zone
---@return userdata
function time.from_parts(instants, zone)
  return Time.wrap { instants = instants, zone = zone }
end

---@param column any
---@return any instants, lutensor.Zone zone
function time.parts(column)
  local state = state_of("time", column)
  return state.instants, state.zone
end

---@type table<string, lutensor.Zone>
local open_zones = setmetatable({}, { __mode = "v" })

---@param operation string
---@param name any
---@return lutensor.Zone
function time.zone(operation, name)
  check.that(type(name) == "string", operation, "zone", 'a name such as "Europe/Oslo"', name)
  local zone = open_zones[name]
    or { name = name, handle = check.as(operation, private.open_zone, name) }
  open_zones[name] = zone
  return zone
end

---@param operation string
---@param format any
local function check_format(operation, format)
  local is_usable = format == nil or type(format) == "string"
  check.that(is_usable, operation, "format", 'a string such as "%Y-%m-%d"', format)
end

---Numbers for each row, from a list, a vector or a batch of scalars; or nil if it is none of those.
---@param operation string
---@param given any
---@return any
local function as_numbers(operation, given)
  if type(given) == "table" then given = check.as(operation, T.tensor, given) end
  if T.is_batch(given) and given.ndim == 0 then given = given.data end
  local fits = T.is_tensor(given) and given.ndim == 1 and given.dtype ~= "bool"
  return fits and given or nil
end

---A list with a string in it is text. In any other, nil is a gap.
---@param list table
---@return any
local function from_list(list)
  local numbers = {}
  for i = 1, check.list_length("time", "the values", list) do
    if type(list[i]) == "string" then return check.as("time", text.new, list) end
    numbers[i] = list[i] or (0 / 0)
  end
  return numbers
end

---@param given any
---@param options { format: string?, zone: string?, unit: string? }?
---@return userdata
function time.new(given, options, ...)
  local record = stand_ins.recorder { given }
  if record then return record("time", given, options, ...) end
  options = check.options("time", options, "format zone unit", ...)
  check_format("time", options.format)
  local unit = check.choice("time", options, "unit", { "s", "ms", "us", "ns" })
  if time.is_time(given) and options.zone == nil then return given end
  local zone = time.zone("time", options.zone == nil and "UTC" or options.zone)
  if time.is_time(given) then return time.from_parts(time.parts(given), zone) end
  if type(given) == "table" then given = from_list(given) end
  local numbers = as_numbers("time", given)
  if numbers and not options.format then
    local instants =
      check.as("time", private.instants_of_numbers, numbers, time.NANOSECONDS_IN[unit])
    return time.from_parts(instants, zone)
  end
  local column = numbers and text.new(numbers) or given -- such as 20240305
  check.that(text.is_text(column), "time", "the values", "text, numbers or a list of either", given)
  if unit ~= "s" then
    check.fail("time", 'unit is for numbers; for digits in text, write c:to "int64"')
  end
  local rules = { zone = zone, format = options.format }
  return time.from_parts(time_input.read("time", column, rules), zone)
end

---@param instants any
local function is_gap(instants)
  return instants:lt(-time.AFTER_ALL)
end

function methods:missing(...)
  check.no_more("missing", ...)
  return is_gap(state_of("missing", self).instants)
end

for part in ("year month day hour minute second weekday yearday week"):gmatch "%S+" do
  methods[part] = function(self, ...)
    check.no_more(part, ...)
    local state = state_of(part, self)
    return check.as(part, private.time_part, state.instants, state.zone.handle, part)
  end
end

function methods:seconds(...)
  check.no_more("seconds", ...)
  local instants = state_of("seconds", self).instants
  return (instants / 1e6):masked_fill(is_gap(instants), 0 / 0)
end

---@param unit string
function methods:floor(unit, ...)
  check.no_more("floor", ...)
  local state = state_of("floor", self)
  local units = { "year", "month", "week", "day", "hour", "minute" }
  check.that(unit ~= nil, "floor", "unit", 'a word such as "day"', unit)
  check.choice("floor", { unit = unit }, "unit", units)
  local instants =
    check.as("floor", private.floor_instants, state.instants, state.zone.handle, unit)
  return time.from_parts(instants, state.zone)
end

---@param zone string
function methods:in_zone(zone, ...)
  check.no_more("in_zone", ...)
  return time.from_parts(state_of("in_zone", self).instants, time.zone("in_zone", zone))
end

---@param format string?
function methods:format(format, ...)
  check.no_more("format", ...)
  check_format("format", format)
  local state = state_of("format", self)
  local handle = state.zone.handle
  local strings, places =
    check.as("format", private.text_of_instants, state.instants, handle, format)
  return text.from_parts(strings, places)
end

---@param options { missing: any }?
---@return string[]
function methods:totable(options, ...)
  state_of("totable", self)
  return methods.format(self):totable(options, ...)
end

---@param state lutensor.TimeState
---@param row number
---@return string?
local function row_of(state, row)
  local instant = check.as("index", T.select, state.instants, 1, row):reshape { 1 }
  local strings, places = private.text_of_instants(instant, state.zone.handle)
  return pool.entry(strings, places[1])
end

function methods:min(...)
  check.no_more("min", ...)
  local state = state_of("min", self)
  if #self == 0 then return nil end
  return row_of(state, state.instants:masked_fill(is_gap(state.instants), time.AFTER_ALL):argmin())
end

function methods:max(...)
  check.no_more("max", ...)
  local state = state_of("max", self)
  if #self == 0 then return nil end
  return row_of(state, state.instants:argmax())
end

---The instants of what goes with a column: another as long, or a string, which is read in its zone.
---@param operation string
---@param column any
---@param other any
---@return any
function time.instants_beside(operation, column, other)
  local zone = state_of(operation, column).zone
  if type(other) == "string" then
    return time_input.read(operation, text.new { other }, { zone = zone }):expand { #column }
  end
  local wanted = 'a time column or a string such as "2024-03-05"'
  check.that(time.is_time(other), operation, "the other time", wanted, other)
  if #other ~= #column then
    check.fail(operation, "one column has %d rows, and the other has %d", #column, #other)
  end
  return (time.parts(other))
end

---@param value any A time column, or a string.
---@param instants any Its own.
---@return boolean
local function has_gaps(value, instants)
  if type(value) == "string" then return is_gap(instants[{ { 1, 1 } }]):any() end
  local state = state_of("time", value)
  if state.has_gaps == nil then state.has_gaps = is_gap(instants):any() end
  return state.has_gaps
end

for comparison in ("lt le gt ge eq ne"):gmatch "%S+" do
  methods[comparison] = function(self, other, ...)
    check.no_more(comparison, ...)
    local others = time.instants_beside(comparison, self, other)
    local instants = time.parts(self)
    local result = T[comparison](instants, others)
    if not (has_gaps(self, instants) or has_gaps(other, others)) then return result end
    -- A gap is stored as the earliest time, so only one side's can give a wrong answer.
    local has_gap = is_gap(comparison:find "^g" and others or instants)
    return result:masked_fill(has_gap, comparison == "ne")
  end
end

---@param operation string
---@param column any
---@param given any Seconds.
---@param sign integer
local function moved(operation, column, given, sign)
  local state = state_of(operation, column)
  local is_one = type(given) == "number" or (T.is_tensor(given) and given.ndim == 0)
  local seconds = is_one and T.tensor(given):expand { #column } or as_numbers(operation, given)
  check.that(seconds, operation, "what moves a time", "seconds, as a number or a vector", given)
  if #seconds ~= #column then
    check.fail(operation, "the time has %d rows, but there are %d numbers", #column, #seconds)
  end
  if sign < 0 then seconds = -seconds:to "float64" end
  local instants = check.as(operation, private.instants_of_numbers, seconds, 1e9, state.instants)
  return time.from_parts(instants, state.zone)
end

function metatable.__add(a, b)
  if time.is_time(a) then return moved("add", a, b, 1) end
  return moved("add", b, a, 1)
end

---@param instants any
---@param others any
local function seconds_between(instants, others)
  return ((instants - others) / 1e6):masked_fill(is_gap(instants:minimum(others)), 0 / 0)
end

function metatable.__sub(a, b)
  if not time.is_time(a) then
    return seconds_between(time.instants_beside("sub", b, a), (time.parts(b)))
  end
  if type(b) ~= "string" and not time.is_time(b) then return moved("sub", a, b, -1) end
  return seconds_between((time.parts(a)), time.instants_beside("sub", a, b))
end

local properties = {}

function properties.dtype()
  return "time"
end

---@param state lutensor.TimeState
function properties.zone(state)
  return state.zone.name
end

metatable.__fields = properties -- for completion

---@param key any
function metatable:__index(key)
  local state = state_of("index", self)
  if type(key) == "number" then return row_of(state, key) end
  if properties[key] then return properties[key](state) end
  if methods[key] then return methods[key] end
  if type(key) == "string" then
    check.no_field("index", "a time column has no field", "time column", key, methods, properties)
  end
  local instants = state.instants[key]
  local is_vector = T.is_tensor(instants) and instants.ndim == 1
  check.that(is_vector, "index", "the index", "a range, ids or a mask", key)
  return time.from_parts(instants, state.zone)
end

function metatable:__len()
  return #state_of("#", self).instants
end

style.attach(metatable, function(self, look)
  local state = state_of("tostring", self)
  return preview(("time {%d}, in %s"):format(#self, state.zone.name), self, metatable.__index, look)
end)

return time
