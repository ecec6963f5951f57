-- Reads the files in families/, which feed the help, the reference and the definitions for editors.
-- After changing one, run `make docs`. Each file is one string of these lines:
--
--   # Title                         first; the text after it is about the whole family
--   @ f:head(n, [from], {step}) -> Frame
--                                   starts an entry. {step} is the option keys. The result is a
--                                   Tensor unless it says otherwise; "A or B" is A when the
--                                   optional arguments are left out. A property has no brackets,
--                                   and nor has a C function, which declares its own. A backslash
--                                   joins the next line on
--   - step (integer): Text.         a parameter or option, of this entry or of the whole family.
--                                   The text may be left out, or go on in indented lines
--   > x = T.range(2)                a line of the example
--   > x:sum() --> 3                 one that prints; the specs check the value
--   Anything else                   the description, after the help line of a row of a C table
--
-- An in-place form needs no entry, if its operation's example ends in a call of the method.
local T = require "lutensor"
local core = require "lutensor.core"
local shadows = require "lutensor.frame.shadows"

---@class lutensor.HelpNote
---@field name string
---@field type string
---@field text string

---@class lutensor.HelpFamily
---@field name string
---@field title string
---@field text string
---@field notes lutensor.HelpNote[]
---@field entries lutensor.HelpEntry[]

---@class lutensor.HelpEntry
---@field id string Such as "T.sum" or "f:select".
---@field prefix string Such as "T." or "f:".
---@field name string
---@field family lutensor.HelpFamily
---@field parameters string[]? None for a property. An optional one is in square brackets.
---@field options string[]
---@field result string
---@field text string
---@field notes lutensor.HelpNote[]
---@field example string[]
---@field is_operation boolean? It is both a function of T and a method of tensors.
---@field is_also_function boolean? It is a method of frames, and a function of T.
---@field base lutensor.HelpEntry? What it is the in-place form of.

local FAMILIES = [[
  constructors queries elementwise reductions along searching views copies algebra signals layers
  naming onehot batches control gradients frames groups text time files sharing encoders plots
  environment
]]

local catalog = {
  ---@type lutensor.HelpFamily[]
  families = {},
  ---@type lutensor.HelpEntry[]
  entries = {},
}

---The prefixes under which the C core's functions and properties are listed.
catalog.TENSOR_PREFIXES =
  { ["T."] = true, ["x:"] = true, ["x."] = true, ["b:"] = true, ["b."] = true }

---@param list string?
---@return string[]
local function split(list)
  local items = {}
  for item in (list or ""):gmatch "[^,%s]+" do
    items[#items + 1] = item
  end
  return items
end

---@param text string
---@param more string
---@return string
local function join(text, more)
  return text == "" and more or text .. " " .. more
end

---Takes the parameters, the options and any help line from the C function's own entry.
---@param entry lutensor.HelpEntry
local function add_declaration(entry)
  local parameters, options, line = core.private.declaration(core.public[entry.name])
  if not parameters then return end
  entry.parameters, entry.options = split(parameters), split(options)
  if entry.prefix ~= "T." then table.remove(entry.parameters, 1) end -- the method's own object
  if not line then return end
  if entry.family.name == "elementwise" then
    entry.text = "Elementwise: " .. line .. "."
  else
    entry.text = line:gsub("^the", "The") .. "."
  end
end

---@param family lutensor.HelpFamily
---@param heading string
---@return lutensor.HelpEntry
local function new_entry(family, heading)
  local prefix, name = heading:match "^([%w.]+[.:])([%w_]+)"
  local list = heading:match "^[%w_.:]+(%b())"
  ---@type lutensor.HelpEntry
  local entry = {
    id = prefix .. name,
    prefix = prefix,
    name = name,
    family = family,
    parameters = list and split((list:sub(2, -2):gsub("%b{}", ""))),
    options = split(list and list:match "{(.*)}"),
    result = heading:match " %-> (.*)" or "Tensor",
    text = "",
    notes = {},
    example = {},
  }
  entry.is_also_function = prefix == "f:" and shadows.yields[name]
  if catalog.TENSOR_PREFIXES[prefix] then
    entry.is_operation = core.methods[name] ~= nil
    if not list then add_declaration(entry) end
  end
  return entry
end

---@param subject lutensor.HelpFamily|lutensor.HelpEntry
---@param line string
local function add_line(subject, line)
  local notes = subject.notes
  if line:find "^> " then
    local code = line:sub(3):gsub("^(.*)( %-%-> )", "print(%1)%2")
    table.insert(subject.example, code)
  elseif line:find "^%- " then
    local name, kind, text = line:match "^%- (%S+) (%b()):? ?(.*)"
    notes[#notes + 1] = { name = name, type = kind:sub(2, -2), text = text }
  elseif line:find "^  " then
    notes[#notes].text = join(notes[#notes].text, line:sub(3))
  else
    subject.text = join(subject.text, line)
  end
end

---@param name string
---@return lutensor.HelpFamily
local function read_family(name)
  local title, body = require("lutensor.help.families." .. name):match "^# ([^\n]+)(.*)"
  local family = { name = name, title = title, text = "", notes = {}, entries = {} }
  for line in body:gsub("\\\n +", ""):gmatch "[^\n]+" do
    if line:find "^@ " then
      table.insert(family.entries, new_entry(family, line:sub(3)))
    else
      add_line(family.entries[#family.entries] or family, line)
    end
  end
  return family
end

---@param base lutensor.HelpEntry
---@return lutensor.HelpEntry
local function in_place_form(base)
  local entry = new_entry(base.family, "x:" .. base.name .. "_")
  -- This matches `print(TARGET:name(ARGUMENTS)) --> RESULT`.
  local pattern = "^print%((.*):" .. base.name .. "(%b())%) %-%-> (.*)"
  local target, arguments, result = base.example[#base.example]:match(pattern)
  assert(target, base.id .. ": the example must end in a call of the method, and its result")
  entry.base = base
  entry.notes = base.notes
  local text = "The in-place form of `%s`, which writes to `x` and returns it. %s"
  entry.text = text:format(base.name, base.text)
  entry.example = {
    "x = " .. target,
    entry.id .. arguments,
    "print(x) --> " .. result:gsub("true", "1"):gsub("false", "0"), -- x keeps its dtype
  }
  return entry
end

---@param family lutensor.HelpFamily
local function add_family(family)
  local is_listed = {}
  for _, entry in ipairs(family.entries) do
    is_listed[entry.name] = true
  end
  for _, entry in ipairs(family.entries) do
    table.insert(catalog.entries, entry)
    local in_place = entry.name .. "_"
    if entry.is_operation and core.methods[in_place] and not is_listed[in_place] then
      table.insert(catalog.entries, in_place_form(entry))
    end
  end
  table.insert(catalog.families, family)
end

for name in FAMILIES:gmatch "%S+" do
  add_family(read_family(name))
end

---@param sample userdata
---@return table<string, function>
local function methods_of(sample)
  return getmetatable(sample).__methods
end

---The tables that hold the public functions, by the prefix of their entries.
---@return table<string, table<string, any>>
function catalog.holders()
  return {
    ["T."] = T,
    ["x:"] = core.methods,
    ["b:"] = core.methods,
    ["f:"] = methods_of(T.frame {}),
    ["g:"] = methods_of(T.frame({ a = {} }):group_by "a"),
    ["c:"] = methods_of(T.text {}),
    ["w:"] = methods_of(T.text({}):tokens()),
    ["t:"] = methods_of(T.time {}),
    ["F."] = T.features,
    ["e:"] = methods_of(T.features.encoder { T.features.numeric "a" }),
    ["v:"] = methods_of(T.vocab {}),
    ["T.nn."] = T.nn,
    ["generator:"] = getmetatable(T.generator(0)).__index,
    ["T.plot."] = T.plot,
    ["plot:"] = methods_of(T.plot.line { 1 }),
  }
end

return catalog
