// The totals, the tables and the answer to a look-up.

import { byId, empty, html, note, show, state, table } from "./dom.js";
import { ago, amount, bits, duration, plural, scaled, whole } from "./words.js";

const SECONDS_PER_DAY = 86400;
const MOST_DEVICES = 100;

const perDay = (rate) => (rate?.ghz_days ?? 0) * SECONDS_PER_DAY;
const isWorking = (device) => device.state === "STATE_WORKING";

function showTotals({ devices, job_counts: jobs, factor_count: factors, recent_factors: recent, now }) {
  const working = devices.filter(isWorking);
  const sum = (value) => working.reduce((total, device) => total + value(device), 0);
  const count = (wanted) => devices.filter((device) => device.state === wanted).length;
  const others = (counts, otherwise) =>
    Object.entries(counts).filter(([, n]) => Number(n) > 0)
      .map(([word, n]) => `${whole(n)} ${word}`).join(", ") || otherwise;
  const tile = (name, figure, detail) =>
    html("div", {}, html("dt", {}, name), html("dd", { class: "figure" }, figure),
      html("dd", { class: "note" }, detail));

  show(byId("totals"),
    tile("GHz-days a day", amount(sum((d) => perDay(d.rate))),
      `${scaled(sum((d) => d.rate?.k ?? 0))} values of k a second`),
    tile("Devices working", whole(working.length),
      others({ quarantined: count("STATE_QUARANTINED"), idle: count("STATE_IDLE"), offline: count("STATE_OFFLINE") },
        devices.length > 0 ? "all that are known" : "none has connected")),
    tile("Active jobs", whole(jobs.active),
      others({ stalled: jobs.stalled, done: jobs.done, cancelled: jobs.cancelled }, "none finished yet")),
    tile("Factors known", whole(factors),
      recent.length > 0 ? `latest ${ago(recent[0].found_at, now)}` : "none yet"));
}

function jobState(job) {
  if (job.state === "STATE_DONE") return state("done");
  if (job.state === "STATE_CANCELLED") return state("cancelled");
  if (job.state === "STATE_STALLED") return state("stalled", "bad");
  if (!(job.left?.cost > 0)) return state("auditing", "good");
  return job.open_leases > 0 ? state("running", "good") : state("waiting", "warn");
}

function progress(job) {
  const total = job.total?.cost ?? 0;
  const share = total > 0 ? 1 - (job.left?.cost ?? 0) / total : 0;
  // The sizes are estimates, so only the state can say that all is done.
  const percent = job.state === "STATE_DONE" ? 100 : Math.min(Math.max(share * 100, 0), 99.9);
  const bar = html("div", {});
  bar.style.width = `${percent.toFixed(1)}%`;
  return html("div", { class: job.state === "STATE_ACTIVE" ? "progress" : "progress over" },
    html("div", { class: "track" }, bar),
    html("span", {}, percent === 100 ? "100%" : `${percent.toFixed(1)}%`));
}

function showJobs({ jobs, job_counts: counts }) {
  const all = Object.values(counts).reduce((total, count) => total + Number(count), 0);
  byId("jobs-note").textContent = all > jobs.length ? `${jobs.length} of ${whole(all)}` : "";
  const title = (job) => [
    html("span", { class: "id" }, `#${job.id} `), job.description,
    job.set_aside_units > 0 ? note(`${plural(job.set_aside_units, "unit")} set aside`) : null,
  ];
  const time = (job) => (job.seconds_left === undefined ? null : duration(job.seconds_left));
  show(byId("jobs"), jobs.length === 0
    ? empty("No jobs yet. Queue one with ", html("code", {}, "bydiv submit"), ".")
    : table([
      ["Job", "full", title],
      ["Progress", "full", progress],
      ["State", "tight", jobState],
      ["Time left", "number", time],
      ["GHz-days/day", "number", (job) => (perDay(job.rate) > 0 ? amount(perDay(job.rate)) : null)],
      ["New factors", "number", (job) => whole(job.new_factor_count)],
    ], jobs));
}

// In the order shown: what needs attention comes first.
const DEVICE_STATES = {
  STATE_QUARANTINED: ["quarantined", "bad"],
  STATE_WORKING: ["working", "good"],
  STATE_IDLE: ["idle", "warn"],
  STATE_OFFLINE: ["offline", ""],
};

function showDevices({ devices, now }) {
  const rank = (device) => Object.keys(DEVICE_STATES).indexOf(device.state);
  const shown = [...devices].sort((a, b) => rank(a) - rank(b)).slice(0, MOST_DEVICES);
  byId("devices-note").textContent =
    shown.length < devices.length ? `${shown.length} of ${whole(devices.length)}` : "";
  const witnesses = (device) => (device.witnesses_expected > 0
    ? `${whole(device.witnesses_seen)} / ${whole(device.witnesses_expected)}` : null);
  show(byId("devices"), devices.length === 0
    ? empty("No worker has connected. Start one with ", html("code", {}, "bydiv worker"), ".")
    : table([
      ["Worker", "full", (device) => [
        html("bdi", { title: device.device_id }, device.worker_name), note(device.device_name),
        device.quarantine_reason ? html("span", { class: "note bad" }, device.quarantine_reason) : null]],
      ["State", "tight", (device) => state(...(DEVICE_STATES[device.state] ?? ["unknown"]))],
      ["GHz-days/day", "number", (device) => (isWorking(device) ? amount(perDay(device.rate)) : null)],
      ["Units", "number", (device) => whole(device.units)],
      ["Witnesses / expected", "number", witnesses],
      ["Audits passed", "number", (device) => whole(device.audits_passed)],
      ["Last heard", "number", (device) => ago(device.last_seen, now)],
    ], shown));
}

const factorColumns = (now) => [
  ["Factor", "full digits", (row) => row.factor],
  ["Bits", "number", (row) => String(row.bits)],
  ["Found by", "apart", (row) => html("bdi", {}, row.worker)],
  ["When", "number", (row) => ago(row.found_at, now)],
];

function showFactors({ recent_factors: factors, now }) {
  const link = (row) => html("a", { href: `#M${row.exponent}` }, `M${row.exponent}`);
  show(byId("factors"), factors.length === 0
    ? empty("No factors yet.")
    : table([["Number", "full tight", link], ...factorColumns(now)], factors));
}

function showEvents({ events, now }) {
  byId("events-section").hidden = events.length === 0;
  show(byId("events"), table([
    ["Event", "full", (event) => event.text],
    ["When", "number", (event) => ago(event.time, now)],
  ], events));
}

export function showOverview(overview) {
  for (const part of [showTotals, showJobs, showDevices, showFactors, showEvents]) part(overview);
  byId("version").textContent = `bydiv ${overview.version}`;
  byId("storage-error").hidden = !overview.storage_error;
  byId("storage-error").textContent = `Nothing is being saved: ${overview.storage_error}`;
}

const power = (value) => ["2", html("sup", {}, bits(value))];

function coverageLines({ depth_bits: depth, stretches }) {
  if (stretches.length === 0) return [html("p", {}, "No range has been searched.")];
  const line = (kind, words) => {
    const ranges = stretches.filter((stretch) => stretch.kind === kind).flatMap((stretch, i) =>
      [i > 0 ? ", " : " ", ...power(stretch.bits_low), " to ", ...power(stretch.bits_high)]);
    return ranges.length > 0 ? [html("p", {}, words, ranges)] : [];
  };
  return [
    ...(depth > 0 ? [html("p", {}, "Complete up to ", html("strong", {}, power(depth)))] : []),
    ...line("KIND_SEARCHED", "Searched:"),
    ...line("KIND_IMPORTED", "Imported on trust:"),
    ...line("KIND_GAP", "Not searched:"),
  ];
}

export function showExponent({ exponent, prime, factors, coverage, now }) {
  byId("found-title").textContent = `M${exponent}`;
  show(byId("found-body"),
    ...(prime ? [] : [html("p", { class: "warn" }, `${exponent} is not prime.`)]),
    html("div", {}, coverageLines(coverage)),
    factors.length === 0 ? html("p", {}, "No factor is known.") : table(factorColumns(now), factors));
}

export function showLookupFault(message) {
  byId("found-title").textContent = "Look-up";
  show(byId("found-body"), html("p", { class: "bad" }, message));
}
