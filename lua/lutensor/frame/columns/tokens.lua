-- Tokens columns, which have a list of strings in each row. Inside, one has a batch of places in a
-- pool, none of which is a gap.
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local core = require "lutensor.core"
local counted = require("lutensor.base.number_format").counted
local pool = require "lutensor.frame.columns.pool"
local preview = require "lutensor.frame.columns.preview"
local style = require "lutensor.base.style"
local text = require "lutensor.frame.columns.text"
local T, private = core.public, core.private

local tokens = {}

---@class lutensor.TokensState
---@field pool lutensor.Pool
---@field places any An int32 batch.
---@field listed string[]? The levels as users are given them.

local Tokens = require("lutensor.frame.classes").Tokens
local methods, metatable = Tokens.methods, Tokens.metatable
metatable.__name = "tokens column, whose numbers are its .codes" -- for where a tensor is wanted

---@type fun(operation: string, value: any): lutensor.TokensState
local state_of = Tokens.state_of

---@param value any
---@return boolean
function tokens.is_tokens(value)
  return Tokens.unwrap(value) ~= nil
end

---@param strings lutensor.Pool
---@param places any
---@return userdata
function tokens.from_parts(strings, places)
  return Tokens.wrap { pool = strings, places = places }
end

---@param column any
---@return lutensor.Pool strings, any places
function tokens.parts(column)
  local state = state_of("tokens", column)
  return state.pool, state.places
end

---@param flat any A text column of all the tokens, end to end. Its gaps are left out.
---@param lengths any How many of its rows each row of the result takes.
---@return userdata
function tokens.from_text(flat, lengths)
  local strings, places = text.parts(flat)
  local batch = T.batch_from_packed(places, lengths)
  if places:all() then return tokens.from_parts(strings, batch) end
  return tokens.from_parts(strings, batch:slice(batch:ne(0)))
end

---The inverse of tokens.from_text.
---@param column any
---@return any flat, any lengths
function tokens.to_text(column)
  local strings, batch = tokens.parts(column)
  local places, lengths = batch:packed()
  return text.from_parts(strings, places), lengths
end

---As tokens.parts, but the pool is the levels, and the places are the codes.
---@param column any
---@return lutensor.Pool levels, any codes
function tokens.sorted_parts(column)
  local state = state_of("tokens", column)
  if not state.pool.are_levels then
    local levels, codes = pool.levels(state.pool, (state.places:packed()))
    state.pool, state.places = levels, private.repack(state.places, codes)
  end
  return state.pool, state.places
end

---The method `decode` of text columns.
---@param column any
---@param codes any
---@return any text Or tokens, for a batch of vectors.
function tokens.decode(column, codes, ...)
  check.no_more("decode", ...)
  text.state_of("decode", column)
  if T.is_batch(codes) and codes.ndim == 1 then
    local flat, lengths = codes:packed()
    return tokens.from_text(tokens.decode(column, flat), lengths)
  end
  if T.is_batch(codes) and codes.ndim == 0 then codes = codes.data end
  local is_vector = T.is_tensor(codes) and codes.ndim == 1
  check.that(is_vector, "decode", "codes", "a vector, or a batch of scalars or vectors", codes)
  local levels = text.sorted_parts(column)
  local numbers = codes:rename():to("float64"):fill_nan(0)
  local is_misfit = numbers:ne(numbers:round():clamp(0, levels.count))
  if is_misfit:any() then
    local message = "%s is no code; the column's are whole numbers from 0 to %d"
    check.fail("decode", message, check.show(numbers[is_misfit:argmax()]), levels.count)
  end
  return text.from_parts(levels, numbers:to "int32")
end

---@param state lutensor.TokensState
---@param row number
---@return string[]
local function row_of(state, row)
  local list = check.as("index", function()
    return state.places[row]:totable()
  end)
  for k, place in ipairs(list) do
    list[k] = pool.entry(state.pool, place)
  end
  return list
end

---@return string[][]
function methods:totable(...)
  check.no_more("totable", ...)
  state_of("totable", self)
  local flat, lengths = tokens.to_text(self)
  local strings, rows = flat:totable(), lengths:totable()
  local taken = 0
  for i, length in ipairs(rows) do
    local row = {}
    for k = 1, length do
      row[k] = strings[taken + k]
    end
    rows[i], taken = row, taken + length
  end
  return rows
end

local properties = {}

function properties.dtype()
  return "tokens"
end

---@param column any
function properties.codes(column)
  local _, codes = tokens.sorted_parts(column)
  return private.repack(codes) -- a handle of its own, which the user may free
end

---@param column any
function properties.levels(column)
  local state = state_of("levels", column)
  state.listed = state.listed or pool.to_list((tokens.sorted_parts(column)))
  return state.listed
end

metatable.__fields = properties -- for completion

---@param key any
function metatable:__index(key)
  local state = state_of("index", self)
  if type(key) == "number" then return row_of(state, key) end
  if properties[key] then return properties[key](self) end
  if methods[key] then return methods[key] end
  if type(key) == "string" then
    local fault = "a tokens column has no field"
    check.no_field("index", fault, "tokens column", key, methods, properties)
  end
  local places = state.places[key]
  check.that(T.is_batch(places), "index", "the index", "a range, ids or a mask", key)
  return tokens.from_parts(state.pool, places)
end

function metatable:__len()
  return #state_of("#", self).places
end

---One row as Lua would write it, cut short if it is long.
---@param column any
---@param row integer
---@return string
function tokens.shown_row(column, row)
  local MOST_TOKENS, WIDEST = 40, 60
  local state = state_of("tostring", column)
  local items = state.places[row]:truncate(MOST_TOKENS):totable()
  for k, place in ipairs(items) do
    items[k] = '"' .. cells.cut(pool.entry(state.pool, place) or "", WIDEST) .. '"'
  end
  return cells.fit("{" .. table.concat(items, ", ") .. "}", WIDEST)
end

style.attach(metatable, function(self, look)
  state_of("tostring", self)
  local levels = tokens.sorted_parts(self)
  local heading = ("tokens {%d}, %s"):format(#self, counted(levels.count, "level"))
  return preview(heading, self, tokens.shown_row, look)
end)

return tokens
