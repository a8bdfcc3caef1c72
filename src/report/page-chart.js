// The timeline: steps, a band for each agent, and resource use, on canvases that share one scale.
// Only what is in view is drawn.

const GUTTER = 116, MARGIN = 12, AXIS_HEIGHT = 46, USE_HEIGHT = 46, PADDING = 5;
const LANE = 15, OFFER_LANE = 7, MAX_BAND = 150, MIN_BAND = 26, MANY_AGENTS = 20;
const $ = (id) => document.getElementById(id);

class Chart {
  constructor(select) {
    this.select = select;
    $("agents").addEventListener("scroll", () => this.redraw());
    $("scale").addEventListener("change", () => this.fit());
    $("zoom-in").addEventListener("click", () => this.zoom(2));
    $("zoom-out").addEventListener("click", () => this.zoom(1 / 2));
    $("zoom-fit").addEventListener("click", () => this.fit());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.redraw());
    new ResizeObserver(() => this.redraw()).observe($("chart"));
    this.#listen($("chart"));
  }

  show(model) {
    this.model = model;
    this.moment = 0;
    const tallest = model.agents.length > MANY_AGENTS ? 2 * LANE : MAX_BAND;
    let top = 0;
    this.bands = model.agents.map((agent) => {
      const offers = Math.min(Math.max(agent.offerLanes.count, 1) * OFFER_LANE, MAX_BAND / 5);
      const tasks = Math.min(agent.lanes.count * LANE, tallest);
      const band = {agent, top, offers, tasks, height: Math.max(offers + tasks + 2 * PADDING, MIN_BAND)};
      top += band.height;
      return band;
    });
    this.height = top;
    this.peaks = RESOURCES.map((_, i) =>
      model.used[i].reduce((peak, used, at) =>
        Math.max(peak, used + model.offered[i][at], model.capacity[i][at]), 0));
    $("agents").scrollTop = 0;
    this.fit();
  }

  // The scale. A position is a moment or a time, as the user has chosen.

  get byTime() { return $("scale").value === "time"; }
  get extent() { return this.byTime ? this.model.timeAt(this.model.end) * 1.01 || 1 : this.model.end; }
  get plotWidth() { return Math.max(this.width - GUTTER - MARGIN, 1); }

  positionOf(moment) {
    if (moment >= this.model.end) return this.extent;
    return this.byTime ? this.model.timeAt(moment) : moment;
  }
  x(moment) { return GUTTER + (this.positionOf(moment) - this.left) / this.span * this.plotWidth; }
  momentAt(x) { return Math.max(firstWhere(this.model.end, (moment) => this.x(moment) > x) - 1, 0); }

  look(left, span) {
    this.span = Math.min(Math.max(span, this.byTime ? 0.001 : 4), this.extent);
    this.left = Math.min(Math.max(left, 0), this.extent - this.span);
    this.redraw();
  }
  fit() { this.look(0, Infinity); }
  zoom(factor, fixed = this.positionOf(this.moment)) {
    this.look(fixed - (fixed - this.left) / factor, this.span / factor);
  }

  mark(moment) {
    this.moment = moment;
    const position = this.positionOf(moment);
    const inView = position >= this.left && position < this.left + this.span;
    this.look(inView ? this.left : position - this.span / 2, this.span);
  }

  // Input

  #listen(element) {
    const xOf = (event) => event.clientX - $("axis").getBoundingClientRect().left;
    let drag;
    element.addEventListener("pointerdown", (event) => { drag = {x: event.clientX, left: this.left}; });
    element.addEventListener("pointerleave", () => { $("tip").hidden = true; });
    element.addEventListener("pointermove", (event) => {
      if (!event.buttons || !drag || event.target.tagName !== "CANVAS") return this.#hint(event, xOf(event));
      drag.moved ||= Math.abs(event.clientX - drag.x) > 3;
      this.look(drag.left - (event.clientX - drag.x) / this.plotWidth * this.span, this.span);
    });
    element.addEventListener("click", (event) => {
      element.focus({preventScroll: true});
      if (drag?.moved || event.target.tagName !== "CANVAS") return;
      this.select(this.#thingAt(event, xOf(event))?.moment ?? this.momentAt(xOf(event)));
    });
    element.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoom(event.deltaY < 0 ? 1.3 : 1 / 1.3, this.left + (xOf(event) - GUTTER) / this.plotWidth * this.span);
    }, {passive: false});
    element.addEventListener("keydown", (event) => this.#press(event));
  }

  #press(event) {
    const {steps, end} = this.model, next = firstWhere(steps.length, (i) => steps[i].from > this.moment);
    const previousStep = () => steps.findLast((step) => step.from < this.moment)?.from ?? 0;
    const action = {
      ArrowLeft: () => this.select(event.shiftKey ? previousStep() : this.moment - 1),
      ArrowRight: () => this.select(event.shiftKey ? steps[next]?.from ?? end : this.moment + 1),
      ArrowUp: () => $("agents").scrollBy(0, -60),
      ArrowDown: () => $("agents").scrollBy(0, 60),
      Home: () => this.select(0),
      End: () => this.select(end),
      "+": () => this.zoom(2),
      "=": () => this.zoom(2),
      "-": () => this.zoom(1 / 2),
      0: () => this.fit(),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  #thingAt(event, x) {
    if (x < GUTTER) return null;
    if (event.target === $("axis")) {
      const step = this.model.steps.findLast((each) => this.x(each.from) <= x);
      return step && {moment: step.from, text: step.text};
    }
    const y = event.clientY - $("lanes").getBoundingClientRect().top + $("agents").scrollTop;
    const band = event.target === $("lanes") && this.bands.find((each) => y < each.top + each.height);
    if (!band) return null;
    const mark = band.agent.marks.find((each) => Math.abs(this.x(each.from) - x) < 5);
    if (mark) return {moment: mark.from, text: mark.text};
    const bar = band.agent.bars.findLast((each) => {
      const [left, top, width, height] = this.#box(band, each);
      return x >= left && x <= left + width && y >= top && y <= top + height + 1;
    });
    if (!bar) return null;
    const amounts = RESOURCES.flatMap((name, i) => bar.amounts[i] ? `${name}:${bar.amounts[i]}` : []);
    const ending = bar.ending ? `, then ${bar.ending}` : "";
    return {moment: bar.opener, text: `${bar.label}: ${bar.status}${ending} ${amounts.join(";")}`};
  }

  #hint(event, x) {
    const thing = this.#thingAt(event, x), tip = $("tip");
    tip.hidden = !thing;
    if (!thing) return;
    tip.textContent = thing.text;
    tip.style.left = `${Math.max(Math.min(x + 12, this.width - tip.offsetWidth), 0)}px`;
    tip.style.top = `${event.clientY - $("chart").getBoundingClientRect().top + 16}px`;
  }

  // Drawing

  redraw() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      if (this.model && $("chart").offsetParent) this.draw();
    });
  }

  draw() {
    const style = getComputedStyle(document.body), inks = {};
    this.ink = (name) => inks[name] ??= style.getPropertyValue(`--${name}`);
    const inView = Math.min(this.height, Math.floor(innerHeight * 0.46));
    $("lanes-extent").style.height = `${this.height - inView}px`;
    $("lanes").style.height = `${inView}px`;
    this.width = $("agents").clientWidth;
    const resources = RESOURCES.map((_, i) => i).filter((i) => this.peaks[i] > 0);
    this.#drawAxis(this.#pen("axis", AXIS_HEIGHT));
    this.#drawBands(this.#pen("lanes", inView), inView);
    this.#drawUse(this.#pen("use", resources.length * USE_HEIGHT), resources);
  }

  #pen(id, height) {
    const canvas = $(id), pen = canvas.getContext("2d");
    Object.assign(canvas, {width: this.width * devicePixelRatio, height: height * devicePixelRatio});
    Object.assign(canvas.style, {width: `${this.width}px`, height: `${height}px`});
    pen.scale(devicePixelRatio, devicePixelRatio);
    return Object.assign(pen, {font: "11px system-ui, sans-serif", textBaseline: "middle"});
  }

  #fill(pen, ink, x, y, width, height, alpha = 1) {
    const left = Math.max(x, GUTTER), right = Math.min(x + width, this.width - MARGIN + 2);
    if (right <= left || height <= 0) return;
    Object.assign(pen, {fillStyle: this.ink(ink), globalAlpha: alpha});
    pen.fillRect(left, y, right - left, height);
    pen.globalAlpha = 1;
  }

  #write(pen, ink, text, x, y, room) {
    if (room < 16) return;
    let shown = text.slice(0, room / 3);
    const width = pen.measureText(shown).width;
    if (width > room || shown !== text) shown = `${shown.slice(0, Math.max(shown.length * room / width - 2, 0))}…`;
    pen.fillStyle = this.ink(ink);
    if (shown.length > 2 || shown === text) pen.fillText(shown, x, y, room);
  }

  // Writes within the part of a box that is in view.
  #label(pen, ink, text, x, y, width) {
    const left = Math.max(x, GUTTER) + 4;
    this.#write(pen, ink, text, left, y, Math.min(x + width, this.width - MARGIN) - left - 3);
  }

  #drawLines(pen, top, height) {
    let last;
    const line = (ink, moment, width, alpha) => {
      const x = Math.round(this.x(moment));
      if (x !== last) this.#fill(pen, ink, last = x, top, width, height, alpha);
    };
    for (const step of this.model.steps) if (step.isFault && !step.hasAgent) line("fault", step.from, 2, 0.7);
    last = null;
    for (const moment of this.model.problems) line("problem", moment, 2, 0.8);
    last = null;
    line("ink", this.moment, 1, 0.9);
  }

  #drawAxis(pen) {
    let free = GUTTER;
    for (const step of this.model.steps) {
      const x = this.x(step.from), width = this.x(step.to) - x;
      if (x + width < free + 2) continue;
      free = x + width;
      this.#fill(pen, step.isFault ? "fault" : "faint", x, 22, Math.max(width - 1, 1), 19, step.isFault ? 0.22 : 0.13);
      this.#label(pen, "ink", step.text, x, 32, width);
    }
    this.#drawTimes(pen);
    this.#write(pen, "faint", "time", 10, 11, GUTTER);
    this.#write(pen, "faint", "steps", 10, 32, GUTTER);
    this.#drawLines(pen, 20, AXIS_HEIGHT);
  }

  #drawTimes(pen) {
    const tick = (x, time) => {
      if (x > this.width - 50) return;
      this.#fill(pen, "faint", x, 5, 1, 12, 0.6);
      this.#label(pen, "faint", clock(time), x, 11, 90);
    };
    if (this.byTime) {
      const least = this.span * 90 / this.plotWidth;
      const round = [0.001, 0.01, 0.1, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 10800, 21600];
      const interval = round.find((each) => each >= least) ?? Math.ceil(least / 86400) * 86400;
      for (let i = Math.ceil(this.left / interval); i * interval < this.left + this.span; i++) {
        tick(GUTTER + (i * interval - this.left) / this.span * this.plotWidth, i * interval);
      }
      return;
    }
    // By event, the clock is shown where it has moved.
    const {model} = this;
    for (let moment = this.momentAt(GUTTER); moment < model.end && this.x(moment) < this.width;) {
      const x = Math.max(this.x(moment), GUTTER), time = model.timeAt(moment);
      tick(x, time);
      const passed = Math.max(model.timeAt(this.momentAt(x + 56)), time);
      moment = firstWhere(model.end, (each) => model.timeAt(each) > passed);
    }
  }

  #box({agent, top, offers, tasks}, bar) {
    const isOffer = bar.phase === "offer", x = this.x(bar.from);
    const pitch = isOffer ? offers / Math.max(agent.offerLanes.count, 1) : tasks / agent.lanes.count;
    const y = top + PADDING + (isOffer ? 0 : offers) + bar.lane * pitch;
    return [x, y, Math.max(this.x(bar.to) - x, 2), pitch > 4 ? pitch - 2 : Math.max(pitch, 0.5)];
  }

  #drawBand(pen, band) {
    const {agent, top, height} = band;
    pen.fillStyle = this.ink("rule");
    pen.fillRect(0, top, this.width, 1);
    this.#write(pen, "ink", agent.id, 10, top + 14, GUTTER - 16);
    for (const {from, to} of agent.outages) {
      this.#fill(pen, "fault", this.x(from), top + 1, this.x(to) - this.x(from), height - 1, 0.09);
    }
    for (const bar of agent.bars) {
      const [x, y, width, thickness] = this.#box(band, bar);
      if (x > this.width || x + width < GUTTER) continue;
      this.#fill(pen, bar.phase, x, y, width, thickness);
      const endedWell = ["TASK_FINISHED", "TASK_KILLED"].includes(bar.ending);
      if (bar.ending) this.#fill(pen, endedWell ? "ink" : "problem", x + width - 3, y, 3, thickness);
      const isStart = bar.phase === "starting", goesOn = bar.to !== Infinity && !bar.ending;
      if (thickness < 11 || (isStart && goesOn)) continue;
      this.#label(pen, isStart ? "ink" : "on-bar", bar.label, x, y + thickness / 2 + 1, width);
    }
    for (const mark of agent.marks) this.#fill(pen, "fault", this.x(mark.from) - 1, top + 1, 3, height - 1);
  }

  #drawBands(pen, inView) {
    const {bands} = this, top = $("agents").scrollTop;
    pen.translate(0, -top);
    const first = firstWhere(bands.length, (i) => bands[i].top + bands[i].height > top);
    for (let i = first; i < bands.length && bands[i].top < top + inView; i++) this.#drawBand(pen, bands[i]);
    this.#drawLines(pen, top, inView);
  }

  #drawUse(pen, resources) {
    const moments = [];
    for (let x = GUTTER; x <= this.width - MARGIN; x++) moments.push(this.momentAt(x));
    resources.forEach((resource, row) => {
      const used = this.model.used[resource], offered = this.model.offered[resource];
      const capacity = this.model.capacity[resource];
      const [now, most] = [used, capacity].map((amounts) => amounts[this.moment].toLocaleString("en"));
      const top = row * USE_HEIGHT, floor = top + USE_HEIGHT - 4, scale = (USE_HEIGHT - 10) / this.peaks[resource];
      pen.fillStyle = this.ink("rule");
      pen.fillRect(0, top, this.width, 1);
      this.#write(pen, "ink", RESOURCES[resource], 10, top + 15, GUTTER - 16);
      this.#write(pen, "faint", most === "0" ? `${now} in use` : `${now} of ${most}`, 10, top + 31, GUTTER - 16);
      for (let i = 0; i + 1 < moments.length; i++) {
        // A column shows its busiest moment, so that nothing brief is lost.
        let tasks = 0, all = 0;
        for (let at = moments[i]; at <= moments[i + 1]; at++) {
          tasks = Math.max(tasks, used[at] * scale);
          all = Math.max(all, (used[at] + offered[at]) * scale);
        }
        this.#fill(pen, "offer", GUTTER + i, floor - all, 1, all - tasks, 0.45);
        this.#fill(pen, "running", GUTTER + i, floor - tasks, 1, tasks, 0.75);
        if (capacity[moments[i]]) this.#fill(pen, "faint", GUTTER + i, floor - capacity[moments[i]] * scale - 1, 1, 1);
      }
    });
    this.#drawLines(pen, 0, resources.length * USE_HEIGHT);
  }
}
