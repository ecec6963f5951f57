# Finds the libraries. For each NAME below, in this order:
#
#   1. NAME_INCDIR and NAME_LIBDIR, or NAME_DIR/include and NAME_DIR/lib. luarocks sets these too.
#   2. pkg-config, under NAME_PC.
#   3. The compiler's own folders.
#
# NAME_LIB is what to link, without its -l.

LIBRARIES := OPENBLAS SLEEF ISAL ZIP JANSSON UTF8PROC PCRE2 XXHASH GLIB DRAGONBOX FAST_FLOAT \
  POCKETFFT ARCHIVE SIMDJSON EDIT

OPENBLAS_LIB ?= openblas
OPENBLAS_PC = $(OPENBLAS_LIB)
SLEEF_LIB ?= sleef
SLEEF_PC = sleef
ISAL_LIB ?= isal
ISAL_PC = libisal
ZIP_LIB ?= zip
ZIP_PC = libzip
JANSSON_LIB ?= jansson
JANSSON_PC = jansson
UTF8PROC_LIB ?= utf8proc
UTF8PROC_PC = libutf8proc
PCRE2_LIB ?= pcre2-8
PCRE2_PC = libpcre2-8
XXHASH_LIB ?= xxhash
XXHASH_PC = libxxhash
GLIB_LIB ?= glib-2.0
GLIB_PC = glib-2.0
# Only its header is used, which it installs in a folder with its version.
DRAGONBOX_LIB ?= dragonbox
DRAGONBOX_PC = dragonbox
DRAGONBOX_INCDIR ?= $(lastword $(wildcard $(or $(DRAGONBOX_DIR),/usr)/include/dragonbox-*))
# This too is only a header.
FAST_FLOAT_LIB ?= fast_float
FAST_FLOAT_PC = fast_float
# So is this. Debian has it only among the headers of another library.
POCKETFFT_LIB ?= pocketfft
POCKETFFT_PC = pocketfft
POCKETFFT_INCDIR ?= $(if $(POCKETFFT_DIR),,$(wildcard /usr/include/gemmi/third_party))
ARCHIVE_LIB ?= archive
ARCHIVE_PC = libarchive
SIMDJSON_LIB ?= simdjson
SIMDJSON_PC = simdjson
EDIT_LIB ?= edit
EDIT_PC = libedit

# Naming a folder that the compiler searches anyway would put it ahead of the user's own.
MULTIARCH := $(shell $(CC) -print-multiarch 2>/dev/null)
STANDARD_FOLDERS := $(foreach top,/usr/ /,$(addprefix $(top),include lib lib64 lib/$(MULTIARCH)))
unusual = $(filter-out $(STANDARD_FOLDERS),$(abspath $(1)))

# The folders that the user named for a library, if any.
incdir_of = $(call unusual,$(or $($(1)_INCDIR),$(addsuffix /include,$($(1)_DIR))))
libdir_of = $(call unusual,$(or $($(1)_LIBDIR),$(addsuffix /lib,$($(1)_DIR))))
from_pkg_config = $(shell $(PKG_CONFIG) --silence-errors $(2) $($(1)_PC))

# Some systems keep a library's headers in a folder of its name, as in include/openblas.
# GLib has one more header among the libraries.
include_flags = $(addprefix -I,$(1) $(wildcard $(1)/$(2) $(1)/../lib/$(2)/include))
link_flags = -L$(1) -Wl,-rpath,$(1) -l$(2)

# The flags for one library, by each of the three ways. A way that finds nothing gives nothing.
named_cflags = $(if $(call incdir_of,$(1)),$(call include_flags,$(call incdir_of,$(1)),$($(1)_LIB)))
named_libs = $(if $(call libdir_of,$(1)),$(call link_flags,$(call libdir_of,$(1)),$($(1)_LIB)))
packaged_cflags = $(call from_pkg_config,$(1),--cflags)
packaged_libs = $(call from_pkg_config,$(1),--libs)
default_cflags = $(addprefix -I,$(wildcard /usr/include/$($(1)_LIB)/ \
  $(STANDARD_FOLDERS:%=%/$($(1)_LIB)/include)))
default_libs = -l$($(1)_LIB)

# $(call first_found,NAME,cflags) and $(call first_found,NAME,libs)
first_found = $(or $(call named_$(2),$(1)),$(call packaged_$(2),$(1)),$(call default_$(2),$(1)))

# $(call cflags_of,NAME...) and $(call libs_of,NAME...)
cflags_of = $(foreach name,$(1),$(call first_found,$(name),cflags))
libs_of = $(strip $(foreach name,$(1),$(call first_found,$(name),libs)))

# A line of shell. With a mistyped folder, the linker would quietly take the system's library.
check_folder = $(if $(call libdir_of,$(1)),$(if $(wildcard $(call libdir_of,$(1))/lib$($(1)_LIB).*),, \
  echo "$(call libdir_of,$(1)) has no lib$($(1)_LIB); check $(1)_DIR and $(1)_LIBDIR" >&2; exit 1;))

ifeq ($(origin LIBRARY_CFLAGS),undefined)
LIBRARY_CFLAGS := $(strip $(call cflags_of,$(LIBRARIES)))
endif
LIBRARY_LIBS ?= $(call libs_of,SLEEF ISAL ZIP JANSSON UTF8PROC PCRE2 XXHASH)

# For tools/install-packages.
export HEADER_FLAGS := $(LIBRARY_CFLAGS)
