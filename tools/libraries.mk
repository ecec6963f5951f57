# Finds the libraries. For each NAME below, in this order:
#
#   1. NAME_INCDIR and NAME_LIBDIR, or NAME_DIR/include and NAME_DIR/lib. luarocks sets these too.
#   2. pkg-config, under NAME_PC.
#   3. The compiler's own folders.
#
# NAME_LIB is what to link, without its -l.

LIBRARIES := OPENBLAS SLEEF ZLIB ZIP JANSSON EDIT

OPENBLAS_LIB ?= openblas
OPENBLAS_PC = $(OPENBLAS_LIB)
SLEEF_LIB ?= sleef
SLEEF_PC = sleef
ZLIB_LIB ?= z
ZLIB_PC = zlib
ZIP_LIB ?= zip
ZIP_PC = libzip
JANSSON_LIB ?= jansson
JANSSON_PC = jansson
EDIT_LIB ?= edit
EDIT_PC = libedit

# Naming a folder that the compiler searches anyway would put it ahead of the user's own.
MULTIARCH := $(shell $(CC) -print-multiarch 2>/dev/null)
STANDARD_FOLDERS := $(foreach top,/usr/ /,$(addprefix $(top),include lib lib64 lib/$(MULTIARCH)))
unusual = $(filter-out $(STANDARD_FOLDERS),$(abspath $(1)))

incdir_of = $(call unusual,$(or $($(1)_INCDIR),$(addsuffix /include,$($(1)_DIR))))
libdir_of = $(call unusual,$(or $($(1)_LIBDIR),$(addsuffix /lib,$($(1)_DIR))))
from_pkg_config = $(shell $(PKG_CONFIG) --silence-errors $(2) $($(1)_PC))

# Some systems keep a library's headers in a folder of its name, as in include/openblas.
include_flags = $(addprefix -I,$(1) $(wildcard $(1)/$(2)))
link_flags = -L$(1) -Wl,-rpath,$(1) -l$(2)

# $(call cflags_of,NAME...) and $(call libs_of,NAME...)
cflags_of = $(foreach name,$(1),$(if $(call incdir_of,$(name)), \
  $(call include_flags,$(call incdir_of,$(name)),$($(name)_LIB)), \
  $(or $(call from_pkg_config,$(name),--cflags),$(addprefix -I,$(wildcard /usr/include/$($(name)_LIB)/)))))
libs_of = $(strip $(foreach name,$(1),$(if $(call libdir_of,$(name)), \
  $(call link_flags,$(call libdir_of,$(name)),$($(name)_LIB)), \
  $(or $(call from_pkg_config,$(name),--libs),-l$($(name)_LIB)))))

# A line of shell. With a mistyped folder, the linker would quietly take the system's library.
check_folder = $(if $(call libdir_of,$(1)),$(if $(wildcard $(call libdir_of,$(1))/lib$($(1)_LIB).*),, \
  echo "$(call libdir_of,$(1)) has no lib$($(1)_LIB); check $(1)_DIR and $(1)_LIBDIR" >&2; exit 1;))

ifeq ($(origin LIBRARY_CFLAGS),undefined)
LIBRARY_CFLAGS := $(strip $(call cflags_of,$(LIBRARIES)))
endif
LIBRARY_LIBS ?= $(call libs_of,SLEEF ZLIB ZIP JANSSON)

# For tools/install-packages.
export HEADER_FLAGS := $(LIBRARY_CFLAGS)
