# spark.mesos.gpus.max is a cap, not a need: Spark takes gpus until it has that many, and launches
# executors without any too.
scheduler:
  model: spark
  conf: {spark.mesos.gpus.max: 3}
steps:
  - offer:
      - {id: o1, agent: s1, mem: 4GB, cpus: 2, gpus: 2}
      - {id: o2, agent: s2, mem: 4GB, cpus: 2}
      - {id: o3, agent: s3, mem: 4GB, cpus: 2, gpus: 2}
  - expect:
      launched:
        - {offer: o1, tasks: [{gpus: 2}]}
        - {offer: o2, tasks: [{gpus: 0}]}
        - {offer: o3, tasks: [{gpus: 1}]}
