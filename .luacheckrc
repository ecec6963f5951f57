std = "max"
max_line_length = 100
files["lua"] = {
  std = "min",
  read_globals = { "jit", "debug.upvaluejoin" },
  not_globals = { "pairs" }, -- see lua/lutensor/base/compat.lua
}
files["spec"] = { std = "+busted" }
