# Found by exploring. Spark does not watch for heartbeats, so it stays on a stream that has gone
# silent, and does not hear that its executor has failed.
scheduler: {model: spark, conf: {spark.cores.max: 4}}
agents:
  - {id: a1, cpus: 4, mem: 8GB}
steps:
  - expect: {tasks: {running: 1}}
  - silence: 10m
  - status: {task: "0", state: failed}
  - advance: 2m
  - expect: {tasks: {running: 0}, calls: {subscribe: 0, accept: 0}}
