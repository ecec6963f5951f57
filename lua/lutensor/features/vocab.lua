-- T.vocab: tokens to ids, and back.
local T = require("lutensor.core").public
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local class = require "lutensor.base.class"
local counted = require("lutensor.base.number_format").counted
local document = require "lutensor.features.document"
local pool = require "lutensor.frame.columns.pool"
local private = require("lutensor.core").private
local style = require "lutensor.base.style"
local tables = require "lutensor.base.tables"
local terminal = require "lutensor.base.terminal"
local text = require "lutensor.frame.columns.text"
local token_columns = require "lutensor.frame.columns.tokens"

local vocab = {}

local UNKNOWN = "<unk>"
local UNKNOWN_ID = 1
local PADDING_ID = 0
local WIDEST_TOKEN_SHOWN = 20

---@class lutensor.VocabState
---@field tokens string[] By id.
---@field ids table<string, integer> By token.

local Vocab = class.new("vocabulary", "v")
local methods, metatable = Vocab.methods, Vocab.metatable

---@type fun(operation: string, value: any): lutensor.VocabState
local state_of = Vocab.state_of

---@param tokens string[] Distinct.
---@return userdata
local function wrap(tokens)
  return Vocab.wrap { tokens = tokens, ids = tables.places_of(tokens) }
end

---@param name string The operation.
---@param list any
---@param place integer? Of the list, among others.
---@param visit fun(token: string)
---@return integer length
local function visit_list(name, list, place, visit)
  local length = check.list_length(name, place and "entry " .. place or "tokens", list)
  for k = 1, length do
    if type(list[k]) ~= "string" then
      local what = place and ("token %d of list %d"):format(k, place) or "token " .. k
      check.that(false, name, what, "a string", list[k])
    end
    visit(list[k])
  end
  return length
end

---Calls `visit` on each token of a list, or of a list of lists.
---@param name string The operation.
---@param given any
---@param visit fun(token: string)
---@return integer[]? lengths Of the inner lists, if there are any.
local function each_token(name, given, visit)
  if text.is_text(given) then
    check.fail(name, "tokens is a text column; write c:tokens() for its words, or use F.ids")
  end
  if type(given) ~= "table" or type(given[1]) ~= "table" then
    visit_list(name, given, nil, visit)
    return nil
  end
  local lengths = {}
  for i = 1, check.list_length(name, "tokens", given) do
    lengths[i] = visit_list(name, given[i], i, visit)
  end
  return lengths
end

---The unknown token and then the specials, each once.
---@param specials any
---@return string[] tokens, table<string, boolean> taken
local function first_tokens(specials)
  local tokens, taken = { UNKNOWN }, { [UNKNOWN] = true }
  for i = 1, check.list_length("vocab", "specials", specials) do
    local token = specials[i]
    check.that(type(token) == "string", "vocab", "each of specials", "a string", token)
    if not taken[token] then
      tokens[#tokens + 1] = token
      taken[token] = true
    end
  end
  return tokens, taken
end

---@param column any Of tokens.
---@return string[] tokens Those that occur, sorted bytewise.
---@return any codes Their positions in that list, for all the rows end to end.
local function used_tokens(column)
  local levels, codes = token_columns.sorted_parts(column)
  local used, places = pool.keep_used(levels, (codes:packed()))
  return pool.to_list(used), places
end

---@param by_token table<string, integer>
---@param given any
local function add_counts(by_token, given)
  if not token_columns.is_tokens(given) then
    each_token("vocab", given, function(token)
      by_token[token] = (by_token[token] or 0) + 1
    end)
    return
  end
  local tokens, codes = used_tokens(given)
  for k, count in ipairs(codes:bincount(#tokens):totable()) do
    by_token[tokens[k]] = (by_token[tokens[k]] or 0) + count
  end
end

---The distinct tokens, sorted bytewise, and how often each occurs.
---@param given any
---@return string[] tokens, integer[] counts
local function tally(given)
  if token_columns.is_tokens(given) then
    local tokens, codes = used_tokens(given)
    return tokens, codes:bincount(#tokens):totable()
  end
  local by_token = {}
  if type(given) == "function" then
    for some in given do
      add_counts(by_token, some)
    end
  else
    add_counts(by_token, given)
  end
  local tokens = tables.sorted_keys(by_token)
  local counts = {}
  for i, token in ipairs(tokens) do
    counts[i] = by_token[token]
  end
  return tokens, counts
end

---@param given string[]|string[][]|userdata|function
---@param options { min_count: integer?, max_size: integer?, specials: string[]? }?
---@return userdata
function vocab.new(given, options, ...)
  options = check.options("vocab", options, "min_count max_size specials", ...)
  local specials = options.specials
  if specials == nil then specials = {} end
  local tokens, taken = first_tokens(specials)
  local min_count = check.count("vocab", options, "min_count", 0) or 1
  local max_size = check.count("vocab", options, "max_size", #tokens) or math.huge
  local found, counts = tally(given)
  local commonest_first = T.argsort(counts, { descending = true }):totable()
  for _, i in ipairs(commonest_first) do
    if #tokens >= max_size or counts[i] < min_count then break end
    if not taken[found[i]] then tokens[#tokens + 1] = found[i] end
  end
  return wrap(tokens)
end

---@param known table<string, integer>
---@param column any Of tokens.
local function encode_column(known, column)
  local tokens, codes = used_tokens(column)
  local ids = {}
  for code, token in ipairs(tokens) do
    ids[code] = known[token] or UNKNOWN_ID
  end
  local _, model = token_columns.parts(column)
  return private.repack(model, T.tensor(ids, { dtype = "int64" })[codes])
end

---@param given string[]|string[][]|userdata
function methods:encode(given, ...)
  check.no_more("encode", ...)
  local known = state_of("encode", self).ids
  if token_columns.is_tokens(given) then return encode_column(known, given) end
  local ids = {}
  local count = 0
  local lengths = each_token("encode", given, function(token)
    count = count + 1
    ids[count] = known[token] or UNKNOWN_ID
  end)
  local flat = T.tensor(ids, { dtype = "int64" })
  if not lengths then return flat end
  return T.batch_from_packed(flat, lengths)
end

---@param tokens string[]
---@param ids any
---@param may_nest boolean Whether an entry may be a list of ids itself.
---@return table
local function decoded(tokens, ids, may_nest)
  local list = {}
  for i = 1, check.list_length("decode", "ids", ids) do
    local id = ids[i]
    if type(id) == "table" and may_nest then
      list[#list + 1] = decoded(tokens, id, false)
    elseif tokens[id] then
      list[#list + 1] = tokens[id]
    elseif id ~= PADDING_ID then
      local message = "an id must be from 1 to %d, or 0 for padding, not %s"
      check.fail("decode", message, #tokens, check.show(id))
    end
  end
  return list
end

---Padding is left out.
---@param ids any
---@return string[]|string[][]
function methods:decode(ids, ...)
  check.no_more("decode", ...)
  local tokens = state_of("decode", self).tokens
  if T.is_tensor(ids) or T.is_batch(ids) then ids = ids:totable() end
  return decoded(tokens, ids, true)
end

---@param path string
function methods:save(path, ...)
  check.no_more("save", ...)
  document.write(path, "vocab", 1, { tokens = state_of("save", self).tokens })
end

---@param content table
---@return userdata
function vocab.restore(content)
  local tokens = document.take(content.tokens, { "string" }, "tokens")
  document.expect(tokens[UNKNOWN_ID] == UNKNOWN, "tokens")
  local distinct = first_tokens(tokens)
  document.expect(#distinct == #tokens, "tokens")
  return wrap(tokens)
end

function metatable:__len()
  return #state_of("#", self).tokens
end

style.attach(metatable, function(self, look)
  local room = terminal.width() - 2
  local tokens = state_of("tostring", self).tokens
  local items = {}
  for id = 1, math.min(#tokens, room) do
    items[id] = '"' .. cells.fit(tokens[id], WIDEST_TOKEN_SHOWN) .. '"'
  end
  local header = style.paragraph(look.heading, "vocabulary of " .. counted(#tokens, "id"))
  return header .. "\n  " .. table.concat(cells.leading(items, #tokens, "  ", room), "  ")
end)

return vocab
