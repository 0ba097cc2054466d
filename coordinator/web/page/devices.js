// The table of devices.

import { byId, empty, html, note, show, state, table } from "./dom.js";
import { ago, rate, whole } from "./words.js";

const MOST_DEVICES = 100;

// In the order shown: what needs attention comes first.
const STATES = {
  STATE_QUARANTINED: ["quarantined", "bad"],
  STATE_WORKING: ["working", "good"],
  STATE_IDLE: ["idle", "warn"],
  STATE_OFFLINE: ["offline", ""],
};

export const isWorking = (device) => device.state === "STATE_WORKING";

function title(device, hint) {
  return [
    html("bdi", { title: device.device_id }, device.worker_name), note(device.device_name),
    device.quarantine_reason ? [
      html("span", { class: "note bad" }, device.quarantine_reason),
      hint("Once it is mended:", "lift-quarantine", device.device_id)] : null,
  ];
}

export function showDevices({ devices, now }, hint) {
  const rank = (device) => Object.keys(STATES).indexOf(device.state);
  const shown = [...devices].sort((a, b) => rank(a) - rank(b)).slice(0, MOST_DEVICES);
  show(byId("devices-note"), shown.length < devices.length ? `${shown.length} of ${whole(devices.length)}` : null);
  const witnesses = (device) => (device.witnesses_expected > 0
    ? `${whole(device.witnesses_seen)} / ${whole(device.witnesses_expected)}` : null);
  show(byId("devices"), devices.length === 0
    ? empty("No worker has connected.", hint("Start one with", "worker"))
    : table([
      ["Worker", "full", (device) => title(device, hint)],
      ["State", "tight", (device) => (device.draining ? state("draining", "warn") : state(...STATES[device.state]))],
      ["GHz-days/day", "number", (device) => (isWorking(device) ? rate(device.rate) : null)],
      ["Units", "number", (device) => whole(device.units)],
      ["Witnesses / expected", "number", witnesses],
      ["Audits passed", "number", (device) => whole(device.audits_passed)],
      ["Last heard", "number", (device) => ago(device.last_seen, now)],
    ], shown, (device) => device.device_id));
}
