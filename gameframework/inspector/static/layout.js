// Keeps the buttons still while the cards above them change, or a click would run another command.

import { byId } from "./dom.js";

const ABOVE_BUTTONS = ["levels", "objects", "send-form"];

/** After `redraw`, those parts are no shorter, and a form or field under the pointer is still there. */
export function holdStill(redraw) {
  const hovered = byId("machine").querySelector("form:hover, .field:hover");
  const before = hovered?.getBoundingClientRect().top;
  redraw();
  for (const part of ABOVE_BUTTONS.map(byId)) part.style.minHeight = `${part.getBoundingClientRect().height}px`;
  const moved = () => hovered.getBoundingClientRect().top - before;
  if (!hovered?.isConnected || Math.abs(moved()) < 1) return;
  const main = document.querySelector("main");
  byId("machine").style.minHeight = `${main.scrollTop + moved() + innerHeight}px`; // room to scroll
  for (const scroller of [main, window]) scroller.scrollBy(0, moved()); // the window, if it is narrow
}

export function allowShrinking(parts = [...ABOVE_BUTTONS, "machine"]) {
  for (const part of parts) byId(part).style.minHeight = "";
}
