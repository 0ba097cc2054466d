// Numbers and times, for people. Exponents and factors arrive as strings and stay exact.

const shortForm = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

// The forms of number. `word` names one in the address, and `name` names one of its exponents.
export const FORMS = {
  FORM_MERSENNE: { word: "mersenne", title: "Mersenne", name: (p) => `M${p}` },
  FORM_WAGSTAFF: { word: "wagstaff", title: "Wagstaff", name: (p) => `W${p}` },
  FORM_DOUBLE_MERSENNE: { word: "double-mersenne", title: "Double Mersenne", name: (p) => `MM${p}` },
  FORM_FERMAT: { word: "fermat", title: "Fermat", name: (n) => `k*2^${n}+1` },
};

export const whole = (value) => (typeof value === "string" ? BigInt(value) : Math.round(value)).toLocaleString("en");
export const plural = (count, noun) => `${whole(count)} ${noun}${Math.round(count) === 1 ? "" : "s"}`;
export const amount = (value) => (value >= 1000 ? whole(value) : shortForm.format(value));

export function scaled(value, digits = 3) {
  const prefixes = ["", "k", "M", "G", "T", "P", "E"];
  const step = Math.min(Math.max(Math.floor(Math.log10(value) / 3), 0), prefixes.length - 1);
  return `${Number((value / 1000 ** step).toPrecision(digits))}${prefixes[step]}`;
}

export const perDay = (perSecond) => (perSecond?.ghz_days ?? 0) * 86400;

// In GHz-days a day or, for work that earns none, in values of k a second.
export function rate(perSecond) {
  if (perDay(perSecond) > 0) return amount(perDay(perSecond));
  return perSecond?.k > 0 ? `${scaled(perSecond.k)} k/s` : null;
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

function timeFormat(options) {
  const format = new Intl.DateTimeFormat("en", options);
  return (time) => format.format(time * 1000);
}

const CLOCK = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
const DAY = { month: "short", day: "numeric" };

export const clock = timeFormat(CLOCK);
export const dayAndClock = timeFormat({ ...DAY, ...CLOCK });
export const utcDay = timeFormat({ ...DAY, timeZone: "UTC" });
