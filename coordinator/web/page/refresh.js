// Asks the coordinator for a part of the page, again and again.

import { onChoice } from "./address.js";

const PATIENCE_MS = 60000;
// The overview is quick, and it tells whether the coordinator is there at all.
const OVERVIEW_PATIENCE_MS = 15000;

// The coordinator has answered, with an error.
export class Refusal extends Error {}

export async function ask(route, parameters = {}) {
  // From the origin, as fetch() refuses an address that holds a password.
  const address = new URL(`api/${route}`, location.origin + location.pathname);
  address.search = new URLSearchParams(parameters);
  const signal = AbortSignal.timeout(route === "overview" ? OVERVIEW_PATIENCE_MS : PATIENCE_MS);
  const response = await fetch(address, { signal });
  if (!response.ok) throw new Refusal((await response.text()).trim());
  return response.json();
}

// Keeps a part up to date while the tab is in view.
//   question()      the route's parameters, or null if there is nothing to ask
//   draw(answer)    shows an answer
//   blank(message)  removes what is shown, since it answers another question
//   fail(error)     is told of every failure
// Returns a function that asks at once if the question has changed.
export function keepFresh({ route, everyMs, question = () => ({}), draw, blank = () => {}, fail = () => {} }) {
  let timer;
  let latest = 0;
  let asked;
  let answered = false;
  const changed = () => JSON.stringify(question()) !== asked;

  async function refresh() {
    clearTimeout(timer);
    const turn = ++latest;
    if (changed()) {
      [asked, answered] = [JSON.stringify(question()), false];
      blank("");
    }
    if (question() === null) return;
    const [outcome] = await Promise.allSettled([ask(route, question())]);
    if (turn !== latest) return;
    if (!document.hidden) timer = setTimeout(refresh, everyMs);
    if (outcome.status === "fulfilled") {
      answered = true;
      draw(outcome.value);
      return;
    }
    const refused = outcome.reason instanceof Refusal;
    if (refused || !answered) blank(refused ? outcome.reason.message : "The coordinator does not answer.");
    fail(outcome.reason);
  }

  const follow = () => changed() && refresh();
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  onChoice(follow);
  refresh();
  return follow;
}
