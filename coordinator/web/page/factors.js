// The table of recent factors.

import { byId, empty, html, show, table } from "./dom.js";
import { FORMS, ago } from "./words.js";

export const factorColumns = (now) => [
  ["Factor", "full digits", (row) => row.factor],
  ["Bits", "number", (row) => String(row.bits)],
  ["Found by", "apart", (row) => html("bdi", {}, row.worker)],
  ["When", "number", (row) => ago(row.found_at, now)],
];

// Of every form, newest first.
export const recentFactors = ({ recent_factors: mersenne, recent_other_factors: others }) =>
  [...mersenne, ...others].sort((a, b) => b.found_at - a.found_at).slice(0, 10);

export function showFactors(overview) {
  const factors = recentFactors(overview);
  const link = (row) => html("a", { href: `#${row.number}` }, row.number);
  show(byId("factors"), factors.length === 0
    ? empty("No factors yet.")
    : table([["Number", "full tight", link], ...factorColumns(overview.now)], factors, (row) => `${row.number} ${row.factor}`));
}
