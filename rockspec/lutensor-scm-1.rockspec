rockspec_format = "3.0"
package = "lutensor"
version = "scm-1"

-- `luarocks make` fetches nothing. `make rockspec` writes a copy with the checkout's full URL.
source = { url = "git+file://." }

description = {
  summary = "Tensors, batches, named dims and one-hot encoding for Lua",
  detailed = [[
    A tensor library with a C core on OpenBLAS, for preprocessing data: it reads CSV files, builds
    padded and masked batches, and writes arrays that NumPy and PyTorch load.
  ]],
  license = "MIT",
}

dependencies = { "lua >= 5.1, < 5.5" }

local variables = {
  BUILD = "build/rock",
  CFLAGS = "$(CFLAGS)",
  LIBFLAG = "$(LIBFLAG)",
  LUA_CFLAGS = "-I$(LUA_INCDIR)",
  INST_LIBDIR = "$(LIBDIR)",
  INST_LUADIR = "$(LUADIR)",
}

build = {
  type = "make",
  build_target = "module",
  variables = variables,
  copy_directories = { "docs", "types" },
  install = { bin = { lutensor = "bin/lutensor" } },
}
