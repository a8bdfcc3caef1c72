# The process is stopped and started again, and carries on from the state that it saved.
# `golden: true` pins every call that it makes, with its uuids numbered.
name: A restart keeps the framework's id and tasks
golden: true
scheduler:
  command: [python3, ../framework.py, "{master}", 6, "{tmp}/state.json"]
agents:
  - {id: "a{n}", count: 3, cpus: 4, mem: 8GB}
steps:
  - demand: {match: "web-*", instances: 6, cpus: 1, mem: 512}
  - expect: {tasks: {running: 6}}
  - restart: {down: 1h}
  - expect: {tasks: {running: 6}, calls: {subscribe: 1, accept: 0}}
