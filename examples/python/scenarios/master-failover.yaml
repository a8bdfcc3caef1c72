# A new master knows nothing of the framework until it subscribes again and reconciles.
name: A master failover costs no task
scheduler:
  command: [python3, ../framework.py, "{master}", 6, "{tmp}/state.json"]
agents:
  - {id: "a{n}", count: 3, cpus: 4, mem: 8GB}
steps:
  - demand: {match: "web-*", instances: 6, cpus: 1, mem: 512}
  - expect: {tasks: {running: 6}}
  - fail_over_master
  - advance: 2m
  - expect: {tasks: {running: 6}, calls: {subscribe: 1, reconcile: ">= 1", accept: 0}}
