# Found by `offerlab explore`. Myriad relaunches a lost task under its old id, which the master
# refuses while the first agent is only unreachable. Myriad ignores the ERROR, so the task is left
# staging and the cluster without a node manager.
name: Myriad reuses the id of an unreachable task
scheduler: {model: myriad}
rules: {quiet-when-idle: off}
agents:
  - {id: a1, cpus: 4, mem: 8GB, ports: 31000-31009}
steps:
  - submit: {profile: small}
  - advance: 5s
  - add_agent: {id: a2, cpus: 4, mem: 8GB, ports: 31000-31009}
  - partition_agent: a1
  - advance: 90s
  - expect: {refused: {task: "nm.small.*"}, tasks: {running: 0}}
  - snapshot: {name: stuck, format: myriad-2015}
