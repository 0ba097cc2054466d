// The table of recent factors.

import { byId, empty, html, show, table } from "./dom.js";
import { FORMS, ago } from "./words.js";

export const factorColumns = (now) => [
  ["Factor", "full digits", (row) => row.factor],
  ["Bits", "number", (row) => String(row.bits)],
  ["Found by", "apart", (row) => html("bdi", {}, row.worker)],
  ["When", "number", (row) => ago(row.found_at, now)],
];

export function showFactors({ recent_factors: factors, now }) {
  const link = (row) => html("a", { href: `#M${row.exponent}` }, `M${row.exponent}`);
  show(byId("factors"), factors.length === 0
    ? empty("No factors yet.")
    : table([["Number", "full tight", link], ...factorColumns(now)], factors, (row) => `${row.exponent} ${row.factor}`));
}
