# A snapshot keeps the cluster and the model as a golden. `state` checks single values of it,
# and `same_as` checks that the model is as it was, here after a restart.
name: a restart loses nothing
scheduler: {model: first-fit}
agents:
  - {id: a1, cpus: 4, mem: 4GB}
steps:
  - submit: {name: web, instances: 2, cpus: 1, mem: 512}
  - advance: 10s
  - snapshot: settled
  - expect:
      state:
        tasks.length: 2
        tasks.web-1: {state: running, agent: a1}
        model.jobs.web.pending: 0
  - restart
  - advance: 10s
  - expect: {same_as: settled}
