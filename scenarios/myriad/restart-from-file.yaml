# The scheduler starts from a file in the format of August 2015, with one node manager active and
# one pending. This cluster has never heard of the active one, so both are launched, and the state
# is then stored as release 0.4 does.
name: Myriad restarts from an old file
scheduler: {model: myriad}
rules: {quiet-when-idle: off} # Myriad never suppresses.
agents: []
steps:
  - restart: {from: august.myriad-2015}
  - add_agent: {id: "a{n}", count: 2, cpus: 8, mem: 16GB, ports: 31000-31009}
  - advance: 2s
  - expect: {tasks: {running: 2}}
  - snapshot: {name: upgraded, format: myriad-0.4}
