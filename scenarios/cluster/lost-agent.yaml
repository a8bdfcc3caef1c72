# With `agents`, the cluster is simulated: it makes its own offers, and tasks move by themselves.
# When an agent dies, its tasks are reported lost and the scheduler replaces them elsewhere.
scheduler: {model: first-fit}
agents:
  - {id: "a{n}", count: 3, cpus: 4, mem: 8GB, ports: 31000-32000, attributes: {rack: "r{n}"}}
steps:
  - submit: {name: web, instances: 6, cpus: 1, mem: 512, ports: 1}
  - advance: 10s
  - expect: {tasks: {running: 6}}
  - lose_agent: a1
  - advance: 5m
  - expect: {tasks: {running: 6}}
