# Any message can be lost, late or repeated. Each scenario here spoils one kind.
name: a lost acknowledgement holds up the next update until the retry
scheduler: {model: first-fit}
agents: [{id: a1, cpus: 2, mem: 2GB}]
steps:
  - drop: {call: ACKNOWLEDGE}
  - submit: {name: web, cpus: 1, mem: 512}
  - advance: 9s
  - expect: {tasks: {starting: 1}}
  - advance: 1s
  - expect: {tasks: {running: 1}}
---
name: a late accept finds its offer rescinded
scheduler: {model: first-fit}
agents: [{id: a1, cpus: 2, mem: 2GB}]
master: {offer_timeout: 5s}
steps:
  - delay: {call: ACCEPT, for: 8s}
  - submit: {name: web, cpus: 1, mem: 512}
  - advance: 1m
  - expect: {tasks: {running: 1}}
---
name: a repeated failure is replaced only once
scheduler: {model: first-fit}
agents: [{id: a1, cpus: 2, mem: 2GB}]
steps:
  - submit: {name: web, cpus: 1, mem: 512}
  - duplicate: update
  - status: {task: web-1, state: failed}
  - expect: {tasks: {running: 1, failed: 1}}
---
name: a mute stream is given up after five heartbeats
scheduler: {model: first-fit}
agents: [{id: a1, cpus: 2, mem: 2GB}]
steps:
  - submit: {name: web, cpus: 1, mem: 512}
  - expect: {tasks: {running: 1}}
  - silence: 10m
  - advance: 2m
  - expect: {calls: {subscribe: 1}}
