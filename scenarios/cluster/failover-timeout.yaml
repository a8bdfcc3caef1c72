# A framework's tasks outlive its connection for `failover_timeout`. Stay away longer, and the
# master kills them and bars the id: the scheduler has to start afresh.
scheduler:
  model: first-fit
  framework: {failover_timeout: 1h}
agents:
  - {id: a1, cpus: 1, mem: 1GB}
steps:
  - submit: {name: web, cpus: 1, mem: 512}
  - disconnect
  - restart: {down: 30m}
  - expect: {tasks: {running: 1, killed: 0}}
  - restart: {down: 2h}
  - advance: 10s
  - expect:
      tasks: {running: 1, killed: 1}
      state: {frameworks.f1.state: removed, frameworks.f2.state: connected}
