# The ways in which an agent can go, as a checkpointing, partition-aware framework hears of them.
# Only a crash takes time to notice: five pings of 15 s.
scheduler:
  model: first-fit
  framework: {checkpoint: true, capabilities: [PARTITION_AWARE]}
agents:
  - {id: "a{n}", count: 3, cpus: 1, mem: 1GB}
  - {id: spare, cpus: 3, mem: 3GB}
steps:
  - submit: {name: web, instances: 3, cpus: 1, mem: 512}
  - lose_agent: {agent: a1, how: shutdown}
  - expect: {tasks: {lost: 1, agent: a1}}
  - lose_agent: {agent: a2, how: gone}
  - expect: {tasks: {gone_by_operator: 1, agent: a2}}
  - lose_agent: a3
  - advance: 74s
  - expect: {state: {agents.a3.state: disconnected}, tasks: {unreachable: 0}}
  - advance: 10s
  - expect: {tasks: {unreachable: 1}}
  - expect: {tasks: {running: 3, agent: spare}}
