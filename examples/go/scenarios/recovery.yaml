# mesos-go, unpatched and speaking protobuf. `make interop-clients` builds ../framework.
name: A mesos-go framework survives a failed task, a failover and a lost agent
scheduler: {command: [../framework]}
agents:
  - {id: "a{n}", count: 3, cpus: 2, mem: 4GB}
steps:
  - demand: {match: "worker-*", instances: 3, cpus: 1, mem: 256}
  - expect: {tasks: {running: 3}}
  - status: {task: worker-3, state: failed}
  - expect: {tasks: {running: 3, failed: 1}}
  - fail_over_master
  - advance: 1m
  - lose_agent: a1
  - advance: 5m
  - expect: {tasks: {running: 3}}
