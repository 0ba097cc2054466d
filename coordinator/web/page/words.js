// Numbers and times, for people. Exponents and factors arrive as strings and stay exact.

const shortForm = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export const whole = (value) => Math.round(Number(value)).toLocaleString("en");
export const plural = (count, noun) => `${whole(count)} ${noun}${Number(count) === 1 ? "" : "s"}`;
export const amount = (value) => (value >= 1000 ? whole(value) : shortForm.format(value));

export function scaled(value, digits = 3) {
  const prefixes = ["", "k", "M", "G", "T", "P", "E"];
  const step = Math.min(Math.max(Math.floor(Math.log10(value) / 3), 0), prefixes.length - 1);
  return `${Number((value / 1000 ** step).toPrecision(digits))}${prefixes[step]}`;
}

// Rounded down: a depth is never overstated.
export const bits = (value) => String(Math.floor(value * 100 + 1e-9) / 100);

export function duration(seconds) {
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  const days = Math.floor(hours / 24);
  if (minutes < 1) return `${Math.max(Math.floor(seconds), 0)} s`;
  if (hours < 1) return `${minutes} min`;
  if (days < 1) return `${hours} h ${minutes % 60} min`;
  return days < 730 ? `${days} d ${hours % 24} h` : `${amount(days / 365.25)} years`;
}

export const ago = (time, now) => (now - time < 10 ? "just now" : `${duration(now - time)} ago`);

export const clock = (time) =>
  new Date(time * 1000).toLocaleTimeString([], { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

export const day = (time) =>
  new Date(time * 1000).toLocaleDateString([], { month: "short", day: "numeric" });
