# Reserved and unreserved cpus never stand in for each other, so an executor that draws on both
# lists a piece of each. The golden shows the pieces.
scheduler:
  model: spark
  conf: {spark.mesos.role: analytics}
rules: {quiet-when-idle: off} # Below its core cap, Spark keeps asking for offers.
agents:
  - {id: shared, resources: "cpus(analytics):1;cpus:2;mem(analytics):1024;mem:2048"}
  - {id: reserved-for-others, resources: "cpus(web):8;mem(web):8192"}
steps:
  - expect:
      launched: {agent: shared, tasks: [{cpus: 3, mem: 1408}]}
      tasks: {running: 1}
