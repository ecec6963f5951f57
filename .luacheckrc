std = "max"
max_line_length = 100
files["lua"] = { std = "min", read_globals = { "jit", "debug.upvaluejoin" } }
files["spec"] = { std = "+busted" }
