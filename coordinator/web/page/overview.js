// All that /api/overview tells: the connection, alarms, totals, and the tables.

import { hintsFor } from "./commands.js";
import { isWorking, showDevices } from "./devices.js";
import { byId, html, note, show, table } from "./dom.js";
import { recentFactors, showFactors } from "./factors.js";
import { showJobs } from "./jobs.js";
import { showCampaigns } from "./levels.js";
import { Refusal, ask, keepFresh } from "./refresh.js";
import { ago, amount, clock, dayAndClock, duration, perDay, scaled, whole } from "./words.js";

const YEAR_SECONDS = 365 * 86400;

// Such as "2 idle, 1 offline".
const listCounts = (counts) =>
  Object.entries(counts).filter(([, n]) => Number(n) > 0).map(([word, n]) => `${whole(n)} ${word}`).join(", ");

function queueEnd({ queue, now }) {
  if (!(queue?.active > 0)) return ["–", "no job is active"];
  if (queue.seconds_left === undefined) {
    return ["–", queue.speed > 0 ? "a job needs a newer worker" : "no device can take work"];
  }
  const left = queue.seconds_left;
  return [duration(left), left < YEAR_SECONDS ? `about ${dayAndClock(now + left)}` : "at the present rate"];
}

function showTotals(overview) {
  const { devices, queue, job_counts: jobs, now } = overview;
  const factors = Number(overview.factor_count) + Number(overview.other_factor_count);
  const recent = recentFactors(overview);
  const working = devices.filter(isWorking);
  const sum = (value) => working.reduce((total, device) => total + value(device), 0);
  const count = (wanted) => devices.filter((device) => device.state === wanted).length;
  const tile = (name, figure, detail) =>
    html("div", {}, html("dt", {}, name), html("dd", { class: "figure" }, figure), html("dd", { class: "note" }, detail));

  show(byId("totals"),
    tile("GHz-days a day", amount(sum((d) => perDay(d.rate))), `${scaled(sum((d) => d.rate?.k ?? 0))} values of k a second`),
    tile("Devices working", whole(working.length),
      listCounts({ quarantined: count("STATE_QUARANTINED"), idle: count("STATE_IDLE"), offline: count("STATE_OFFLINE") })
        || (devices.length > 0 ? "all that are known" : "none has connected")),
    tile("Active jobs", whole(queue?.active ?? 0),
      listCounts({ stalled: queue?.stalled, paused: queue?.paused, done: jobs.done, cancelled: jobs.cancelled })
        || "none finished yet"),
    tile("Queue empty in", ...queueEnd(overview)),
    tile("Factors known", whole(factors), recent.length > 0 ? `latest ${ago(recent[0].found_at, now)}` : "none yet"));
}

function showAlarms({ alarms, alarm_count: count, storage_error: storageError, now }, hint) {
  byId("storage-error").hidden = !storageError;
  show(byId("storage-error"), storageError && `Nothing is being saved: ${storageError}`);
  byId("alarms-section").hidden = alarms.length === 0;
  show(byId("alarms-note"), count > alarms.length ? `the oldest ${alarms.length} of ${whole(count)}` : null);
  show(byId("alarms"),
    table([
      ["Alarm", "tight bad", (alarm) => alarm.kind],
      ["Cause", "full", (alarm) => [html("bdi", {}, alarm.subject), note(alarm.cause)]],
      ["When", "number", (alarm) => ago(alarm.time, now)],
    ], alarms, (alarm) => `${alarm.time} ${alarm.subject}`),
    hint("Once they are dealt with:", "clear-alarms"));
}

function showEvents({ events, now }) {
  byId("events-section").hidden = events.length === 0;
  show(byId("events"), table([
    ["Event", "full", (event) => event.text],
    ["When", "number", (event) => ago(event.time, now)],
  ], events, (event) => event.id));
}

let lastHeard = null;

function showConnection(error) {
  if (!error) lastHeard = Date.now() / 1000;
  document.body.classList.toggle("stale", Boolean(error));
  byId("connection").className = error ? "state bad" : "state good";
  show(byId("connection"), error ? "Disconnected" : "Live");
  byId("disconnected").hidden = !error;
  if (!error) return;
  const cause = error instanceof Refusal ? `The coordinator says: ${error.message}.` : "The coordinator does not answer.";
  show(byId("disconnected"), `${cause}${lastHeard ? ` These figures are from ${clock(lastHeard)}.` : ""} Trying again.`);
}

// Asked for again after an outage, since the coordinator may have come back with other options.
let access = null;

export async function showOverview(overview) {
  access ??= await ask("access").catch(() => null);
  const hint = hintsFor(access ?? {});
  for (const part of [showAlarms, showTotals, showJobs, showCampaigns, showDevices, showFactors, showEvents]) {
    part(overview, hint);
  }
  show(byId("version"), `bydiv ${overview.version}`);
  showConnection(null);
}

keepFresh({
  route: "overview",
  everyMs: 2000,
  draw: showOverview,
  fail(error) {
    access = null;
    showConnection(error);
  },
});
