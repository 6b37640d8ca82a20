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
    if (timers.length) byId("timers-card").hidden = false; // it then stays, or the commands would jump
    patchByKey(byId("timers"), timers.map((timer) => this.#row(id, timer)));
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
