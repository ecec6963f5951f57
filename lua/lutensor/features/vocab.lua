-- T.vocab: tokens to ids, and back.
local T = require("lutensor.core").public
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local class = require "lutensor.base.class"
local counted = require("lutensor.base.number_format").counted
local document = require "lutensor.features.document"
local style = require "lutensor.base.style"
local tables = require "lutensor.base.tables"
local terminal = require "lutensor.base.terminal"

local vocab = {}

local UNKNOWN = "<unk>"

---@class lutensor.VocabState
---@field tokens string[]
---@field ids table<string, integer>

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

---@param specials any
---@return string[] tokens, table<string, boolean> taken
local function first_tokens(specials)
  local tokens, taken = { UNKNOWN }, { [UNKNOWN] = true }
  for i = 1, check.list_length("vocab", "specials", specials) do
    local token = specials[i]
    check.that(type(token) == "string", "vocab", "each of specials", "a string", token)
    if not taken[token] then
      tokens[#tokens + 1], taken[token] = token, true
    end
  end
  return tokens, taken
end

---@param given string[]|string[][]
---@param options { min_count: integer?, max_size: integer?, specials: string[]? }?
---@return userdata
function vocab.new(given, options, ...)
  options = check.options("vocab", options, "min_count max_size specials", ...)
  local tokens, taken = first_tokens(options.specials == nil and {} or options.specials)
  local least = check.count("vocab", options, "min_count", 0) or 1
  local most, counts = check.count("vocab", options, "max_size", #tokens) or math.huge, {}
  each_token("vocab", given, function(token)
    counts[token] = (counts[token] or 0) + 1
  end)
  local sorted, frequencies = tables.sorted_keys(counts), {}
  for i, token in ipairs(sorted) do
    frequencies[i] = counts[token]
  end
  for _, i in ipairs(T.argsort(frequencies, { descending = true }):totable()) do
    if #tokens >= most or frequencies[i] < least then break end
    if not taken[sorted[i]] then tokens[#tokens + 1] = sorted[i] end
  end
  return wrap(tokens)
end

---@param given string[]|string[][]
function methods:encode(given, ...)
  check.no_more("encode", ...)
  local known, ids, count = state_of("encode", self).ids, {}, 0
  local lengths = each_token("encode", given, function(token)
    count = count + 1
    ids[count] = known[token] or 1
  end)
  local flat = T.tensor(ids, { dtype = "int64" })
  return lengths and T.batch_from_packed(flat, lengths) or flat
end

---@param tokens string[]
---@param ids any
---@param depth integer
---@return table
local function decoded(tokens, ids, depth)
  local list = {}
  for i = 1, check.list_length("decode", "ids", ids) do
    local id = ids[i]
    if type(id) == "table" and depth == 1 then
      list[#list + 1] = decoded(tokens, id, 2)
    elseif id ~= 0 then
      local message = "an id must be from 1 to %d, or 0 for padding, not %s"
      list[#list + 1] = tokens[id] or check.fail("decode", message, #tokens, check.show(id))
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
  return decoded(tokens, (T.is_tensor(ids) or T.is_batch(ids)) and ids:totable() or ids, 1)
end

---@param path string
function methods:save(path, ...)
  check.no_more("save", ...)
  document.write(path, "vocab", { tokens = state_of("save", self).tokens })
end

---@param content table
---@return userdata
function vocab.restore(content)
  local tokens = document.take(content.tokens, { "string" }, "tokens")
  document.expect(tokens[1] == UNKNOWN and #first_tokens(tokens) == #tokens, "tokens")
  return wrap(tokens)
end

function metatable:__len()
  return #state_of("#", self).tokens
end

style.attach(metatable, function(self, look)
  local WIDEST, room = 20, terminal.width() - 2
  local tokens, items = state_of("tostring", self).tokens, {}
  for id = 1, math.min(#tokens, room) do
    items[id] = '"' .. cells.fit(tokens[id], WIDEST) .. '"'
  end
  local header = style.paragraph(look.heading, "vocabulary of " .. counted(#tokens, "id"))
  return header .. "\n  " .. table.concat(cells.leading(items, #tokens, "  ", room), "  ")
end)

return vocab
