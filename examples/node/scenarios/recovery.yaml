# npm's mesos-framework, unpatched. `make interop-clients` installs it.
name: A mesos-framework framework replaces a failed task
scheduler: {command: [node, ../framework.js, "{master}", "{tmp}"]}
rules:
  quiet-when-idle: off # The library cannot suppress, and always declines for the default 5 s.
agents:
  - {id: "a{n}", count: 3, cpus: 2, mem: 4GB, ports: 31000-31009}
steps:
  - demand: {match: "api-*", instances: 3, cpus: 0.5, mem: 256, ports: 1}
  - expect: {tasks: {running: 3}}
  - status: {task: api-1, state: failed}
  - advance: 1m
  - expect: {tasks: {running: 3, failed: 1}}
