// The fields of a machine's states, blackboards and owner. One of them at a time can be edited.

import { byId, make, patch, patchByKey, wrapping } from "./dom.js";
import { control, message, submit } from "./forms.js";

export class Fields {
  #opened = new Set(); // paths, as JSON
  #inputs = new Map();
  #machine = null;
  #editor = null;

  constructor(send, onOpen) {
    this.send = send;
    byId("objects").onclick = ({ target }) => {
      const button = target.closest("button[data-action]");
      const path = button?.closest(".field").dataset.key;
      if (button?.dataset.action === "edit") this.#edit(path, button.dataset.name);
      if (button?.dataset.action !== "open") return;
      if (!this.#opened.delete(path)) this.#opened.add(path);
      onOpen();
    };
  }

  get opened() {
    return [...this.#opened];
  }

  forget() {
    this.#opened.clear();
    this.#machine = this.#editor = null;
    patch(byId("objects"));
  }

  show(machine, canEdit) {
    this.#machine = machine;
    this.canEdit = canEdit;
    this.#inputs.clear();
    const rows = machine.objects.flatMap((object) => this.#object(object));
    if (this.#editor) {
      // It stays even if its field has gone, so that what was typed is not lost without a word.
      const at = rows.findIndex((row) => row.dataset.key === this.#editor.dataset.path);
      rows.splice(at < 0 ? rows.length : at + 1, 0, this.#editor);
    }
    patchByKey(byId("objects"), rows);
  }

  #object({ key, name, note, fields, hasMore }) {
    if (!fields.length && key !== "owner") return [];
    const { owner } = this.#machine;
    const summary = key === "owner" && owner !== `<${name}>` && make("small.code.value", { title: owner }, owner);
    const heading = make("h4", { "data-key": key }, make("span", name, " ", make("small", note)), summary);
    return [heading, ...this.#rows({ fields, hasMore }, [key])];
  }

  #rows({ fields, hasMore }, parents) {
    const margin = () => parents.slice(1).map(() => make("span.indent"));
    const rows = fields.flatMap((field) => {
      const { key, name, value, input, canOpen } = field;
      const path = JSON.stringify([...parents, key]);
      this.#inputs.set(path, input);
      const opener = { "data-action": "open", "aria-expanded": Boolean(field.fields), type: "button" };
      const editor = { "data-action": "edit", "data-name": name, title: `Edit ${name}: ${value}`, type: "button" };
      const row = make(
        "div.field",
        { "data-key": path },
        make("span.key", margin(), canOpen ? make("button.open", opener, wrapping(name)) : make("span.leaf", wrapping(name))),
        input && this.canEdit ? make("button.code.value", editor, value) : make("span.code.value", { title: value }, value),
      );
      return field.fields ? [row, ...this.#rows(field, [...parents, key])] : [row];
    });
    const more = `Only the first ${fields.length} are shown.`;
    return hasMore ? [...rows, make("p.quiet", { "data-key": `more ${parents}` }, margin(), more)] : rows;
  }

  #edit(path, name) {
    const { id } = this.#machine;
    const input = this.#inputs.get(path);
    const box = control({ ...input, name: "value" });
    box.value = input.text;
    box.ariaLabel = `New value of ${name}`;
    const cancel = make("button", { type: "button" }, "Cancel");
    const form = make("form.editor", { "data-key": "editor", "data-path": path }, box, make("button", "Set"), cancel, message(""));
    const close = () => {
      if (this.#editor !== form) return;
      this.#editor = null;
      form.previousElementSibling?.querySelector("button.value")?.focus();
      form.remove();
    };
    cancel.onclick = close;
    form.addEventListener("keydown", ({ key }) => key === "Escape" && close());
    form.onsubmit = async (event) => {
      event.preventDefault();
      if (await submit(form, this.send, "edit", { id, path })) close();
    };
    this.#editor?.remove();
    this.#editor = form;
    this.show(this.#machine, this.canEdit);
    box.focus();
    box.select?.();
  }
}
