# Flexing up starts one node manager on each host that matches. Flexing down takes back the
# pending ones before it kills any that run.
name: Myriad flexes up and down
scheduler: {model: myriad}
steps:
  - submit: {profile: medium, instances: 2, constraint: zone LIKE eu-.*}
  - offer:
      - {id: o1, agent: s1, cpus: 16, mem: 32GB, ports: 31000-31009, attributes: {zone: eu-1}}
      - {id: o2, agent: s2, cpus: 16, mem: 32GB, ports: 31000-31009, attributes: {zone: us-1}}
      - {id: o3, agent: s1, cpus: 8, mem: 16GB, ports: 32000-32009, attributes: {zone: eu-1}}
  - expect:
      launched: {offer: o1, tasks: [{cpus: 4.2, mem: 5120, ports: 4}]}
      declined:
        - {offer: o2, reason: "*does not match"}
        - {offer: o3, reason: "*already has*"}
  - status: {task: "nm.medium.*", state: running}
  - cancel: {profile: medium, instances: 1}
  - advance: 2s
  - expect: {calls: {kill: 1}, tasks: {running: 1}}
  - snapshot: {name: flexed-down, format: myriad-0.4}
