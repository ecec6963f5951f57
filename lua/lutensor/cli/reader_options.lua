-- A reader's options, from words on the command line such as --sep ';' and --types zip=text.
local reader_options = {}

---@param options table
---@param key string
---@param word string
local function set_text(options, key, word)
  options[key] = word == "\\t" and "\t" or word -- a tab is hard to type
end

local function set_count(options, key, word)
  options[key] = tonumber(word) or word
end

local function set_flag(options, key, word)
  options[key] = word
  if word == "true" or word == "false" then options[key] = word == "true" end
end

local function add_one(options, key, word)
  options[key] = options[key] or {}
  table.insert(options[key], word)
end

local function add_list(options, key, word)
  for name in (word .. ","):gmatch "([^,]*)," do
    add_one(options, key, name)
  end
end

local function add_types(options, key, word)
  if not word:find "=" then return set_text(options, key, word) end
  if type(options[key]) ~= "table" then options[key] = {} end
  for entry in word:gmatch "[^,]+" do
    local name, type = entry:match "^(.*)=(.*)$"
    options[key][name or entry] = type or false -- which the reader refuses
  end
end

local SETTERS = {
  sep = set_text,
  decimal = set_text,
  thousands = set_text,
  encoding = set_text,
  escape = set_text,
  comment = set_text,
  quote = set_flag,
  header = set_flag,
  skip = set_count,
  skip_end = set_count,
  missing = add_one,
  column_names = add_list,
  select = add_list,
  types = add_types,
}

---Takes --key=value, or --key and the next word.
---@param options table
---@param word string
---@param next_word string?
---@return integer? words That it took; or nil for a fault.
---@return string? fault
function reader_options.take(options, word, next_word)
  local name, value = word:match "^%-%-([^=]+)=(.*)$"
  local key = (name or word:match "^%-%-(.*)" or ""):gsub("%-", "_")
  if not SETTERS[key] then return nil, "unknown option " .. word end
  if not (value or next_word) then return nil, word .. " needs a value" end
  SETTERS[key](options, key, value or next_word --[[@as string]])
  return value and 1 or 2
end

return reader_options
