# The master judges every launch. A refusal fails the scenario unless an `expect` asks for it.
# The model `script` makes only the calls that the scenario writes, here a greedy one.
name: a task that asks for more than was offered is refused
scheduler: {model: script}
steps:
  - offer: {id: o1, agent: s1, cpus: 2, mem: 1GB}
  - call:
      type: ACCEPT
      accept:
        offer_ids: [{value: o1}]
        operations:
          - type: LAUNCH
            launch:
              task_infos:
                - name: greedy
                  task_id: {value: t1}
                  agent_id: {value: s1}
                  command: {value: sleep 60}
                  resources:
                    - {name: cpus, type: SCALAR, scalar: {value: 3}}
                    - {name: mem, type: SCALAR, scalar: {value: 512}}
  - expect:
      refused: {task: greedy, reason: task_invalid}
      tasks: {staging: 0}
