# The specs, benchmarks, fuzzers and linters. Each target first installs the packages that it needs.
# docs/testing.md says what they cover.

.PHONY: test test-luas test-blas test-install test-aarch64 test-interop test-sanitize test-nginx test-spark \
  bench sweep fuzz lint format

test:
	@tools/install-packages build test
	@$(MAKE) all
	@$(BUILD)/lutensor spec/run.lua

# The kernels never see Lua, so one instruction set is enough here.
LUAS := lua5.1 lua5.4 luajit
test-luas:
	@tools/install-packages build test $(LUAS)
	@for lua in $(LUAS); do \
	  $(MAKE) all LUA=$$lua BUILD=$(BUILD)/$$lua ISAS=baseline OPTIMISE=-O1 || exit; done
	@$(BUILD)/$(firstword $(LUAS))/lutensor spec/run.lua $(LUAS:%=$(BUILD)/%/lutensor)

test-blas:
	@tools/install-packages build test blas
	@$(MAKE) all $(BUILD)/neighbour.so
	@MAKE="$(MAKE)" spec/system/blas/run $(BUILD) $(MULTIARCH)

$(BUILD)/neighbour.so: spec/system/blas/neighbour.c $(BUILD)/flags
	@$(CC) $(PROJECT_CFLAGS) $(CFLAGS) -fvisibility=default $(LIBFLAG) -o $@ $< $(call libs_of,OPENBLAS)

test-install:
	@tools/install-packages build rock
	@spec/system/install/run

test-aarch64:
	@tools/install-packages aarch64
	@MAKE="$(MAKE)" spec/system/aarch64/run $(BUILD)/aarch64

RACE = env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE PYTHONPATH=spec/bench \
  "$$(tools/conda-tools peers)/python" -B

bench:
	@tools/install-packages build
	@$(MAKE) all
	@$(RACE) spec/bench/run.py $(BUILD)/lutensor $(BENCH)

sweep:
	@tools/install-packages build
	@$(MAKE) all
	@$(RACE) spec/bench/sweep/run.py $(BUILD)/lutensor $(SWEEP)

test-interop:
	@tools/install-packages build
	@tools/conda-tools duckdb >/dev/null
	@$(MAKE) all
	@"$$(tools/conda-tools peers)/python" -B spec/system/interop/run.py $(BUILD) \
	  "$$(pkg-config --variable=libdir luajit)/libluajit-5.1.so"

# The sanitizers get the baseline kernels, which have the same source as the others.
SANITIZED = ISAS=baseline OPTIMISE=-O1 CFLAGS="-g1 -fno-sanitize-recover=all -fsanitize=$(1)" \
  LDFLAGS=-fsanitize=$(1) BUILD=$(BUILD)/$(2)
ADDRESS := address,undefined,float-cast-overflow

test-sanitize:
	@tools/install-packages build test sanitize
	@$(MAKE) all $(call SANITIZED,$(ADDRESS),asan)
	@$(MAKE) module $(BUILD)/tsan/states LUA=lua5.4 $(call SANITIZED,thread,tsan)
	@CC="$(CC)" spec/robustness/sanitize/run $(BUILD)

$(BUILD)/states: spec/robustness/sanitize/states.c $(BUILD)/flags
	@$(CC) $(PROJECT_CFLAGS) $(CFLAGS) -o $@ $< $$(pkg-config --libs $(LUA))

test-nginx test-spark: test-%:
	@tools/install-packages build $*
	@$(MAKE) all
	@spec/system/$*/run $(BUILD)

FUZZ_SECONDS ?= 600
FUZZ_TARGETS ?= csv jsonl npy npz safetensors t7 encoder einsum

# On Lua 5.4, whose heap ASan can see.
fuzz:
	@tools/install-packages build fuzz
	@$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CXX=clang++ LUA=lua5.4 ISAS=baseline OPTIMISE=-O1 \
	  CFLAGS='-g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all' $(BUILD)/fuzz/fuzzer
	@spec/robustness/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)

$(BUILD)/fuzzer: spec/robustness/fuzz/driver.c $(filter-out %/base/pages.o,$(OBJECTS)) \
  | $(filter %openblas.so %archive.so %json.so %zones.so,$(SIBLINGS))
	@echo "LD $@"
	@cp $| $(@D)
	@$(CC) $(PROJECT_CFLAGS) $(CFLAGS) $(OPTIMISE) -fvisibility=default -o $@ $^ $(LIBRARY_LIBS) \
	  $$(pkg-config --libs $(LUA)) -lm -ldl -fsanitize-link-c++-runtime

C_FILES = $(sort $(shell find src include spec examples -name '*.[ch]' -o -name '*.cc'))
LUA_FILES = bin/lutensor lua spec examples $(wildcard tools/*.lua tools/*/*.lua)
LINTERS = PATH="$$PATH:$$(tools/conda-tools linters)"

lint:
	@tools/install-packages build lint
	@echo clang-format
	@clang-format --dry-run --Werror $(C_FILES)
	$(LINTERS) stylua --check $(LUA_FILES)
	luacheck --quiet $(LUA_FILES)
	$(LINTERS) lua-language-server --check lua --checklevel Warning \
	  --configpath "$(CURDIR)/.luarc.json" --logpath $(BUILD)/lint --metapath $(BUILD)/lint/meta
	@$(MAKE) $(addprefix tidy/,$(filter %.c %.cc,$(C_FILES)))

tidy/%.cc:
	@clang-tidy --quiet $*.cc -- $(PROJECT_CXXFLAGS) -fno-caret-diagnostics

tidy/%:
	@clang-tidy --quiet $* -- $(PROJECT_CFLAGS) -DLT_ISA=baseline $(LOOP_LIST) -fno-caret-diagnostics

format:
	@clang-format -i $(C_FILES)
	$(LINTERS) stylua $(LUA_FILES)
