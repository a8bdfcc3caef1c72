# Scheduled maintenance is only a warning: frameworks with work on the agent get an inverse offer.
# Nothing stops until the machine is taken down.
scheduler: {model: first-fit}
agents:
  - {id: "a{n}", count: 2, cpus: 2, mem: 2GB}
steps:
  - submit: {name: web, cpus: 1, mem: 512}
  - maintenance: {agent: a1, start: 1h, duration: 30m}
  - maintenance: {agent: a1, cancel: true}
  - maintenance: {agent: a1, start: 10m, duration: 30m}
  - advance: 15m
  - expect: {tasks: {running: 1, agent: a1}}
  - snapshot: overdue
  - maintenance: {agent: a1, down: true}
  - expect: {tasks: {running: 1, agent: a2}}
