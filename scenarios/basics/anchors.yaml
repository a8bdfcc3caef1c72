# A file may hold several scenarios, each with a name. Within one, an `x-` key gives anchors a
# home, and `<<` copies an anchored map so that only what differs is written.
name: the zone decides
x-agent: &roomy {cpus: 4, mem: 8GB, attributes: {zone: a}}
scheduler: {model: first-fit}
steps:
  - submit: {name: db, cpus: 2, mem: 4GB, constraints: "zone:b"}
  - offer:
      - {<<: *roomy, id: o1, agent: s1}
      - {<<: *roomy, id: o2, agent: s2, attributes: {zone: b}}
  - expect: {declined: o1, launched: o2}
---
name: the memory decides
x-agent: &roomy {cpus: 4, mem: 8GB}
scheduler: {model: first-fit}
steps:
  - submit: {name: db, cpus: 2, mem: 4GB}
  - offer:
      - {<<: *roomy, id: o1, agent: s1, mem: 4095}
      - {<<: *roomy, id: o2, agent: s2}
  - expect: {declined: o1, launched: o2}
