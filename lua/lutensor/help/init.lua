-- The help, as text that fits the terminal: T.help, and the prompt's ?name and ??word.
local T = require "lutensor"
local catalog = require "lutensor.help.catalog"
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local signature = require "lutensor.help.signature"
local terminal = require "lutensor.base.terminal"

local help = {}

local WIDEST_PROSE = 100

---What people write before a name, and the owner that it stands for.
local OWNERS = {
  T = "T",
  x = "T",
  b = "T",
  lutensor = "T",
  tensor = "T",
  batch = "T",
  F = "F",
  features = "F",
  f = "f",
  frame = "f",
  c = "c",
  text = "c",
  g = "g",
  groups = "g",
  w = "w",
  tokens = "w",
  t = "t",
  time = "t",
  e = "e",
  encoder = "e",
  v = "v",
  vocab = "v",
  plot = "plot",
}

---@type table<string, lutensor.HelpEntry[]>, table<string, lutensor.HelpFamily>
local entries_named, family_named = {}, {}
for _, entry in ipairs(catalog.entries) do
  entries_named[entry.name] = entries_named[entry.name] or {}
  table.insert(entries_named[entry.name], entry)
end
for _, family in ipairs(catalog.families) do
  family_named[family.name] = family
end
entries_named.F = entries_named.features

---@param entries lutensor.HelpEntry[]
---@param test fun(entry: lutensor.HelpEntry): any
---@return lutensor.HelpEntry[]
local function filter(entries, test)
  local kept = {}
  for _, entry in ipairs(entries) do
    if test(entry) then kept[#kept + 1] = entry end
  end
  return kept
end

---@param text string
---@param lead string What starts the first line.
---@param indent integer Of the other lines.
---@return string
local function wrap(text, lead, indent)
  local width = math.min(terminal.width(), WIDEST_PROSE)
  local lines = {}
  -- An option stays on one line with its sign, so \1 stands in for the space between them.
  for word in text:gsub(" =", "\1="):gmatch "%S+" do
    local last = lines[#lines]
    if not last then
      lines[1] = lead .. word
    elseif #last + 1 + #word <= width then
      lines[#lines] = last .. " " .. word
    else
      lines[#lines + 1] = (" "):rep(indent) .. word
    end
  end
  return (table.concat(lines, "\n"):gsub("\1", " "))
end

---@param notes lutensor.HelpNote[]
---@return string
local function notes_text(notes)
  local longest = 0
  for _, note in ipairs(notes) do
    longest = math.max(longest, #note.name)
  end
  local lines = {}
  for i, note in ipairs(notes) do
    local lead = "  " .. note.name .. cells.padding(note.name, longest) .. "  "
    lines[i] = wrap(note.text, lead, #lead)
  end
  return table.concat(lines, "\n")
end

---@param entry lutensor.HelpEntry
---@return string
local function entry_text(entry)
  local calls = wrap(signature.text(entry), "", 4)
  local other_form = signature.other_form(entry)
  if other_form then calls = calls .. "\n" .. other_form end
  local parts = { calls, wrap(("%s See also ?%s."):format(entry.text, entry.family.name), "  ", 2) }
  local notes = signature.notes(entry)
  if notes[1] then parts[#parts + 1] = notes_text(notes) end
  parts[#parts + 1] = "    " .. table.concat(entry.example, "\n    ")
  return table.concat(parts, "\n\n")
end

---A line for each entry, with as much of its description as fits.
---@param entries lutensor.HelpEntry[]
---@return string
local function listing(entries)
  local width = terminal.width()
  local longest = 0
  for _, entry in ipairs(entries) do
    longest = math.max(longest, #entry.id)
  end
  local lines = {}
  for i, entry in ipairs(entries) do
    local line = entry.id .. cells.padding(entry.id, longest) .. "  " .. entry.text:gsub("`", "")
    if #line > width then line = line:sub(1, math.max(width - #"...", 0)) .. "..." end
    lines[i] = line:sub(1, width)
  end
  return table.concat(lines, "\n")
end

---@param family lutensor.HelpFamily
---@return string
local function family_text(family)
  return ("%s\n\n%s\n\n%s"):format(family.title, wrap(family.text, "", 0), listing(family.entries))
end

---@return string
local function overview()
  local families = {}
  for i, family in ipairs(catalog.families) do
    families[i] = { name = family.name, text = family.title }
  end
  local usage = '?name, or T.help "name", explains a name or one of these families. '
    .. "??word searches names and descriptions."
  return wrap(usage, "", 0) .. "\n\n" .. notes_text(families)
end

---@param prefix string Such as "T.features." or "x:".
---@return string?
local function owner_of(prefix)
  return OWNERS[prefix:match "([%w_]*)[.:]$"]
end

---A prefix only narrows the choice, since it may be the name of the user's own variable.
---@param entries lutensor.HelpEntry[]
---@param prefix string
---@return lutensor.HelpEntry[]
local function narrow(entries, prefix)
  local owned = filter(entries, function(entry)
    return owner_of(entry.prefix) == owner_of(prefix)
  end)
  if owned[1] then return owned end
  if not prefix:find ":$" then return entries end
  local methods = filter(entries, function(entry)
    return entry.is_operation or entry.prefix:find ":$"
  end)
  if methods[1] then return methods end
  return entries
end

---@param value function|table
---@return lutensor.HelpEntry[]
local function entries_of_value(value)
  local holders = catalog.holders()
  return filter(catalog.entries, function(entry)
    return holders[entry.prefix] and rawequal(holders[entry.prefix][entry.name], value)
  end)
end

---@param entries lutensor.HelpEntry[]
---@return string
local function entries_text(entries)
  local texts = {}
  for i, entry in ipairs(entries) do
    texts[i] = entry_text(entry)
  end
  return table.concat(texts, "\n\n")
end

---@param query string
---@return string
local function text_of_name(query)
  local path = query:gsub("%s", ""):gsub("%(%)$", "")
  if path == "" or path == "T" then return overview() end
  if family_named[path] then return family_text(family_named[path]) end
  local prefix = path:match "^.*[.:]" or ""
  local name = path:sub(#prefix + 1)
  if not entries_named[name] then
    check.no_field("help", "there is no help for", "T", name, entries_named, family_named)
  end
  return entries_text(narrow(entries_named[name], prefix))
end

---The help for a name, a family or a function itself; or with none, an overview.
---@param subject string|function|table|nil
---@return string
function help.text(subject, ...)
  check.no_more("help", ...)
  if subject == nil or rawequal(subject, T) then return overview() end
  if type(subject) == "string" then return text_of_name(subject) end
  local entries = entries_of_value(subject)
  check.that(entries[1], "help", "the subject", "a name, or a function of lutensor", subject)
  return entries_text(entries)
end

---@param entry lutensor.HelpEntry
---@return string
local function description(entry)
  local parts = { entry.text }
  for _, note in ipairs(signature.notes(entry)) do
    parts[#parts + 1] = note.name .. " " .. note.text
  end
  return (table.concat(parts, "\n"):gsub("`", ""))
end

---Letters and digits make a word, so `log_softmax` has two.
---@param wanted string
---@return string whole, string start Patterns for it as whole words, and as the start of one.
local function patterns_for(wanted)
  local start = wanted:gsub("%p", "%%%0")
  if wanted:find "^%w" then start = "%f[%w]" .. start end
  local whole = start
  if wanted:find "%w$" then whole = start .. "s?%f[%W]" end -- a plural counts too
  return whole, start
end

---@param entry lutensor.HelpEntry
---@return string
local function id_of(entry)
  return entry.id
end

---@param pattern string
---@return lutensor.HelpEntry[] hits Those with it in their name come first.
local function entries_matching(pattern)
  local hits, is_hit = {}, {}
  for _, text_of in ipairs { id_of, description } do
    for _, entry in ipairs(catalog.entries) do
      local is_new = not (is_hit[entry] or is_hit[entry.base]) -- an in-place form adds nothing
      if is_new and text_of(entry):lower():find(pattern) then
        hits[#hits + 1] = entry
        is_hit[entry] = true
      end
    end
  end
  return hits
end

---A line for each entry that has the word, in any case; or if none has, a word that starts with it.
---@param word string
---@return string
function help.search(word)
  check.that(type(word) == "string" and word:find "%S", "help", "the word", "some text", word)
  local typed = word:match("%S.*"):match ".*%S" -- without spaces at its ends
  local whole, start = patterns_for(typed:lower())
  local hits = entries_matching(whole)
  if not hits[1] then hits = entries_matching(start) end
  if hits[1] then return listing(hits) end
  local hint = check.alias_hint("T", typed) or check.alias_hint("frame", typed)
  return "nothing in the help has " .. check.show(typed) .. (hint or "")
end

return help
