# make bench runs each tests/bench/bench_NAME.py, or with ONLY=NAME just one. A C file there is
# a helper program, built as $(BUILD)/bench/NAME. docs/performance.md has the method.

BENCH_SCRIPTS := $(wildcard tests/bench/bench_$(or $(ONLY),*).py)
BENCH_PROGRAMS := $(patsubst tests/%.c,$(BUILD)/%,$(wildcard tests/bench/*.c))

.PHONY: bench

bench: all $(BENCH_PROGRAMS)
	@for script in $(sort $(BENCH_SCRIPTS)); do \
	    OFFERLAB=$(abspath $(PROGRAM)) python3 -B $$script || exit 1; done

$(BENCH_PROGRAMS): $(BUILD)/bench/%: $(BUILD)/obj/tests/bench/%.o $(CORE)
	$(Q)mkdir -p $(@D)
	$(Q)$(LINK) -o $@ $^ $(PACKAGE_LIBS)
