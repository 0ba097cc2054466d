// The bit levels of a campaign, or of the exponents on the map: how far each is, and its factors
// against those expected.

import { choose, chosen } from "./address.js";
import { byId, empty, fault, html, show, state, table } from "./dom.js";
import { keepFresh } from "./refresh.js";
import { FORMS, amount, whole } from "./words.js";

// The deepest levels are where the work is.
const MOST_LEVELS = 12;

let campaigns = [];
let mapSpan = null;

// A campaign's number, or "map". The first campaign is shown until the reader chooses.
const subject = () => chosen("levels").levels ?? campaigns[0] ?? "map";
const question = () => (subject() === "map" ? mapSpan : { job: subject() });

function draw({ levels, exponent_count: exponents, survivor_count: survivors, estimated }) {
  const about = estimated ? "about " : "";
  const share = (level) => Math.min((100 * level.exponents) / exponents, 100);
  show(byId("levels-note"),
    `${about}${whole(survivors)} of ${about}${whole(exponents)} exponents have no known factor.`,
    levels.length > MOST_LEVELS ? ` These are the deepest ${MOST_LEVELS} of ${levels.length} levels.` : null);
  show(byId("levels"), levels.length === 0
    ? empty("Nothing has been searched here yet.")
    : table([
      ["Bits", "full tight", (level) => `${level.bits} to ${level.bits + 1}`],
      ["Exponents through it", "full", (level) => html("div", { class: "progress" },
        html("progress", { max: 100, value: share(level).toFixed(1), "aria-label": `Level ${level.bits}` }),
        html("span", {}, `${Math.floor(share(level))}%`))],
      ["Imported", "number", (level) => whole(level.imported)],
      ["Factors", "number", (level) => (level.shortfall ? state(`${whole(level.factors)}: too few`, "bad") : whole(level.factors))],
      ["Expected", "number", (level) => amount(level.expected)],
    ], levels.slice(-MOST_LEVELS), (level) => level.bits));
}

function blank(message) {
  show(byId("levels-note"));
  show(byId("levels"), message ? fault(message) : null);
}

const follow = keepFresh({ route: "levels", everyMs: 10000, question, draw, blank });

function showSubjects() {
  const button = (key, words) => html("button", { "data-key": key, "aria-pressed": key === subject() }, words);
  show(byId("subjects"),
    campaigns.length > 0 ? [campaigns.map((id) => button(id, `Campaign #${id}`)), button("map", "On the map")] : null);
  byId("levels-section").hidden = question() === null;
  follow();
}

export function showCampaigns({ jobs }) {
  campaigns = jobs.filter((job) => (job.spec?.campaign ?? "CAMPAIGN_NONE") !== "CAMPAIGN_NONE").map((job) => job.id);
  showSubjects();
}

// Takes the map that is shown, or null.
export function followMap(map) {
  const hasLevels = map?.columns.length > 0 && ["FORM_MERSENNE", "FORM_WAGSTAFF"].includes(map.form);
  mapSpan = hasLevels ? { first: map.columns[0].first, last: map.columns.at(-1).last, form: FORMS[map.form].word } : null;
  showSubjects();
}

byId("subjects").addEventListener("click", ({ target: { dataset } }) => {
  if (!dataset.key) return;
  choose({ levels: dataset.key });
  showSubjects();
});
