# The keeper replaces the tasks of an agent that shuts down, and starts none twice after a restart.
# It names no model: test_keeper.c brings the scheduler.
scheduler:
  conf: {instances: 3}
agents:
  - {id: "a{n}", count: 3, cpus: 2, mem: 2GB}
steps:
  - demand: {match: "web-*", instances: 3, cpus: 1, mem: 512}
  - advance: 2s
  - expect: {tasks: {running: 3}}
  - lose_agent: {agent: a1, how: shutdown}
  - advance: 2s
  - restart
  - advance: 2s
  - expect: {tasks: {running: 3, lost: 2}}
