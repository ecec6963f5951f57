-- Lua values as the prompt shows them. A table is written as Lua, and cut short if it is large.
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local terminal = require "lutensor.base.terminal"
local tokens = require "lutensor.cli.repl.tokens"
local raw_pairs = compat.raw_pairs

local inspect = {}

local MOST_ENTRIES = 40 -- of one table
local MOST_VALUES = 200 -- in all
local DEEPEST = 5
local LONGEST_STRING = 60
local LONGEST_SHARING = 24 -- of the entries that may share a line
local MOST_KEYS_SORTED = 10000

---@param value any
---@return boolean
local function is_plain_table(value)
  return type(value) == "table" and not check.metafield(value, "__tostring")
end

---One line: a tensor or a frame gives its heading.
---@param value any
---@return string
function inspect.brief(value)
  if type(value) ~= "string" then return cells.escape(tostring(value):match "[^\n]*") end
  local text = value:sub(1, LONGEST_STRING):gsub('["\\]', "\\%0"):gsub("\n", "\\n")
  return '"' .. cells.escape(text) .. (#value > LONGEST_STRING and '"...' or '"')
end

---Numbers first, then strings, then the rest.
local function comes_before(a, b)
  if type(a) ~= type(b) then
    return type(a) == "number" or (type(a) == "string" and type(b) ~= "number")
  end
  return (type(a) == "number" or type(a) == "string") and a < b
end

---The first keys, with those of the list part before the rest.
---@param value table
---@return any[] keys, integer listed, integer count
local function keys_of(value)
  local keys, others = {}, {}
  local listed, count = 0, 0
  while rawget(value, listed + 1) ~= nil do
    listed = listed + 1
    if listed <= MOST_ENTRIES then keys[listed] = listed end
  end
  for key in raw_pairs(value) do
    count = count + 1
    local is_listed = check.is_whole(key) and key >= 1 and key <= listed
    if not is_listed and #others < MOST_KEYS_SORTED then others[#others + 1] = key end
  end
  table.sort(others, comes_before)
  for i = 1, math.min(#others, MOST_ENTRIES - #keys) do
    keys[#keys + 1] = others[i]
  end
  return keys, listed, count
end

---@param key any
---@return string
local function label_of(key)
  local is_name = type(key) == "string" and key:find "^[%a_][%w_]*$" and not tokens.KEYWORDS[key]
  if is_name then return key .. " = " end
  return "[" .. inspect.brief(key) .. "] = "
end

---Whether the entries are all short, and have no keys.
---@param entries string[]
---@return boolean
local function can_share_lines(entries)
  for _, entry in ipairs(entries) do
    if #entry > LONGEST_SHARING or entry:find " = " then return false end
  end
  return true
end

---On one line if they fit. Otherwise one to a line; or as many as fit, if they are all short.
---@param entries string[]
---@param indent string
---@param room integer On the first line.
---@return string
local function braced(entries, indent, room)
  local flat = table.concat(entries, ", ")
  if cells.width(flat) + #"{  }" <= room and not flat:find "\n" then
    return flat == "" and "{}" or "{ " .. flat .. " }"
  end
  local can_share = can_share_lines(entries)
  local width = terminal.width()
  local lines = {}
  for _, entry in ipairs(entries) do
    local joined = can_share and #lines > 0 and lines[#lines] .. " " .. entry .. ","
    if joined and cells.width(joined) <= width then
      lines[#lines] = joined
    else
      lines[#lines + 1] = indent .. "  " .. entry .. ","
    end
  end
  return "{\n" .. table.concat(lines, "\n") .. "\n" .. indent .. "}"
end

---@param value any
---@param walk { open: table<table, boolean>, left: integer } The tables that hold this value, and
---how many more values may be shown.
---@param indent string
---@param room integer
---@return string
local function written(value, walk, indent, room)
  walk.left = walk.left - 1
  if not is_plain_table(value) then return inspect.brief(value) end
  if walk.open[value] then return "<cycle>" end
  if #indent >= 2 * DEEPEST and next(value) ~= nil then return "{...}" end
  local keys, listed, count = keys_of(value)
  local entries = {}
  walk.open[value] = true
  for i, key in ipairs(keys) do
    if walk.left <= 0 then break end
    local label = i > listed and label_of(key) or ""
    local entry_room = terminal.width() - #indent - #label - #"  ,"
    entries[i] = label .. written(rawget(value, key), walk, indent .. "  ", entry_room)
  end
  walk.open[value] = nil
  if #entries < count then entries[#entries + 1] = ("... %d more"):format(count - #entries) end
  return braced(entries, indent, room)
end

---@param value any
---@return string
function inspect.text(value)
  if type(value) == "string" then return (value:gsub("[^\n\t]+", cells.escape)) end
  if not is_plain_table(value) then return terminal.render(value) end
  return written(value, { open = {}, left = MOST_VALUES }, "", terminal.width())
end

return inspect
