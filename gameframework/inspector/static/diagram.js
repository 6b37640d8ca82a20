// A machine's diagram. It is fetched once for each chart, and lit here.

import { byId, make } from "./dom.js";
import { ServerError, ask } from "./game.js";

export class Diagram {
  #machine = null;
  #request = null;
  #lit = "";

  constructor() {
    byId("fit").onclick = ({ target }) => {
      target.ariaPressed = byId("diagram").classList.toggle("fitted");
    };
  }

  forget() {
    this.#request?.abort();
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
      this.#lit = "";
      if (this.#machine) this.#light();
    } catch (error) {
      if (error instanceof ServerError) byId("diagram").replaceChildren(make("p.quiet", error.message));
      else if (!signal.aborted) this.forget();
    }
  }

  #light() {
    const lit = JSON.stringify([this.#machine.active, this.#machine.covered]);
    if (lit === this.#lit) return;
    this.#lit = lit;
    for (const state of byId("diagram").querySelectorAll(".state")) {
      state.classList.toggle("active", this.#machine.active.includes(state.id));
      state.classList.toggle("covered", this.#machine.covered.includes(state.id));
    }
    this.#reveal();
  }

  /** A large diagram scrolls, so that its labels stay readable. Keep the active state in view. */
  #reveal() {
    const view = byId("diagram");
    const active = view.querySelector(".active:not(.composite)");
    if (!active || view.matches(":hover")) return;
    const [inner, outer] = [active, view].map((each) => each.getBoundingClientRect());
    if (inner.left < outer.left || inner.right > outer.right) {
      view.scrollLeft += (inner.left + inner.right - outer.left - outer.right) / 2;
    }
    if (inner.top < outer.top || inner.bottom > outer.bottom) {
      view.scrollTop += (inner.top + inner.bottom - outer.top - outer.bottom) / 2;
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
