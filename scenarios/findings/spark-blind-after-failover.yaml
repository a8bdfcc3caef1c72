# Found by exploring. Spark never reconciles, and a new master says nothing of the tasks on an agent
# that does not return. So Spark counts a dead executor against its core cap for ever.
scheduler: {model: spark, conf: {spark.cores.max: 4}}
rules: {meets-demand: advice}
agents:
  - {id: "a{n}", count: 2, cpus: 4, mem: 8GB}
steps:
  - demand: {match: "app *", instances: 1, cpus: 4, mem: 1408}
  - partition_agent: a1
  - fail_over_master
  - advance: 25m
  - expect:
      tasks: {running: 0}
      state: {model.cores: 4}
