// The depth map: exponent against bit level.

import { choose, chosen, lookUp } from "./address.js";
import { Chart, roundUp } from "./chart.js";
import { byId, empty, fault, html, show, svg } from "./dom.js";
import { followMap } from "./levels.js";
import { keepFresh } from "./refresh.js";
import { FORMS, bits, plural, scaled, whole } from "./words.js";

const NARROWEST_COLUMN_PX = 12;
// An estimated count can be some percent off, so this share of a column passes for all of it.
const NEARLY_ALL = 0.9;

let shown = null;

const nameOf = (exponent) => FORMS[shown.form].name(exponent);

function zoomIn(i) {
  const { columns } = shown;
  if (columns[i].first === columns[i].last) lookUp(nameOf(columns[i].first));
  else choose({ first: columns[Math.max(i - 2, 0)].first, last: columns[Math.min(i + 2, columns.length - 1)].last });
}

const chart = new Chart("map", zoomIn);

// A column's bands from the lowest up, with neighbours that look alike joined.
function partsOf(column) {
  const parts = [];
  for (const source of ["imported", "searched"]) {
    for (const { bits_low: low, bits_high: high, exponents } of column[`${source}_bands`]) {
      const all = exponents >= column.exponents * (column.exact ? 1 : NEARLY_ALL);
      const last = parts.at(-1);
      if (last?.source === source && last.all === all && last.high === low) {
        Object.assign(last, { high, fewest: Math.min(last.fewest, exponents), most: Math.max(last.most, exponents) });
      } else {
        parts.push({ source, all, low, high, fewest: exponents, most: exponents });
      }
    }
  }
  return parts.sort((a, b) => a.low - b.low);
}

function describe(column) {
  const about = column.exact ? "" : "about ";
  const single = column.first === column.last;
  const title = single ? nameOf(column.first)
    : `${whole(column.first)} to ${whole(column.last)}, ${about}${plural(column.exponents, "exponent")}`;
  const phrases = [];
  let reached = null;
  for (const { source, all, low, high, fewest, most } of partsOf(column)) {
    if (reached !== null && low > reached) phrases.push(`${bits(reached)} to ${bits(low)} not searched`);
    const count = whole(fewest) === whole(most) ? whole(most) : `${whole(fewest)} to ${whole(most)}`;
    const who = all && column.exact ? "" : ` for ${about}${count}`;
    phrases.push(`${bits(low)} to ${bits(high)} ${source}${who}`);
    reached = Math.max(reached, high);
  }
  if (phrases.length > 0) return `${title}: bits ${phrases.join("; ")}`;
  return single && column.exponents === 0 ? `${column.first} is not prime` : `${title}: not searched`;
}

function drawColumns(columns) {
  const parts = columns.map(partsOf);
  const [lowest, highest] = parts.flat().reduce(
    ([low, high], part) => [Math.min(low, part.low), Math.max(high, part.high)], [Infinity, 0]);
  if (highest === 0) return chart.clear(empty("Nothing has been searched here yet."));

  const tick = roundUp(Math.max((highest - lowest) / 6, 1));
  const [bottom, top] = [Math.floor(lowest / tick) * tick, Math.ceil(highest / tick) * tick];
  const share = (bit) => (bit - bottom) / (top - bottom);
  const rectangle = (i, { source, all, low, high }) => svg("rect", {
    class: all ? source : `${source} some`, x: chart.x(i / columns.length), width: chart.width / columns.length - 1,
    y: chart.y(share(high)), height: Math.max(chart.y(share(low)) - chart.y(share(high)), 1),
  });
  const wide = Number(columns.at(-1).last) > 1.1 * Number(columns[0].first);
  return chart.draw({
    columns: columns.length,
    // What holds for all of a column's exponents is drawn last, and so lies on top.
    shapes: () => parts.map((column, i) => [...column].sort((a, b) => a.all - b.all).map((part) => rectangle(i, part))),
    rules: Array.from({ length: (top - bottom) / tick + 1 }, (_, i) => [share(bottom + i * tick), `${bottom + i * tick}`]),
    label: (i) => (wide && columns[i].first >= 1e4 ? scaled(Number(columns[i].first)) : columns[i].first),
    caption: "Bits by exponent. Point, tap or use the arrow keys to read a column; click, tap again or press Enter to zoom.",
    readout: (i) => describe(columns[i]),
  });
}

function draw(map) {
  shown = map;
  const button = (form) =>
    html("button", { "data-key": FORMS[form].word, "aria-pressed": form === map.form }, FORMS[form].title);
  show(byId("forms"), map.forms.length > 1 ? map.forms.map(button) : null);
  drawColumns(map.columns);
  followMap(map);
}

function blank(message) {
  chart.clear(fault(message));
  followMap(null);
  const zoomed = Object.keys(chosen("first", "last")).length > 0;
  if (!zoomed && document.activeElement === byId("map-reset")) byId("map").focus();
  byId("map-reset").hidden = !zoomed;
}

const question = () => ({
  ...chosen("first", "last", "form"),
  columns: Math.min(Math.max(Math.floor(chart.width / NARROWEST_COLUMN_PX), 8), 96),
});

byId("map-reset").addEventListener("click", () => choose({ first: null, last: null }));
byId("forms").addEventListener("click", ({ target: { dataset } }) =>
  dataset.key && choose({ form: dataset.key, first: null, last: null }));
const follow = keepFresh({ route: "map", everyMs: 5000, question, draw, blank });

let resizing;
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(follow, 200);
});
