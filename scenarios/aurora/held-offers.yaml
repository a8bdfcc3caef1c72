# Aurora does not answer an offer when it comes. It holds it for five to six minutes, so that a
# job which is submitted meanwhile starts at once.
name: Aurora holds offers
scheduler: {model: aurora}
steps:
  - offer:
      - {id: o1, agent: s1, cpus: 4, mem: 8GB, disk: 10GB, ports: 31000-31009}
      - {id: o2, agent: s2, cpus: 1, mem: 8GB, disk: 10GB, ports: 31000-31009}
  - advance: 1m
  - expect: {calls: {accept: 0, decline: 0}}
  # The executor needs a quarter of a cpu more, so o2 is too small.
  - submit: {name: web, role: www, instances: 2, cpus: 1, mem: 512, disk: 1GB, ports: 1}
  - advance: 5m
  - expect:
      launched: {offer: o1, tasks: [{name: web-0, cpus: 1, ports: 1}]}
      declined: {offer: o2, refuse_seconds: 5, reason: "*needs 1.25 cpus with its executor*"}
