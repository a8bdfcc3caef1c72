# An executor needs its heap plus a tenth, or plus 384 MB if that is more. An agent with exactly
# spark.executor.memory is therefore too small.
scheduler:
  model: spark
  conf: {spark.executor.memory: 8g}
steps:
  - offer:
      - {id: just-the-heap, agent: s1, mem: 8GB, cpus: 4}
      - {id: one-short, agent: s2, mem: 9010, cpus: 4}
      - {id: enough, agent: s3, mem: 9011, cpus: 4}
  - expect:
      declined:
        - {offer: just-the-heap, reason: "not enough mem: an executor needs 9011 MB*"}
        - one-short
      launched: {offer: enough, tasks: [{cpus: 4, mem: 9011}]}
