# `make` builds the module and build/lutensor. tools/checks.mk has the tests and the linters.

BUILD ?= build
LUA ?= luajit
LUA_CFLAGS ?= $(shell $(PKG_CONFIG) --silence-errors --cflags $(LUA))
CFLAGS ?= -g

# NODELETE: closing a Lua state must not unload the code that the pool's workers are running. macOS
# has no such flag, and keeps loaded any library with thread-local variables, as the core is.
ifeq ($(shell uname -s),Darwin)
# Homebrew keeps these libraries off pkg-config's path. $(shell) does not see exported variables.
KEGS := $(patsubst %,$(shell brew --prefix 2>/dev/null)/opt/%/lib/pkgconfig,openblas libarchive libedit)
export PKG_CONFIG_PATH := $(shell echo $(PKG_CONFIG_PATH) $(KEGS) | tr ' ' :)
PKG_CONFIG := PKG_CONFIG_PATH='$(PKG_CONFIG_PATH)' pkg-config
LIBFLAG ?= -bundle -undefined dynamic_lookup
SYSTEM_LIBS := -liconv
else
PKG_CONFIG := pkg-config
LIBFLAG ?= -shared
NODELETE := -Wl,-z,nodelete
SYSTEM_LIBS := -ldl
endif

include tools/libraries.mk

# The maths flags change no result: they only let loops with sqrt or a comparison be vectorised,
# and keep a * b + c the same on every instruction set.
PROJECT_CFLAGS = -std=c11 -D_GNU_SOURCE -Wall -Wextra -Isrc -Iinclude -fPIC -fvisibility=hidden -fno-plt -pthread \
  -fwrapv -fno-math-errno -fno-trapping-math -ffp-contract=off $(if $(filter avx2,$(ISAS)),,-DLT_BASELINE_ONLY) \
  $(patsubst -I%,-isystem %,$(LUA_CFLAGS) $(LIBRARY_CFLAGS))
PROJECT_CXXFLAGS = -std=c++17 -Wall -Wextra -Isrc -fPIC -fvisibility=hidden -pthread \
  $(patsubst -I%,-isystem %,$(LIBRARY_CFLAGS))

# A short loop that straddles 32 bytes is a tenth slower, so speed would depend on the order of linking.
# Arrays are passed by value, and on x86 gcc would copy them with an instruction that is slow to start.
OPTIMISE ?= -O3 -falign-loops=32 \
  $(shell $(CC) -mstringop-strategy=libcall -E - </dev/null >/dev/null 2>&1 && \
  echo -mstringop-strategy=libcall)
OPTIMISE := $(OPTIMISE)

ISAS := baseline $(if $(findstring x86_64,$(shell $(CC) -dumpmachine 2>/dev/null)),avx2 avx512)
ISA_FLAGS_avx2 := -mavx2 -mfma -mbmi2 -mf16c
ISA_FLAGS_avx512 := $(ISA_FLAGS_avx2) -mavx512f -mavx512bw -mavx512dq -mavx512vl

# gcc interleaves the independent vectors of a quick maths loop only if it is asked to. clang has no
# such flags, and needs none.
INTERLEAVE := $(shell $(CC) -Werror -fschedule-insns -fsched-pressure -E - </dev/null >/dev/null 2>&1 && \
  echo -fschedule-insns -fsched-pressure)
$(BUILD)/obj/avx2/map.o $(BUILD)/obj/avx512/map.o: FILE_FLAGS := $(INTERLEAVE)

LOOPS := $(wildcard src/kernel/loops/*.c)
SOURCES := $(filter-out $(LOOPS) src/compute/openblas/%,$(wildcard src/*/*.c src/*/*/*.c))
OBJECTS := $(foreach isa,$(ISAS),$(LOOPS:src/kernel/loops/%.c=$(BUILD)/obj/$(isa)/%.o)) \
  $(SOURCES:src/%.c=$(BUILD)/obj/%.o) $(patsubst src/%.cc,$(BUILD)/obj/%.o,$(wildcard src/frame/*/*.cc))
CORE := $(BUILD)/lib/lutensor/core.so
EDITOR_SOURCE := src/bind/host/editor/editor.c
OPENBLAS_SOURCE := src/compute/openblas/functions.c
ZONES_SOURCE := src/frame/time/database/rules.c
ARCHIVE_SOURCE := src/io/stream/archive/functions.c
FFT_SOURCE := src/compute/fft/transforms.cc
OWN_CXX_RUNTIME := $(if $(filter Linux,$(shell uname -s)),-static-libstdc++ -Xlinker --exclude-libs=ALL)
JSON_OBJECT := $(BUILD)/obj/io/jsonl/simdjson/parser.o
SIBLINGS := $(patsubst %,$(BUILD)/lib/lutensor/%.so,editor openblas zones archive json $(ISAS:%=fft_%))
MODULE := $(CORE) $(SIBLINGS)

MAKEFLAGS += --no-print-directory
ifeq ($(filter -j%,$(MAKEFLAGS))$(filter-out 0,$(MAKELEVEL)),)
MAKEFLAGS += -j$(shell getconf _NPROCESSORS_ONLN)
endif

.PHONY: all libraries module install rockspec rock demo docs clean
all: $(MODULE) $(BUILD)/lutensor
module: $(MODULE)

$(CORE): $(OBJECTS)
	@mkdir -p $(@D)
	@echo "LD $@"
	@$(CC) $(LIBFLAG) $(NODELETE) $(LDFLAGS) -o $@ $^ $(LIBRARY_LIBS) -pthread -lm $(SYSTEM_LIBS)

$(BUILD)/lib/lutensor/editor.so: $(EDITOR_SOURCE:src/%.c=$(BUILD)/obj/%.o)
	@mkdir -p $(@D)
	@echo "LD $@"
	@$(CC) $(LIBFLAG) $(LDFLAGS) -o $@ $^ $(call libs_of,EDIT)

$(BUILD)/lib/lutensor/openblas.so: $(OPENBLAS_SOURCE:src/%.c=$(BUILD)/obj/%.o)
	@mkdir -p $(@D)
	@echo "LD $@"
	@$(CC) $(LIBFLAG) $(LDFLAGS) -o $@ $^ $(call libs_of,OPENBLAS)

$(BUILD)/lib/lutensor/zones.so: $(ZONES_SOURCE:src/%.c=$(BUILD)/obj/%.o)
	@mkdir -p $(@D)
	@echo "LD $@"
	@$(CC) $(LIBFLAG) $(LDFLAGS) -pthread -o $@ $^ $(call libs_of,GLIB)

$(BUILD)/lib/lutensor/archive.so: $(ARCHIVE_SOURCE:src/%.c=$(BUILD)/obj/%.o)
	@mkdir -p $(@D)
	@echo "LD $@"
	@$(CC) $(LIBFLAG) $(LDFLAGS) -o $@ $^ $(call libs_of,ARCHIVE)

$(BUILD)/lib/lutensor/json.so: $(JSON_OBJECT)
	@mkdir -p $(@D)
	@echo "LD $@"
	@$(CXX) $(LIBFLAG) $(LDFLAGS) -o $@ $^ $(call libs_of,SIMDJSON)

# Each has its own copy of the C++ runtime, since the system's would keep DuckDB from loading a newer one.
# As C++17, pocketfft would give aligned_alloc sizes that some allocators refuse.
$(BUILD)/lib/lutensor/fft_%.so: $(FFT_SOURCE) $(FFT_SOURCE:.cc=.h) $(BUILD)/flags
	@mkdir -p $(@D)
	@echo "CXX $@"
	@$(CXX) $(PROJECT_CXXFLAGS) -std=c++14 $(CFLAGS) $(OPTIMISE) $(ISA_FLAGS_$*) -ffp-contract=off \
	  $(LIBFLAG) $(LDFLAGS) $(OWN_CXX_RUNTIME) -o $@ $<

define compile
@mkdir -p $(@D)
@echo "CC $@"
@$(CC) $(PROJECT_CFLAGS) $(CFLAGS) $(OPTIMISE) $(1) -MMD -MP -c -o $@ $<
endef

# A missing library is reported by its package's name, before the compiler trips over it.
libraries:
	@$(foreach library,$(LIBRARIES),$(call check_folder,$(library)))
	@tools/install-packages --check libraries \
	  $(if $(filter file,$(origin LUA_CFLAGS)),$(filter luajit lua5.%,$(LUA)))

# Objects that were built for another Lua, or with other flags, are out of date.
$(BUILD)/flags: libraries
	@mkdir -p $(@D)
	@flags='$(CC) $(PROJECT_CFLAGS) $(CFLAGS) $(OPTIMISE) $(call libs_of,$(LIBRARIES))'; \
	  [ "$$flags" = "$$(cat $@ 2>/dev/null)" ] || echo "$$flags" > $@

$(BUILD)/obj/%.o: src/%.c $(BUILD)/flags
	$(call compile)

# C++ in the core must not need its runtime, which would slow every start.
$(BUILD)/obj/%.o: src/%.cc $(BUILD)/flags
	@mkdir -p $(@D)
	@echo "CXX $@"
	@$(CXX) $(PROJECT_CXXFLAGS) $(CFLAGS) $(OPTIMISE) -DNDEBUG -fno-exceptions -fno-rtti -MMD -MP -c -o $@ $<

# kernel.c installs the loops of every file.
LOOP_LIST := '-DLT_LOOP_FILES(X,isa)=$(patsubst src/kernel/loops/%.c,X(%,isa),$(LOOPS))'
$(BUILD)/obj/kernel/kernel.o: src/kernel/kernel.c src/kernel/loops $(BUILD)/flags
	$(call compile,$(LOOP_LIST))

define isa_rule
$(BUILD)/obj/$(1)/%.o: src/kernel/loops/%.c $(BUILD)/flags
	$$(call compile,-DLT_ISA=$(1) $(ISA_FLAGS_$(1)) $$(FILE_FLAGS))
endef
$(foreach isa,$(ISAS),$(eval $(call isa_rule,$(isa))))

# The checkout's command is the installed one, after a line that finds the checkout's modules.
$(BUILD)/lutensor: bin/lutensor tools/checkout_paths.lua Makefile
	@mkdir -p $(@D)
	@{ echo '#!/usr/bin/env $(LUA)'; cat tools/checkout_paths.lua; sed 1d $<; } > $@
	@ln -sfn "$$(realpath --relative-to=$(BUILD) lua 2>/dev/null || echo "$(CURDIR)/lua")" $(BUILD)/lua
	@chmod +x $@

# luarocks calls this, with the folders of the tree that it installs into.
install: $(MODULE)
	$(if $(and $(INST_LIBDIR),$(INST_LUADIR)),,$(error install with luarocks; see docs/installing.md))
	install -d "$(INST_LIBDIR)/lutensor" "$(INST_LUADIR)"
	install -m 755 $(MODULE) "$(INST_LIBDIR)/lutensor"
	cp -R lua/lutensor "$(INST_LUADIR)"

# The last commit, as rockspecs that name this checkout by its git URL, and as source rocks.
ROCKSPECS := $(notdir $(wildcard rockspec/*.rockspec))
rockspec:
	@mkdir -p $(BUILD)
	@for name in $(ROCKSPECS); do \
	  sed 's|^source = .*|source = { url = "git+file://$(CURDIR)" }|' rockspec/$$name > $(BUILD)/$$name; done

rock: rockspec
	@cd $(BUILD) && for name in $(ROCKSPECS); do luarocks pack $$name || exit; done

# The packages come first, in a make of their own, because the compiler's flags depend on them.
demo:
	@tools/install-packages build
	@$(MAKE) all
	@$(BUILD)/lutensor examples/synthetic_csv.lua $(BUILD)/synthetic.csv
	@$(BUILD)/lutensor examples/preprocess.lua $(BUILD)/synthetic.csv $(BUILD)/synthetic.npy
	@$(BUILD)/lutensor examples/batches.lua

# The reference and the definitions for editors are written from the help.
docs: all
	@rm -rf docs/reference && mkdir -p docs/reference types
	@$(BUILD)/lutensor tools/reference.lua .

clean:
	rm -rf $(BUILD)

include tools/checks.mk
-include $(OBJECTS:.o=.d) $(JSON_OBJECT:.o=.d) \
  $(patsubst src/%.c,$(BUILD)/obj/%.d,$(EDITOR_SOURCE) $(OPENBLAS_SOURCE) $(ZONES_SOURCE) $(ARCHIVE_SOURCE))
