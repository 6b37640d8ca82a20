// A machine's timers. Each row is a form, made once, so that its box keeps what is typed in it.

import { byId, make, patch, patchByKey, seconds } from "./dom.js";
import { message, submit } from "./forms.js";

export class Timers {
  #rows = new Map();

  constructor(send) {
    this.send = send;
  }

  forget() {
    this.#rows.clear();
    patch(byId("timers"));
    byId("timers-card").hidden = true;
  }

  show({ id, timers }) {
    const listed = timers.map((timer) => this.#row(id, timer));
    // A row keeps its place when its state is left, or another timer's buttons would take that.
    const rows = [...this.#rows.values()];
    for (const row of rows) {
      row.inert = !listed.includes(row);
      if (row.inert) patch(row.querySelector(".status"), make("span.number", "not running"));
    }
    byId("timers-card").hidden = !rows.length;
    patchByKey(byId("timers"), rows);
  }

  #row(id, { name, seconds: length, period, repeat, left }) {
    if (!this.#rows.has(name)) this.#rows.set(name, this.#make(id, name));
    const row = this.#rows.get(name);
    const isRunning = left !== null;
    const progress = isRunning && make("progress", { value: period ? 1 - left / period : 1 });
    const status = isRunning ? `${seconds(left)} to go` : "not running";
    patch(row.querySelector(".status"), make("span.number", status, repeat && ", repeats"), progress);
    row.elements.seconds.placeholder = `${length} s`;
    row.querySelector(".cancel").disabled = !isRunning;
    return row;
  }

  #make(id, key) {
    const box = make("input", { name: "seconds", "aria-label": `Seconds for ${key}`, autocomplete: "off" });
    const cancel = make("button.cancel", { type: "button" }, "Cancel");
    const controls = make("span.command", box, make("button", "Start"), cancel);
    const form = make("form.timer", { "data-key": key }, make("strong", key), make("span.status"), controls, message(""));
    cancel.onclick = () => submit(form, this.send, "cancel-timer", { id, key });
    form.onsubmit = (event) => {
      event.preventDefault();
      submit(form, this.send, "start-timer", { id, key });
    };
    return form;
  }
}
