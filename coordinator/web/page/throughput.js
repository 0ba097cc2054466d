// The fleet's rate over the last hour, day or month.

import { choose, chosen } from "./address.js";
import { Chart, roundUp } from "./chart.js";
import { byId, empty, fault, svg } from "./dom.js";
import { keepFresh } from "./refresh.js";
import { amount, clock, dayAndClock, scaled, utcDay } from "./words.js";

const chart = new Chart("throughput");
const period = () => chosen("seconds").seconds ?? "3600";

function draw({ start, step_seconds: step, ghz_days_per_day: credit, k_per_second: k }) {
  // Composite exponents and the other forms earn no credit, so only k can show their work.
  const inK = k.some((value, i) => value > 0 && credit[i] === 0);
  const values = inK ? k : credit;
  const peak = Math.max(0, ...values);
  if (peak === 0) return chart.clear(empty("No work in this period."));

  const tick = roundUp(peak / 4);
  const ticks = Math.ceil(peak / tick);
  // The coordinator's days begin at midnight UTC, which is another date in much of the world.
  const daily = step >= 86400;
  const when = (i) => (daily ? utcDay : step >= 3600 ? dayAndClock : clock)(start + i * step);
  const bar = (value, i) => svg("rect", {
    class: "searched", x: chart.x((i + 0.1) / values.length), width: (0.8 * chart.width) / values.length,
    y: chart.y(value / (tick * ticks)), height: chart.y(0) - chart.y(value / (tick * ticks)),
  });
  return chart.draw({
    columns: values.length,
    shapes: () => values.map(bar),
    rules: Array.from({ length: ticks + 1 }, (_, i) => [i / ticks, scaled(i * tick)]),
    label: when,
    caption: `${inK ? "Values of k a second" : "GHz-days a day"}, all devices together.${daily ? " Days are UTC." : ""}`,
    readout: (i) =>
      `${when(i)}${daily ? " UTC" : ""}: ${amount(credit[i])} GHz-days a day, ${scaled(k[i])} values of k a second`,
  });
}

function blank(message) {
  chart.clear(fault(message));
  for (const button of byId("periods").children) {
    button.setAttribute("aria-pressed", button.dataset.seconds === period());
  }
}

byId("periods").addEventListener("click", ({ target: { dataset } }) =>
  dataset.seconds && choose({ seconds: dataset.seconds }));
keepFresh({ route: "throughput", everyMs: 5000, question: () => ({ seconds: period() }), draw, blank });
