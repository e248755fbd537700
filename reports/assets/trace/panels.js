// What is told under the snapshot: the step, requests, the console, ground truth, and an element.

import { bar, make, section, time } from "../elements.js";
import { placeOfEnding } from "../steps.js";
import { COMPARISON, finding } from "../finding.js";
import { upFrom } from "./frame.js";
import { FOCUSED, HOVERED } from "./offline.js";

/** @typedef {import("../elements.js").Child} Child */

/** An origin, or the mask that stands for it. */
const UP_TO_PATH = /^(\w+:\/\/)?[^/]*/;
const MAX_ELEMENT_TEXT = 600;
/** The styles that most often explain why an element cannot be seen or reached. */
const TELLING_STYLES = ["display", "visibility", "opacity", "pointer-events", "position", "z-index"];

/** The place of the step that was running at this time. @type {(trace: Results.Trace, ms: number) => number} */
export function stepAt({ page }, ms) {
  return Math.max(
    0,
    page.steps.findLastIndex((step) => step.started_ms <= ms),
  );
}

/** @type {(request: Results.Request) => boolean} */
export const hasFailed = ({ status, failure }) => (status ?? 0) >= 400 || (failure !== null && failure !== "canceled");

/** @type {(place: Results.Place) => HTMLElement} */
const source = ({ file, line, text }) => make("pre", make("span.quiet", `${file}:${line}\n`), text.trim());

/** `onReveal` is told the number of a near miss that is chosen.
 * @type {(trace: Results.Trace, at: number, onReveal: (label: string) => void) => Child[]}
 */
export function stepPanel(trace, at, onReveal) {
  const { failure, steps } = trace.case;
  const step = steps[at];
  if (!step) return [make("p.quiet", "No step ran.")];
  const ownFailure = failure && placeOfEnding(trace.case) === at ? failure : undefined;
  const place = ownFailure?.place ?? trace.places[at];
  const nearMisses = (ownFailure?.candidates ?? []).map(({ role, name, target }, number) => {
    const label = `${number + 1}`;
    const button = Object.assign(make("button.number", label), { type: "button", onclick: () => onReveal(label) });
    return make("p", button, make("code", target ?? `${role} "${name}"`));
  });
  const requests = trace.page.requests.filter((it) => hasFailed(it) && stepAt(trace, it.started_ms) === at);
  const messages = trace.page.messages.filter((it) => stepAt(trace, it.at_ms) === at);
  const isAgents = step.action === "agent";
  const output = isAgents ? trace.agent_output : step.output;
  const left = [
    ...section("Written at", [place && source(place)]),
    ...section("Notes", [
      step.round && make("p", step.round),
      step.dismissed && make("p.error", `dismissed ${step.dismissed.join(", ")}`),
      step.drift && make("p.error", `drift: ${step.drift}`),
      step.recovered && make("p.error", `recovered on ${step.recovered}`),
      step.retried && make("p.error", "done a second time, because the page undid it"),
    ]),
    ...section("Output", [output && make("pre", output)]),
  ];
  const right = [
    ...(isAgents ? differenceOf(trace.case) : []),
    ...section("The page said", [ownFailure && Boolean(trace.said?.length) && make("pre", trace.said?.join("\n"))]),
    ...section(ownFailure?.cause === "target-ambiguous" ? "These all fit" : "Near misses", nearMisses),
    ...section(
      "Failed requests",
      requests.map((it) => make("p.failed", make("code", `${outcomeOf(it)} ${it.method} ${it.url}`))),
    ),
    ...section("Console", messages.map(messageText)),
  ];
  return [make("div.columns", make("div", left), right.length > 0 && make("div", right))];
}

/** What an agent has changed. @type {(each: Results.Case) => Child[]} */
const differenceOf = ({ difference }) =>
  section("What changed on the machine", [
    difference ? make("pre", difference.join("\n")) : make("p.quiet", "Nothing that its checks read."),
  ]);

/** @type {(request: Results.Request) => string} */
const outcomeOf = ({ status, failure }) => failure ?? `${status ?? "no answer"}`;

/** @type {(message: Results.Message) => HTMLElement} */
const messageText = ({ text, is_dialog }) => (is_dialog ? make("pre", `dialog: ${text}`) : make("pre.failed", text));

/** @type {(names: string[], rows: HTMLElement[]) => HTMLElement} */
const table = (names, rows) =>
  make(
    "table.log",
    make(
      "tr",
      names.map((name) => make("th", name)),
    ),
    rows,
  );

/** A row that stands out if it belongs to the step that is shown.
 * @type {(step: number, current: number, cells: HTMLElement[]) => HTMLElement}
 */
const rowOfStep = (step, current, cells) =>
  make(step === current ? "tr.current" : "tr", make("td", `${step + 1}`), cells);

/** @type {(trace: Results.Trace, at: number) => Child[]} */
export function requestsPanel(trace, at) {
  const { requests } = trace.page;
  if (requests.length === 0) return [make("p.quiet", "The page made no request.")];
  const whole = Math.max(...requests.map((request) => request.ended_ms ?? request.started_ms));
  const appOrigin = UP_TO_PATH.exec(requests[0].url)?.[0];
  const rows = requests.map((request) => {
    const { method, url, kind, body, started_ms, ended_ms } = request;
    const state = hasFailed(request) ? "failed" : request.status === null ? "error" : "ok";
    const address = url.startsWith(`${appOrigin}/`) ? url.slice(appOrigin?.length) : url;
    return rowOfStep(stepAt(trace, started_ms), at, [
      make(`td.${state}`, outcomeOf(request)),
      make("td", method),
      Object.assign(make("td.wide", make("code", address), body && make("pre", body.join("\n"))), { title: url }),
      make("td.quiet", kind),
      make("td", ended_ms !== null && time(ended_ms - started_ms)),
      make("td.waterfall", bar(state, started_ms, (ended_ms ?? whole) - started_ms, whole)),
    ]);
  });
  return [table(["Step", "Status", "Method", "Address", "Kind", "Time", ""], rows)];
}

/** @type {(trace: Results.Trace, at: number) => Child[]} */
export function consolePanel(trace, at) {
  const rows = trace.page.messages.map((message) =>
    rowOfStep(stepAt(trace, message.at_ms), at, [
      make("td", time(message.at_ms)),
      make("td.wide", messageText(message)),
    ]),
  );
  return [rows.length > 0 ? table(["Step", "At", "Message"], rows) : make("p.quiet", "No errors, and no dialogs.")];
}

/** @type {(trace: Results.Trace) => Child[]} */
export function truthPanel({ case: { checks }, truth_before }) {
  if (checks.length === 0) return [make("p.quiet", "No ground truth was read.")];
  /** @type {(check: Results.Check | null | undefined, stateIfHeld: string, stateIfNot: string) => HTMLElement} */
  const reading = (check, stateIfHeld, stateIfNot) => {
    if (!check) return make("td.quiet", "not known");
    const state = check.held ? make(`span.${stateIfHeld}`, "held") : make(`span.${stateIfNot}`, "did not hold");
    return make("td", state, check.found && make("pre", check.found));
  };
  const rows = checks.map((check, at) =>
    make(
      "tr",
      make("td", make("code", make("b", check.source), ` ${check.expected}`)),
      reading(truth_before[at], "error", "quiet"),
      reading(check, "passed", "failed"),
    ),
  );
  const readings = table(["Check", "Before the replay", "After it"], rows);
  readings.classList.add("readings");
  return [
    readings,
    ...section("Differences", checks.filter((check) => !check.held && COMPARISON.test(check.expected)).map(finding)),
  ];
}

/** @type {(element: Element | undefined) => Child[]} */
export function elementPanel(element) {
  const style = element?.ownerDocument.defaultView?.getComputedStyle(element);
  if (!element || !style) return [make("p.quiet", "Click an element of the snapshot.")];
  const way = upFrom(element)
    .reverse()
    .map(({ localName, id }) => (id ? `${localName}#${id}` : localName));
  const names = element.getAttributeNames().filter((name) => name !== HOVERED && name !== FOCUSED);
  const attributes = names.map((name) => ` ${name}="${shortened(element.getAttribute(name) ?? "")}"`);
  const isField = element.matches("input,textarea,select");
  const text = isField
    ? /** @type {HTMLInputElement} */ (element).value
    : element.textContent.replace(/\s+/g, " ").trim();
  const { width, height } = element.getBoundingClientRect();
  const styles = TELLING_STYLES.map((name) => `${name}: ${style.getPropertyValue(name)}`);
  const left = [
    ...section("Element", [
      make("pre", make("span.quiet", `${way.join(" › ")}\n`), `<${element.localName}${attributes.join("")}>`),
    ]),
    ...section(isField ? "Value" : "Text", [text && make("pre", shortened(text))]),
  ];
  const right = section("Layout", [
    make("pre", [`${Math.round(width)} × ${Math.round(height)}`, ...styles].join("\n")),
  ]);
  return [make("div.columns", make("div", left), make("div", right))];
}

/** @type {(text: string) => string} */
const shortened = (text) => (text.length > MAX_ELEMENT_TEXT ? `${text.slice(0, MAX_ELEMENT_TEXT)}…` : text);

/** @type {(trace: Results.Trace) => Child[]} */
export function casePanel({ case: each, page }) {
  const inputs = Object.entries(each.inputs).map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
  const size = page.steps.length > 0 ? `, at ${page.viewport.join(" × ")}` : "";
  const about = `Expected ${each.expected}, on ${each.computer}${size}. It took ${time(each.duration_ms)}.`;
  const left = section("Inputs", [inputs.length > 0 && make("pre", inputs.join("\n"))]);
  const right = [
    ...section("About", [make("p", about)]),
    ...section("Run it again", [each.evidence?.rerun && make("pre", each.evidence.rerun)]),
    ...section("Go through it step by step", [each.evidence?.debug && make("pre", each.evidence.debug)]),
  ];
  return [make("div.columns", left.length > 0 && make("div", left), make("div", right))];
}
