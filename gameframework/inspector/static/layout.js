// Keeps the buttons still while the cards above them change, or a click would run another command.

import { byId } from "./dom.js";

const ABOVE_BUTTONS = ["levels", "objects", "timers"];

/** After `redraw`, no card is shorter than it was, and a form under the pointer is still there. */
export function holdStill(redraw) {
  const form = byId("machine").querySelector("form:hover");
  const before = form?.getBoundingClientRect().top;
  redraw();
  for (const part of ABOVE_BUTTONS.map(byId)) part.style.minHeight = `${part.getBoundingClientRect().height}px`;
  const moved = () => form.getBoundingClientRect().top - before;
  if (!form?.isConnected || Math.abs(moved()) < 1) return;
  byId("machine").style.marginBottom = "100vh"; // a short page could not scroll
  // Which of them scrolls depends on the width of the window.
  for (const scroller of [document.querySelector("main"), window]) scroller.scrollBy(0, moved());
}

export function allowShrinking(parts = ABOVE_BUTTONS) {
  for (const part of parts) byId(part).style.minHeight = "";
}
