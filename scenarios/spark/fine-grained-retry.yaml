# Fine-grained Spark puts the attempt number in each task's data. A failed task comes back under a
# new id with the number one higher, and the goldens keep the real bytes of both tries.
scheduler: {model: spark-fine}
steps:
  - submit: {tasks: 1}
  - offer: {id: o1, agent: s1, mem: 4GB, cpus: 4}
  - expect:
      launched: {offer: o1, tasks: [{id: "0", cpus: 1, attempt: 0}]}
  - snapshot: {name: first, format: spark-launch}

  - status: {task: "0", state: failed}
  - offer: {id: o2, agent: s2, mem: 4GB, cpus: 4}
  - expect:
      launched: {offer: o2, tasks: [{id: "1", cpus: 1, attempt: 1}]}
  - snapshot: {name: retry, format: spark-launch}
