# What an agent reserves for a role goes to that role and the roles below it, and to no other,
# even while it lies idle.
schedulers:
  batch: {model: first-fit}
  shop: {model: first-fit, framework: {roles: [web/shop]}}
agents:
  - {id: a1, resources: "cpus:2;mem:2048;cpus(web):2;mem(web):2048"}
steps:
  - {submit: {name: batch, instances: 4, cpus: 1, mem: 512}, scheduler: batch}
  - advance: 1m
  - expect: {tasks: {running: 2}}
  - {submit: {name: shop, instances: 2, cpus: 1, mem: 512}, scheduler: shop}
  - expect: {tasks: {running: 4}, state: {agents.a1.used.cpus(web): 2}}
