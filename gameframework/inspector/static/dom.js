// Builds and patches elements. Text from the game only ever becomes text nodes.

export const byId = (id) => document.getElementById(id);

/** `make("td.number", {title: "x"}, "text", child)`. Null and false children are left out. */
export function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child != null && child !== false && child !== ""));
  return element;
}

/** Make a parent's children look like these, changing little, so that focus and selection stay. */
export function patch(parent, ...content) {
  const wanted = [...make("div", content.flat()).childNodes];
  wanted.forEach((node, index) => {
    const old = parent.childNodes[index];
    if (!old) parent.append(node);
    else if (old.nodeName !== node.nodeName) old.replaceWith(node);
    else if (old.isEqualNode(node)) return;
    else if (node.nodeType === Node.TEXT_NODE) old.data = node.data;
    else copy(node, old);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

/** The same for elements with a `data-key`. Each stays the same element for as long as its key. */
export function patchByKey(parent, wanted) {
  const keys = new Set(wanted.map((each) => each.dataset.key));
  for (const each of [...parent.children]) if (!keys.has(each.dataset.key)) each.remove();
  const known = new Map([...parent.children].map((each) => [each.dataset.key, each]));
  wanted.forEach((element, index) => {
    const old = known.get(element.dataset.key) ?? element;
    if (!old.isEqualNode(element)) copy(element, old);
    if (parent.children[index] !== old) parent.insertBefore(old, parent.children[index] ?? null);
  });
}

function copy(element, onto) {
  for (const { name } of [...onto.attributes]) if (!element.hasAttribute(name)) onto.removeAttribute(name);
  for (const { name, value } of element.attributes) onto.setAttribute(name, value);
  patch(onto, [...element.childNodes]);
}

/** A name that, if it must wrap, does so between its words. */
export const wrapping = (name) => name.split(/(?<=[a-z_])(?=[A-Z])|(?<=[a-z]_)/).flatMap((word) => [make("wbr"), word]).slice(1);

export const count = (number) => number.toLocaleString("en");
export const seconds = (number) => `${number.toFixed(2)} s`;
