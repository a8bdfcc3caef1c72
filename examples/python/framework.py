#!/usr/bin/env python3
"""A Mesos framework that keeps web-1 to web-N running, on the standard library alone.

Usage: framework.py HOST:PORT INSTANCES STATE_FILE

Its only clock is the master's heartbeat. That costs nothing in production, and in a test it makes
retries and back-off follow the virtual clock.
"""

import http.client
import json
import os
import sys
import time
import uuid

NEEDS = {"cpus": 1, "mem": 512}
ENDED = {"TASK_FINISHED", "TASK_FAILED", "TASK_KILLED", "TASK_ERROR", "TASK_LOST"}
# Refuse for long, and revive when there is work: short refusals would load the master for nothing.
FILTERS = {"refuse_seconds": 3600}
RECONCILE_BEATS = 4
STARVED_BEATS = 8
MAX_BACK_OFF_BEATS = 3


class Framework:
    def __init__(self, master, instances, state_file):
        self.master, self.state_file = master, state_file
        self.names = [f"web-{n}" for n in range(1, instances + 1)]
        self.id = self.stream_id = None
        self.tasks = {}  # By name: its task_id and agent_id.
        self.failures, self.not_before = {}, {}  # By name.
        self.beat = self.starved = 0
        self.has_refused = False  # Since the last REVIVE.
        if os.path.exists(state_file):
            with open(state_file) as file:
                state = json.load(file)
            self.id, self.tasks = state["id"], state["tasks"]

    def save(self):
        with open(self.state_file + ".new", "w") as file:
            json.dump({"id": self.id, "tasks": self.tasks}, file)
        os.replace(self.state_file + ".new", self.state_file)

    def post(self, kind, payload, headers):
        connection = http.client.HTTPConnection(self.master, timeout=75)
        body = {"type": kind, "framework_id": self.id, kind.lower(): payload}
        connection.request("POST", "/api/v1/scheduler", json.dumps(body),
                           {"Content-Type": "application/json", **headers})
        return connection, connection.getresponse()

    def call(self, kind, **payload):
        connection, response = self.post(kind, payload, {"Mesos-Stream-Id": self.stream_id})
        if response.status != 202:
            print(kind, "was refused:", response.read().decode().strip())
        connection.close()

    def follow(self):
        """Subscribes, and handles events until the stream ends or is no more use."""
        info = {"id": self.id, "user": "nobody", "name": "web", "failover_timeout": 7 * 86400}
        connection, stream = self.post("SUBSCRIBE", {"framework_info": info}, {})
        self.stream_id, self.starved = stream.getheader("Mesos-Stream-Id"), 0
        try:
            # If an offer or our answer was lost, only a new subscription frees its resources.
            while self.starved < STARVED_BEATS and (length := stream.readline()):
                event = json.loads(stream.read(int(length)))
                kind = event["type"].lower()
                if kind == "subscribed":
                    connection.sock.settimeout(5 * event[kind]["heartbeat_interval_seconds"])
                if handler := getattr(self, "on_" + kind, None):
                    handler(event.get(kind))
        finally:
            stream.close()
            connection.close()

    def missing(self):
        return [name for name in self.names
                if name not in self.tasks and self.not_before.get(name, 0) <= self.beat]

    def revive(self):
        if self.has_refused:
            self.has_refused = False
            self.call("REVIVE")

    def reconcile(self):
        """Asks after the tasks that we know of, and then for any that we do not."""
        if self.tasks:
            self.call("RECONCILE", tasks=list(self.tasks.values()))
        self.call("RECONCILE")

    def on_subscribed(self, subscribed):
        returning, self.id = self.id, subscribed["framework_id"]
        print("subscribed as", self.id["value"])
        self.save()
        if returning:
            self.reconcile()

    def on_error(self, error):
        print("error:", error["message"])
        if error["message"] == "Framework has been removed":
            self.id, self.tasks = None, {}

    def on_heartbeat(self, _):
        self.beat += 1
        self.starved = self.starved + 1 if self.missing() else 0
        if self.beat in self.not_before.values():
            self.revive()
        if self.beat % RECONCILE_BEATS == 0:
            self.reconcile()

    def on_offers(self, event):
        self.has_refused = True
        for offer in event.get("offers", []):
            if tasks := [self.describe(name, offer) for name in self.missing()[:room_in(offer)]]:
                self.save()  # First, or a crash would leave tasks that nobody knows of.
                self.call("ACCEPT", offer_ids=[offer["id"]], filters=FILTERS,
                          operations=[{"type": "LAUNCH", "launch": {"task_infos": tasks}}])
            else:
                self.call("DECLINE", offer_ids=[offer["id"]], filters=FILTERS)

    def describe(self, name, offer):
        ids = {"task_id": {"value": f"{name}.{uuid.uuid4()}"}, "agent_id": offer["agent_id"]}
        self.tasks[name] = ids
        resources = [{"name": key, "type": "SCALAR", "scalar": {"value": amount}}
                     for key, amount in NEEDS.items()]
        return {**ids, "name": name, "resources": resources, "command": {"value": "./serve"}}

    def on_update(self, update):
        status = update["status"]
        ids = {"task_id": status["task_id"], "agent_id": status.get("agent_id")}
        name = status["task_id"]["value"].partition(".")[0]
        ours = name in self.tasks and self.tasks[name]["task_id"] == status["task_id"]
        if status["state"] not in ENDED and not ours:
            self.call("KILL", **ids)  # It was given up for lost, and has been replaced.
        elif status["state"] in ENDED and ours:
            print(name, "ended:", status["state"])
            self.replace(name, failed=status["state"] != "TASK_LOST")
        if "uuid" in status:
            self.call("ACKNOWLEDGE", **ids, uuid=status["uuid"])

    def replace(self, name, failed):
        del self.tasks[name]
        self.save()
        if failed:
            wait = min(self.failures.get(name, 0), MAX_BACK_OFF_BEATS)
            self.failures[name], self.not_before[name] = wait + 1, self.beat + wait
        if name in self.missing():
            self.revive()


def room_in(offer):
    """How many tasks fit. Mesos counts in thousandths, and so must we."""
    have = dict.fromkeys(NEEDS, 0)
    for resource in offer.get("resources", []):
        if resource["name"] in NEEDS and resource.get("role", "*") == "*":
            have[resource["name"]] += round(resource["scalar"]["value"] * 1000)
    return min(have[key] // round(amount * 1000) for key, amount in NEEDS.items())


def main():
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    framework = Framework(sys.argv[1], int(sys.argv[2]), sys.argv[3])
    while True:
        try:
            framework.follow()
        except (OSError, ValueError, http.client.HTTPException) as error:
            print("lost the master:", error)
        time.sleep(0.05)


if __name__ == "__main__":
    main()
