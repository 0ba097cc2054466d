// Builds the page's elements. Text only ever enters as text nodes, so no name can become markup.

export const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter((child) => child !== null && child !== undefined));
  return node;
}

export const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const note = (text) => html("span", { class: "note" }, text);
export const empty = (...children) => html("p", { class: "empty" }, ...children);
export const state = (text, tone = "") => html("span", { class: `state ${tone}` }, text);

// Leaves an unchanged part alone, and a part in which the reader has selected text.
export function show(container, ...nodes) {
  const selection = getSelection();
  if (!selection.isCollapsed && container.contains(selection.anchorNode)) return;
  const old = container.childNodes;
  if (old.length === nodes.length && nodes.every((node, i) => node.isEqualNode(old[i]))) return;
  container.replaceChildren(...nodes);
}

// A column is [heading, class, row => content].
export function table(columns, rows) {
  const heading = ([name, kind]) => html("th", { class: kind, scope: "col" }, name);
  const line = (row) =>
    html("tr", {}, columns.map(([name, kind, cell]) =>
      html("td", { class: kind, "data-label": name }, cell(row))));
  return html("table", {},
    html("thead", {}, html("tr", {}, columns.map(heading))),
    html("tbody", {}, rows.map(line)));
}
