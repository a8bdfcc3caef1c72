# A service is flexed up at every start. Without maxInstances nothing refuses that, so each restart
# of the scheduler adds a copy.
name: Myriad adds a service at each start
scheduler:
  model: myriad
  conf:
    services.jobhistory.maxInstances: 1
    services.jobhistory.ports.web: 19888
    services.timeline.cpus: 0.5
steps:
  - restart
  - offer:
      - {id: o1, agent: s1, cpus: 4, mem: 8GB, ports: 19000-20000}
      - {id: o2, agent: s2, cpus: 4, mem: 8GB, ports: 19000-20000}
      - {id: o3, agent: s3, cpus: 4, mem: 8GB, ports: 19000-20000}
      - {id: o4, agent: s4, cpus: 4, mem: 8GB, ports: 19000-20000}
  - expect:
      launched:
        - {offer: o1, tasks: [{id: "jobhistory.*", ports: 19888-19888}]}
        - {offer: o2, tasks: [{id: "timeline.*"}]}
        - {offer: o3, tasks: [{id: "timeline.*"}]}
      declined: o4
  - snapshot: {name: services, format: myriad-0.4}
