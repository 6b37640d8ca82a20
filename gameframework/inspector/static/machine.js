// The right pane: one machine.

import { Diagram } from "./diagram.js";
import { byId, make, patch } from "./dom.js";
import { Fields } from "./fields.js";
import { CallForm } from "./forms.js";
import { ask } from "./game.js";
import { allowShrinking, holdStill } from "./layout.js";
import { error, level, regionName } from "./levels.js";
import { timeline } from "./timeline.js";
import { Timers } from "./timers.js";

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
  #chart = null; // the one whose states and calls have been asked for
  #calls = {};

  constructor(send, onOpen) {
    const force = ({ at, chart }) => ({ id: this.#machine.id, chart, state: at });
    const event = ({ key }) => ({ id: this.#machine.id, key });
    this.fields = new Fields(send, () => {
      allowShrinking(["objects"]);
      onOpen();
    });
    this.timers = new Timers(send);
    this.states = new CallForm(byId("force-form"), send, "force", force, "No states");
    this.events = new CallForm(byId("send-form"), send, "send", event, "It listens for no event");
    byId("events").addEventListener("change", () => allowShrinking(["send-form"]));
    window.addEventListener("resize", () => allowShrinking());
  }

  /** Drop all that belongs to the last machine, so that nothing can be sent to it by mistake. */
  forget() {
    this.#machine = this.#chart = null;
    this.#calls = {};
    for (const part of [this.#diagram, this.fields, this.timers, this.states, this.events]) part.forget();
    for (const part of ["name", "manager", "notes", "levels", "timeline", "diagram"]) patch(byId(part));
    allowShrinking();
    byId("machine").hidden = true;
  }

  show({ machine, recording, frame }, canEdit) {
    byId("machine").hidden = !machine;
    if (!machine) return;
    byId("machine").classList.toggle("destroyed", machine.destroyed);
    for (const each of byId("machine").querySelectorAll("fieldset")) each.disabled = machine.destroyed;
    patch(byId("timeline"), timeline(machine.timeline));
    patch(byId("recording"), RECORDING[recording]);
    // What was last seen of a destroyed machine stays, dimmed.
    if (machine.destroyed) return patch(byId("notes"), make("span.chip.alarm", "destroyed"));

    this.#machine = machine;
    if (machine.chart !== this.#chart) this.#loadChart(machine);
    holdStill(() => this.#showRunning(machine, frame, canEdit));
  }

  #showRunning(machine, frame, canEdit) {
    patch(byId("name"), machine.name);
    patch(byId("manager"), machine.manager);
    patch(byId("notes"), machine.notes.map((note) => make("span.chip", note)));
    const levels = machine.levels.map((each) => level(each, this.#calls[each.id]));
    patch(byId("levels"), machine.error && error(machine.error, frame), levels);
    this.fields.show(machine, canEdit);
    this.timers.show(machine);
    this.events.show(machine.events);
    this.#diagram.show(machine);
  }

  async #loadChart({ id, chart }) {
    this.#chart = chart;
    this.#calls = {};
    const answers = await Promise.all([ask("states", { id }), ask("calls", { id })]).catch(() => null);
    if (this.#chart !== chart) return;
    if (!answers?.every((each) => each.chart === chart)) return void (this.#chart = null);
    const [{ states }, calls] = answers;
    this.#calls = calls.states;
    this.states.show(states.map((each, at) => ({ ...each, at, chart, region: regionName(each.region) })));
  }
}
