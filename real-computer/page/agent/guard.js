// Stops input that is about to reach anything but the element that it was aimed at.
//
// The page can change between the hit test and an event, and between two events of one click. These listeners are
// the window's first, so an event that they stop has reached no code of the page's.

import { ask, forget, tell } from "./dom.js";
import { interfere } from "./drift.js";

/** The events at which each manner of input is checked. */
const CHECKED = {
  click: ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick"],
  grab: ["pointerdown", "mousedown", "dragstart"],
  hover: ["pointerover", "pointermove"],
  drop: ["drop"],
  keys: ["keydown", "keypress", "beforeinput"],
};
const PRESSES = ["pointerdown", "mousedown"];
const ARRIVALS = ["pointerover", "mouseover", "pointerenter", "mouseenter", "pointermove", "mousemove"];
const EVENTS = new Set([...Object.values(CHECKED).flat(), ...ARRIVALS, "keyup", "input", "change"]);

/**
 * @typedef {object} Guard
 * @property {keyof typeof CHECKED} manner
 * @property {(path: EventTarget[], first: boolean) => boolean} allows Whether an event on this path is as aimed.
 * @property {boolean} [pressed] Whether the page has had the press of this click already, and must not get it twice.
 *
 * @typedef {object} Progress
 * @property {boolean} landed Whether the first event reached the element.
 * @property {boolean} stopped Whether an event was stopped, and with it all that followed.
 * @property {boolean} released Whether the page has seen the button come up.
 * @property {boolean} reacted Whether the events that it got before the stop had an effect beyond the element.
 */

/** @type {Guard | undefined} */
let guard;
/** @type {Progress} */
let progress = { landed: false, stopped: false, released: false, reacted: false };
/** The element that took hold of the pointer when it went down, and so gets the rest of the click.
 * @type {EventTarget | undefined}
 */
let captor;
/** @type {Event | undefined} */
let dragStart;

/** Whether the page has let a native drag begin since the guard was set. */
export const isDragging = () => dragStart?.defaultPrevented === false;

/** @type {(guard: Guard, event: Event) => void} */
function check({ manner, allows }, event) {
  const path = event.composedPath();
  const [target] = path;
  if (event instanceof PointerEvent && target instanceof Element && target.hasPointerCapture(event.pointerId)) {
    captor = target;
  }
  forget();
  if (!(progress.landed && target === captor) && !allows(path, !progress.landed)) {
    progress.stopped = true;
    progress.reacted = progress.landed && ask("reacted") !== false;
    return;
  }
  if (!progress.landed) tell("landed");
  if (event.type === "click") tell("clicked");
  progress.landed = true;
  progress.released ||= event.type === "pointerup";
  // Once the pointer has arrived, what the page puts under it is the page's own business.
  if (manner === "hover") guard = undefined;
}

/** Whether an event is the click that a label hands on to its control. @type {(event: Event) => boolean} */
function isHandedOn(event) {
  const { labels } = /** @type {HTMLInputElement} */ (event.composedPath()[0]);
  return event.type === "click" && [...(labels ?? [])].some((label) => lastClickPath.includes(label));
}
/** @type {EventTarget[]} */
let lastClickPath = [];

/** @param {Event} event */
function inspect(event) {
  if (event.type === "dragstart") dragStart = event;
  const guarded = event.isTrusted && (guard?.manner === "hover" || !ARRIVALS.includes(event.type));
  if (guard && guarded) {
    const { manner, pressed } = guard;
    if (pressed && PRESSES.includes(event.type)) return event.stopImmediatePropagation();
    // The browser follows a drag with a click on whatever holds both of its ends.
    if (manner === "drop" && event.type === "click") progress.stopped = true;
    if (!progress.stopped && CHECKED[manner].includes(event.type) && !isHandedOn(event)) check(guard, event);
    if (progress.stopped) {
      event.preventDefault();
      event.stopImmediatePropagation();
      return;
    }
    if (event.type === "click") lastClickPath = event.composedPath();
  }
  if (event.type.endsWith("over") || !ARRIVALS.includes(event.type)) interfere(event);
}

const wake = () => tell("wake");
const survivor = () => tell("survivor");
const copied = () => tell("copied");

/** Opening a document anew removes every listener of its window. Adding one that is there already does nothing. */
export function keepListening() {
  for (const type of EVENTS) addEventListener(type, inspect, true);
  addEventListener(`${CHANNEL}-wake`, wake);
  addEventListener(`${CHANNEL}-survivor`, survivor);
  for (const type of ["copy", "cut", `${CHANNEL}-copied`]) addEventListener(type, copied, true);
}

/** @param {Guard} next */
export function arm(next) {
  guard = next;
  progress = { landed: next.pressed ?? false, stopped: false, released: false, reacted: false };
  captor = undefined;
  lastClickPath = [];
  dragStart = undefined;
}

/** Stops all further input of this action, unless `isRight`. Says whether it is stopped. @param {boolean} isRight */
export function stopUnless(isRight) {
  progress.stopped ||= !isRight;
  return progress.stopped;
}

/** Ends the guard, and says how far the input got. @returns {Progress | null} */
export function release() {
  const reached = guard ? progress : null;
  guard = undefined;
  return reached;
}
