# Found by `offerlab explore`. An agent dies and the master fails over before it has noticed, so no
# update is ever sent. Aurora does not reconcile when it subscribes again, and misses the task
# until its next hourly round.
name: Aurora misses a task that died during a failover
scheduler: {model: aurora, conf: {hold_offers_forever: true}}
rules: {meets-demand: advice, reconciles: off, answers-offers: off}
agents:
  - {id: a1, cpus: 4, mem: 8GB, disk: 10GB}
steps:
  - submit: {name: web, service: true, cpus: 1, mem: 512, disk: 1GB}
  - advance: 2m
  - add_agent: {id: a2, cpus: 4, mem: 8GB, disk: 10GB}
  - lose_agent: a1
  - fail_over_master
  - advance: 58m
  - expect: {tasks: {agent: a2, running: 0}}
  - advance: 2m
  - expect: {tasks: {agent: a2, running: 1}}
