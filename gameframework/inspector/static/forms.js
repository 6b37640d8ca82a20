// Forms whose values go to the game. They are never redrawn while someone may be typing in them.

import { make, patch } from "./dom.js";

const HINTS = { int: "whole number", float: "number", str: "text", any: 'number, True or "text"' };

/** A box or a menu for one value. An optional one may be left empty. */
export function control({ name, kind, choices, default: fallback = null }) {
  if (kind !== "choice") {
    const placeholder = fallback ?? HINTS[kind];
    return make("input", { name, placeholder, autocomplete: "off", spellcheck: "false" });
  }
  const options = choices.map((choice) => make("option", { value: choice }, choice));
  const empty = fallback !== null && make("option", { value: "" }, `(${fallback})`);
  return make("select", { name }, empty, options);
}

export const message = (field) => make("span.message", { "data-field": field, role: "status" });

/** Send a form's values, and show a refusal beside its field. Return whether it was accepted. */
export async function submit(form, send, name, query) {
  const values = [...new FormData(form)].map(([field, text]) => [`value.${field}`, text]);
  const { problem, field, notice } = await send(name, { ...query, ...Object.fromEntries(values) });
  const named = (key, wanted) => [...form.querySelectorAll(`[${key}]`)].find((each) => each.getAttribute(key) === wanted);
  const place = named("data-field", field) ?? named("data-field", "");
  patch(place, problem ?? notice);
  place.classList.toggle("wrong", Boolean(problem));
  const input = problem && named("name", field);
  if (input) {
    input.ariaInvalid = true;
    input.focus();
  }
  return !problem;
}

export function clearMessages(parent) {
  for (const each of parent.querySelectorAll(".message")) patch(each);
  for (const each of parent.querySelectorAll("[aria-invalid]")) each.ariaInvalid = null;
}

/** A menu of calls, such as events or states, with the fields of the chosen one. */
export class CallForm {
  #calls = [];
  #shown = "";
  #isInUse = false; // someone has chosen or typed, and not yet sent
  #fieldsShown = "";

  /** `query(call)` gives the rest of the command's arguments. */
  constructor(form, send, name, query, whenEmpty) {
    Object.assign(this, { form, whenEmpty });
    this.menu = form.querySelector("select");
    this.menu.onchange = () => this.#showFields();
    form.oninput = () => (this.#isInUse = true);
    form.onsubmit = (event) => {
      event.preventDefault();
      this.#isInUse = false;
      if (this.#chosen) submit(form, send, name, query(this.#chosen));
    };
  }

  get #chosen() {
    return this.#calls.find((call) => call.key === this.menu.value);
  }

  forget() {
    this.#isInUse = false;
    this.#calls = [];
    this.show([]);
    clearMessages(this.form);
  }

  /** Each call has a key, a name, its fields, and perhaps a region or a problem. */
  show(calls) {
    // The chosen one stays, or a change of state would put another call under the button.
    const kept = (this.#isInUse || this.form.matches(":hover")) && this.#chosen;
    if (kept && !calls.some((call) => call.key === kept.key)) calls = [...calls, kept];
    const text = JSON.stringify(calls);
    if (text === this.#shown) return;
    this.#shown = text;
    const { value } = this.menu;
    this.#calls = calls;
    const option = ({ key, name }) => make("option", { value: key }, name);
    const groups = Map.groupBy(calls, (call) => call.region ?? "");
    const items = [...groups].flatMap(([label, members]) =>
      label ? make("optgroup", { label }, members.map(option)) : members.map(option),
    );
    this.menu.replaceChildren(...(items.length ? items : [make("option", { value: "" }, this.whenEmpty)]));
    if (calls.some((call) => call.key === value)) this.menu.value = value;
    this.#showFields();
  }

  #showFields() {
    const call = this.#chosen;
    this.menu.disabled = !call;
    this.form.querySelector("button").disabled = !call || Boolean(call.problem);
    const text = JSON.stringify(call) ?? "";
    if (text === this.#fieldsShown) return;
    this.#fieldsShown = text;
    const field = (each) => make("label", make("span", each.name), control(each), message(each.name));
    const content = call?.problem
      ? [make("p.quiet", `The page cannot make this call: ${call.problem}.`)]
      : (call?.fields ?? []).map(field);
    this.form.querySelector(".arguments").replaceChildren(...content);
  }
}
