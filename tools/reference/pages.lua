-- The reference, as Markdown: an index, and a page for each family.
local catalog = require "lutensor.help.catalog"
local core = require "lutensor.core"
local signature = require "lutensor.help.signature"

local pages = {}

local NOTICE = "<!-- `make docs` writes this from lua/lutensor/help/families. -->"

local INTRODUCTION = [[
# Reference

Every public name, by family. `T.help "name"`, or `?name` at the prompt, gives the same text, and
`??word` searches it. [Rules](rules.md) has what holds for many functions, and the edge cases.

- `T` is `require "lutensor"`, and `F` is `T.features`. Before a method, `x` is a tensor or a batch,
  `b` a batch, `f` a frame, `c` a text column, `e` an encoder and `v` a vocabulary.
- `[dim]` may be left out. `{out =}` is the trailing table of options, which may be too.
- `Number`, `Integer` and `Boolean` are Lua values; for a batch, they are batches of scalars.
- Only these names are public. Any other module, such as `lutensor.core`, the metatables, and the
  wording of messages and of printed forms may change in any release.
- In an example, `-->` gives the value as Lua would write it, to four decimals. The specs check it.
]]

local EDITORS = [[
## In an editor

`types/lutensor.lua` has LuaCATS definitions, from which lua-language-server completes and checks
calls. Name its folder in your project's `.luarc.json`:

```json
{ "workspace.library": ["/path/to/lutensor/types"] }
```

The rock installs that folder as `$(luarocks show --rock-dir lutensor)/types`. Batches have the type
of tensors there, since the same code runs on both.

## Changing the reference

The help, these pages and the definitions all come from `lua/lutensor/help/families/`, whose form is
described in `lua/lutensor/help/catalog.lua`. The parameters and option keys of a C function come
from its entry in `src/bind/`, and the first sentence of an elementwise operation or a reduction
from its row. After a change, run `make docs`; the specs fail until then.]]

local function page(parts)
  return NOTICE .. "\n\n" .. table.concat(parts, "\n\n") .. "\n"
end

local function add_notes(parts, notes)
  local items = {}
  for _, note in ipairs(notes) do
    if note.text ~= "" then items[#items + 1] = ("- `%s`: %s"):format(note.name, note.text) end
  end
  if items[1] then parts[#parts + 1] = table.concat(items, "\n") end
end

local function calls(entry)
  local text = ("`%s`"):format(signature.text(entry))
  local other = signature.other_form(entry)
  if not other then return text end
  text = ("%s, or `%s`"):format(text, other)
  if core.methods[entry.name .. "_"] then
    text = ("%s; in place, `%s_`"):format(text, entry.name)
  end
  return text
end

function pages.family(family)
  local parts = { "# " .. family.title, family.text }
  add_notes(parts, family.notes)
  for _, entry in ipairs(family.entries) do
    parts[#parts + 1] = ("## %s\n\n%s\n\n%s"):format(entry.id, calls(entry), entry.text)
    add_notes(parts, entry.notes)
    parts[#parts + 1] = "```lua\n" .. table.concat(entry.example, "\n") .. "\n```"
  end
  return page(parts)
end

local function index_row(family)
  local names = {}
  for i, entry in ipairs(family.entries) do
    names[i] = entry.prefix == "T." and entry.name or entry.id
  end
  local link = ("[%s](reference/%s.md)"):format(family.title, family.name)
  return ("| %s | `%s` |"):format(link, table.concat(names, " "))
end

function pages.index()
  local rows = { INTRODUCTION, "| Family | Names |", "|---|---|" }
  for _, family in ipairs(catalog.families) do
    rows[#rows + 1] = index_row(family)
  end
  return page { table.concat(rows, "\n"), EDITORS }
end

return pages
