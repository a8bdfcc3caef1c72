# A limit constraint spreads a service over racks. The third instance has to wait for a third rack,
# though there is room on the others.
name: Aurora keeps to one task a rack
scheduler: {model: aurora}
rules: {answers-offers: off} # Aurora holds offers on purpose.
agents:
  - {id: "a{n}", count: 2, cpus: 4, mem: 8GB, disk: 10GB, attributes: {rack: a}}
  - {id: b1, cpus: 4, mem: 8GB, disk: 10GB, attributes: {rack: b}}
steps:
  - submit:
      name: web
      role: www
      service: true
      instances: 3
      cpus: 1
      mem: 512
      disk: 1GB
      constraints: {rack: "limit:1"}
  - advance: 30s
  - expect: {tasks: {running: 2}}
  - snapshot: two-racks
  - add_agent: {id: c1, cpus: 4, mem: 8GB, disk: 10GB, attributes: {rack: c}}
  - advance: 1m
  - expect: {tasks: {agent: c1, running: 1}}
