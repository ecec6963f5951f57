-- Writes the reference, and the definitions for editors, from the help: `make docs` runs
-- build/lutensor tools/reference.lua FOLDER
local catalog = require "lutensor.help.catalog"
local definitions = require "tools.reference.definitions"
local pages = require "tools.reference.pages"

local root = assert(arg[1], "usage: lutensor tools/reference.lua FOLDER")

local function write(path, text)
  local file = assert(io.open(root .. "/" .. path, "wb"))
  assert(file:write(text))
  assert(file:close())
end

write("types/lutensor.lua", definitions())
write("docs/reference.md", pages.index())
for _, family in ipairs(catalog.families) do
  write("docs/reference/" .. family.name .. ".md", pages.family(family))
end
