-- Argument checks for the functions that are written in Lua. Errors blame the user's line.
local cells = require "lutensor.base.cells"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local tables = require "lutensor.base.tables"
local pairs = compat.pairs

local check = {}

local LARGEST_EXACT = 2 ^ 53 -- up to here, a double holds every whole number
local LIST_LIMIT = 2 ^ 27 -- LuaJIT's lists are shorter than this

---Raises "file:line: name: message", at the nearest line outside the library.
---@param name string The operation. A subject may follow it, as in "load: data.npy".
---@param message string A format for the remaining arguments.
---@return any never
function check.fail(name, message, ...)
  -- The operation is part of the heading, which check.blame replaces. A subject is not.
  local label = name .. ": "
  local operation = label:match "^[%w_]+: " or ""
  return core.raise(operation, label:sub(#operation + 1) .. message:format(...))
end

---What a caught error says, without the place and the operation that were put before it.
---@param fault string
---@return string
local function text_of(fault)
  local heading = core.latest_heading() -- recorded when the library raised its latest error
  if heading and heading ~= "" and fault:sub(1, #heading) == heading then
    return fault:sub(#heading + 1)
  end
  -- Any other error came from `error` or from Lua, which keeps no record of the place that it adds.
  return (fault:gsub("^[^\n]-:%d+: ", "", 1))
end

---Raises an error that was caught again, under the name of this operation.
---@param name string
---@param fault any One that is not a string is raised as it is.
function check.blame(name, fault)
  if type(fault) ~= "string" then error(fault, 0) end
  check.fail(name, "%s", text_of(fault))
end

---@param name string
---@param ok boolean
local function pass_on(name, ok, ...)
  if ok then return ... end
  check.blame(name, (...))
end

---Calls one of the library's own functions, and gives its error the name of this operation.
---@param name string
---@param fn function
function check.as(name, fn, ...)
  return pass_on(name, pcall(fn, ...))
end

---@param noun string
---@return string
function check.with_article(noun)
  return (noun:find "^[aeio]" and "an " or "a ") .. noun
end

---The user's code may have put anything at all in the place of a metatable.
---@param value any
---@param key string
---@return any
function check.metafield(value, key)
  local metatable = getmetatable(value)
  if type(metatable) ~= "table" then return nil end
  return rawget(metatable, key) or nil
end

---The same on every Lua: PUC Lua shows the sign of a NaN, and 5.3 ends a whole float with ".0".
---@param number number
---@return string
local function show_number(number)
  if number ~= number then return "nan" end
  return (tostring(number):gsub("%.0$", ""))
end

---A value as a message shows it.
---@param value any
---@return string
function check.show(value)
  if type(value) == "string" then return '"' .. cells.escape(cells.cut(value, 60)) .. '"' end
  if type(value) == "boolean" or value == nil then return tostring(value) end
  if type(value) == "number" then return show_number(value) end
  local noun = type(value) ---@type string
  if core.public.is_tensor(value) then
    noun = ("%s tensor of shape {%s}"):format(value.dtype, table.concat(value.shape, ", "))
  elseif core.public.is_batch(value) then
    noun = ("%s batch of rank %d"):format(value.dtype, value.ndim)
  elseif check.metafield(value, "__methods") then
    noun = tostring(check.metafield(value, "__name")):match "[^,]*" -- without any hint after it
  end
  return check.with_article(noun)
end

---Unless `ok`, fails with "what must be wanted, not value".
---@param ok any
---@param name string The operation.
---@param what string The argument.
---@param wanted string What it must be.
---@param value any What it is.
function check.that(ok, name, what, wanted, value)
  if not ok then check.fail(name, "%s must be %s, not %s", what, wanted, check.show(value)) end
end

---@param value any
---@return boolean
function check.is_whole(value)
  return type(value) == "number" and value % 1 == 0
end

---As in the C core, a nil at the end counts as left out.
---@param name string The operation.
local function refuse_surplus(name, ...)
  for k = 1, select("#", ...) do
    local value = select(k, ...)
    if value ~= nil then check.fail(name, "too many arguments, from %s on", check.show(value)) end
  end
end

---@param name string The operation.
---@param options any
---@param known string The keys, separated by spaces.
---@param ... any Whatever followed the options.
---@return table options An empty table, if none were given.
function check.options(name, options, known, ...)
  check.that(options == nil or type(options) == "table", name, "options", "a table", options)
  for key in pairs(options or {}) do
    check.that(type(key) == "string", name, "an option's key", "a string", key)
    local fault = core.private.option_fault(key, known)
    if fault then check.fail(name, "%s", fault) end
  end
  refuse_surplus(name, ...)
  return options or {}
end

---Checks what followed the arguments of a function that has no options.
---@param name string The operation.
---@param first any
function check.no_more(name, first, ...)
  local looks_like_options = type(first) == "table" and first[1] == nil
  if not looks_like_options then return refuse_surplus(name, first, ...) end
  check.options(name, first, "", ...)
end

---An option that is true, false or absent.
---@param name string
---@param options table
---@param key string
---@return boolean?
function check.flag(name, options, key)
  local value = options[key]
  check.that(not value or value == true, name, key, "true or false", value)
  return value
end

---Such as '"a", "b" or "c"'.
---@param words string[]
---@return string
local function show_alternatives(words)
  local last = '"' .. words[#words] .. '"'
  if #words == 1 then return last end
  return '"' .. table.concat(words, '", "', 1, #words - 1) .. '" or ' .. last
end

---An option that is one of some words, or by default the first.
---@param name string
---@param options table
---@param key string
---@param words string[]
---@return string
function check.choice(name, options, key, words)
  local value = options[key]
  if value == nil then return words[1] end
  for _, word in ipairs(words) do
    if value == word then return word end
  end
  local wanted = show_alternatives(words)
  return check.fail(name, "%s must be %s, not %s", key, wanted, check.show(value))
end

---An option that is a whole number in a range, or absent.
---@param name string
---@param options table
---@param key string
---@param least integer
---@param most integer?
---@return integer?
function check.count(name, options, key, least, most)
  local value = options[key]
  if value == nil then return nil end
  local wanted = ("a whole number of at least %d"):format(least)
  if most then wanted = ("a whole number from %d to %d"):format(least, most) end
  local fits = check.is_whole(value) and value >= least and value <= (most or LARGEST_EXACT)
  check.that(fits, name, key, wanted, value)
  return math.floor(value)
end

---The last position of a list, which may have gaps but no other keys.
---@param name string The operation.
---@param what string The argument.
---@param list any
---@return integer
function check.list_length(name, what, list)
  check.that(type(list) == "table", name, what, "a list", list)
  local last = 0
  for key in pairs(list) do
    if not (check.is_whole(key) and key >= 1 and key < LIST_LIMIT) then
      check.fail(name, "%s must be a list, but it has the key %s", what, check.show(key))
    end
    last = math.max(last, key)
  end
  return last
end

---A copy of a list of strings, for which one string may also stand.
---@param name string The operation.
---@param what string The argument.
---@param given any
---@return string[]
function check.strings(name, what, given)
  if type(given) == "string" then return { given } end
  for i = 1, check.list_length(name, what, given) do
    check.that(type(given[i]) == "string", name, "each entry of " .. what, "a string", given[i])
  end
  return tables.copy_list(given)
end

-- The C core takes words that are separated by spaces, so this stands for a space inside a key.
local INNER_SPACE = "\1"

---A question that offers the nearest key of the given tables, or "" if none is near.
---@param key string
---@param ... table<string, any>
---@return string
function check.suggestion(key, ...)
  local known = {}
  for _, set in ipairs { ... } do
    for word in pairs(set) do
      if type(word) == "string" then known[word:gsub(" ", INNER_SPACE)] = true end
    end
  end
  local words = table.concat(tables.sorted_keys(known), " ")
  local nearest = core.private.nearest_word((key:gsub(" ", INNER_SPACE)), words)
  if not nearest then return "" end
  return "; did you mean " .. check.show((nearest:gsub(INNER_SPACE, " "))) .. "?"
end

---What to write for another library's name, as the end of a message; or nil if it is none.
---@param owner string Such as "tensor" or "frame".
---@param key string
---@return string?
function check.alias_hint(owner, key)
  local hints = require("lutensor.base.aliases")[owner] -- loaded only when an error needs it
  local hint = hints and hints[key]
  return hint and "; " .. hint
end

---Refuses a field that an object lacks. The hint is for another library's name, or else a spelling.
---@param name string The operation.
---@param message string
---@param owner string
---@param key string
---@param ... table<string, any>
function check.no_field(name, message, owner, key, ...)
  local hint = check.alias_hint(owner, key) or check.suggestion(key, ...)
  check.fail(name, "%s %s%s", message, check.show(key), hint)
end

---Refuses a key, and suggests the nearest of those in the given tables.
---@param name string The operation.
---@param message string
---@param key string
---@param ... table<string, any>
function check.no_such(name, message, key, ...)
  check.fail(name, "%s %s%s", message, check.show(key), check.suggestion(key, ...))
end

return check
