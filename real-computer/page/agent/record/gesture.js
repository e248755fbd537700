// The latest gesture: tells the runner of it, and then of what comes of it, until the next one begins.

import { isGuarding } from "../act/guard.js";
import { checkedOf, handleOf } from "../describe.js";
import { clearCache } from "../dom.js";
import { askHooks, tell } from "../messages.js";
import { roleOf } from "../roles.js";
import { stateOf } from "./control.js";
import { readPage } from "./screen.js";

/** How long after a change the runner is told of it, in milliseconds. */
const REPORT_DELAY = 40;

/**
 * @typedef {object} Latest
 * @property {Element} element
 * @property {Element} [control]
 * @property {() => Runner.GestureResult} [more] Gives what only this kind of gesture knows of its result.
 * @property {string} [sent] The last result that the runner was told.
 */

/** @type {Latest | undefined} */
let latest;
/** What waits for the page's own listeners to have run. @type {(() => void) | undefined} */
let postponed;
let reportTimer = 0;
let pageIsStale = true;
/** Set while a button is down. What the page shows then belongs to a gesture that has not been told yet. */
let isPressing = false;

/** Makes what the page does from now on the effect of the event that is on its way.
 * @type {(kind: Runner.ActionKind, element: Element) => void}
 */
export function measureEffects(kind, element) {
  // An action of the runner's has begun this already.
  if (!isGuarding()) askHooks("beginGesture", kind, element);
}

/** Every gesture leaves the page here.
 * @type {(gesture: Runner.SeenGesture, follow: Latest) => void}
 */
export function recordGesture(gesture, follow) {
  tell({ did: { ...gesture, element: handleOf(follow.element), control: follow.control && handleOf(follow.control) } });
  latest = follow;
  reportSoon();
}

/** Records that the teacher did something for which replay has no step.
 * @type {(what: Runner.Unsupported, element: Element) => void}
 */
export function recordUnsupported(what, element) {
  recordGesture({ kind: { unsupported: what } }, { element });
}

/** The element of the latest gesture. */
export const latestElement = () => latest?.element;

/** @param {boolean} pressing */
export function setPressing(pressing) {
  isPressing = pressing;
}

/** Runs `decide` once the page has handled the present event, and at the latest before the next gesture.
 * @param {() => void} decide
 */
export function afterPageReacts(decide) {
  postponed = decide;
  setTimeout(() => {
    if (postponed !== decide) return;
    clearCache();
    runPostponed();
  });
}

function runPostponed() {
  const decide = postponed;
  postponed = undefined;
  decide?.();
}

/** Tells the runner what has come of the latest gesture so far. */
export function reportResult() {
  if (!latest || isPressing) return;
  const { element, control, more } = latest;
  const { changed, requested } = askHooks("status") ?? { changed: true, requested: false };
  /** @type {Runner.GestureResult} */
  const result = {
    element: handleOf(element),
    changed,
    requested,
    checked: checkedOf(element, roleOf(element)),
    control: control && stateOf(control),
    ...more?.(),
  };
  const json = JSON.stringify(result);
  if (json !== latest.sent) tell({ result });
  latest.sent = json;
}

/** Tells the runner all that it has not been told, before the next gesture changes it. */
export function flushRecording() {
  runPostponed();
  clearTimeout(reportTimer);
  reportTimer = 0;
  if (isPressing) return;
  reportResult();
  if (pageIsStale) tell({ page: readPage() });
  pageIsStale = false;
}

/** Ends the latest gesture: what happens from now on is not its result. */
export function endGesture() {
  flushRecording();
  latest = undefined;
}

export function reportSoon() {
  if (reportTimer !== 0) return;
  reportTimer = setTimeout(() => {
    clearCache();
    flushRecording();
  }, REPORT_DELAY);
}

export function notePageChange() {
  pageIsStale = true;
  reportSoon();
}

/** The keys that were held, as a step names them. @type {(event: MouseEvent | KeyboardEvent) => string[]} */
export const modifiersOf = (event) => ["Control", "Alt", "Meta", "Shift"].filter((key) => event.getModifierState(key));
