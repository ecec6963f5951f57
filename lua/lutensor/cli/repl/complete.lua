-- What Tab offers. It looks values up, but calls none of the user's functions.
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local frame = require "lutensor.frame"
local magics = require "lutensor.cli.repl.magics"
local session = require "lutensor.cli.repl.session"
local tables = require "lutensor.base.tables"
local terminal = require "lutensor.base.terminal"
local tokens = require "lutensor.cli.repl.tokens"
local pairs, raw_pairs = compat.pairs, compat.raw_pairs
local T = core.public

local complete = {}

local MOST_SHOWN = 120
local MOST_ANCESTORS = 16 -- of a table, so that a circle of metatables ends
local TENSOR_FIELDS = { "shape", "strides", "dtype", "ndim", "names" }
local BATCH_FIELDS = { "shape", "dtype", "ndim", "names", "data", "mask", "dims", "sizes" }

---@param set table<string, any>
---@param words string[]
local function add_words(set, words)
  for _, word in ipairs(words) do
    set[word] = true
  end
  return set
end

---A table's own entries, and those that it inherits from tables.
---@param value any
---@return table<string, any>
local function entries_of(value)
  local entries = {}
  for _ = 1, MOST_ANCESTORS do
    local own = type(value) == "table" and value or {}
    for key, item in raw_pairs(own) do
      if type(key) == "string" and entries[key] == nil then entries[key] = item end
    end
    value = check.metafield(value, "__methods") or check.metafield(value, "__index")
    if type(value) ~= "table" then break end
  end
  return entries
end

---@param value any
---@return table<string, any>
local function fields_of(value)
  if frame.is_frame(value) then return add_words({}, value:columns()) end
  if T.is_tensor(value) then return add_words({}, TENSOR_FIELDS) end
  if T.is_batch(value) then return add_words({}, BATCH_FIELDS) end
  local fields = check.metafield(value, "__fields") -- of a column, or of groups
  if type(value) == "userdata" and fields then
    return type(fields) == "function" and fields(value) or fields
  end
  return entries_of(value)
end

---@param value any
---@return table<string, any>
local function methods_of(value)
  if T.is_tensor(value) or T.is_batch(value) then value = core.methods end
  local methods = entries_of(value)
  for name, item in pairs(methods) do
    if type(item) ~= "function" then methods[name] = nil end
  end
  return methods
end

---The value of a name and its fields, such as a.b.c, that ends at token `last`.
---@param list lutensor.Token[]
---@param last integer
---@return any
local function value_ending_at(list, last)
  local token = list[last]
  local before = list[last - 1] and list[last - 1].text
  if not token or token.kind ~= "name" or before == ":" then return nil end
  if before ~= "." then return session.value_of(token.text) end
  local owner = value_ending_at(list, last - 2)
  local field = fields_of(owner)[token.text]
  -- For one of the library's objects, `fields_of` gives only the names of the fields.
  if field and type(owner) == "userdata" then return owner[token.text] or field end
  return field
end

---@param typed string
---@return table<string, any>
local function paths_like(typed)
  local folder = typed:match "^(.*/)" or ""
  local wants_hidden = typed:find("^%.", #folder + 1)
  local paths = {}
  for _, name in ipairs(require("lutensor.editor").list_folder(folder == "" and "." or folder)) do
    if wants_hidden or not name:find "^%." then paths[folder .. name] = true end
  end
  return paths
end

---The frame whose method is being called, or which is being indexed, around the last token.
---@param list lutensor.Token[]
---@return any
local function enclosing_frame(list)
  local at = #list - 1 -- goes back over any earlier strings, and the brackets of a call
  while at > 0 and (list[at].kind == "string" or list[at].text:find "^[,{(]$") do
    at = at - 1
  end
  local owner
  if at > 2 and list[at - 1].text == ":" then
    owner = value_ending_at(list, at - 2)
  elseif at > 1 and list[at].text == "[" then
    owner = value_ending_at(list, at - 1)
  end
  return frame.is_frame(owner) and owner or nil
end

---@param list lutensor.Token[]
---@param typed string
---@return table<string, any>
local function strings_for(list, typed)
  local owner = enclosing_frame(list)
  if owner then return fields_of(owner) end
  local candidates = paths_like(typed)
  for _, value in pairs(session.variables()) do
    if frame.is_frame(value) then add_words(candidates, value:columns()) end
  end
  return candidates
end

---@param before string
---@return table<string, any> candidates, string typed, string? quote
local function candidates_for(before)
  local command = before:match "^%s*%%(%a*)$"
  if command then return magics.commands, command end
  local path = before:match "^%s*%%run%s+(%S*)$"
  if path then return paths_like(path), path end
  local list = tokens.of(before)
  local last = list[#list]
  if last and last.is_open then
    local quote, content = last.text:sub(1, 1), last.text:sub(2)
    return strings_for(list, content), content, quote
  end
  local typed = before:match "[%a_][%w_]*$" or ""
  local mark = #list -- the token before the name that is being typed
  if typed ~= "" then mark = mark - 1 end
  local operator = list[mark] and list[mark].text
  if operator == "." then return fields_of(value_ending_at(list, mark - 1)), typed end
  if operator == ":" then return methods_of(value_ending_at(list, mark - 1)), typed end
  if before:find "^%s*%?" then return entries_of(require "lutensor"), typed end
  return add_words(session.variables(), tables.sorted_keys(tokens.KEYWORDS)), typed
end

---@param matches string[] Sorted.
---@return string
local function common_start(matches)
  local first, last = matches[1], matches[#matches]
  local length = 0
  while length < #first and first:byte(length + 1) == last:byte(length + 1) do
    length = length + 1
  end
  while first:find("^[\128-\191]", length + 1) do -- never ends inside a character
    length = length - 1
  end
  return first:sub(1, length)
end

---@param matches string[]
---@param skipped integer Bytes of a folder that they all start with.
---@return string
local function listing(matches, skipped)
  local shown = {}
  for i = 1, math.min(#matches, MOST_SHOWN) do
    shown[i] = cells.escape(matches[i]:sub(skipped + 1))
  end
  local columns = math.max(1, math.floor(terminal.width() / (cells.widest(shown) + 2)))
  local height = math.ceil(#shown / columns)
  local rows = {}
  for i, name in ipairs(shown) do
    local row = (i - 1) % height + 1
    rows[row] = rows[row] or {}
    table.insert(rows[row], name)
  end
  local lines = cells.table(rows)
  if #matches > #shown then table.insert(lines, ("  ... and %d more"):format(#matches - #shown)) end
  return table.concat(lines, "\n")
end

---A pattern for the names that can be typed here as they are, with no escapes.
---@param before string
---@param quote string? That of the string which the cursor is in.
---@return string
local function typable_pattern(before, quote)
  if quote then return "^[^%c\\" .. quote .. "]*$" end
  if before:find "^%s*%%run" then return "^[^%c\\ ]*$" end
  return "^[%a_][%w_]*$"
end

---@param before string The text up to the cursor.
---@return string? inserted, string? shown
function complete.at(before)
  if before:find "^%s*$" or before:find "\n%s*$" then return "  " end
  local candidates, typed, quote = candidates_for(before)
  local typable = typable_pattern(before, quote)
  local matches = {}
  for _, name in ipairs(tables.sorted_keys(candidates)) do
    if name:find(typable) and name:sub(1, #typed) == typed then matches[#matches + 1] = name end
  end
  if #matches == 0 then return nil end
  local inserted = common_start(matches):sub(#typed + 1)
  if #matches == 1 and quote and not matches[1]:find "/$" then return inserted .. quote end
  if inserted ~= "" then return inserted end
  if #matches == 1 then return nil end
  return nil, listing(matches, #(typed:match "^.*/" or ""))
end

return complete
