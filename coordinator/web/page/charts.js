// Throughput over time, and the map of exponent against bit depth.

import { byId, empty, show, svg } from "./dom.js";
import { amount, clock, day, plural, scaled } from "./words.js";

// The drawing area of a chart, inside the margins that hold its labels.
function frame(container) {
  const [left, right, top, bottom] = [46, container.clientWidth - 6, 10, container.clientHeight - 22];
  return {
    left, right, top, bottom,
    // So that it still fits after a resize, until it is drawn again.
    viewBox: `0 0 ${container.clientWidth} ${container.clientHeight}`,
    x: (share) => left + share * (right - left),
    y: (share) => bottom - share * (bottom - top),
  };
}

const level = (box, share, label) => [
  svg("line", { class: "rule", x1: box.left, x2: box.right, y1: box.y(share), y2: box.y(share) }),
  svg("text", { x: box.left - 7, y: box.y(share) + 4, "text-anchor": "end" }, label),
];

function bottomLabels(box, label) {
  const shares = box.right - box.left > 400 ? [0, 0.25, 0.5, 0.75, 1] : [0, 0.5, 1];
  const anchor = (share) => (share === 0 ? "start" : share === 1 ? "end" : "middle");
  return shares.map((share) =>
    svg("text", { x: box.x(share), y: box.bottom + 17, "text-anchor": anchor(share) }, label(share)));
}

// An unseen strip that tells its figures in the caption while it is pointed at.
function target(box, from, to, caption, text) {
  const strip = svg("rect", {
    class: "target", x: box.x(from), width: box.x(to) - box.x(from), y: box.top,
    height: box.bottom - box.top, "data-text": text,
  });
  strip.addEventListener("pointerenter", () => { caption.textContent = text; });
  strip.addEventListener("pointerleave", () => { caption.textContent = caption.dataset.usual; });
  return strip;
}

function setCaption(caption, container, text) {
  caption.dataset.usual = text;
  if (!container.matches(":hover")) caption.textContent = text;
}

// 1, 2 or 5 times a power of ten, and at least `value`.
function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * [1, 2, 5, 10].find((step) => unit * step >= value);
}

export function showThroughput({ start, step_seconds: step, ghz_days_per_day: credit, k_per_second: k }) {
  const [container, caption] = [byId("throughput"), byId("throughput-note")];
  // Composite exponents earn no credit.
  const [values, unit] = credit.some((value) => value > 0)
    ? [credit, "GHz-days a day"] : [k, "values of k a second"];
  const peak = Math.max(0, ...values);
  setCaption(caption, container, peak > 0 ? `${unit}, all devices together` : "");
  if (peak === 0) return show(container, empty("No work in this period."));

  const box = frame(container);
  const tick = roundUp(peak / 4);
  const ticks = Math.ceil(peak / tick);
  const count = values.length;
  const when = (share) => (step >= 6 * 3600 ? day : clock)(start + share * step * count);
  const curve = values.map((value, i) =>
    `${box.x(i / (count - 1)).toFixed(1)},${box.y(value / (tick * ticks)).toFixed(1)}`).join(" ");
  return show(container, svg("svg",
    { viewBox: box.viewBox, role: "img", "aria-label": `Throughput, at most ${amount(peak)} ${unit}` },
    Array.from({ length: ticks + 1 }, (_, i) => level(box, i / ticks, scaled(i * tick))).flat(),
    svg("polygon", { class: "area", points: `${box.left},${box.bottom} ${curve} ${box.right},${box.bottom}` }),
    svg("polyline", { class: "curve", points: curve }),
    bottomLabels(box, when),
    values.map((value, i) =>
      target(box, i / count, (i + 1) / count, caption, `${when(i / count)}: ${amount(value)} ${unit}`))));
}

// One column's levels of one kind, with equal neighbours drawn as one rectangle. A single exponent
// among thousands must still show, so the palest shade is far from clear.
function bands(box, from, to, column, kind, levels) {
  const shade = (count = 0) =>
    (count > 0 ? 0.25 + 0.06 * Math.round(10 * Math.min(count / column.exponents, 1)) : 0);
  const rectangles = [];
  for (let low = levels.low, high = low + 1; low < levels.high; low = high, high += 1) {
    const opacity = shade(column[kind][low]);
    while (high < levels.high && shade(column[kind][high]) === opacity) high += 1;
    if (opacity === 0) continue;
    const top = box.y(levels.share(high));
    rectangles.push(svg("rect", {
      class: kind, x: box.x(from), width: box.x(to) - box.x(from), y: top,
      height: box.y(levels.share(low)) - top, opacity: opacity.toFixed(2),
    }));
  }
  return rectangles;
}

// The bit levels that hold anything, widened to round numbers.
function levelsOf(columns) {
  const used = columns.flatMap((column) => [column.searched, column.imported])
    .filter((counts) => counts.length > 0);
  const lowest = Math.min(...used.map((counts) => counts.findIndex((count) => count > 0)));
  const highest = Math.max(...used.map((counts) => counts.length));
  const tick = roundUp(Math.max((highest - lowest) / 6, 1));
  const [low, high] = [Math.floor(lowest / tick) * tick, Math.ceil(highest / tick) * tick];
  return { low, high, tick, share: (bit) => (bit - low) / (high - low) };
}

function describeColumn({ first, last, searched, imported }) {
  const deepest = Math.max(searched.length, imported.length);
  const name = first === last ? `M${first}` : `${first} to ${last}`;
  if (deepest === 0) return `${name}: not searched`;
  const count = Math.max(searched[deepest - 1] ?? 0, imported[deepest - 1] ?? 0, 1);
  return `${name}: ${first === last ? "" : `about ${plural(count, "exponent")} `}up to ${deepest} bits`;
}

// Calls choose(first, last) with the exponents around a column that is clicked.
export function showMap({ columns }, choose) {
  const [container, caption] = [byId("map"), byId("map-note")];
  const isUsed = (column) => column.searched.length + column.imported.length > 0;
  const any = columns.some(isUsed);
  setCaption(caption, container, any ? "Bits by exponent. Paler means fewer exponents; click to zoom." : "");
  if (!any) return show(container, empty("Nothing has been searched here yet."));

  const box = frame(container);
  const levels = levelsOf(columns);
  const count = columns.length;
  const [first, last] = [Number(columns[0].first), Number(columns[count - 1].last)];
  const label = (share) => {
    const exponent = share === 1 ? columns[count - 1].last : columns[Math.floor(share * count)].first;
    return last - first > last / 20 ? scaled(Number(exponent)) : exponent;
  };
  const strip = (column, i) => {
    const node = target(box, i / count, (i + 1) / count, caption, describeColumn(column));
    const reach = column.first === column.last ? 0 : 2;
    node.addEventListener("click", () =>
      choose(columns[Math.max(i - reach, 0)].first, columns[Math.min(i + reach, count - 1)].last));
    return node;
  };
  const rules = [];
  for (let bit = levels.low; bit <= levels.high; bit += levels.tick) {
    rules.push(...level(box, levels.share(bit), String(bit)));
  }
  return show(container, svg("svg",
    { viewBox: box.viewBox, role: "img", "aria-label": `Depth of exponents ${first} to ${last}` },
    ["imported", "searched"].flatMap((kind) =>
      columns.flatMap((column, i) => bands(box, i / count, (i + 1) / count, column, kind, levels))),
    rules,
    bottomLabels(box, label),
    columns.map(strip)));
}
