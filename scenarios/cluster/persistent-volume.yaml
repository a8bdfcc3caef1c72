# One ACCEPT can reserve disk and carve a volume out of it. Both outlast the offer, and come back in
# the next, until they are undone in the opposite order.
scheduler:
  model: script
  framework: {roles: [db]}
agents:
  - {id: a1, cpus: 1, mem: 1GB, disk: 1000}
x-reserved: &reserved {name: disk, type: SCALAR, scalar: {value: 100}, role: db, reservation: {}}
x-volume: &volume
  <<: *reserved
  disk: {persistence: {id: data}, volume: {container_path: data, mode: RW}}
steps:
  - call:
      type: ACCEPT
      accept:
        offer_ids: [{value: o1}]
        operations:
          - {type: RESERVE, reserve: {resources: [*reserved]}}
          - {type: CREATE, create: {volumes: [*volume]}}
  - advance: 1s
  - snapshot: with-volume
  - call:
      type: ACCEPT
      accept:
        offer_ids: [{value: o2}]
        operations:
          - {type: DESTROY, destroy: {volumes: [*volume]}}
          - {type: UNRESERVE, unreserve: {resources: [*reserved]}}
  - call: {type: SUPPRESS}
  - expect: {state: {agents.a1.free.disk: 1000}}
