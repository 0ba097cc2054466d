// The table of jobs.

import { byId, empty, html, note, show, state, table } from "./dom.js";
import { duration, plural, rate, whole } from "./words.js";

const isOver = (job) => job.state === "STATE_DONE" || job.state === "STATE_CANCELLED";

function jobState(job) {
  if (job.state === "STATE_DONE") return state("done");
  if (job.state === "STATE_CANCELLED") return state("cancelled");
  if (job.paused) return state("paused", "warn");
  if (job.state === "STATE_STALLED") return state("stalled", "bad");
  if (!(job.left?.cost > 0)) return state("auditing", "good");
  return job.open_leases > 0 ? state("running", "good") : state("waiting", "warn");
}

function progress(job) {
  const total = job.total?.cost ?? 0;
  const share = total > 0 ? 1 - (job.left?.cost ?? 0) / total : 0;
  // The sizes are estimates, so only the state can say that all is done.
  const percent = job.state === "STATE_DONE" ? 100 : Math.min(Math.max(share * 100, 0), 99.9);
  return html("div", { class: isOver(job) ? "progress over" : "progress" },
    html("progress", { max: 100, value: percent.toFixed(1), "aria-label": `Job ${job.id}` }),
    html("span", {}, percent === 100 ? "100%" : `${percent.toFixed(1)}%`));
}

function title(job, hint) {
  return [
    html("span", { class: "id" }, `#${job.id} `), job.description,
    job.set_aside_units > 0 ? note(`${plural(job.set_aside_units, "unit")} set aside`) : null,
    job.set_aside_units > 0 && !isOver(job) ? hint("Try again with", "retry", job.id) : null,
    job.paused && !isOver(job) ? hint("Go on with", "resume", job.id) : null,
  ];
}

export function showJobs({ jobs, job_counts: counts }, hint) {
  const all = Object.values(counts).reduce((total, count) => total + Number(count), 0);
  show(byId("jobs-note"), all > jobs.length ? `${jobs.length} of ${whole(all)}` : null);
  show(byId("jobs"), jobs.length === 0
    ? empty("No jobs yet.", hint("Queue one with", "submit", "66362159", "--bits", "1:60"))
    : table([
      ["Job", "full", (job) => title(job, hint)],
      ["Progress", "full", progress],
      ["State", "tight", jobState],
      ["Time left", "number", (job) => (job.seconds_left === undefined ? null : duration(job.seconds_left))],
      ["GHz-days/day", "number", (job) => rate(job.rate)],
      ["New factors", "number", (job) => whole(job.new_factor_count)],
    ], jobs, (job) => job.id));
}
