-- Runs busted in whatever Lua runs this: build/lutensor spec/busted.lua [OPTION...] [FILE...]
-- Specs may use `unpack` on any Lua. The library may not, and luacheck holds it to that.
rawset(_G, "unpack", require("lutensor.base.compat").unpack)
-- Loops in the specs, and in busted, could meet the fault of LuaJIT that this one avoids.
rawset(_G, "pairs", require("lutensor.base.compat").pairs)
-- In .busted, these would be lost to any --exclude-tags among the options.
local excluded = require("spec.support.dialect").excluded_tags()
table.insert(arg, 1, "--exclude-tags=" .. table.concat(excluded, ","))
require "busted.runner" { standalone = false }
