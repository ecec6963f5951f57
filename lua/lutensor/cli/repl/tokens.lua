-- Just enough of Lua's syntax to find the statements at the top level of some input.
local tokens = {}

---@class lutensor.Token
---@field text string
---@field kind "name"|"keyword"|"number"|"string"|"symbol"
---@field from integer
---@field to integer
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
local ENDERS = set_of ") ] } ... end nil true false break"
local STARTERS =
  set_of "do for function goto if local repeat return while break not nil true false # ::"

---@return integer? last Of a long string or comment that opens at `at`; past the end if it is open.
local function long_bracket_end(source, at)
  local level = source:match("^%[(=*)%[", at)
  return level and (select(2, source:find("]" .. level .. "]", at, true)) or #source + 1)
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
    return "comment", long_bracket_end(source, at + 2) or select(2, source:find("^[^\n]*", at))
  end
  local last = source:find("^[\"']", at) and quoted_end(source, at) or long_bracket_end(source, at)
  if last then return "string", last end
  local word = source:match("^[%a_\128-\255][%w_\128-\255]*", at)
  if word then return tokens.KEYWORDS[word] and "keyword" or "name", at + #word - 1 end
  local number = source:match("^%.?%d[%w.]*", at)
  if number then return "number", at + #number - 1 end
  return "symbol", at + #(source:match("^%.+", at) or source:match("^::", at) or " ") - 1
end

---@param source string
---@return lutensor.Token[]
function tokens.of(source)
  local list, at = {}, source:find "%S"
  while at do
    local kind, last = read_token(source, at)
    if kind ~= "comment" then
      list[#list + 1] =
        { kind = kind, text = source:sub(at, last), from = at, to = last, is_open = last > #source }
    end
    at = last < #source and source:find("%S", last + 1) or nil
  end
  return list
end

---Two neighbours that no expression could join belong to different statements.
---@param before lutensor.Token
---@param token lutensor.Token
---@param statement lutensor.Token[]
local function starts_statement(before, token, statement)
  if before.text == ";" or token.text == ";" then return true end
  if
    token.text == "do"
    and (statement[1].text == "for" or statement[1].text == "while")
    and before.text ~= "end"
  then
    return false
  end
  local has_ended = ENDERS[before.text] or (before.kind ~= "symbol" and before.kind ~= "keyword")
  return has_ended and (STARTERS[token.text] or token.kind == "name" or token.kind == "number")
end

---Each statement at the top level, as its tokens. A semicolon is a statement of its own.
---@param source string
---@return lutensor.Token[][]
function tokens.statements(source)
  local statements, depth, before = {}, 0, nil
  for _, token in ipairs(tokens.of(source)) do
    if not before or (depth == 0 and starts_statement(before, token, statements[#statements])) then
      statements[#statements + 1] = {}
    end
    table.insert(statements[#statements], token)
    depth, before = depth + (OPENERS[token.text] and 1 or CLOSERS[token.text] and -1 or 0), token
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
    local before = statement[i - 1].text
    if statement[i].text == "=" or statement[i].text == "(" then break end
    if statement[i].kind == "name" and before ~= "<" then names[#names + 1] = statement[i].text end
  end
  return names
end

return tokens
