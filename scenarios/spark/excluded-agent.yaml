# After two failed executors Spark never uses an agent again, however much it has to offer.
scheduler: {model: spark}
rules: {quiet-when-idle: off} # Below its core cap, Spark keeps asking for offers.
agents:
  - {id: flaky, cpus: 4, mem: 8GB}
steps:
  - status: {task: "0", state: failed}
  - expect: {tasks: {running: 1, failed: 1}}
  - status: {task: "1", state: failed}
  - expect:
      declined: {agent: flaky, reason: "agent flaky is excluded after 2 failures"}
      tasks: {running: 0, failed: 2}
  - snapshot: excluded
