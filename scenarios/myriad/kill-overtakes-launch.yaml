# Found by `offerlab explore`. A flex down reaches the master before the launch does. The answer,
# LOST, makes Myriad forget the task, which then starts and is never killed.
name: Myriad orphans a node manager
scheduler: {model: myriad}
rules: {no-extra-copies: advice, quiet-when-idle: off}
agents:
  - {id: a1, cpus: 4, mem: 8GB, ports: 31000-31009}
steps:
  - submit: {profile: small}
  - delay: {call: accept, for: 10s}
  - advance: 5s
  - cancel: {profile: small}
  - advance: 1m
  - expect: {calls: {kill: 1}, tasks: {running: 1}}
  - snapshot: {name: empty, format: myriad-0.4}
