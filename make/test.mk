# Each tests/PART/test_NAME.c is a cmocka program; the folder's other C files are linked into it.

TEST_SOURCES := $(wildcard tests/$(or $(ONLY),*)/test_*.c)
TEST_PROGRAMS := $(TEST_SOURCES:%.c=$(BUILD)/%)
HARNESS := $(BUILD)/harness.a
test_fixtures = $(filter-out tests/$(1)test_%,$(wildcard tests/$(1)*.c))

.PHONY: test $(TEST_PROGRAMS:=.run)

test: $(TEST_PROGRAMS:=.run)

# Output is held back until a program ends, so that parallel runs stay readable.
$(TEST_PROGRAMS:=.run): %.run: % $(PROGRAM)
	@OFFERLAB=$(abspath $(PROGRAM)) $< >$<.log 2>&1 || { cat $<.log; echo "FAILED: $<"; exit 1; }
	@echo "$$(grep -a PASSED $<.log) $<"

$(BUILD)/obj/tests/%.o: private ALL_CPPFLAGS += -Itests

$(HARNESS): $(call objects,$(wildcard tests/harness/*.c))
	$(Q)rm -f $@ && $(AR) qcs $@ $^

.SECONDEXPANSION:
$(TEST_PROGRAMS): $(BUILD)/tests/%: $(BUILD)/obj/tests/%.o \
        $$(call objects,$$(call test_fixtures,$$(dir $$*))) $(HARNESS) $(CORE)
	$(Q)mkdir -p $(@D)
	$(Q)$(LINK) -o $@ $^ $(PACKAGE_LIBS) $(shell $(PKG_CONFIG) --libs cmocka 2>/dev/null)
