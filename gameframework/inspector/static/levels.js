// One card for each active state: what it is doing, and why it has not left.

import { count, make, seconds, wrapping } from "./dom.js";

export const regionName = (region) => region.replaceAll("/", " › ");

export function error({ text, frame, repeats }, now) {
  const times = repeats > 1 ? `${count(repeats)} times, last ` : "";
  return make(
    `section.card.error${frame < now - 60 ? ".old" : ""}`,
    make("h3", "Last error", make("small", `${times}in frame ${count(frame)}`)),
    make("p.code", text),
  );
}

/** `source` has the calls in the state's own code. It is undefined until they have been read. */
export function level(each, source) {
  const { name, region, time, final, request, transitions } = each;
  const calls = source?.calls ?? [];
  const ways = [request, ...transitions].filter(Boolean);
  const noWayOut = final
    ? "This state is final, so it takes no transition."
    : "No transition is declared from this state.";
  return make(
    "section.card",
    make(
      "div.current",
      make("h3", region && make("small", `${regionName(region)} › `), wrapping(name)),
      make("span.number", seconds(time)),
    ),
    make("dl", facts(each)),
    (ways.length > 0 || !calls.length) && make("h3", "Why it has not left"),
    ways.length ? make("ul.reasons", ways.map(way)) : !calls.length && make("p.quiet", noWayOut),
    calls.length > 0 && [make("h3", "Changes in its own code"), make("ul.calls", calls.map(call))],
    source?.isComplete === false &&
      make("p.quiet", "Its code may make other changes: a target is known only at run time, or some source is missing."),
  );
}

function facts({ stack, weights, script, hasScriptFailed, cues }) {
  const fact = (name, ...value) => [make("dt", name), make("dd", ...value)];
  const weight = ([name, value]) =>
    make("div.weight", make("span", wrapping(name)), make("progress", { value }), make("span", value.toFixed(2)));
  const cue = ({ name, left, every }) =>
    make("div", make("span.code", name), make("span.number", ` in ${seconds(left)}`, every !== null && `, every ${every} s`));
  return [
    stack.length > 1 && fact("Stack", stack.map((name, at) => [make("span.whole", at > 0 && "› ", wrapping(name)), " "])),
    weights.length > 0 && fact("Fade", weights.map(weight)),
    script && fact("Script", make(hasScriptFailed ? "span.wrong" : "span", script)),
    cues.length > 0 && fact("Cues", cues.map(cue)),
  ].flat();
}

function heading(target, condition) {
  return make("div", make("strong", "→ ", wrapping(target)), " ", make("span.code", condition));
}

function way({ target, condition, kind, reason, progress }) {
  const bar = progress !== null && make("progress", { value: progress });
  return make("li", heading(target, condition), make(`div.reason.${kind}`, make("span", reason), bar));
}

function call({ target, condition, hook, place }) {
  return make("li", heading(target, condition), make("div.quiet", `In ${hook}, at ${place}`));
}
