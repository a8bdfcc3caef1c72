# The smallest useful scenario: give a scheduler work, make it an offer, check what it launched.
name: a task is launched on the first offer that fits
scheduler: {model: first-fit}
steps:
  - submit: {name: web, cpus: 1, mem: 512, ports: 1}
  - offer:
      - {id: small, agent: s1, cpus: 0.5, mem: 4GB, ports: 31000-31009}
      - {id: large, agent: s2, cpus: 4, mem: 4GB, ports: [80, 31000-31009]}
  - expect:
      declined: {offer: small, reason: "*cpus*"}
      launched: {offer: large, tasks: [{name: "web-*", cpus: 1, mem: 512, ports: 1}]}
  - status: {task: "web-*", state: running}
  - expect:
      calls: {acknowledge: 1}
      tasks: {running: 1}
