"""Uses the HTML report in Chromium. `--picture FILE` saves the README's picture instead."""

import json
import os
import pathlib
import subprocess
import sys
import tempfile
import unittest

from chromium import Browser

OFFERLAB = os.path.abspath(os.environ.get("OFFERLAB", "build/offerlab"))
MARKUP = "</script><img src=x onerror='window.broken=1'><!--"

SCENARIOS = {
    "first-fit/lost-agent.yaml": """
name: Replaces the tasks of a lost agent
scheduler: {model: first-fit}
agents: [{id: "a{n}", count: 3, cpus: 4, mem: 8GB}]
tasks: [{match: "batch-*", start: 5s, run: 50s, end: finished}, {match: "*", start: 3s}]
steps:
  - submit: {name: web, instances: 3, cpus: 1, mem: 1024}
  - advance: 20s
  - submit: {name: batch, instances: 3, cpus: 2, mem: 2048}
  - advance: 30s
  - lose_agent: a1
  - advance: 90s
  - fail_over_master
  - advance: 30s
  - expect: {tasks: {running: 3}}
""",
    "spark/failover.yaml": """
name: Spark after a master failover
scheduler: {model: spark, conf: {spark.cores.max: 4}}
agents: [{id: a1, cpus: 4, mem: 8GB}]
steps: [{advance: 5s}, fail_over_master, {advance: 2m}]
""",
    "spark/zones.yaml": """
name: Spark stays in its zone
scheduler: {model: spark, conf: {spark.mesos.constraints: "zone:a"}}
steps:
  - offer: {id: o1, agent: s1, mem: 4096, cpus: 2, attributes: {zone: a}}
""",
}


def offerlab(folder, *arguments):
    return subprocess.run([OFFERLAB, "run", *arguments], cwd=folder, capture_output=True).returncode


def write(folder, scenarios):
    for name, text in scenarios.items():
        path = folder / "scenarios" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = pathlib.Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.browser = Browser(cls.folder / "profile")
        cls.addClassCleanup(cls.browser.close)
        write(cls.folder, SCENARIOS)
        assert offerlab(cls.folder, "--update") == 0
        write(cls.folder, {
            "spark/zones.yaml": SCENARIOS["spark/zones.yaml"].replace("cpus: 2", "cpus: 3"),
            "x/markup.yaml": f"name: {json.dumps(MARKUP)}\nscheduler: {{model: spark}}\nsteps:\n"
                             f"  - offer: {{id: o1, agent: {json.dumps(MARKUP)}, mem: 64, cpus: 1}}\n"
                             f"  - expect: {{launched: {json.dumps(MARKUP)}}}\n",
            "y/invalid.yaml": "stepz: []\n",
        })
        assert offerlab(cls.folder, "--html", "report.html") == 2

    def setUp(self):
        self.browser.open(self.folder / "report.html")

    def tearDown(self):
        self.browser.value("null")
        self.assertEqual(self.browser.seen("Runtime.exceptionThrown"), [])
        self.assertEqual(self.browser.seen("Log.entryAdded"), [])
        self.assertEqual(len(self.browser.seen("Network.requestWillBeSent")), 1)

    def selected(self):
        return self.browser.text("#log [aria-selected=true]")

    def colours(self, canvas):
        return self.browser.value(
            f"(c => new Set(new Uint32Array(c.getContext('2d').getImageData(0, 0, c.width, c.height)"
            f".data.buffer)).size)(document.getElementById('{canvas}'))")

    def test_it_opens_on_the_first_failure_with_its_diff(self):
        self.assertEqual(self.browser.text("#totals"), "2 passed, 2 failed, 1 invalid")
        self.assertEqual(self.browser.text("#title"), "Spark stays in its zone")
        self.assertIn("cpus:2", self.browser.text(".diff .removed"))
        self.assertIn("cpus:3", self.browser.text(".diff .added"))
        self.assertIn("offerlab run --update scenarios/spark/zones.yaml", self.browser.text("#cards"))

    def test_a_broken_rule_leads_to_its_moment(self):
        self.browser.press("[", "t", "Home")
        self.assertNotIn("reconciles", self.selected())
        self.browser.click(".card .moment")
        self.assertIn("! reconciles", self.selected())

    def test_a_click_on_a_task_shows_the_call_that_launched_it(self):
        self.browser.click("#scenarios button")
        self.assertIn("3 agents · 9 tasks", self.browser.text("#facts"))
        self.assertGreater(min(map(self.colours, ["axis", "lanes", "use"])), 3)
        self.browser.click("#lanes", across=0.35, down=18)
        call = json.loads(self.browser.text("#detail"))
        self.assertEqual(call["accept"]["operations"][0]["launch"]["task_infos"][0]["name"], "web-1")

    def test_capacity_falls_when_an_agent_is_lost(self):
        self.browser.click("#scenarios button")
        self.assertEqual(self.browser.value("[...new Set(model.capacity[0])]"), [12, 8])

    def test_the_keyboard_reaches_everything(self):
        self.browser.press("Tab", "Tab", "Enter")
        self.assertEqual(self.browser.text("#title"), "Replaces the tasks of a lost agent")
        self.browser.press("/", *"lost web-2", "Enter")
        self.assertEqual(json.loads(self.browser.text("#detail"))["update"]["status"]["state"], "TASK_LOST")
        self.browser.press("t", "End")
        self.assertIn("the steps are over", self.browser.text("#log"))
        whole = self.browser.value("chart.span")
        self.browser.press("+", "ArrowLeft", "Home")
        self.assertEqual(self.browser.value("chart.span"), whole / 2)
        self.assertIn("SUBSCRIBE", self.selected())
        self.browser.press("Tab", "Tab", "ArrowDown")
        self.assertIn("SUBSCRIBED f1", self.selected())

    def test_users_text_stays_text(self):
        self.browser.press("]")
        self.assertEqual(self.browser.text("#title"), MARKUP)
        self.assertIn(MARKUP, self.browser.text("#log"))
        self.assertEqual(self.browser.value("[document.images.length, window.broken ?? 0]"), [0, 0])

    def test_an_invalid_file_shows_its_errors(self):
        self.browser.press("]", "]")
        self.assertIn("1 | stepz: []", self.browser.text("#cards"))
        self.assertTrue(self.browser.value("document.getElementById('run').hidden"))

    def test_ten_thousand_tasks_make_few_elements(self):
        folder = self.folder / "large"
        write(folder, {"large.yaml": "scheduler: {model: first-fit}\n"
                                     "agents: [{id: 'a{n}', count: 500, cpus: 10, mem: 16GB}]\n"
                                     "tasks: [{match: '*', run: 30s, end: finished}]\n"
                                     "steps:\n"
                                     "  - submit: {name: job, instances: 10000, cpus: 1, mem: 64}\n"
                                     "  - advance: 5m\n"})
        self.assertEqual(offerlab(folder, "--no-golden", "--html", "report.html"), 0)
        self.browser.open(folder / "report.html")
        self.assertIn("500 agents · 10,000 tasks", self.browser.text("#facts"))
        self.browser.press("/", *"job-10000 finished", "Enter")
        self.assertIn("UPDATE job-10000 TASK_FINISHED", self.selected())
        self.assertGreater(self.colours("lanes"), 3)
        self.assertLess(self.browser.value("document.querySelectorAll('*').length"), 300)


def save_picture(path):
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        write(folder, SCENARIOS)
        offerlab(folder, "--no-golden", "--html", "report.html")
        browser = Browser(folder / "profile", width=1180, height=750)
        browser.open(folder / "report.html")
        browser.press("/", *"lost", "Enter", "t", "ArrowRight", "ArrowLeft")
        browser.value("document.activeElement.blur(), scrollTo(0, 0)")
        pathlib.Path(path).write_bytes(browser.screenshot())
        browser.close()


if __name__ == "__main__":
    if sys.argv[1:2] == ["--picture"]:
        save_picture(sys.argv[2])
    else:
        unittest.main()
