-- Text columns. To a user, one has sorted distinct levels, and an int32 code for each row, with 0
-- for missing. Inside, it has places in a pool, which become those only when they are asked for.
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local classes = require "lutensor.frame.classes"
local core = require "lutensor.core"
local counted = require("lutensor.base.number_format").counted
local pool = require "lutensor.frame.columns.pool"
local preview = require "lutensor.frame.columns.preview"
local stand_ins = require "lutensor.frame.columns.stand_ins"
local style = require "lutensor.base.style"
local T, private = core.public, core.private

local text = {}

---@class lutensor.TextState
---@field pool lutensor.Pool
---@field places any
---@field listed string[]? The levels as users are given them, to sort or change if they like.

local Text, Time = classes.Text, classes.Time
local methods, metatable = Text.methods, Text.metatable
metatable.__name = "text column, whose numbers are its .codes" -- for where a tensor is wanted

---@type fun(operation: string, value: any): lutensor.TextState
local state_of = Text.state_of

---@param value any
---@return boolean
function text.is_text(value)
  return Text.unwrap(value) ~= nil
end

---@param strings lutensor.Pool
---@param places any An int32 vector, with 0 for a gap.
---@return userdata
function text.from_parts(strings, places)
  return Text.wrap { pool = strings, places = places }
end

---For work that does not mind if a string is in the pool twice.
---@param column any
---@return lutensor.Pool strings, any places
function text.parts(column)
  local state = state_of("text", column)
  return state.pool, state.places
end

---@param state lutensor.TextState
---@return lutensor.Pool levels, any codes
local function levels_and_codes(state)
  state.pool, state.places = pool.levels(state.pool, state.places)
  return state.pool, state.places
end

---As text.parts, but the pool is the levels, and the places are the codes.
---@param column any
---@return lutensor.Pool levels, any codes
function text.sorted_parts(column)
  return levels_and_codes(state_of("text", column))
end

---The same rows, for work that goes through the pool. A few rows of a large column keep all its
---strings, so where those outnumber the rows, the unused ones are left out.
---@param column any
---@return any
function text.without_spare_levels(column)
  local strings, places = text.parts(column)
  if strings.count <= #places then return column end
  return text.from_parts(pool.keep_used(strings, places))
end

---As text.parts, for work on each string that must not meet one which no row has.
---@param operation string
---@param column any
---@return lutensor.Pool strings, any places
function text.used_parts(operation, column)
  local state = state_of(operation, column)
  return pool.keep_used(state.pool, state.places)
end

---The pool and the places of several columns, as pool.unite gives them.
---@param columns any[]
---@return lutensor.Pool strings, any[] places
function text.united_parts(columns)
  local pools, places = {}, {}
  for k, column in ipairs(columns) do
    pools[k], places[k] = text.parts(column)
  end
  return pool.unite(pools, places)
end

---A list may have gaps: nil, false, NaN and "" are missing.
---@param name string The operation.
---@param list table
---@param count integer
---@return any
local function encode(name, list, count)
  local strings = {}
  for i = 1, count do
    local value = list[i]
    local missing = not value or value ~= value
    check.that(missing or type(value) == "string", name, "entry " .. i, "a string", value)
    strings[i] = missing and "" or value
  end
  local places, encoded = private.encode_text(strings)
  return text.from_parts(encoded, places)
end

---Each distinct number is written once, unless the first rows show that few repeat.
---@param vector any
---@return userdata
local function of_numbers(vector)
  local TRIAL_ROWS = 20000
  local _, distinct = private.number_keys { vector[{ { 1, TRIAL_ROWS } }] }
  if #distinct > TRIAL_ROWS / 2 then return text.from_parts(private.text_of_numbers(vector)) end
  local ids, firsts = private.number_keys { vector }
  local strings, places = private.text_of_numbers(vector[firsts])
  return text.from_parts(strings, places[ids])
end

---@param list any A list of strings, a vector, or a column of text or time.
---@return any
function text.new(list, ...)
  check.no_more("text", ...)
  if text.is_text(list) then return list end
  local record = stand_ins.recorder { list }
  if record then return record("text", list) end
  if Time.unwrap(list) then return list:format() end
  if T.is_tensor(list) and list.ndim == 1 then return of_numbers(list:rename()) end
  check.that(type(list) == "table", "text", "list", "a list of strings, or a vector", list)
  return encode("text", list, check.list_length("text", "list", list))
end

---The rows that a tensor index chooses. All the levels stay, so that codes mean the same
---in every part of a frame.
---@param column any
---@param index any
---@return userdata
local function take(column, index)
  local state = state_of("index", column)
  local places = state.places[index]
  local is_vector = T.is_tensor(places) and places.ndim == 1
  check.that(is_vector, "index", "the index", "a range, ids or a mask", index)
  return text.from_parts(state.pool, places)
end

---@param list any Strings, or a text column.
function methods:isin(list, ...)
  check.no_more("isin", ...)
  state_of("isin", self)
  if text.is_text(list) then list = pool.to_list((text.used_parts("isin", list))) end
  local wanted = {}
  for i = 1, check.list_length("isin", "list", list) do
    check.that(type(list[i]) == "string", "isin", "entry " .. i, "a string", list[i])
    wanted[i] = list[i]
  end
  local strings, places = text.parts(text.without_spare_levels(self))
  return pool.isin(strings, places, wanted)
end

---@param operation string
---@param column any
---@param other any A string, or a text column.
local function are_equal(operation, column, other)
  state_of(operation, column)
  if type(other) == "string" then return methods.isin(column, { other }) end
  check.that(text.is_text(other), operation, "the value", "a string or a text column", other)
  if #other ~= #column then
    check.fail(operation, "one column has %d rows, and the other has %d", #column, #other)
  end
  local both = { text.without_spare_levels(column), text.without_spare_levels(other) }
  local strings, places = text.united_parts(both)
  local own = pool.identities(strings, places[1])
  return own:eq(pool.identities(strings, places[2])):logical_and(own:ne(0))
end

---@param other any
function methods:eq(other, ...)
  check.no_more("eq", ...)
  return are_equal("eq", self, other)
end

---@param other any
function methods:ne(other, ...)
  check.no_more("ne", ...)
  return are_equal("ne", self, other):logical_not()
end

function methods:compact(...)
  check.no_more("compact", ...)
  return text.from_parts(text.used_parts("compact", self))
end

function methods:missing(...)
  check.no_more("missing", ...)
  return state_of("missing", self).places:eq(0)
end

---@param options { missing: any }?
---@return string[]
function methods:totable(options, ...)
  state_of("totable", self)
  local filler = check.options("totable", options, "missing", ...).missing
  local strings, places = text.parts(text.without_spare_levels(self))
  local by_place = pool.to_list(strings)
  local list = places:totable()
  for i, place in ipairs(list) do
    if place == 0 and filler == nil then
      check.fail("totable", "row %d is missing; to fill such gaps, pass {missing = value}", i)
    end
    list[i] = by_place[place] or filler
  end
  return list
end

local properties = {}

function properties.dtype()
  return "text"
end

---@param state lutensor.TextState
function properties.codes(state)
  local _, codes = levels_and_codes(state)
  return codes:contiguous() -- a handle of its own, which the user may free
end

---@param state lutensor.TextState
function properties.levels(state)
  local levels = levels_and_codes(state)
  state.listed = state.listed or pool.to_list(levels)
  return state.listed
end

---@param key any
function metatable:__index(key)
  local state = state_of("index", self)
  if type(key) == "number" then return pool.entry(state.pool, state.places[key]) end
  if type(key) ~= "string" then return take(self, key) end
  if properties[key] then return properties[key](state) end
  if methods[key] then return methods[key] end
  check.no_field("index", "a text column has no field", "text column", key, methods, properties)
end

function metatable.__newindex()
  check.fail("assignment", "a text column cannot be changed; make a new one with T.text")
end

function metatable.__concat()
  check.fail("cat", "to join text row by row, write T.paste{a, b}; end to end, T.cat{a, b}")
end

function metatable:__len()
  return #state_of("#", self).places
end

---@param column any
---@param row integer
---@return string?
local function shown_row(column, row)
  local WIDEST = 30
  return column[row] and '"' .. cells.fit(column[row], WIDEST) .. '"'
end

style.attach(metatable, function(self, look)
  local levels = levels_and_codes(state_of("tostring", self))
  local header = ("text {%d}, %s"):format(#self, counted(levels.count, "level"))
  return preview(header, self, shown_row, look)
end)

metatable.__fields = properties -- for completion
text.state_of = state_of

return text
