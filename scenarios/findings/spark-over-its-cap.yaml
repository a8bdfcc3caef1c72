# Found by exploring. An executor that was reported lost comes back with its agent. Spark has
# replaced it and does not kill it, so the application holds twice its core cap.
scheduler: {model: spark, conf: {spark.cores.max: 4}}
rules: {no-extra-copies: advice}
agents:
  - {id: "a{n}", count: 2, cpus: 4, mem: 8GB}
steps:
  - demand: {match: "app *", instances: 1, cpus: 4, mem: 1408}
  - partition_agent: a1
  - advance: 2m
  - restore_agent: a1
  - advance: 2m
  - expect: {tasks: {running: 2}, calls: {kill: 0}}
