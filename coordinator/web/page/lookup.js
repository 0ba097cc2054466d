// The look-up of one exponent: its factors, its depth and its gaps.

import { lookUp, lookedUp } from "./address.js";
import { byId, html, show, table } from "./dom.js";
import { factorColumns } from "./factors.js";
import { keepFresh } from "./refresh.js";
import { bits } from "./words.js";

const power = (value) => ["2", html("sup", {}, bits(value))];

function rangesLine(words, coverage, kind) {
  const ranges = (coverage?.stretches ?? []).filter((range) => range.kind === kind).map((range, i) =>
    [i > 0 ? ", " : " ", power(range.bits_low), " to ", power(range.bits_high)]);
  return ranges.length > 0 ? html("p", {}, words, ranges) : null;
}

function coverageLines(coverage, compositeCoverage) {
  const lines = [
    coverage.depth_bits > 0 ? html("p", {}, "Complete up to ", html("strong", {}, power(coverage.depth_bits))) : null,
    rangesLine("Searched:", coverage, "KIND_SEARCHED"),
    rangesLine("Imported on trust:", coverage, "KIND_IMPORTED"),
    rangesLine("Not searched:", coverage, "KIND_GAP"),
    rangesLine("Searched by a --composite job:", compositeCoverage, "KIND_SEARCHED"),
  ];
  return lines.some(Boolean) ? lines : html("p", {}, "No range has been searched.");
}

function draw({ name, exponent, prime, factors, coverage, composite_coverage: compositeCoverage, now }) {
  show(byId("found-title"), name);
  show(byId("found-body"),
    !prime && /^[MW]/.test(name) ? html("p", { class: "warn" }, `${exponent} is not prime.`) : null,
    // A Fermat number is searched by the n of its divisors, so it has no depth of its own.
    coverage ? html("div", {}, coverageLines(coverage, compositeCoverage)) : null,
    factors.length === 0 ? html("p", {}, "No factor is known.") : table(factorColumns(now), factors, (row) => row.factor));
}

function blank(message) {
  const hadFocus = byId("found").contains(document.activeElement);
  byId("found").hidden = !lookedUp();
  show(byId("found-title"), "Look-up");
  show(byId("found-body"), html("p", { class: message ? "bad" : "note" }, message || "Looking…"));
  if (!lookedUp() && hadFocus) byId("exponent").focus();
}

// A link or the map can open it from far down the page.
addEventListener("hashchange", () => {
  if (!lookedUp()) return;
  scrollTo(0, 0);
  if (!byId("lookup").contains(document.activeElement)) byId("found").focus();
});
byId("lookup").addEventListener("submit", (event) => {
  event.preventDefault();
  lookUp(byId("exponent").value.trim());
});
byId("found-close").addEventListener("click", () => lookUp(""));
keepFresh({ route: "exponent", everyMs: 3000, question: () => (lookedUp() ? { p: lookedUp() } : null), draw, blank });
