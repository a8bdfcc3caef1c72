# A partitioned agent comes back with tasks that have been replaced meanwhile.
name: Copies that return from a partition are killed
scheduler:
  command: [python3, ../framework.py, "{master}", 6, "{tmp}/state.json"]
agents:
  - {id: "a{n}", count: 3, cpus: 4, mem: 8GB}
steps:
  - demand: {match: "web-*", instances: 6, cpus: 1, mem: 512}
  - expect: {tasks: {running: 6}}
  - partition_agent: a1
  - advance: 2m
  - restore_agent: a1
  - advance: 1m
  - expect: {tasks: {running: 6, killed: 4}}
