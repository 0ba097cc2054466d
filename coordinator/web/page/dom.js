// Builds the page's elements. Text only ever enters as text nodes, so no name can become markup.

export const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(Infinity).filter((child) => child !== null && child !== undefined));
  return node;
}

export const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const note = (...children) => html("span", { class: "note" }, children);
export const empty = (...children) => html("p", { class: "empty" }, children);
export const fault = (text) => html("p", { class: "empty bad" }, text);
export const state = (text, tone = "") => html("span", { class: `state ${tone}` }, text);

// A column is [heading, class, row => content]. `keyOf` names a row from one refresh to the next.
export function table(columns, rows, keyOf) {
  const heading = ([name, kind]) => html("th", { class: kind, scope: "col" }, name);
  const line = (row) =>
    html("tr", { "data-key": keyOf(row) }, columns.map(([name, kind, cell]) =>
      html("td", { class: kind, "data-label": name }, cell(row))));
  return html("table", {},
    html("thead", {}, html("tr", {}, columns.map(heading))),
    html("tbody", {}, rows.map(line)));
}

const identity = (node) => `${node.nodeName} ${node.dataset?.key ?? ""}`;

// Makes `old` equal to `fresh`, which has the same identity.
function update(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType === Node.TEXT_NODE) {
    old.data = fresh.data;
    return;
  }
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
  updateChildren(old, [...fresh.childNodes]);
}

function updateChildren(parent, children) {
  const spare = [...parent.childNodes];
  const wanted = children.map((fresh) => {
    const i = spare.findIndex((old) => identity(old) === identity(fresh));
    if (i < 0) return fresh;
    const [old] = spare.splice(i, 1);
    update(old, fresh);
    return old;
  });
  for (const node of spare) node.remove();
  wanted.forEach((node, i) => {
    if (parent.childNodes[i] !== node) parent.insertBefore(node, parent.childNodes[i] ?? null);
  });
}

// Gives the container these children. It changes only what differs, so that the reader's selection
// and the keyboard's focus stay where they are. If the focused element goes, its container takes over.
export function show(container, ...children) {
  const focused = document.activeElement;
  updateChildren(container, [...html("div", {}, children).childNodes]);
  if (document.activeElement === focused) return;
  if (!focused.isConnected) container.tabIndex = -1;
  (focused.isConnected ? focused : container).focus({ preventScroll: true });
}
