# The scheduler is restarted with one node manager active, one staging and one pending. It comes
# back from its stored bytes, asks about the one that has a status, and finishes the job.
name: Myriad restarts in the middle of a flex up
scheduler: {model: myriad}
steps:
  - submit: {profile: small, instances: 3}
  - offer: {id: o1, agent: s1, cpus: 4, mem: 8GB, ports: 31000-31009}
  - status: {task: "nm.small.*", state: running}
  - offer: {id: o2, agent: s2, cpus: 4, mem: 8GB, ports: 31000-31009}
  - expect: {launched: [o1, o2]}
  - snapshot: {name: halfway, format: myriad-0.4}
  - restart: {down: 1m}
  - expect: {same_as: halfway, calls: {subscribe: 1, reconcile: 1}}
  - offer:
      - {id: o3, agent: s2, cpus: 4, mem: 8GB, ports: 32000-32009}
      - {id: o4, agent: s3, cpus: 4, mem: 8GB, ports: 31000-31009}
  - expect: {declined: {offer: o3, reason: "*already has*"}, launched: o4}
  - snapshot: {name: finished, format: myriad-2015}
