# A host with a `dedicated` attribute takes only the jobs that ask for it by name.
name: Aurora keeps a dedicated host for its owner
scheduler: {model: aurora}
steps:
  - offer: {id: o1, agent: s1, cpus: 8, mem: 32GB, disk: 1TB, attributes: {dedicated: db/main}}
  - submit: {name: web, role: www, cpus: 1, mem: 512, disk: 1GB}
  - advance: 1s
  - expect: {not_launched: o1}
  - submit: {name: postgres, role: db, cpus: 4, mem: 16GB, disk: 500GB, constraints: {dedicated: db/main}}
  - advance: 1s
  - expect: {launched: {offer: o1, tasks: [{name: postgres-0}]}}
