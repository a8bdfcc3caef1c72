# With `agents` the cluster is simulated: offers come by themselves and tasks start.
# `repeat` performs its steps several times, here to fail a task again and again.
name: a failed task is replaced every time
scheduler: {model: first-fit}
agents:
  - {id: a1, cpus: 2, mem: 2GB}
steps:
  - submit: {name: web, cpus: 1, mem: 512}
  - advance: 10s
  - repeat:
      times: 3
      steps:
        - status: {task: "web-*", state: failed, message: out of memory}
        - advance: 5m
        - expect: {tasks: {running: 1}}
  - expect: {tasks: {running: 1, failed: 3}}
