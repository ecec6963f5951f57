-- Text columns: sorted distinct levels, and an int32 code for each row, with 0 for missing.
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local class = require "lutensor.base.class"
local core = require "lutensor.core"
local counted = require("lutensor.base.number_format").counted
local style = require "lutensor.base.style"
local tables = require "lutensor.base.tables"
local terminal = require "lutensor.base.terminal"
local T, private = core.public, core.private

local text = {}

---@class lutensor.TextState
---@field levels string[]
---@field codes any
---@field listed string[]? The copy of the levels that users are given.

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

---@param levels string[] Distinct, and sorted bytewise.
---@param codes any
---@return userdata
function text.from_codes(levels, codes)
  return Text.wrap { levels = levels, codes = codes }
end

---The column's own levels. Users may sort or change the list that `.levels` gives them.
---@param column any
---@return string[]
function text.levels_of(column)
  return state_of("levels", column).levels
end

---The same rows, for work that goes through the levels. A few rows of a large column keep all its
---levels, so where those outnumber the rows, the unused ones are left out.
---@param column any
---@return any
function text.without_spare_levels(column)
  local state = state_of("levels", column)
  if #state.levels <= #state.codes then return column end
  local used, levels = state.codes:unique(), {}
  used = used[used:gt(0)]
  for i, code in ipairs(used:totable()) do
    levels[i] = state.levels[code]
  end
  return text.from_codes(levels, used:index_of(state.codes, { unknown = "zero" }):to "int32")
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
  return text.from_codes(private.encode_text(strings))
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
  local codes = state.codes[index]
  local is_vector = T.is_tensor(codes) and codes.ndim == 1
  check.that(is_vector, "index", "the index", "a range, ids or a mask", index)
  return text.from_codes(state.levels, codes)
end

---@param list string[]
function methods:isin(list, ...)
  check.no_more("isin", ...)
  state_of("isin", self)
  local state, wanted, codes = state_of("isin", text.without_spare_levels(self)), {}, {}
  for i = 1, check.list_length("isin", "list", list) do
    check.that(type(list[i]) == "string", "isin", "entry " .. i, "a string", list[i])
    wanted[list[i]] = true
  end
  for code, level in ipairs(state.levels) do
    if wanted[level] then codes[#codes + 1] = code end
  end
  return state.codes:isin(codes)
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
  local state, mapped = state_of("map", self), {}
  check.that(type(fn) == "function", "map", "fn", "a function", fn)
  for code, level in ipairs(state.levels) do
    local new = fn(level)
    check.that(not new or type(new) == "string", "map", "what fn gives", "a string or nil", new)
    mapped[code + 1] = new
  end
  local by_old_code = encode("map", mapped, #state.levels + 1)
  return by_old_code[state.codes + 1]
end

function methods:missing(...)
  check.no_more("missing", ...)
  return state_of("missing", self).codes:eq(0)
end

---@param options { missing: any }?
---@return string[]
function methods:totable(options, ...)
  local state = state_of("totable", self)
  local filler = check.options("totable", options, "missing", ...).missing
  local list = state.codes:totable()
  for i, code in ipairs(list) do
    if code == 0 and filler == nil then
      check.fail("totable", "row %d is missing; to fill such gaps, pass {missing = value}", i)
    end
    list[i] = state.levels[code] or filler
  end
  return list
end

local properties = {}

function properties.dtype()
  return "text"
end

---@param state lutensor.TextState
function properties.codes(state)
  return state.codes:contiguous() -- a handle of its own, which the user may free
end

---@param state lutensor.TextState
function properties.levels(state)
  state.listed = state.listed or tables.copy_list(state.levels)
  return state.listed
end

---@param key any
function metatable:__index(key)
  local state = state_of("index", self)
  if type(key) == "number" then return state.levels[state.codes[key]] end
  if type(key) ~= "string" then return take(self, key) end
  if properties[key] then return properties[key](state) end
  return methods[key]
    or check.no_field(
      "index",
      "a text column has no field",
      "text column",
      key,
      methods,
      properties
    )
end

function metatable.__newindex()
  check.fail("assignment", "a text column cannot be changed; make a new one with T.text")
end

function metatable:__len()
  return #state_of("#", self).codes
end

style.attach(metatable, function(self, look)
  local WIDEST, room = 30, terminal.width() - 2
  local state, items = state_of("tostring", self), {}
  for i = 1, math.min(#self, room) do
    items[i] = self[i] and '"' .. cells.fit(self[i], WIDEST) .. '"' or "nil"
  end
  items = cells.leading(items, #self, "  ", room)
  for i, item in ipairs(items) do
    items[i] = item == "nil" and look.missing(item) or item
  end
  local header = ("text {%d}, %s"):format(#self, counted(#state.levels, "level"))
  header = style.paragraph(look.dtype, header)
  return #self == 0 and header or header .. "\n  " .. table.concat(items, "  ")
end)

-- For lutensor.frame_describe, which adds a method, and for completion.
text.methods, text.properties, text.state_of = methods, properties, state_of

return text
