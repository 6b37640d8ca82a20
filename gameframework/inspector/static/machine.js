// The right pane: one machine.

import { Diagram } from "./diagram.js";
import { byId, count, make, patch, seconds } from "./dom.js";

const RECORDING = {
  always: "Changes are recorded from the first frame on, whether or not a page is open.",
  "while open":
    "Changes are recorded only while a page is open, because recording slows them. " +
    "Inspector(record=True) records from the start.",
  chosen:
    "This game is so large that a machine is recorded only once you choose it, and while a page " +
    "is open. Inspector(record=True) records from the start.",
};

export class MachinePane {
  #diagram = new Diagram();
  #machine = null;

  constructor(onForce) {
    byId("force").onclick = () => {
      const { id, chart } = this.#machine;
      onForce({ id, chart, state: byId("states").value });
    };
  }

  forget() {
    this.#diagram.forget();
    this.#machine = null;
    this.show(null);
  }

  show(machine, recording) {
    byId("welcome").hidden = Boolean(machine);
    byId("machine").hidden = !machine;
    if (!machine) return;
    byId("machine").classList.toggle("destroyed", machine.destroyed);
    byId("force").disabled = byId("states").disabled = machine.destroyed;
    patch(byId("timeline"), timeline(machine.timeline));
    patch(byId("recording"), RECORDING[recording]);
    if (machine.destroyed) return this.#showDestroyed(machine);

    if (machine.chart !== this.#machine?.chart) byId("states").replaceChildren(...options(machine));
    this.#machine = machine;
    patch(byId("name"), machine.name);
    patch(byId("notes"), machine.notes.map((note) => make("span.chip", note)));
    patch(byId("levels"), machine.levels.map(level));
    patch(byId("blackboard"), blackboard(machine));
    patch(byId("owner"), machine.owner);
    this.#diagram.show(machine);
  }

  /** What was last seen of it stays, dimmed, unless that belongs to another machine. */
  #showDestroyed({ id }) {
    patch(byId("notes"), make("span.chip.alarm", "destroyed"));
    if (id === this.#machine?.id) return;
    this.#diagram.forget();
    for (const part of ["name", "levels", "blackboard", "owner", "diagram"]) patch(byId(part));
  }
}

function options({ states }) {
  return states.map(({ name, needsArguments }, value) =>
    needsArguments
      ? make("option", { value, disabled: "" }, `${name} (needs arguments)`)
      : make("option", { value }, name),
  );
}

function level({ state, time, final, stack, pending, weights, script, transitions }) {
  const fact = (name, value) => [make("dt", name), make("dd", value)];
  const weight = ([name, value]) =>
    make("div.weight", make("span", name), make("progress", { value }), value.toFixed(2));
  const noWayOut = final
    ? "This state is final, so it takes no transition."
    : "No transition is declared from this state. Only a call can leave it.";
  return make(
    "section.card",
    make("div.current", make("h3", state.replaceAll("/", " › ")), make("span.number", seconds(time))),
    make(
      "dl",
      fact("Stack", stack.join(" › ")),
      fact("Pending request", pending ?? make("span.quiet", "none")),
      fact("Fade", weights.length ? weights.map(weight) : make("span.quiet", "none")),
      script && fact("Script", script),
    ),
    make("h3", "Why it has not left"),
    transitions.length ? make("ul", transitions.map(transition)) : make("p.quiet", noWayOut),
  );
}

function transition({ target, condition, reason, progress }) {
  return make(
    "li",
    make("div", make("strong", `→ ${target}`), " ", make("span.code", condition)),
    make("div.reason", reason, progress !== null && make("progress", { value: progress })),
  );
}

function blackboard({ blackboard: slots, hasMoreSlots }) {
  if (!slots.length) return make("p.quiet", "It is empty.");
  const slot = ({ name, value, shared }) => [
    make("dt", name, shared && make("small", { title: "From a parent board" }, " shared")),
    make("dd.code", value),
  ];
  const more = hasMoreSlots && make("p.quiet", `Only the first ${slots.length} slots are shown.`);
  return [make("dl", slots.flatMap(slot)), more];
}

function timeline(entries) {
  if (!entries.length) return make("p.quiet", "No change has been recorded yet.");
  const change = ({ frame, seconds: time, within, source, target, kind, cause }) =>
    make(
      "tr",
      make("td.number", count(frame)),
      make("td.number", seconds(time)),
      make(
        "td.change",
        within && make("span.quiet", `${within}: `),
        `${source ?? "(start)"} → `,
        make("strong", target ?? "(stop)"),
      ),
      make("td", make(`span.kind.${kind}`, kind)),
      make("td.code", cause),
    );
  const gap = () => make("tr", make("td.gap", { colspan: 5 }, "not recorded for a while"));
  const head = make(
    "tr",
    ["Frame", "Time"].map((name) => make("th.number", name)),
    make("th", "Change"),
    make("th", { colspan: 2 }, "Cause"),
  );
  const body = entries.map((entry) => (entry ? change(entry) : gap()));
  return make("table", make("thead", head), make("tbody", body));
}
