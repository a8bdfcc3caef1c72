# Found by exploring. Fine-grained Spark never asks after a launch, so when the ACCEPT is lost its
# task neither runs nor fails, while another agent stands idle.
scheduler: {model: spark-fine}
rules: {meets-demand: advice, quiet-when-idle: off}
agents:
  - {id: "a{n}", count: 2, cpus: 4, mem: 8GB}
steps:
  - drop: {call: ACCEPT}
  - submit: {tasks: 1}
  - advance: 11m
  - expect: {tasks: {running: 0}, calls: {accept: 1, reconcile: 0}}
