// The left pane: counts by state, the filter, and a page of machines.

import { byId, count, make, patch, seconds } from "./dom.js";

export class List {
  filter = { text: "", owner: "", state: "", offset: 0 };
  #census = null;
  #chosen = 0;
  #seenStates = new Map(); // a state that empties keeps its place, so that the others hold still

  constructor(onFilter, onChoose) {
    this.onFilter = onFilter;
    this.onChoose = onChoose;
    byId("filter").oninput = ({ target }) => this.#narrow({ text: target.value });
    byId("filter").onkeydown = (event) => {
      if (event.key !== "ArrowDown" && event.key !== "Enter") return;
      event.preventDefault();
      byId("rows").focus();
      this.#moveTo(0);
    };
    byId("narrowed").onclick = () => this.#narrow({ owner: "", state: "" });
    byId("previous").onclick = () => this.#turnPage(-1);
    byId("next").onclick = () => this.#turnPage(+1);
    byId("counts").onclick = ({ target }) => {
      const { owner, state } = target.closest("button")?.dataset ?? {};
      if (owner === undefined) return;
      this.#narrow(this.#isNarrowedTo(owner, state) ? { owner: "", state: "" } : { owner, state });
    };
    // On the press, since a row may hold another machine by the release.
    byId("rows").onpointerdown = ({ target }) => {
      const row = target.closest("[role=option]");
      if (row) this.#moveTo([...row.parentNode.children].indexOf(row));
    };
    byId("rows").onkeydown = (event) => {
      const at = this.#census?.rows.findIndex((row) => row.id === this.#chosen) ?? -1;
      const moves = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: Infinity };
      const pages = { PageDown: +1, PageUp: -1 };
      if (event.key in moves) this.#moveTo(moves[event.key]);
      else if (event.key in pages) this.#turnPage(pages[event.key]);
      else return;
      event.preventDefault();
    };
  }

  mark(id) {
    this.#chosen = id;
    if (this.#census) this.#showRows(this.#census);
  }

  forget() {
    this.#census = null;
    this.#seenStates.clear();
  }

  show(census) {
    if (census.offset && census.offset >= census.matches) return this.#narrow({});
    this.#census = census;
    byId("rows").ariaBusy = false;
    patch(byId("counts"), census.counts.map((group) => this.#group(group)));
    this.#showRows(census);
    const { offset, matches, pageSize, total } = census;
    const last = Math.min(offset + pageSize, matches);
    const isPaged = matches > pageSize;
    const range = isPaged ? `${count(offset + 1)}–${count(last)} of ` : "";
    const among = matches < total ? ` among ${count(total)}` : "";
    patch(byId("range"), `${range}${count(matches)} machine${matches === 1 ? "" : "s"}${among}`);
    byId("previous").hidden = byId("next").hidden = !isPaged;
    byId("previous").disabled = !offset;
    byId("next").disabled = last >= matches;
  }

  #showRows({ rows, total }) {
    const option = (row) =>
      make(
        "div",
        { role: "option", id: `row-${row.id}`, "aria-selected": row.id === this.#chosen },
        make("span.name", { title: row.name }, row.name),
        make("span.states", { title: row.states.join(" · ") }, row.states.join(" · ")),
        make("span.number", seconds(row.time)),
      );
    const empty = total
      ? "No machine matches."
      : "No machines yet. For a manager that is not a module, call inspector.watch(manager).";
    patch(byId("rows"), rows.length ? rows.map(option) : make("p.quiet", empty));
    byId("rows").setAttribute("aria-activedescendant", `row-${this.#chosen}`);
  }

  #group({ owner, total, states, batch }) {
    if (!batch) {
      const seen = this.#seenStates.get(owner) ?? new Set();
      const now = new Map(states);
      for (const name of now.keys()) seen.add(name);
      this.#seenStates.set(owner, seen);
      states = [...seen].sort().map((name) => [name, now.get(name) ?? 0]);
    }
    const chip = (kind, state, label, number) => {
      const pressed = this.#isNarrowedTo(owner, state);
      const action = { "data-owner": owner, "data-state": state, "aria-pressed": pressed };
      const classes = `.${kind}${number ? "" : ".none"}`;
      const content = [make("span", label), " ", make("span.number", count(number))];
      return batch ? make(`span${classes}`, content) : make(`button${classes}`, action, content);
    };
    return make(
      "div.group",
      chip("owner", "", batch ? `${owner} (batch)` : owner, total),
      make("div.chips", states.map(([name, number]) => chip("chip", name, name, number))),
    );
  }

  #isNarrowedTo(owner, state) {
    return this.filter.owner === owner && this.filter.state === state;
  }

  #narrow(change) {
    const { owner, state } = Object.assign(this.filter, { offset: 0 }, change);
    byId("narrowed").hidden = !owner;
    patch(byId("narrowed"), `${owner}${state && ` in ${state}`} ×`);
    byId("rows").scrollTop = 0;
    byId("rows").ariaBusy = true;
    this.onFilter();
  }

  #turnPage(direction) {
    const offset = this.filter.offset + direction * this.#census?.pageSize;
    if (offset >= 0 && offset < this.#census.matches) this.#narrow({ offset });
  }

  #moveTo(index) {
    const rows = this.#census?.rows ?? [];
    const row = rows[Math.max(0, Math.min(index, rows.length - 1))];
    if (!row) return;
    this.onChoose(row);
    byId(`row-${row.id}`).scrollIntoView({ block: "nearest" });
  }
}
