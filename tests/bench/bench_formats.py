"""Decoding, encoding and diffing a Myriad state: 100,000 tasks against 10,000."""

import json
import random
import subprocess
import tempfile
import uuid
from pathlib import Path

from measure import OFFERLAB, cost, report_growth

PORTS = ["myriad.mapreduce.shuffle.port", "myriad.yarn.nodemanager.address",
         "myriad.yarn.nodemanager.localizer.address", "myriad.yarn.nodemanager.webapp.address"]


def node_manager(number, chance):
    """A running node manager, with all that Myriad 0.4 stores for one."""
    task_id = f"nm.medium.{uuid.UUID(int=chance.getrandbits(128))}"
    agent = f"cluster-S{number}"
    return {
        "id": task_id,
        "profile": {"childProfile": {"name": "medium", "cpus": 4, "memory": 4096}, "name": "medium",
                    "cpus": 0.2, "memory": 1024.0, "executorCpu": 0.0, "executorMemory": 0.0,
                    "className": "org.apache.myriad.scheduler.ExtendedResourceProfile",
                    "ports": dict.fromkeys(PORTS, 0)},
        "hostname": f"node{number}.example.com",
        "agent_id": agent,
        "status": {"task_id": {"value": task_id}, "state": "TASK_RUNNING",
                   "agent_id": {"value": agent}, "timestamp": 1.5e9 + number / 8},
        "executor": {"executor_id": {"value": f"myriad_executor{agent}"}, "name": "myriad_task"},
        "task_prefix": "nm",
    }


def store(path, tasks):
    state = {"framework_id": "f1", "tasks": tasks, "active": [task["id"] for task in tasks]}
    Path(f"{path}.json").write_text(json.dumps(state))
    with path.open("wb") as out:
        subprocess.run([OFFERLAB, "encode", f"{path}.json"], stdout=out, check=True)


def costs(folder, n_tasks):
    """The second file holds the tasks in another order, with one in a hundred lost."""
    chance = random.Random(1)
    tasks = [node_manager(number, chance) for number in range(n_tasks)]
    before, after = folder / "before.myriad-0.4", folder / "after.myriad-0.4"
    store(before, tasks)
    chance.shuffle(tasks)
    for task in tasks[::100]:
        task["status"]["state"] = "TASK_LOST"
    store(after, tasks)
    return {"decode": cost(OFFERLAB, "decode", before),
            "encode": cost(OFFERLAB, "encode", f"{before}.json"),
            "diff": cost(OFFERLAB, "diff", before, after, status=1)}


with tempfile.TemporaryDirectory() as scratch:
    small, large = costs(Path(scratch), 10_000), costs(Path(scratch), 100_000)
for work in small:
    report_growth(f"{work} 100,000 Myriad tasks against 10,000", small[work], large[work])
