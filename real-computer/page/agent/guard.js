// Stops input that is about to reach anything but the element that it was aimed at.
//
// The page can change between the hit test and the event. These listeners are the window's first, so an event that
// they stop has reached no code of the page's, and the action can be tried again.

import { forget, tell } from "./dom.js";
import { interfere } from "./drift.js";

const OPENING = ["pointerdown", "keydown", "beforeinput"];
const EVENTS = [
  ...OPENING,
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "dblclick",
  "keypress",
  "keyup",
  "input",
  "change",
  "dragstart",
  "drop",
  "pointerover",
  "mouseover",
];

/** @type {{ allows: (path: EventTarget[], first: boolean) => boolean, landed: boolean, stopped: boolean } | undefined} */
let guard;
/** Whether the page once removed our listeners, so that it may have its own in front of them now. */
let overtaken = false;
let present = false;
/** @type {Event | undefined} */
let dragStart;

/** Whether the page has let a native drag begin since the guard was set. */
export const isDragging = () => dragStart?.defaultPrevented === false;

/** @param {Event} event */
function inspect(event) {
  if (guard && event.isTrusted && !event.type.endsWith("over")) {
    if (!guard.stopped && OPENING.includes(event.type)) {
      forget();
      guard.stopped = !guard.allows(event.composedPath(), !guard.landed);
      if (!guard.stopped && !guard.landed) tell("landed");
      guard.landed ||= !guard.stopped;
    }
    if (guard.stopped) {
      event.preventDefault();
      event.stopImmediatePropagation();
      return;
    }
  }
  if (event.type === "dragstart") dragStart = event;
  interfere(event);
}

const wake = () => tell("wake");
const markPresent = () => (present = true);

/** Opening a document anew removes every listener of its window. */
export function keepListening() {
  const first = !present;
  present = false;
  dispatchEvent(new Event(`${CHANNEL}-present`));
  if (present) return;
  overtaken = !first;
  present = true;
  for (const type of EVENTS) addEventListener(type, inspect, true);
  addEventListener(`${CHANNEL}-wake`, wake);
  addEventListener(`${CHANNEL}-present`, markPresent);
}

/** @param {(path: EventTarget[], first: boolean) => boolean} allows */
export function arm(allows) {
  guard = { allows, landed: false, stopped: false };
  dragStart = undefined;
}

/** Ends the guard, and says whether any input may have reached the page. */
export function release() {
  const reached = !guard || guard.landed || (overtaken && !guard.stopped);
  guard = undefined;
  return reached;
}
