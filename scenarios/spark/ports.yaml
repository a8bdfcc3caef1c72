# With spark.blockManager.port set, an offer must hold that port, and so yields one executor
# however large it is.
scheduler:
  model: spark
  conf: {spark.blockManager.port: 31500, spark.executor.cores: 1}
steps:
  - offer:
      - {id: other-ports, agent: s1, mem: 16GB, cpus: 8, ports: 31000-31499}
      - {id: has-the-port, agent: s2, mem: 16GB, cpus: 8, ports: [80, 31000-32000]}
  - expect:
      declined: {offer: other-ports, reason: "*lack 31500*"}
      launched: {offer: has-the-port, tasks: [{cpus: 1, ports: [31500]}]}
