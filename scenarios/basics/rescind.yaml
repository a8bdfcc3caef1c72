# A master may take an offer back. A scheduler that holds offers, as Aurora does, must forget it.
name: a rescinded offer is not used
scheduler: {model: aurora}
steps:
  - offer:
      - {id: o1, agent: s1, cpus: 4, mem: 4GB, disk: 10GB}
      - {id: o2, agent: s2, cpus: 4, mem: 4GB, disk: 10GB}
  - rescind: o1
  - submit: {name: web, cpus: 1, mem: 512, disk: 100}
  - advance: 5s
  - expect:
      not_launched: o1
      launched: o2
