# `tasks` says how simulated tasks behave. Here four jobs queue for two cpus, until a new agent
# shortens the wait.
scheduler: {model: first-fit}
agents:
  - {id: a1, cpus: 2, mem: 2GB}
tasks:
  - {match: "batch-*", start: 2s, run: 30s, end: finished}
steps:
  - submit: {name: batch, instances: 4, cpus: 1, mem: 512}
  - advance: 10s
  - expect: {tasks: {running: 2}}
  - add_agent: {id: a2, cpus: 1, mem: 1GB}
  - expect: {tasks: {running: 2, staging: 1}}
  - advance: 1m
  - expect: {tasks: {finished: 4}}
