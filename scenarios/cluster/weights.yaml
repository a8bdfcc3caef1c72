# Roles are ranked by share divided by weight. With a weight of 3, web gets three agents for each
# that batch gets. Nothing is ever taken back, so both ask before the agents arrive.
schedulers:
  web: {model: first-fit, framework: {roles: [web]}}
  batch: {model: first-fit, framework: {roles: [batch]}}
master: {weights: {web: 3}}
agents:
  - {id: first, cpus: 1, mem: 1GB}
steps:
  - {submit: {name: web, instances: 8, cpus: 1, mem: 1GB}, scheduler: web}
  - {submit: {name: batch, instances: 8, cpus: 1, mem: 1GB}, scheduler: batch}
  - add_agent: {id: "a{n}", count: 7, cpus: 1, mem: 1GB}
  - expect: {state: {frameworks.f1.used.cpus: 6, frameworks.f2.used.cpus: 2}}
