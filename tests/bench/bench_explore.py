"""One explored run, with its faults and its run-on, against starting a process."""

import tempfile
from pathlib import Path

from measure import OFFERLAB, Cost, against, cost, report

RUNS = 2000
SCENARIO = """\
scheduler: {model: first-fit}
agents:
  - {id: "a{n}", count: 5, cpus: 8, mem: 16GB, ports: 31000-32000}
steps:
  - submit: {name: web, instances: 20, cpus: 1, mem: 512, ports: 1}
  - advance: 10s
  - expect: {tasks: {running: 20}}
"""

with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "web.yaml")
    path.write_text(SCENARIO)
    whole = cost(OFFERLAB, "explore", path, "--runs", RUNS, "--seed", 1, "--jobs", 1)

each, base = Cost(whole.seconds / RUNS, whole.mib), cost("/bin/true", count=500)
report("explore: a run of 5 agents and 20 tasks, against /bin/true", each.seconds / base.seconds,
       against(each, base), at_most=1)
