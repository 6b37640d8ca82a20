// A machine's diagram. It is fetched once for each chart, and lit here.

import { byId, make } from "./dom.js";
import { Refusal, ask } from "./game.js";

export class Diagram {
  #machine = null;
  #request = null;

  constructor() {
    byId("enlarge").onclick = ({ target }) => {
      target.ariaPressed = byId("machine").classList.toggle("enlarged");
    };
  }

  forget() {
    this.#machine = null;
  }

  show(machine) {
    const isNew = machine.chart !== this.#machine?.chart;
    this.#machine = machine;
    if (isNew) this.#load(machine.id);
    else this.#light();
  }

  async #load(id) {
    this.#request?.abort();
    const { signal } = (this.#request = new AbortController());
    byId("diagram").replaceChildren(make("p.quiet", "Drawing…"));
    try {
      const { svg } = await ask("diagram", { id }, { signal });
      byId("diagram").replaceChildren(parse(svg));
      if (this.#machine) this.#light();
    } catch (error) {
      if (error instanceof Refusal) byId("diagram").replaceChildren(make("p.quiet", error.message));
      else if (!signal.aborted) this.forget();
    }
  }

  #light() {
    for (const state of byId("diagram").querySelectorAll(".state")) {
      state.classList.toggle("active", this.#machine.active.includes(state.id));
      state.classList.toggle("covered", this.#machine.covered.includes(state.id));
    }
  }
}

function parse(text) {
  const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  for (const title of svg.querySelectorAll("title")) title.remove();
  svg.removeAttribute("width");
  svg.removeAttribute("height");
  svg.style.setProperty("--full-width", `${svg.viewBox.baseVal.width}pt`);
  return svg;
}
