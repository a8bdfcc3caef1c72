# make lint checks layout, includes and clang-tidy's findings; make format mends the layout.
# FILES='src/master/*' narrows either.

FILES ?= $(shell find src include tests $(wildcard examples) -name node_modules -prune -o -name '*.[ch]' -print)
LINTED := $(sort $(filter %.c %.h,$(wildcard $(FILES))))
TIDIED := $(addprefix tidy/,$(filter %.c,$(LINTED)))

.PHONY: lint format $(TIDIED)

lint: $(TIDIED)
	$(Q)clang-format --dry-run --Werror $(LINTED)
	$(Q)make/check-includes.sh

$(TIDIED): tidy/%: $(MESSAGE_HEADERS)
	$(call say,TIDY,$*)
	$(Q)found=$$(clang-tidy --quiet $* -- -std=c11 $(ALL_CPPFLAGS) -Itests $(JNI_CPPFLAGS) 2>&1) || \
	    { echo "$$found"; exit 1; }

format:
	$(Q)clang-format -i $(LINTED)
