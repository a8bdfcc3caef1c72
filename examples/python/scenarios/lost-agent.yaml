# An agent dies with four tasks on it. Five virtual minutes pass in a fraction of a second.
name: Tasks of a lost agent are replaced
scheduler:
  command: [python3, ../framework.py, "{master}", 6, "{tmp}/state.json"]
agents:
  - {id: "a{n}", count: 3, cpus: 4, mem: 8GB}
steps:
  - demand: {match: "web-*", instances: 6, cpus: 1, mem: 512}
  - expect: {tasks: {running: 6}}
  - lose_agent: a1
  - advance: 5m
  - expect: {tasks: {running: 6, lost: 4}}
