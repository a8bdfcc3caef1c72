# Frameworks share a cluster by dominant resource: the next agent goes to whichever holds the
# smaller share of what it holds most of. Here that is cpus for one and memory for the other.
schedulers:
  crunch: {model: first-fit}
  cache: {model: first-fit}
agents:
  - {id: first, cpus: 4, mem: 8GB}
steps:
  - {submit: {name: crunch, instances: 9, cpus: 4, mem: 1GB}, scheduler: crunch}
  - {submit: {name: cache, instances: 9, cpus: 1, mem: 8GB}, scheduler: cache}
  - add_agent: {id: "a{n}", count: 3, cpus: 4, mem: 8GB}
  - advance: 5s
  - expect: {tasks: {running: 2, match: "crunch-*"}}
  - expect: {tasks: {running: 2, match: "cache-*"}}
  - snapshot: shared
