# Spark deals executors out over the offers until it holds spark.cores.max, rounded down to whole
# executors. It then refuses offers for long, and revives when an executor ends.
scheduler:
  model: spark
  conf: {spark.cores.max: 7, spark.executor.cores: 2}
steps:
  - offer:
      - {id: o1, agent: s1, mem: 16GB, cpus: 8}
      - {id: o2, agent: s2, mem: 16GB, cpus: 8}
  - expect:
      launched:
        - {offer: o1, tasks: [{id: "0", cpus: 2}, {id: "2", cpus: 2}]}
        - {offer: o2, tasks: [{id: "1", cpus: 2}]}

  - offer: {id: o3, agent: s3, mem: 16GB, cpus: 8}
  - expect:
      declined: {offer: o3, refuse_seconds: 120, reason: "*holds 6 of 6 cores"}

  - status: {task: "1", state: finished}
  - offer: {id: o4, agent: s3, mem: 16GB, cpus: 8}
  - expect:
      calls: {revive: 1}
      launched: {offer: o4, tasks: [{cpus: 2}]}
