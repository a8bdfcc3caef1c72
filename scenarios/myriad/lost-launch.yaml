# Found by `offerlab explore`. A launch goes down with the old master. Myriad reconciles only the
# tasks that have had a status, so this one stays staging for ever.
name: Myriad never asks about a launch that was lost
scheduler: {model: myriad}
rules: {meets-demand: advice, quiet-when-idle: off}
agents:
  - {id: "a{n}", count: 2, cpus: 4, mem: 8GB, ports: 31000-31009}
steps:
  - submit: {profile: small}
  - drop: {call: accept}
  - advance: 5s
  - fail_over_master
  - advance: 20m
  - expect: {calls: {accept: 1, reconcile: 0}, tasks: {running: 0}}
