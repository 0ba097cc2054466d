// Asks the coordinator for each part of the page, again and again.

import { showMap, showThroughput } from "./charts.js";
import { byId } from "./dom.js";
import { showExponent, showLookupFault, showOverview } from "./tables.js";
import { clock } from "./words.js";

const PATIENCE_MS = 15000;

class Refusal extends Error {}

async function ask(route, parameters = {}) {
  // From the origin, as fetch() refuses an address that holds a password.
  const address = new URL(`api/${route}`, location.origin + location.pathname);
  address.search = new URLSearchParams(parameters);
  const response = await fetch(address, { signal: AbortSignal.timeout(PATIENCE_MS) });
  if (!response.ok) throw new Refusal((await response.text()).trim());
  return response.json();
}

// Keeps a part up to date while the tab is in view. Returns a function that refreshes it at once.
function keepFresh(periodMs, load, draw, fail = () => {}) {
  let timer;
  let latest = 0;
  async function refresh() {
    clearTimeout(timer);
    const turn = ++latest;
    const [outcome] = await Promise.allSettled([load()]);
    if (turn !== latest) return;
    if (!document.hidden) timer = setTimeout(refresh, periodMs);
    if (outcome.status === "fulfilled") draw(outcome.value);
    else fail(outcome.reason);
  }
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  refresh();
  return refresh;
}

let lastHeard = null;

function showConnection(fault) {
  if (!fault) lastHeard = Date.now() / 1000;
  document.body.classList.toggle("stale", Boolean(fault));
  byId("connection").className = fault ? "state bad" : "state good";
  const word = fault ? "Disconnected" : "Live";
  if (byId("connection").textContent !== word) byId("connection").textContent = word;
  byId("disconnected").hidden = !fault;
  if (!fault) return;
  const cause = fault instanceof Refusal ? `The coordinator says: ${fault.message}.` : "The coordinator does not answer.";
  const age = lastHeard ? ` These figures are from ${clock(lastHeard)}.` : "";
  byId("disconnected").textContent = `${cause}${age} Trying again.`;
}

keepFresh(2000, () => ask("overview"), (overview) => {
  showOverview(overview);
  showConnection(null);
}, showConnection);

let period = "3600";
const refreshThroughput = keepFresh(5000, () => ask("throughput", { seconds: period }), showThroughput);
byId("periods").addEventListener("click", ({ target }) => {
  if (!target.dataset.seconds) return;
  period = target.dataset.seconds;
  for (const button of byId("periods").children) button.setAttribute("aria-pressed", button === target);
  refreshThroughput();
});

let zoom = {};
const refreshMap = keepFresh(5000, () => ask("map", zoom), (map) => showMap(map, (first, last) => {
  if (first === last) location.hash = `M${first}`;
  else zoomTo({ first, last });
}));

function zoomTo(view) {
  zoom = view;
  byId("map-reset").hidden = !view.first;
  refreshMap();
}
byId("map-reset").addEventListener("click", () => zoomTo({}));

let resizing;
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(() => [refreshThroughput(), refreshMap()], 100);
});

// The address holds the exponent that is looked up, so that it can be passed on.
const wanted = () => decodeURIComponent(location.hash.slice(1));

const refreshLookup = keepFresh(3000, async () => wanted() && ask("exponent", { p: wanted() }), (answer) => {
  byId("found").hidden = !answer;
  if (answer) showExponent(answer);
}, (fault) => {
  byId("found").hidden = false;
  showLookupFault(fault instanceof Refusal ? fault.message : "The look-up got no answer.");
});

addEventListener("hashchange", () => {
  scrollTo(0, 0);
  refreshLookup();
});
byId("lookup").addEventListener("submit", (event) => {
  event.preventDefault();
  location.hash = encodeURIComponent(byId("exponent").value.trim());
});
byId("found-close").addEventListener("click", () => { location.hash = ""; });
