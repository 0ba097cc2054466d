// What the charts share: a frame with labels, and a cursor that reads out one column at a time. The
// mouse, a tap and the arrow keys all move the cursor.

import { byId, show, svg } from "./dom.js";

// 1, 2 or 5 times a power of ten, and at least `value`.
export function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * [1, 2, 5, 10].find((step) => unit * step >= value);
}

const MARGIN = { left: 46, right: 6, top: 10, bottom: 22 };

export class Chart {
  #container;
  #caption;
  #open;
  #content = null;
  #cursor = null;

  // open(column) is called for a click, a second tap or the Enter key.
  constructor(id, open = () => {}) {
    [this.#container, this.#caption, this.#open] = [byId(id), byId(`${id}-note`), open];
    const listen = (type, listener) => this.#container.addEventListener(type, listener);
    const isMouse = (event) => event.pointerType === "mouse";
    listen("pointermove", (event) => isMouse(event) && this.#moveTo(this.#columnAt(event)));
    listen("pointerleave", (event) => isMouse(event) && this.#moveTo(null));
    listen("click", (event) => {
      const column = this.#columnAt(event);
      if (column !== null && column === this.#cursor) this.#open(column);
      else this.#moveTo(column);
    });
    listen("keydown", (event) => this.#press(event));
    listen("blur", () => this.#moveTo(null));
    new ResizeObserver(() => this.#content && this.#paint()).observe(this.#container);
  }

  // The width, in pixels, that the columns share.
  get width() {
    return this.#container.clientWidth - MARGIN.left - MARGIN.right;
  }

  // The pixel at a share of the width, from the left, and of the height, from the bottom.
  x(share) {
    return MARGIN.left + share * this.width;
  }

  y(share) {
    return MARGIN.top + (1 - share) * (this.#container.clientHeight - MARGIN.top - MARGIN.bottom);
  }

  // Shows a message in place of the chart.
  clear(message) {
    [this.#content, this.#cursor] = [null, null];
    show(this.#container, message);
    show(this.#caption);
  }

  // columns     how many there are
  // shapes()    the drawing
  // rules       [share of the height, label] for each horizontal line
  // label(i)    what is written below column i
  // readout(i)  the caption while the cursor is on column i; `caption` is the usual one
  draw(content) {
    this.#content = content;
    this.#paint();
  }

  #paint() {
    const { columns, shapes, rules } = this.#content;
    const rule = ([share, label]) => [
      svg("line", { class: "rule", x1: this.x(0), x2: this.x(1), y1: this.y(share), y2: this.y(share) }),
      svg("text", { x: this.x(0) - 7, y: this.y(share) + 4, "text-anchor": "end" }, label),
    ];
    show(this.#container, svg("svg", { "aria-hidden": true },
      svg("g", {}, rules.map(rule)),
      svg("g", {}, shapes()),
      svg("g", { class: "labels" }, this.#labels()),
      svg("rect", { class: "cursor", y: this.y(1), height: this.y(0) - this.y(1), width: this.width / columns })));
    this.#moveTo(this.#cursor < columns ? this.#cursor : null);
  }

  // Each label starts at a tick, which marks the left edge of its column.
  #labels() {
    const { columns, label } = this.#content;
    const room = 7 * label(columns - 1).length + 8;
    const every = Math.ceil(Math.max(room + 16, 90) / (this.width / columns));
    const labels = [];
    for (let i = 0; i === 0 || this.x(i / columns) + room <= this.x(1); i += every) {
      const x = this.x(i / columns);
      labels.push(svg("line", { class: "tick", x1: x, x2: x, y1: this.y(0), y2: this.y(0) + 16 }),
        svg("text", { x: x + 4, y: this.y(0) + 17 }, label(i)));
    }
    return labels;
  }

  #columnAt({ clientX }) {
    const share = (clientX - this.#container.getBoundingClientRect().left - MARGIN.left) / this.width;
    return this.#content && share >= 0 && share < 1 ? Math.floor(share * this.#content.columns) : null;
  }

  #moveTo(column) {
    if (!this.#content) return;
    this.#cursor = column;
    const cursor = this.#container.querySelector(".cursor");
    cursor.toggleAttribute("hidden", column === null);
    cursor.setAttribute("x", this.x(column / this.#content.columns));
    show(this.#caption, column === null ? this.#content.caption : this.#content.readout(column));
  }

  #press(event) {
    if (!this.#content || event.altKey || event.ctrlKey || event.metaKey) return;
    const last = this.#content.columns - 1;
    const column = {
      ArrowLeft: Math.max((this.#cursor ?? last + 1) - 1, 0),
      ArrowRight: Math.min((this.#cursor ?? -1) + 1, last),
      Home: 0,
      End: last,
    }[event.key];
    if (column !== undefined) this.#moveTo(column);
    else if (event.key === "Enter" && this.#cursor !== null) this.#open(this.#cursor);
    else return;
    event.preventDefault();
  }
}
