-- Text columns. To a user, one has sorted distinct levels, and an int32 code for each row, with 0
-- for missing. Inside, it has places in a pool, which become those only when they are asked for.
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local class = require "lutensor.base.class"
local core = require "lutensor.core"
local counted = require("lutensor.base.number_format").counted
local pool = require "lutensor.frame.pool"
local style = require "lutensor.base.style"
local terminal = require "lutensor.base.terminal"
local T, private = core.public, core.private

local text = {}

---@class lutensor.TextState
---@field pool lutensor.Pool
---@field places any
---@field listed string[]? The levels as users are given them, to sort or change if they like.

local Text = class.new("text column", "c")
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
  local used = places:unique()
  used = used[used:gt(0)]
  local new_places = used:index_of(places, { unknown = "zero" }):to "int32"
  return text.from_parts(pool.take(strings, used), new_places)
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

---@param list string[]
---@return userdata
function text.new(list, ...)
  check.no_more("text", ...)
  if text.is_text(list) then
    return list --[[@as userdata]]
  end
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

---@param list string[]
function methods:isin(list, ...)
  check.no_more("isin", ...)
  state_of("isin", self)
  local wanted = {}
  for i = 1, check.list_length("isin", "list", list) do
    check.that(type(list[i]) == "string", "isin", "entry " .. i, "a string", list[i])
    wanted[i] = list[i]
  end
  local strings, places = text.parts(text.without_spare_levels(self))
  return pool.isin(strings, places, wanted)
end

---@param value string
function methods:eq(value, ...)
  check.no_more("eq", ...)
  state_of("eq", self)
  check.that(type(value) == "string", "eq", "the value", "a string", value)
  return methods.isin(self, { value })
end

---Calls fn once for each level. It may give nil, to make that level missing.
---@param fn fun(level: string): string?
function methods:map(fn, ...)
  check.no_more("map", ...)
  local state = state_of("map", self)
  check.that(type(fn) == "function", "map", "fn", "a function", fn)
  local levels, codes = levels_and_codes(state)
  ---@type (string|false)[]
  local mapped = { false } -- the first entry is for code 0
  for code, level in ipairs(pool.to_list(levels)) do
    local new = fn(level)
    check.that(not new or type(new) == "string", "map", "what fn gives", "a string or nil", new)
    mapped[code + 1] = new or false
  end
  local by_old_code = encode("map", mapped, levels.count + 1)
  return by_old_code[codes + 1]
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

function metatable:__len()
  return #state_of("#", self).places
end

style.attach(metatable, function(self, look)
  local WIDEST = 30
  local room = terminal.width() - 2
  local levels = levels_and_codes(state_of("tostring", self))
  local items = {}
  for i = 1, math.min(#self, room) do
    items[i] = self[i] and '"' .. cells.fit(self[i], WIDEST) .. '"' or "nil"
  end
  items = cells.leading(items, #self, "  ", room)
  for i, item in ipairs(items) do
    items[i] = item == "nil" and look.missing(item) or item
  end
  local header = ("text {%d}, %s"):format(#self, counted(levels.count, "level"))
  header = style.paragraph(look.dtype, header)
  return #self == 0 and header or header .. "\n  " .. table.concat(items, "  ")
end)

-- For the methods in other modules, and for completion.
text.methods, text.properties, text.state_of = methods, properties, state_of

return text
