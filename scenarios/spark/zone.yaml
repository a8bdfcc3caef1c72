# Constraints keep Spark in its zone: it launches on the offer that meets them, and refuses the
# other for two minutes.
name: Spark stays in its zone
scheduler:
  model: spark
  conf: {spark.cores.max: 4, spark.mesos.constraints: "zone:a"}
steps:
  - offer:
      - {id: o1, agent: s1, mem: 4096, cpus: 8, ports: 31000-31009, gpus: 1, attributes: {zone: a}}
      - {id: o2, agent: s2, mem: 4096, cpus: 8, attributes: {zone: b}}
  - expect:
      launched: {offer: o1, tasks: [{cpus: 4, mem: 1408}]}
      declined: {offer: o2, refuse_seconds: 120}
  - status: {task: "0", state: running}
  - snapshot: running
