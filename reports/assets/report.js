// Builds the report from its JSON.

import { agentsChart } from "./agents.js";
import { bar, byId, dataOf, make, section, time } from "./elements.js";
import { numberOf, ownTime } from "./steps.js";
import { finding } from "./finding.js";
import { showTrace } from "./trace/viewer.js";

/**
 * @typedef {import("./elements.js").Child} Child
 * @typedef {Results.Case} Case
 */

const PAGE = 200;
const BINS = 30;

/** @type {{ run: Results.Run, cases: Case[] }} */
const { run, cases } = dataOf("report");
const report = { ...run, cases };
/** @type {Results.Extras} */
const extras = dataOf("extras");

const isRed = (/** @type {Case} */ each) => each.verdict === "failed" || each.verdict === "error";
const isLie = (/** @type {Case} */ each) => each.mismatch !== null && isRed(each);

/** @type {(rows: string[][]) => HTMLElement} */
function table([header, ...rows]) {
  const cell = (/** @type {string} */ text) =>
    make(`td.${/^(ok|fail|truth|BRITTLE|ESCAPED|ERROR)\*?(?: \(.*)?$/.exec(text)?.[1] ?? ""}`, text);
  return make(
    "div.scrolls",
    make(
      "table",
      make(
        "tr",
        header.map((text) => make("th", text)),
      ),
      rows.map((row) => make("tr", row.map(cell))),
    ),
  );
}

/** @type {(path: string | undefined, alt: string) => Child} */
const picture = (path, alt) =>
  path &&
  extras.pictures[path] &&
  Object.assign(make("img"), { src: `data:image/png;base64,${extras.pictures[path]}`, alt });

/** @param {Results.Step[]} steps */
function timeline(steps) {
  const whole = steps.reduce((sum, step) => sum + ownTime(step), 0);
  let start = 0;
  const rows = steps.map((step, at) => {
    const shot = picture(step.screenshot, `The page after step ${numberOf(step, at)}`);
    const about = [
      make("div", make("b", step.action), ` ${step.subject ?? ""}`),
      step.round && make("div.quiet", step.round),
      step.dismissed && make("div.error", `dismissed ${step.dismissed.join(", ")}`),
      step.drift && make("div.error", `drift: ${step.drift}`),
      step.recovered && make("div.error", `recovered on ${step.recovered}`),
      step.output && make("pre", step.output),
      shot && make("details", make("summary", "Screenshot"), shot),
    ];
    const span = bar(step.status, start, Math.min(step.duration_ms, whole - start), whole);
    start += ownTime(step);
    return make(
      "tr",
      make("td", numberOf(step, at)),
      make("td", about),
      make(`td.${step.status}`, step.status),
      make("td", time(step.duration_ms)),
      make("td", span),
    );
  });
  return rows.length > 0 && make("table.timeline", rows);
}

/** Shows the trace of a case over the report. @param {number} at */
function openTrace(at) {
  const dialog = /** @type {HTMLDialogElement} */ (make("dialog.trace-window"));
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  showTrace(dialog, dataOf(`trace-${at}`), () => dialog.close());
}

/** @type {(at: number) => Child} */
function traceButton(at) {
  if (document.getElementById(`trace-${at}`)) {
    return Object.assign(make("button.primary", "Open the trace"), { type: "button", onclick: () => openTrace(at) });
  }
  const path = extras.traces_left_out[at];
  return path && make("p.quiet", "This report has no room for its trace, which is at ", make("code", path));
}

/** @param {{ request: string, count: number, writes: number }} stub */
const stubInWords = ({ request, count, writes }) =>
  `${request}: ${count} answered${writes > 0 ? ", and not stored" : ""}`;

/** @param {number} at */
function detail(at) {
  const each = report.cases[at];
  const { failure, evidence } = each;
  const place = failure?.place;
  const lines = (/** @type {string[] | undefined} */ all) => all && all.length > 0 && make("pre", all.join("\n"));
  const left = [
    traceButton(at),
    section("Why", [
      each.message && make("pre", each.message),
      failure &&
        make("pre", place && `${place.file}:${place.line}:${place.column}\n${place.text.trim()}\n\n`, failure.message),
    ]),
    section("The page said", [lines(extras.said[at])]),
    section("Near misses", [lines(failure?.candidates.map(({ role, name, target }) => target ?? `${role} "${name}"`))]),
    section("Ground truth", each.checks.map(finding)),
    section("What changed on the machine", [lines(each.difference)]),
    section("Truth that would catch it", [lines(each.drift?.proposed)]),
    section("Steps", [timeline(each.steps)]),
  ];
  const right = [
    section("The page at the end", [
      picture(evidence?.screenshot, "The page at the end, with the near misses outlined"),
    ]),
    section("Inputs", [
      lines(Object.entries(each.inputs).map(([name, value]) => `${name} = ${JSON.stringify(value)}`)),
    ]),
    section("Stubs", [lines(each.stubs?.map(stubInWords))]),
    section("Page errors", [lines(each.page_errors)]),
    section("Console", [lines(evidence?.console)]),
    section("Failed requests", [lines(evidence?.failed_requests)]),
    section("Known issues", [lines(evidence?.known_issues)]),
    section("Run it again", [evidence?.rerun && make("pre", evidence.rerun)]),
    section("Go through it step by step", [evidence?.debug && make("pre", evidence.debug)]),
    section("About", [
      make(
        "p",
        `Expected ${each.expected}, on ${each.computer}${each.url ? ` at ${each.url}` : ""}; truth ${each.truth}.`,
      ),
    ]),
  ];
  return make("div.columns", make("div", left.flat()), make("div", right.flat()));
}

/** A case's line. What is under it is built when it is first opened. @type {(at: number, open?: boolean) => HTMLElement} */
function row(at, open = false) {
  const each = report.cases[at];
  const cells = [
    make(`span.${each.verdict}`, each.verdict),
    make("span", each.id),
    make("span.quiet", extras.headlines[at]),
    make("span.quiet", time(each.duration_ms)),
  ];
  const element = Object.assign(make("details.case", make("summary", cells)), { open });
  element.addEventListener("toggle", () => element.append(detail(at)), { once: true });
  return element;
}

function plots() {
  const times = report.cases
    .filter((each) => each.steps.length > 0)
    .map((each) => each.steps.reduce((sum, step) => sum + ownTime(step), 0));
  const longest = times.reduce((a, b) => Math.max(a, b), 1);
  const bins = Array.from({ length: BINS }, () => 0);
  for (const ms of times) bins[Math.min(BINS - 1, Math.floor((BINS * ms) / longest))] += 1;
  const columns = bins.map((count, at) => {
    const column = Object.assign(make("div"), { title: `${count} from ${time(Math.round((at * longest) / BINS))}` });
    column.style.height = `${(100 * count) / Math.max(...bins, 1)}%`;
    return column;
  });
  const actions = Object.entries(report.benchmark?.actions ?? {});
  const slowest = Math.max(...actions.map(([, timing]) => timing.p95_ms));
  const rows = actions.map(([action, { median_ms: median, p95_ms: p95 }]) =>
    make(
      "tr",
      make("td", action),
      make("td"),
      make("td", time(median)),
      make("td", time(p95)),
      make("td", bar("ok", median, p95 - median, slowest)),
    ),
  );
  const axis = make("div.axis", make("span", "0"), make("span", time(longest)));
  return make(
    "div",
    section("Replays by their time", [make("div.plot", columns), axis]),
    section("Steps, from median to p95", [make("table.timeline", rows)]),
  );
}

/** Beside agents they are folded away. @param {string[][]} rows */
function figuresOfReplay(rows) {
  const figures = make("div.columns", table(rows), plots());
  if (extras.agents.length > 0) return make("details", make("summary", "Figures of the replay alone"), figures);
  return [make("h2", "Benchmark"), figures];
}

function overview() {
  const { summary } = report;
  const replays = report.cases.filter((each) => !each.agent);
  const red = replays.filter((each) => each.verdict === "failed").length + summary.errors;
  const passed = replays.filter((each) => each.verdict === "passed").length;
  const noun = replays.length < report.cases.length ? "replays" : "cases";
  const verdict = report.interrupted
    ? "Interrupted"
    : red > 0
      ? `${red} of ${summary.cases} cases red${noun === "replays" ? ", apart from the agents' failures" : ""}`
      : passed > 0
        ? `${passed} of ${replays.length} ${noun} passed`
        : "No case ran";
  Object.assign(byId("verdict"), {
    textContent: verdict,
    className: red > 0 || report.interrupted ? "failed" : passed > 0 ? "passed" : "",
  });
  document.title = `${verdict} · teachreplay`;
  byId("about").append(
    [`on ${report.computer}`, ...extras.aim, report.browser, report.started, time(summary.duration_ms)]
      .filter(Boolean)
      .join(" · "),
  );
  const lies = [...report.cases.keys()].filter((at) => isLie(report.cases[at]));
  const warning = "The page and the machine tell different stories in these cases.";
  byId("overview").append(
    make(
      "div",
      extras.agents.length > 0 && [
        make("h2", "Agents beside the replay"),
        agentsChart(extras.agents),
        make("details", make("summary", "All their figures"), table(extras.agent_figures)),
      ],
      lies.length > 0 &&
        make(
          "section.alarm",
          make("h2", `False successes and dirty failures: ${lies.length}`),
          make("p", warning),
          lies.slice(0, 20).map((at) => row(at)),
        ),
      extras.unsteady.length > 0 && [
        make("h2", "Verdicts differ between repeats"),
        make("pre", extras.unsteady.join("\n")),
      ],
      extras.figures && figuresOfReplay(extras.figures),
      extras.matrices.flatMap(({ base, rows }) => [
        make("h2", `Drift of ${base}`),
        table(rows),
        make("p.quiet", extras.legend),
      ]),
    ),
  );
}

/** @type {Record<string, (each: Case) => boolean>} */
const FILTERS = {
  all: () => true,
  failed: (each) => each.verdict === "failed",
  "against truth": isLie,
  errors: (each) => each.verdict === "error",
  passed: (each) => each.verdict === "passed",
  skipped: (each) => each.verdict === "skipped",
  flaky: (each) => each.flaky,
  drifting: (each) => each.steps.some((step) => step.drift),
  unchecked: (each) => each.truth === "unchecked" && (each.verdict === "passed" || each.verdict === "failed"),
};
for (const { name } of extras.agents.slice(1)) FILTERS[`by ${name}`] = (each) => each.agent === name;
const search = /** @type {HTMLInputElement} */ (byId("search"));
/** The red cases in a list for each reason, and then each other case in one of its own. */
const order = [
  ...extras.groups,
  ...[...report.cases.keys()].filter((at) => !isRed(report.cases[at])).map((at) => [at]),
];
const haystacks = report.cases.map((each, at) =>
  [each.id, extras.headlines[at], each.failure?.message, ...Object.values(each.inputs)].join("\n").toLowerCase(),
);
let filter = "all";
/** @type {number[][]} */
let matching = [];

/** The cases that are red for the same reason as the one above them. They are listed once it is opened.
 * @param {number[]} others
 */
function sameReason(others) {
  const title = `${others.length} more ${others.length === 1 ? "case is" : "cases are"} red for the same reason`;
  const element = make("details.same", make("summary", title));
  const rest = others.length > PAGE && make("p.quiet", `Search to find the other ${others.length - PAGE}.`);
  const list = () =>
    element.append(
      make(
        "div",
        others.slice(0, PAGE).map((at) => row(at)),
        rest,
      ),
    );
  element.addEventListener("toggle", list, { once: true });
  return element;
}

/** The first red case is open, and so is a case that is shown alone. @type {(group: number[], place: number) => HTMLElement} */
function groupOfCases([first, ...others], place) {
  const isOpen = place === 0 && (matching.length === 1 || isRed(report.cases[first]));
  return make("div", row(first, isOpen), others.length > 0 && sameReason(others));
}

function showMore() {
  const shown = byId("cases").childElementCount;
  byId("cases").append(...matching.slice(shown, shown + PAGE).map((group, at) => groupOfCases(group, shown + at)));
  byId("more").hidden = shown + PAGE >= matching.length;
  byId("count").textContent = `Showing ${matching.slice(0, shown + PAGE).flat().length} of ${matching.flat().length}`;
}

function refresh() {
  const words = search.value.toLowerCase().split(/\s+/);
  const fits = (/** @type {number} */ at) =>
    FILTERS[filter](report.cases[at]) && words.every((word) => haystacks[at].includes(word));
  matching = order.map((group) => group.filter(fits)).filter((group) => group.length > 0);
  for (const button of byId("filters").querySelectorAll("button")) button.ariaPressed = `${button.value === filter}`;
  byId("cases").replaceChildren();
  showMore();
}

overview();
for (const [name, test] of Object.entries(FILTERS)) {
  const count = report.cases.filter(test).length;
  const choose = () => {
    filter = name;
    refresh();
  };
  if (count > 0)
    byId("filters").append(
      Object.assign(make("button", `${name} ${count}`), { type: "button", value: name, onclick: choose }),
    );
}
search.addEventListener("input", refresh);
byId("controls").addEventListener("submit", (event) => event.preventDefault());
byId("more").addEventListener("click", showMore);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search || document.querySelector("dialog")) return;
  event.preventDefault();
  search.focus();
});
refresh();
