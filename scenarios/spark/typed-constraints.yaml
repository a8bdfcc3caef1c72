# An attribute's type decides what a constraint means: text must equal one of the values, and a
# number must be at least the value.
scheduler:
  model: spark
  conf:
    spark.mesos.constraints: "os:debian,ubuntu;generation:3"
    spark.mesos.rejectOfferDurationForUnmetConstraints: 10min
steps:
  - offer:
      - {id: newer, agent: s1, mem: 4GB, cpus: 2, attributes: {os: ubuntu, generation: 5}}
      - {id: older, agent: s2, mem: 4GB, cpus: 2, attributes: {os: debian, generation: 2}}
      - {id: unlabelled, agent: s3, mem: 4GB, cpus: 2}
  - expect:
      launched: newer
      declined:
        - {offer: older, refuse_seconds: 600, reason: "*generation is 2, and must be at least 3"}
        - {offer: unlabelled, refuse_seconds: 600, reason: "*no attribute 'os'"}
