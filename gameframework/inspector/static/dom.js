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
  element.append(...children.flat().filter((child) => child != null && child !== false));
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
    else {
      for (const { name } of [...old.attributes]) if (!node.hasAttribute(name)) old.removeAttribute(name);
      for (const { name, value } of node.attributes) old.setAttribute(name, value);
      patch(old, [...node.childNodes]);
    }
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

export const count = (number) => number.toLocaleString("en");
export const seconds = (number) => `${number.toFixed(2)} s`;
