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
      const first = !guard.stopped && !guard.landed;
      guard.landed ||= first;
      if (first) tell("landed");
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
const survivor = () => tell("survivor");

/** Opening a document anew removes every listener of its window. Adding one that is there already does nothing. */
export function keepListening() {
  for (const type of EVENTS) addEventListener(type, inspect, true);
  addEventListener(`${CHANNEL}-wake`, wake);
  addEventListener(`${CHANNEL}-survivor`, survivor);
}

/** @param {(path: EventTarget[], first: boolean) => boolean} allows */
export function arm(allows) {
  guard = { allows, landed: false, stopped: false };
  dragStart = undefined;
}

/** Ends the guard, and says whether it stopped the very first event. Only then is it certain that nothing happened. */
export function release() {
  const stopped = guard !== undefined && guard.stopped && !guard.landed;
  guard = undefined;
  return stopped;
}
