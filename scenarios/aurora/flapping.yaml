# The first quick failure of a service is replaced at once. From the second on, the replacement
# is THROTTLED for half a minute or more, and a restart of the scheduler does not cut that short.
name: Aurora throttles a flapping service
scheduler: {model: aurora}
steps:
  - submit: {name: web, service: true, cpus: 1, mem: 512, disk: 1GB}
  - repeat:
      times: 2
      steps:
        - offer: {id: o1, agent: s1, cpus: 4, mem: 8GB, disk: 10GB}
        - advance: 1s
        - expect: {launched: o1}
        - status: {task: web-0, state: failed}
  - snapshot: throttled
  - restart
  - offer: {id: o2, agent: s1, cpus: 4, mem: 8GB, disk: 10GB}
  - advance: 29s
  - expect: {not_launched: o2, same_as: throttled}
  - advance: 31s
  - expect: {launched: o2}
