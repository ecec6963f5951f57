-- Runs busted in whatever Lua runs this: build/lutensor spec/busted.lua [OPTION...] [FILE...]
-- Specs may use `unpack` on any Lua. The library may not, and luacheck holds it to that.
rawset(_G, "unpack", require("lutensor.compat").unpack)
require "busted.runner" { standalone = false }
