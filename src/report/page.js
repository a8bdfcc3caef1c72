// The list of scenarios, and the findings and goldens of the one that is shown.

const MAX_CARDS = 200;

const scenarios = [...document.querySelectorAll("script.scenario")].map((block) => {
  const {outcome, ...extras} = JSON.parse(block.textContent), next = block.nextElementSibling;
  return {...outcome, ...extras, timeline: next.matches(".timeline") ? next : null};
});
const chart = new Chart(select), log = new Log(select);
let shown, model;

function select(wanted) {
  const moment = Math.min(Math.max(wanted, 0), model.end - 1);
  chart.mark(moment);
  log.mark(moment);
}

function button(className, onClick, ...children) {
  const made = element("button", className, ...children);
  made.addEventListener("click", onClick);
  return made;
}

function card(tone, bar, ...blocks) {
  const made = element("article", `card ${tone}`, element("div", "bar", ...bar.filter(Boolean)));
  made.append(...blocks.filter(Boolean));
  return made;
}

// A broken rule has a record of its own. Anything else belongs to the last run of its step.
function momentOf({rule, time, line, message}) {
  const notes = model.problems.filter((moment) => {
    const {record} = model.entries[moment];
    return rule && record.note?.rule === rule && record.time === time;
  });
  return notes.find((moment) => model.entries[moment].record.note.message === message) ?? notes[0] ??
    model.steps.findLast((step) => step.line === line)?.from;
}

function findingCard(finding, quote) {
  const {severity, rule, message, detail, line, time} = finding, moment = model && momentOf(finding);
  const goThere = () => {
    select(moment);
    $("log").focus({preventScroll: true});
    $("run").scrollIntoView({block: "nearest"});
  };
  finding.moment = moment;
  return card(severity, [
    element("span", "tag", rule ?? severity), element("h2", "", message),
    line && element("span", "place", `line ${line}`),
    moment !== undefined && button("moment", goThere, `Show at ${clock(time)}`),
  ], (quote || detail) && element("pre", "", quote + (detail ?? "")));
}

function goldenCard({file, state, diff}, isAccepted) {
  const lines = (diff ?? "").split("\n").slice(0, -1).map((line) =>
    element("span", {"- ": "removed", "+ ": "added", "@@": "hunk"}[line.slice(0, 2)], line));
  return card(isAccepted ? "passed" : "failed", [element("span", "tag", state), element("h2", "", file)],
    diff && element("pre", "diff", ...lines));
}

function cardsOf({note, findings, quotes, goldens, accept}, isCut) {
  const remark = (title, text) => card("", [element("h2", "", title)], text && element("pre", "", text));
  return [
    ...findings.slice(0, MAX_CARDS).map((finding, i) => findingCard(finding, quotes[i])),
    findings.length > MAX_CARDS && remark(`${plural(findings.length - MAX_CARDS, "more finding")} not shown`),
    ...goldens.map((golden) => goldenCard(golden, !accept)),
    accept && remark("To accept", accept),
    note && remark("About this run", note),
    isCut && remark("The timeline stops early, at the limit of 64 MiB. --trace has the whole run."),
  ].filter(Boolean);
}

// Nanoseconds outgrow a double. A reviver is slow, so it is used only where one is needed.
function parseExactly(text) {
  const keep = (key, value, {source} = {}) => /^-?\d{16,}$/.test(source) ? JSON.rawJSON(source) : value;
  return JSON.parse(text, JSON.rawJSON && /":-?\d{16}/.test(text) ? keep : undefined);
}

function show(scenario) {
  shown?.button.removeAttribute("aria-current");
  shown = scenario;
  scenario.button.setAttribute("aria-current", "true");
  scenario.button.scrollIntoView({block: "nearest"});
  const timeline = scenario.timeline && parseExactly(scenario.timeline.textContent);
  model = timeline?.records.length ? new Model(timeline) : undefined;

  Object.assign($("verdict"), {className: scenario.verdict, textContent: scenario.verdict});
  $("title").textContent = scenario.name ?? scenario.file;
  const facts = model ? [plural(scenario.steps, "step"), plural(model.agents.length, "agent"),
    plural(model.nTasks, "task"), `${clock(scenario.time)} of virtual time`] : [];
  $("facts").textContent = [scenario.name && scenario.file, ...facts].filter(Boolean).join(" · ");
  $("cards").replaceChildren(...cardsOf(scenario, timeline?.cut));
  $("run").hidden = !model;
  if (!model) return;

  const moments = scenario.findings.map((finding) => finding.moment).filter((moment) => moment !== undefined);
  model.problems = [...new Set([...model.problems, ...moments])].sort((a, b) => a - b);
  chart.show(model);
  log.show(model);
  select(moments[0] ?? 0);
}

function showNeighbour(direction) {
  const listed = scenarios.filter((scenario) => !scenario.button.hidden);
  const neighbour = listed[listed.indexOf(shown) + direction];
  if (neighbour) show(neighbour);
  return neighbour;
}

function listScenarios() {
  for (const scenario of scenarios) {
    const {name, file, verdict} = scenario;
    scenario.button = button(verdict, () => show(scenario), name ?? file, name ? element("small", "", file) : "");
    scenario.button.title = verdict;
    $("scenarios").append(element("li", "", scenario.button));
  }
  $("totals").textContent = ["passed", "failed", "invalid"].flatMap((verdict) => {
    const count = scenarios.filter((scenario) => scenario.verdict === verdict).length;
    return count ? `${count} ${verdict}` : [];
  }).join(", ");
  document.title = `offerlab: ${$("totals").textContent}`;

  $("scenario-filter").addEventListener("input", ({target}) => {
    for (const {button: item, name, file, verdict} of scenarios) {
      item.hidden = !`${verdict} ${file} ${name ?? ""}`.toLowerCase().includes(target.value.toLowerCase());
    }
  });
  $("scenarios").addEventListener("keydown", (event) => {
    const direction = {ArrowUp: -1, ArrowDown: 1}[event.key];
    if (!direction) return;
    event.preventDefault();
    showNeighbour(direction)?.button.focus();
  });
}

document.addEventListener("keydown", (event) => {
  const action = {
    "[": () => showNeighbour(-1),
    "]": () => showNeighbour(+1),
    "/": () => $("log-filter").focus(),
    t: () => $("chart").focus(),
    n: () => model?.problems.length && select(model.problems.find((moment) => moment > chart.moment) ?? model.problems[0]),
  }[event.key];
  if (!action || event.target.matches("input, select") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});

listScenarios();
if (scenarios.length) show(scenarios.find((scenario) => scenario.verdict !== "passed") ?? scenarios[0]);
