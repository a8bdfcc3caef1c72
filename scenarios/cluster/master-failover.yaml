# A new master knows only what its agents tell it. The scheduler subscribes again under its id and
# reconciles; its tasks never stop.
scheduler: {model: first-fit}
agents:
  - {id: "a{n}", count: 2, cpus: 1, mem: 1GB}
steps:
  - submit: {name: web, instances: 2, cpus: 1, mem: 512}
  - expect: {tasks: {running: 2}}
  - fail_over_master
  - advance: 1m
  - expect:
      calls: {subscribe: 1, reconcile: ">= 1", accept: 0}
      tasks: {running: 2}
