// What the reader has chosen to see. It lives in the address, so that it survives a reload, follows
// the back button and can be passed on: /?first=1000&last=2000&seconds=86400#M1009.

// The address's parameters of these names, as an object.
export const chosen = (...names) =>
  Object.fromEntries([...new URLSearchParams(location.search)].filter(([name]) => names.includes(name)));

// The number that is looked up, as it was typed; empty if there is none. Unlike
// decodeURIComponent(), this takes a stray percent sign.
export const lookedUp = () => new URLSearchParams(`p=${location.hash.slice(1).replaceAll("+", "%2B")}`).get("p");

export const lookUp = (number) => { location.hash = encodeURIComponent(number); };

// Sets parameters, and removes those that are null.
export function choose(changes) {
  const parameters = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) parameters.delete(name);
    else parameters.set(name, value);
  }
  history.pushState(null, "", `?${parameters}${location.hash}`);
  dispatchEvent(new PopStateEvent("popstate"));
}

// The browser sends this event for a new hash too.
export const onChoice = (listener) => addEventListener("popstate", listener);
