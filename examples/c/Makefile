# make test builds the tests against an installed offerlab and runs them.

PKG_CONFIG ?= pkg-config
CFLAGS ?= -g -Wall -Wextra

test: test_keeper
	./test_keeper

test_keeper: test_keeper.c keeper.c keeper.h
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ test_keeper.c keeper.c \
	    $$($(PKG_CONFIG) --cflags --libs offerlab) \
	    -Wl,-rpath,$$($(PKG_CONFIG) --variable=libdir offerlab)

clean:
	rm -f test_keeper

.PHONY: test clean
