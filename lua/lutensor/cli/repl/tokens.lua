-- Just enough of Lua's syntax to find the statements at the top level of some input.
local tokens = {}

---@class lutensor.Token
---@field text string
---@field kind "name"|"keyword"|"number"|"string"|"symbol"
---@field from integer Its first byte in the source.
---@field to integer Its last.
---@field is_open boolean? A string that the input ends in.

---@param words string
---@return table<string, boolean>
local function set_of(words)
  local set = {}
  for word in words:gmatch "%S+" do
    set[word] = true
  end
  return set
end

tokens.KEYWORDS = set_of [[and break do else elseif end false for function goto if in local nil not
  or repeat return then true until while]]

local OPENERS, CLOSERS = set_of "( [ { function do if repeat", set_of ") ] } end until"
-- The symbols and keywords that can end a statement, and those that can start one at the prompt.
local ENDERS = set_of ") ] } ... end nil true false break"
local STARTERS =
  set_of "do for function goto if local repeat return while break not nil true false # ::"

---@return integer? last Of a long string or comment that opens at `at`; past the end if it is open.
local function long_bracket_end(source, at)
  local level = source:match("^%[(=*)%[", at)
  if not level then return nil end
  local _, last = source:find("]" .. level .. "]", at, true)
  return last or #source + 1
end

---@return integer last Past the end, if the string is open.
local function quoted_end(source, at)
  local stops = "[\\" .. source:sub(at, at) .. "]"
  at = source:find(stops, at + 1)
  while at and source:sub(at, at) == "\\" do
    at = source:find(stops, at + 2)
  end
  return at or #source + 1
end

---@param source string
---@param at integer
---@return string kind, integer last
local function read_token(source, at)
  if source:find("^%-%-", at) then
    local line = source:match("^[^\n]*", at)
    return "comment", long_bracket_end(source, at + 2) or at + #line - 1
  end
  if source:find("^[\"']", at) then return "string", quoted_end(source, at) end
  local last = long_bracket_end(source, at)
  if last then return "string", last end
  local word = source:match("^[%a_\128-\255][%w_\128-\255]*", at)
  if word then return tokens.KEYWORDS[word] and "keyword" or "name", at + #word - 1 end
  local number = source:match("^%.?%d[%w.]*", at)
  if number then return "number", at + #number - 1 end
  -- Other symbols of two characters, such as ==, do no harm as two tokens.
  local symbol = source:match("^%.+", at) or source:match("^::", at) or source:sub(at, at)
  return "symbol", at + #symbol - 1
end

---@param source string
---@return lutensor.Token[]
function tokens.of(source)
  local list = {}
  local at = source:find "%S"
  while at do
    local kind, last = read_token(source, at)
    if kind ~= "comment" then
      list[#list + 1] =
        { kind = kind, text = source:sub(at, last), from = at, to = last, is_open = last > #source }
    end
    if last >= #source then break end
    at = source:find("%S", last + 1)
  end
  return list
end

---Two neighbours that no expression could join belong to different statements.
---@param before lutensor.Token
---@param token lutensor.Token
---@param statement lutensor.Token[]
local function starts_statement(before, token, statement)
  if before.text == ";" or token.text == ";" then return true end
  local is_loop = statement[1].text == "for" or statement[1].text == "while"
  if is_loop and token.text == "do" and before.text ~= "end" then return false end -- its own body
  local has_ended = ENDERS[before.text] or (before.kind ~= "symbol" and before.kind ~= "keyword")
  return has_ended and (STARTERS[token.text] or token.kind == "name" or token.kind == "number")
end

---Each statement at the top level, as its tokens. A semicolon is a statement of its own.
---@param source string
---@return lutensor.Token[][]
function tokens.statements(source)
  local statements = {}
  local depth = 0 -- of brackets and blocks
  local before
  for _, token in ipairs(tokens.of(source)) do
    if not before or (depth == 0 and starts_statement(before, token, statements[#statements])) then
      statements[#statements + 1] = {}
    end
    table.insert(statements[#statements], token)
    if OPENERS[token.text] then depth = depth + 1 end
    if CLOSERS[token.text] then depth = depth - 1 end
    before = token
  end
  return statements
end

---The names that a statement declares as locals.
---@param statement lutensor.Token[]
---@return string[]
function tokens.locals_of(statement)
  local names = {}
  if statement[1].text ~= "local" then return names end
  for i = 2, #statement do
    local token = statement[i]
    if token.text == "=" or token.text == "(" then break end
    local is_attribute = statement[i - 1].text == "<" -- as in <const>
    if token.kind == "name" and not is_attribute then names[#names + 1] = token.text end
  end
  return names
end

return tokens
