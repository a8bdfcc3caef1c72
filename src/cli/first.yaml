# yaml-language-server: $schema=../offerlab.schema.json
#
# A first scenario: two web servers want zone a, and two agents make an offer.
# Change a number and run `offerlab run` to see what a failure looks like.
name: web servers stay in their zone
scheduler: {model: first-fit}
steps:
  - submit: {name: web, instances: 2, cpus: 1, mem: 512, constraints: "zone:a"}
  - offer:
      - {id: o1, agent: s1, cpus: 4, mem: 4GB, attributes: {zone: b}}
      - {id: o2, agent: s2, cpus: 4, mem: 4GB, attributes: {zone: a}}
  - expect:
      declined: {offer: o1, reason: "*zone*"}
      launched: {offer: o2, tasks: [{cpus: 1, mem: 512}, {cpus: 1, mem: 512}]}
  - status: {task: "web-*", state: running}
  - expect: {tasks: {running: 2}}
