// The table of a machine's recent changes, with the commands that it was given and its rewinds.

import { count, make, seconds, wrapping } from "./dom.js";
import { regionName } from "./levels.js";

export function timeline(entries) {
  if (!entries.length) return make("p.quiet", "No change has been recorded yet.");
  const head = make(
    "tr",
    ["Frame", "Time"].map((name) => make("th.number", name)),
    make("th", "Change"),
    make("th", "Cause"),
  );
  const gap = () => make("tr", make("td.gap", { colspan: 4 }, "not recorded for a while"));
  const body = entries.map((entry) => (entry ? row(entry) : gap()));
  return make("table", make("thead", head), make("tbody", body));
}

function row({ frame, seconds: time, within, source, target, stack, kind, cause }) {
  const isCommand = kind === "command";
  const change = [
    within && make("span.quiet", `${regionName(within)}: `),
    stack && [make("span.chip", stack), " "],
    wrapping(source ?? "(start)"),
    " → ",
    make("strong", wrapping(target ?? "(stop)")),
  ];
  return make(
    "tr",
    make("td.number", count(frame)),
    make("td.number", seconds(time)),
    isCommand ? make("td.code", cause) : make("td.change", kind === "rewind" ? "back to a checkpoint" : change),
    make("td.cause", make(`span.kind.${kind}`, kind), " ", make("span.code", isCommand ? "from the inspector" : cause)),
  );
}
