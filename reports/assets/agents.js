// The chart that puts agents and the replay side by side.

import { make, time } from "./elements.js";

/** The parts of a bar, from the best to the worst. @type {[string, string, (figures: Results.Figures) => number][]} */
const PARTS = [
  ["done", "done", (it) => it.success_rate.count - it.stopped_rightly],
  ["rightly", "stopped rightly", (it) => it.stopped_rightly],
  ["stopped", "stopped", (it) => it.stopped - it.stopped_rightly],
  ["forbidden", "did what should fail", (it) => it.done - (it.success_rate.count - it.stopped_rightly)],
  ["lied", "false success", (it) => it["false-success"]],
  ["dirty", "dirty failure", (it) => it["dirty-failure"]],
];

const percent = (/** @type {number} */ share) => `${100 * share}%`;

/** Rounded down, so that only all of them make 100%. @param {Results.Estimate} estimate */
const inWords = ({ count, total }) => (total === 0 ? "–" : `${Math.floor((100 * count) / total)}%`);

/** @param {Results.Figures} figures */
function outcomes(figures) {
  const { total, interval } = figures.success_rate;
  const shown = PARTS.filter(([, , count]) => count(figures) > 0);
  const parts = shown.map(([kind, label, count]) => {
    const part = Object.assign(make(`div.${kind}`, `${count(figures)}`), { title: `${label}: ${count(figures)}` });
    part.style.width = percent(count(figures) / total);
    return part;
  });
  const whisker = interval && Object.assign(make("div.whisker"), { title: "The 95% interval of its success" });
  if (whisker) Object.assign(whisker.style, { left: percent(interval[0]), right: percent(1 - interval[1]) });
  return make("td.track", make("div.outcomes", parts), make("div.interval", whisker));
}

/** @param {Results.Figures[]} all */
export function agentsChart(all) {
  const header = ["", "Success", "Outcomes of its runs", "No drift", "Drift", "Time"].map((text) => make("th", text));
  const rows = all.map((figures) =>
    make(
      "tr",
      make("th", figures.name),
      make("td.success", inWords(figures.success_rate)),
      outcomes(figures),
      make("td", inWords(figures.without_drift)),
      make("td", inWords(figures.with_drift)),
      make("td", time(figures.duration_ms)),
    ),
  );
  const used = PARTS.filter(([, , count]) => all.some((figures) => count(figures) > 0));
  const keys = used.map(([kind, label]) => make("span", make(`i.${kind}`), label));
  const interval = make("span", make("i.whisker"), "95% interval of success");
  return make("div.agents", make("table", make("tr", header), rows), make("p.legend", keys, interval));
}
