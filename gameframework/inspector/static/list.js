// The left pane: counts by state, the filter, and a page of machines.

import { byId, count, make, patch, seconds, wrapping } from "./dom.js";

const KEYS = ["ArrowDown", "ArrowUp", "Home", "End", "PageDown", "PageUp"];

export class List {
  filter = { text: "", owner: "", state: "", offset: 0 };
  #listing = null;
  #chosen = 0;
  #place = null; // where the chosen machine was last seen: the ids of the rows, and its index
  #isStale = true; // the rows are not yet those of the filter
  #waitingKeys = []; // pressed while they were stale
  #seenStates = new Map(); // a state that empties keeps its place, so that the others hold still

  constructor(onFilter, onChoose) {
    this.onFilter = onFilter;
    this.onChoose = onChoose;
    byId("filter").oninput = ({ target }) => this.#narrow({ text: target.value });
    byId("filter").onkeydown = (event) => {
      if (event.key !== "ArrowDown" && event.key !== "Enter") return;
      event.preventDefault();
      byId("rows").focus();
      this.#press("Home");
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
      if (!KEYS.includes(event.key)) return;
      event.preventDefault();
      this.#press(event.key);
    };
  }

  #press(key) {
    if (this.#isStale) this.#waitingKeys.push(key);
    else if (key.startsWith("Page")) this.#moveByScreen(key === "PageDown" ? +1 : -1);
    else if (key.startsWith("Arrow")) this.#moveTo(this.#nextRow(key === "ArrowDown" ? +1 : -1));
    else this.#moveTo(key === "Home" ? 0 : Infinity);
  }

  /** From the first or last row, go on to the next page. */
  #moveByScreen(direction) {
    const [box, next] = [byId("rows"), this.#nextRow(direction)];
    if (!this.#listing.rows[next]) return this.#turnPage(direction);
    const visible = Math.floor(box.clientHeight / box.firstChild.offsetHeight);
    this.#moveTo(next + direction * Math.max(visible - 1, 0));
  }

  /** If the chosen machine has left the list, go on from where it was. */
  #nextRow(direction) {
    const ids = this.#listing.rows.map((row) => row.id);
    if (ids.includes(this.#chosen)) return ids.indexOf(this.#chosen) + direction;
    if (!this.#place) return 0;
    const { ids: old, at } = this.#place;
    const before = old.slice(0, at).findLast((id) => ids.includes(id));
    const after = old.slice(at + 1).find((id) => ids.includes(id));
    const [ahead, behind] = direction > 0 ? [after, before] : [before, after];
    if (ahead) return ids.indexOf(ahead);
    if (behind) return ids.indexOf(behind) + direction;
    return direction > 0 ? 0 : ids.length - 1;
  }

  mark(id) {
    this.#chosen = id;
    if (this.#listing) this.#showRows(this.#listing);
  }

  forget() {
    this.#listing = this.#place = null;
    this.#isStale = true;
    this.#waitingKeys = [];
    patch(byId("rows"));
    this.#seenStates.clear();
  }

  show(listing) {
    if (listing.offset && listing.offset >= listing.matches) return this.#narrow({});
    this.#listing = listing;
    byId("rows").ariaBusy = this.#isStale = false;
    patch(byId("counts"), listing.counts.map((group) => this.#group(group)));
    this.#showRows(listing);
    const { offset, matches, pageSize, total } = listing;
    const last = Math.min(offset + pageSize, matches);
    const isPaged = matches > pageSize;
    const range = isPaged ? `${count(offset + 1)}–${count(last)} of ` : "";
    const among = matches < total ? ` among ${count(total)}` : "";
    patch(byId("range"), `${range}${count(matches)} machine${matches === 1 ? "" : "s"}${among}`);
    byId("range").hidden = !total;
    byId("previous").hidden = byId("next").hidden = !isPaged;
    byId("previous").disabled = !offset;
    byId("next").disabled = last >= matches;
    for (const key of this.#waitingKeys.splice(0)) this.#press(key);
  }

  #showRows({ rows, total, counts }) {
    const isMixed = rows.some((row) => row.manager !== rows[0].manager);
    const ids = rows.map((row) => row.id);
    if (ids.includes(this.#chosen)) this.#place = { ids, at: ids.indexOf(this.#chosen) };
    const option = (row) =>
      make(
        "div",
        { role: "option", id: `row-${row.id}`, "aria-selected": row.id === this.#chosen },
        make("span.name", { title: `${row.name} (${row.manager})` }, row.name),
        make("span.states", { title: row.states.join(" · ") }, row.states.join(" · ")),
        make("span.number", seconds(row.time)),
        isMixed && make("small", row.manager),
      );
    const none = counts.length
      ? "This game has only batches. Their rows are counted above, and are not listed one by one."
      : "No machines yet. For a manager that is not a module, call inspector.watch(manager).";
    const empty = total ? "No machine matches." : none;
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
      const content = [make("span", wrapping(label)), " ", make("span.number", count(number))];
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
    byId("rows").ariaBusy = this.#isStale = true;
    if ("text" in change) this.#waitingKeys = [];
    this.onFilter();
  }

  #turnPage(direction) {
    const offset = this.filter.offset + direction * this.#listing?.pageSize;
    if (offset >= 0 && offset < this.#listing.matches) this.#narrow({ offset });
  }

  #moveTo(index) {
    const rows = this.#listing?.rows ?? [];
    const row = rows[Math.max(0, Math.min(index, rows.length - 1))];
    if (!row) return;
    this.onChoose(row);
    byId(`row-${row.id}`).scrollIntoView({ block: "nearest" });
  }
}
