# Aurora places nothing on a host whose maintenance is less than six minutes away.
name: Aurora avoids a host that is about to go down
scheduler: {model: aurora}
rules: {answers-offers: off} # Aurora holds offers on purpose.
agents:
  - {id: a1, cpus: 4, mem: 8GB, disk: 10GB}
steps:
  - maintenance: {agent: a1, start: 5m, duration: 1h}
  - advance: 1s
  - submit: {name: web, cpus: 1, mem: 512, disk: 1GB}
  - advance: 4s
  - expect: {calls: {accept: 0}}
  - maintenance: {agent: a1, cancel: true}
  - advance: 20s
  - expect: {tasks: {running: 1}}
