-- Runs busted in whatever Lua runs this: build/lutensor spec/busted.lua [OPTION...] [FILE...]
require "busted.runner" { standalone = false }
