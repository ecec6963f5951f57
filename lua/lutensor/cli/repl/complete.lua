-- What Tab offers. It looks values up, but calls none of the user's functions.
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local core = require "lutensor.core"
local frame = require "lutensor.frame"
local magics = require "lutensor.cli.repl.magics"
local session = require "lutensor.cli.repl.session"
local tables = require "lutensor.base.tables"
local terminal = require "lutensor.base.terminal"
local text = require "lutensor.frame.text"
local tokens = require "lutensor.cli.repl.tokens"
local T = core.public

local complete = {}

local MOST_SHOWN = 120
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
  for _ = 1, 16 do
    for key, item in next, type(value) == "table" and value or {} do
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
  if text.is_text(value) then return text.properties end
  return entries_of(value)
end

---@param value any
---@return table<string, any>
local function methods_of(value)
  local methods = entries_of((T.is_tensor(value) or T.is_batch(value)) and core.methods or value)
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
  local token, before = list[last], list[last - 1] and list[last - 1].text
  if not token or token.kind ~= "name" or before == ":" then return nil end
  if before ~= "." then return session.value_of(token.text) end
  local owner = value_ending_at(list, last - 2)
  local field = fields_of(owner)[token.text]
  return field and type(owner) == "userdata" and owner[token.text] or field
end

---@param typed string
---@return table<string, any>
local function paths_like(typed)
  local folder, paths = typed:match "^(.*/)" or "", {}
  for _, name in ipairs(require("lutensor.editor").list_folder(folder == "" and "." or folder)) do
    if not name:find "^%." or typed:find("^%.", #folder + 1) then paths[folder .. name] = true end
  end
  return paths
end

---The frame whose method is being called, or which is being indexed, around the last token.
---@param list lutensor.Token[]
---@return any
local function enclosing_frame(list)
  local at = #list - 1
  while at > 0 and (list[at].kind == "string" or list[at].text:find "^[,{(]$") do
    at = at - 1
  end
  local is_method = at > 2 and list[at - 1].text == ":"
  local owner =
    value_ending_at(list, is_method and at - 2 or at > 1 and list[at].text == "[" and at - 1 or 0)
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
  local command, path = before:match "^%s*%%(%a*)$", before:match "^%s*%%run%s+(%S*)$"
  if command or path then
    return command and magics.commands or paths_like(path), command or path
  end
  local list = tokens.of(before)
  local last = list[#list]
  if last and last.is_open then
    return strings_for(list, last.text:sub(2)), last.text:sub(2), last.text:sub(1, 1)
  end
  local typed = before:match "[%a_][%w_]*$" or ""
  local mark = #list - (typed == "" and 0 or 1)
  local operator = list[mark] and list[mark].text
  if operator == "." then return fields_of(value_ending_at(list, mark - 1)), typed end
  if operator == ":" then return methods_of(value_ending_at(list, mark - 1)), typed end
  if before:find "^%s*%?" then return entries_of(require "lutensor"), typed end
  return add_words(session.variables(), tables.sorted_keys(tokens.KEYWORDS)), typed
end

---@param matches string[] Sorted.
---@return string
local function common_start(matches)
  local first, last, length = matches[1], matches[#matches], 0
  while length < #first and first:byte(length + 1) == last:byte(length + 1) do
    length = length + 1
  end
  while first:find("^[\128-\191]", length + 1) do
    length = length - 1
  end
  return first:sub(1, length)
end

---@param matches string[]
---@param skipped integer Bytes of a folder that they all start with.
---@return string
local function listing(matches, skipped)
  local shown, widest, rows = {}, 0, {}
  for i = 1, math.min(#matches, MOST_SHOWN) do
    shown[i] = cells.escape(matches[i]:sub(skipped + 1))
    widest = math.max(widest, cells.width(shown[i]))
  end
  local height = math.ceil(#shown / math.max(1, math.floor(terminal.width() / (widest + 2))))
  for i, name in ipairs(shown) do
    local row = (i - 1) % height + 1
    rows[row] = rows[row] or {}
    table.insert(rows[row], name)
  end
  local rest = #matches > #shown and ("\n  ... and %d more"):format(#matches - #shown) or ""
  return table.concat(cells.table(rows), "\n") .. rest
end

---@param before string The text up to the cursor.
---@return string? inserted, string? shown
function complete.at(before)
  if before:find "^%s*$" or before:find "\n%s*$" then return "  " end
  local candidates, typed, quote = candidates_for(before)
  local is_code, matches = not (quote or before:find "^%s*%%run"), {}
  for _, name in ipairs(tables.sorted_keys(candidates)) do
    local can_be_typed =
      name:find(is_code and "^[%a_][%w_]*$" or "^[^%c\\" .. (quote or " ") .. "]*$")
    if can_be_typed and name:sub(1, #typed) == typed then matches[#matches + 1] = name end
  end
  if #matches == 0 then return nil end
  local inserted = common_start(matches):sub(#typed + 1)
  if #matches == 1 and quote and not matches[1]:find "/$" then return inserted .. quote end
  if #matches == 1 or inserted ~= "" then return inserted ~= "" and inserted or nil end
  return nil, listing(matches, #(typed:match "^.*/" or ""))
end

return complete
