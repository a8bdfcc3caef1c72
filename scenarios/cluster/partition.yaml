# A partitioned agent's tasks run on, so TASK_LOST can be followed by TASK_RUNNING. By then the
# task has been replaced, and the scheduler must kill the copy that it no longer wants.
scheduler: {model: first-fit}
agents:
  - {id: "a{n}", count: 2, cpus: 1, mem: 1GB}
steps:
  - submit: {name: web, cpus: 1, mem: 512}
  - partition_agent: a1
  - advance: 2m
  - expect: {state: {tasks.web-1.state: TASK_LOST, tasks.web-2.agent: a2}}
  - restore_agent: a1
  - expect: {killed: web-1, tasks: {running: 1, killed: 1}}
