# libofferlab, static and shared. Both show only the names in src/api/exports.map.

SOVERSION := 0
SONAME := libofferlab.so.$(SOVERSION)
SHARED_LIBRARY := $(BUILD)/libofferlab.so.$(VERSION)
STATIC_LIBRARY := $(BUILD)/libofferlab.a
EXPORTS := src/api/exports.map
# The rest of the library is whatever these need from the core.
LIBRARY_ROOTS := $(call objects,$(wildcard src/api/*.c)) $(MESSAGE_SOURCES:.c=.o)
OBJCOPY ?= objcopy

all: $(SHARED_LIBRARY) $(STATIC_LIBRARY)

$(SHARED_LIBRARY): $(LIBRARY_ROOTS) $(CORE) $(EXPORTS)
	$(call say,LINK,$@)
	$(Q)$(LINK) -shared -o $@ $(LIBRARY_ROOTS) $(CORE) -Wl,-soname,$(SONAME) \
	    -Wl,--version-script=$(EXPORTS) -Wl,--as-needed $(PACKAGE_LIBS)
	$(Q)ln -sf $(@F) $(BUILD)/$(SONAME) && ln -sf $(SONAME) $(BUILD)/libofferlab.so

# Joined into one object first, so that its inner names can be made local.
$(STATIC_LIBRARY): $(LIBRARY_ROOTS) $(CORE) $(EXPORTS)
	$(call say,AR,$@)
	$(Q)$(CC) $(filter -flto% -m%,$(CFLAGS)) -r -nostdlib -o $(BUILD)/offerlab.o $(LIBRARY_ROOTS) $(CORE)
	$(Q)sed -n 's/^ *\([a-z][a-z0-9_*]*\);$$/\1/p' $(EXPORTS) >$(BUILD)/exports.txt
	$(Q)$(OBJCOPY) --wildcard --keep-global-symbols=$(BUILD)/exports.txt $(BUILD)/offerlab.o
	$(Q)rm -f $@ && $(AR) qcs $@ $(BUILD)/offerlab.o

$(BUILD)/tests/api/test_exports.run: $(SHARED_LIBRARY) $(STATIC_LIBRARY)

# The tests of examples/c, and the first in docs/library.md, run with ours against the shared library.
.PHONY: test-example test-library-page
EXAMPLE_LIBS = -Wl,-rpath,'$$ORIGIN' $(shell $(PKG_CONFIG) --libs libprotobuf-c cmocka 2>/dev/null) -lm
ifeq ($(filter-out api,$(ONLY)),)
test: test-example test-library-page
endif

test-example: $(BUILD)/test_keeper
	@cd examples/c && $(abspath $<) >$(abspath $<).log 2>&1 || { cat $(abspath $<).log; exit 1; }
	@echo "$$(grep -a PASSED $<.log) $<"

$(BUILD)/test_keeper: $(call objects,$(wildcard examples/c/*.c)) $(SHARED_LIBRARY)
	$(Q)$(LINK) -o $@ $^ $(EXAMPLE_LIBS)

test-library-page: $(BUILD)/test_library_page
	@$< >$<.log 2>&1 || { cat $<.log; exit 1; }
	@echo "$$(grep -a PASSED $<.log) $<"

$(BUILD)/test_library_page: docs/library.md $(SHARED_LIBRARY)
	$(Q)awk '/^```/ && on { exit } on; /^```c$$/ { on = 1 }' $< >$@.c
	$(Q)$(LINK) $(ALL_CPPFLAGS) -o $@ $@.c $(SHARED_LIBRARY) $(EXAMPLE_LIBS)
