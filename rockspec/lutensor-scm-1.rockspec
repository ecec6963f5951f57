rockspec_format = "3.0"
package = "lutensor"
version = "scm-1"

-- `luarocks make` fetches nothing. `make rockspec` writes a copy with the checkout's full URL.
source = { url = "git+file://." }

description = {
  summary = "Tensors, ragged batches, frames, encoders and gradients for Lua",
  detailed = [[
    A tensor library with a C core on OpenBLAS. It reads and encodes tables, runs code that was
    written for one example on batches of different lengths, and finds its gradients.
  ]],
  license = "MIT",
}

dependencies = { "lua >= 5.1, < 5.5" }

-- No headers are named, because luarocks does not look where Debian keeps some of them.
external_dependencies = {
  OPENBLAS = { library = "openblas" },
  SLEEF = { library = "sleef" },
  ISAL = { library = "isal" },
  ZIP = { library = "zip" },
  JANSSON = { library = "jansson" },
  UTF8PROC = { library = "utf8proc" },
  PCRE2 = { library = "pcre2-8" },
  XXHASH = { library = "xxhash" },
  GLIB = { library = "glib-2.0" },
  ARCHIVE = { library = "archive" },
  SIMDJSON = { library = "simdjson" },
  EDIT = { library = "edit" },
}

local variables = {
  BUILD = "build/rock",
  CFLAGS = "$(CFLAGS)",
  LIBFLAG = "$(LIBFLAG)",
  LUA_CFLAGS = "-I$(LUA_INCDIR)",
  OPENBLAS_INCDIR = "$(OPENBLAS_INCDIR)",
  OPENBLAS_LIBDIR = "$(OPENBLAS_LIBDIR)",
  SLEEF_INCDIR = "$(SLEEF_INCDIR)",
  SLEEF_LIBDIR = "$(SLEEF_LIBDIR)",
  ISAL_INCDIR = "$(ISAL_INCDIR)",
  ISAL_LIBDIR = "$(ISAL_LIBDIR)",
  ZIP_INCDIR = "$(ZIP_INCDIR)",
  ZIP_LIBDIR = "$(ZIP_LIBDIR)",
  JANSSON_INCDIR = "$(JANSSON_INCDIR)",
  JANSSON_LIBDIR = "$(JANSSON_LIBDIR)",
  UTF8PROC_INCDIR = "$(UTF8PROC_INCDIR)",
  UTF8PROC_LIBDIR = "$(UTF8PROC_LIBDIR)",
  PCRE2_INCDIR = "$(PCRE2_INCDIR)",
  PCRE2_LIBDIR = "$(PCRE2_LIBDIR)",
  XXHASH_INCDIR = "$(XXHASH_INCDIR)",
  XXHASH_LIBDIR = "$(XXHASH_LIBDIR)",
  GLIB_INCDIR = "$(GLIB_INCDIR)",
  GLIB_LIBDIR = "$(GLIB_LIBDIR)",
  ARCHIVE_INCDIR = "$(ARCHIVE_INCDIR)",
  ARCHIVE_LIBDIR = "$(ARCHIVE_LIBDIR)",
  SIMDJSON_INCDIR = "$(SIMDJSON_INCDIR)",
  SIMDJSON_LIBDIR = "$(SIMDJSON_LIBDIR)",
  EDIT_INCDIR = "$(EDIT_INCDIR)",
  EDIT_LIBDIR = "$(EDIT_LIBDIR)",
  INST_LIBDIR = "$(LIBDIR)",
  INST_LUADIR = "$(LUADIR)",
}

build = {
  type = "make",
  build_target = "module",
  variables = variables,
  copy_directories = { "docs", "include", "types" },
  install = { bin = { lutensor = "bin/lutensor" } },
}
