// The trace of one case: why it is red, its steps, the page around the chosen one, and the panels.

import { bar, make, time } from "../elements.js";
import { numberOf, placeOfEnding } from "../steps.js";
import {
  casePanel,
  consolePanel,
  elementPanel,
  hasFailed,
  requestsPanel,
  stepAt,
  stepPanel,
  truthPanel,
} from "./panels.js";
import { Stage } from "./stage.js";

/**
 * @typedef {import("../elements.js").Child} Child
 * @typedef {"Before" | "After" | "Screenshot"} View
 * @typedef {"Step" | "Requests" | "Console" | "Truth" | "Element" | "Case"} Panel
 */

/** Fills `place`, and opens it where the case went wrong. `onClose` adds a button that leaves it.
 * @type {(place: HTMLElement, trace: Results.Trace, onClose?: () => void) => void}
 */
export function showTrace(place, trace, onClose) {
  const viewer = new Viewer(trace);
  const close = onClose && Object.assign(make("button", "Back to the report"), { type: "button", onclick: onClose });
  const { verdict, id } = trace.case;
  const title = make("h1", make(`span.${verdict}`, verdict), ` ${id}`);
  place.append(make("header", title, close, reason(trace)), viewer.steps, viewer.page, viewer.details);
  viewer.start();
}

/** @type {(trace: Results.Trace) => Child} */
function reason({ headline, case: { failure, message, checks, verdict } }) {
  const broken = checks.find((check) => !check.held);
  const lines = [
    failure?.message,
    message,
    broken && `${broken.source}: expected that it ${broken.expected}; found ${broken.found}`,
  ].filter((line) => line && line !== headline);
  const kind = verdict === "passed" ? "quiet" : verdict;
  return (
    (headline || lines.length > 0) && make("p.reason", make(`b.${kind}`, headline), headline && "  ", lines.join("\n"))
  );
}

/** A button of which one among several is pressed.
 * @type {(isChosen: boolean, choose: () => void, ...content: Child[]) => HTMLElement}
 */
const choice = (isChosen, choose, ...content) =>
  Object.assign(make("button", content), { type: "button", ariaPressed: `${isChosen}`, onclick: choose });

class Viewer {
  steps = make("nav.steps");
  page = make("section.page");
  details = make("section.details");
  #views = make("div.tabs");
  #address = make("code.address");
  #tabs = make("div.tabs");
  #panel = make("div.panel");
  #trace;
  #stage;
  /** The place of the step that is shown. */
  #at = 0;
  /** @type {View} */
  #view = "Before";
  /** @type {Panel} */
  #chosenPanel = "Step";
  /** @type {Element | undefined} */
  #inspected;

  /** @param {Results.Trace} trace */
  constructor(trace) {
    this.#trace = trace;
    this.#stage = new Stage(trace, (element) => {
      this.#inspected = element;
      this.#showPanel("Element");
    });
    this.steps.ariaLabel = "Steps";
    this.steps.append(...trace.case.steps.map((step, at) => this.#stepButton(step, at)));
    this.steps.addEventListener("keydown", (event) => this.#onKey(event));
    this.page.append(make("div.toolbar", this.#views, this.#address), this.#stage.element);
    this.page.hidden = trace.page.steps.length === 0;
    this.details.append(this.#tabs, this.#panel);
  }

  /** Where a step has acted in vain, what it left says most. Where it could not act, that is the same page. */
  start() {
    const { failure, truth, agent } = this.#trace.case;
    if (!failure && !agent && (truth === "broken" || truth === "vacuous")) this.#chosenPanel = "Truth";
    this.#view = "After";
    this.#showStep(placeOfEnding(this.#trace.case));
  }

  /** @param {Results.Step} step @param {number} at */
  #stepButton(step, at) {
    const { case: each, page } = this.#trace;
    const failedRequests = page.requests.filter((it) => hasFailed(it) && stepAt(this.#trace, it.started_ms) === at);
    const errors = page.messages.filter((it) => !it.is_dialog && stepAt(this.#trace, it.at_ms) === at);
    const notes = [
      step.status !== "ok" && make(`span.${step.status}`, step.status),
      each.failure?.step === null && at === each.steps.length - 1 && make("span.failed", `then ${each.failure.cause}`),
      step.round && make("span.quiet", step.round),
      step.dismissed && make("span.error", "dismissed"),
      step.drift && make("span.error", "drift"),
      failedRequests.length > 0 && make("span.failed", counted(failedRequests.length, "failed request")),
      errors.length > 0 && make("span.failed", counted(errors.length, "console error")),
    ].filter(Boolean);
    const longest = Math.max(...each.steps.map((other) => other.duration_ms));
    const choose = () => {
      this.#view = step.status === "failed" || !page.steps[at]?.before ? "After" : "Before";
      this.#showStep(at);
    };
    return choice(
      false,
      choose,
      make(`span.${step.status}`, numberOf(step, at)),
      make(
        "span.what",
        make("b", step.action),
        ` ${step.subject ?? ""}`,
        notes.length > 0 && make("span.notes", notes),
      ),
      make("span.quiet", time(step.duration_ms), bar(step.status, 0, step.duration_ms, longest)),
    );
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.key === "ArrowUp") this.#showStep(this.#at - 1);
    else if (event.key === "ArrowDown") this.#showStep(this.#at + 1);
    else if (event.key === "ArrowLeft") this.#showView("Before");
    else if (event.key === "ArrowRight") this.#showView("After");
    else return;
    event.preventDefault();
  }

  /** @param {number} at */
  #showStep(at) {
    const buttons = [...this.steps.querySelectorAll("button")];
    this.#at = Math.max(0, Math.min(at, buttons.length - 1));
    for (const [place, button] of buttons.entries()) button.ariaPressed = `${place === this.#at}`;
    this.#showView(this.#view === "Screenshot" ? "After" : this.#view);
    this.#showPanel(this.#chosenPanel === "Element" ? "Step" : this.#chosenPanel);
  }

  /** @param {View} view */
  async #showView(view) {
    const { page, screenshot } = this.#trace;
    this.#view = view;
    /** @type {View[]} */
    const views =
      screenshot && this.#at === page.steps.length - 1 ? ["Before", "After", "Screenshot"] : ["Before", "After"];
    this.#views.replaceChildren(...views.map((each) => choice(each === view, () => this.#showView(each), each)));
    this.#address.textContent = "";
    this.#inspected = undefined;
    const moment = view === "Before" ? page.steps[this.#at]?.before : page.steps[this.#at]?.after;
    if (view === "Screenshot" && screenshot) {
      this.#stage.showPicture(screenshot);
    } else if (moment) {
      const url = await this.#stage.showSnapshot(moment);
      if (url === undefined) return;
      this.#address.textContent = url;
    } else {
      this.#stage.showNote("There is no snapshot: no page was open, or it was still loading.");
    }
    // The arrow keys go on working, also after a dialog in the snapshot has taken the focus.
    this.steps.querySelectorAll("button")[this.#at]?.focus();
  }

  /** @param {Panel} chosen */
  #showPanel(chosen) {
    const trace = this.#trace;
    const { requests, messages } = trace.page;
    const { checks } = trace.case;
    /** @type {(all: unknown[], bad: unknown[], word: string) => Child} */
    const count = (all, bad, word) =>
      all.length > 0 &&
      make("span", ` ${all.length}`, bad.length > 0 && make("span.failed", ` (${bad.length} ${word})`));
    const broken = checks.filter((check) => !check.held);
    /** @type {[Panel, Child, () => Child[]][]} */
    const panels = [
      ["Step", false, () => stepPanel(trace, this.#at, (label) => this.#revealNearMiss(label))],
      ["Requests", count(requests, requests.filter(hasFailed), "failed"), () => requestsPanel(trace, this.#at)],
      ["Console", count(messages, [], ""), () => consolePanel(trace, this.#at)],
      ["Truth", count(checks, broken, "broken"), () => truthPanel(trace)],
      ["Element", false, () => elementPanel(this.#inspected)],
      ["Case", false, () => casePanel(trace)],
    ];
    this.#chosenPanel = chosen;
    const hadFocus = this.#tabs.contains(document.activeElement);
    this.#tabs.replaceChildren();
    for (const [name, badge, content] of panels) {
      const tab = this.#tabs.appendChild(choice(name === chosen, () => this.#showPanel(name), name, badge));
      if (name !== chosen) continue;
      if (hadFocus) tab.focus();
      this.#panel.replaceChildren(make("div", content()));
    }
    this.#panel.querySelector(".current")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} label */
  async #revealNearMiss(label) {
    if (this.#view !== "After") await this.#showView("After");
    this.#stage.reveal(label);
  }
}

/** @type {(count: number, thing: string) => string} */
const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;
