# make interop-clients  runs the example frameworks, on their real client libraries
# make steadiness       runs each of their scenarios TIMES times while every core is kept busy

TIMES ?= 50
EXAMPLE_SCENARIOS := $(addsuffix /scenarios,examples/python examples/go examples/node)

.PHONY: test-interop interop-clients example-clients steadiness

test-interop: interop-clients

example-clients:
	$(Q)make/setup.sh clients node
	$(Q)cd examples/go && GO111MODULE=off GOPATH=/usr/share/gocode go build -o framework .
	$(Q)cd examples/node && { test -d node_modules/mesos-framework || \
	    npm ci --ignore-scripts --no-audit --no-fund --loglevel=error; }

interop-clients: $(PROGRAM) example-clients
	$(PROGRAM) run $(EXAMPLE_SCENARIOS)

steadiness: $(PROGRAM) example-clients
	$(Q)make/steadiness.sh $(TIMES) $(PROGRAM) run $(EXAMPLE_SCENARIOS)
