// The list of calls and events. Only the rows in view exist.

const ROW_HEIGHT = 22;

// Children that are strings become text nodes, so users' text is never read as markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

class Log {
  constructor(select) {
    this.select = select;
    $("log").addEventListener("scroll", () => this.#draw());
    $("log").addEventListener("keydown", (event) => this.#press(event));
    $("log").addEventListener("click", (event) => {
      const row = event.target.closest("[role=option]");
      if (row) select(Number(row.dataset.moment));
    });
    $("log-filter").addEventListener("input", () => this.#filter());
    $("log-filter").addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !this.moments.length) return;
      $("log").focus();
      select(this.moments[0]);
    });
  }

  show(model) {
    this.entries = model.entries;
    $("log-filter").value = "";
    this.#filter();
  }

  mark(moment) {
    this.moment = moment;
    if (this.moments[this.#row()] !== moment) {
      $("log-filter").value = "";
      this.#filter();
    }
    const log = $("log"), top = this.#row() * ROW_HEIGHT;
    const lowest = top + ROW_HEIGHT - log.clientHeight, nearest = Math.min(Math.max(log.scrollTop, lowest), top);
    log.scrollTop = Math.abs(nearest - log.scrollTop) > ROW_HEIGHT ? (top + lowest) / 2 : nearest;
    const {record} = this.entries[moment];
    $("detail").textContent = JSON.stringify(record.call ?? record.event ?? record.note ?? record, null, 2);
    this.#draw();
  }

  #row() {
    return firstWhere(this.moments.length, (row) => this.moments[row] >= this.moment);
  }

  #filter() {
    const words = $("log-filter").value.toLowerCase().split(" ").filter(Boolean);
    const fits = (entry) => words.every((word) => (entry.lower ??= entry.text.toLowerCase()).includes(word));
    this.moments = [...this.entries.keys()].filter((moment) => fits(this.entries[moment]));
    $("log-count").textContent = plural(this.moments.length, words.length ? "result" : "record");
    $("log-rows").style.height = `${this.moments.length * ROW_HEIGHT}px`;
    $("log").scrollTop = 0;
    this.#draw();
  }

  #press(event) {
    const page = Math.floor($("log").clientHeight / ROW_HEIGHT);
    const move = {ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity}[event.key];
    if (!move || !this.moments.length) return;
    event.preventDefault();
    this.select(this.moments[Math.min(Math.max(this.#row() + move, 0), this.moments.length - 1)]);
  }

  #draw() {
    const log = $("log"), first = Math.max(Math.floor(log.scrollTop / ROW_HEIGHT) - 2, 0);
    const rows = this.moments.slice(first, first + log.clientHeight / ROW_HEIGHT + 5).map((moment, i) => {
      const {record, type, text} = this.entries[moment];
      const row = element("div", type, element("time", "", clock(record.time)), text.slice(0, 400));
      Object.assign(row, {id: `moment-${moment}`, role: "option", ariaSelected: moment === this.moment,
        ariaPosInSet: first + i + 1, ariaSetSize: this.moments.length});
      row.dataset.moment = moment;
      row.style.top = `${(first + i) * ROW_HEIGHT}px`;
      return row;
    });
    $("log-rows").replaceChildren(...rows);
    log.setAttribute("aria-activedescendant", `moment-${this.moment}`);
  }
}
