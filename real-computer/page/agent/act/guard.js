// Stops input that is about to reach anything but the element that it was aimed at.
//
// The page can change between the hit test and an event, and between two events of one click. These listeners are
// the window's first, so an event that they stop has reached no code of the page's.

import { pathOf } from "../closed-roots.js";
import { isField } from "../describe.js";
import { clearCache, upFrom } from "../dom.js";
import { applyDriftTo } from "../drift.js";
import { askHooks, send } from "../messages.js";

/** The events at which each kind of input is checked. */
const CHECKED = {
  click: ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick", "auxclick", "contextmenu"],
  grab: ["pointerdown", "mousedown", "dragstart"],
  hover: ["pointerover", "pointermove"],
  drop: ["drop", "pointerup", "mouseup"],
  keys: ["keydown", "keypress", "beforeinput"],
};
const PRESSES = ["pointerdown", "mousedown"];
const MODIFIERS = ["Alt", "Control", "Meta", "Shift"];
const MOVES = ["pointerover", "mouseover", "pointerenter", "mouseenter", "pointermove", "mousemove"];
const EVENTS = new Set([...Object.values(CHECKED).flat(), ...MOVES, "keyup", "input", "change"]);

/**
 * Whether an event with this path is as aimed. `isFirst` if nothing of the action has reached the page yet.
 * @typedef {(path: EventTarget[], isFirst: boolean) => boolean} EventTest
 */

/**
 * @typedef {object} Guard
 * @property {keyof typeof CHECKED} kind
 * @property {EventTest} allows
 * @property {() => void} [onMove] Runs before the page hears of a move of the pointer.
 * @property {boolean} [alreadyPressed] Whether the page has had the press of this click, and must not get it twice.
 */

/** @type {Guard | undefined} */
let guard;
/** @type {Runner.Progress} */
let progress = { landed: false, presses: 0, stopped: false, released: false, reacted: false };
/** The element that captured the pointer when it went down, and so gets the rest of the click.
 * @type {EventTarget | undefined}
 */
let pointerCapture;
/** @type {EventTarget[]} */
let lastClickPath = [];
/** @type {Event | undefined} */
let dragStart;
/** The field that the press of a click has given the focus. @type {Element | undefined} */
let focusedField;

/** Guards the input that comes next. @param {Guard} next */
export function setGuard(next) {
  guard = next;
  progress = { landed: next.alreadyPressed ?? false, presses: 0, stopped: false, released: false, reacted: false };
  pointerCapture = undefined;
  lastClickPath = [];
  dragStart = undefined;
  focusedField = undefined;
}

/** Ends the guard, and says how far the input got. @returns {Runner.Progress | null} */
export function endGuard() {
  const reached = guard ? progress : null;
  guard = undefined;
  return reached;
}

/** Stops all further input of this action. */
export function stopInput() {
  progress.stopped = true;
}

/** Checks text that the agent is about to put into `field` itself, as a key would be checked. @param {Element} field */
export function letsTextThrough(field) {
  if (!guard) return true;
  clearCache();
  if (progress.stopped || !guard.allows([...upFrom(field)], !progress.landed)) {
    stopInput();
    return false;
  }
  if (!progress.landed) send("landed");
  progress.landed = true;
  return true;
}

export const isGuarding = () => guard !== undefined;

export const isStopped = () => guard !== undefined && progress.stopped;

/** Whether the page has let a native drag begin since the guard was set. */
export const isDragging = () => dragStart?.defaultPrevented === false;

/** Whether a click has put the focus into its field, whatever the page did with the focus then. */
export const hasFocusedField = () => focusedField?.isConnected === true;

/** @param {Event} event */
function onFocus(event) {
  if (guard?.kind !== "click" || !progress.landed || !event.isTrusted) return;
  const path = pathOf(event);
  const [target] = path;
  if (target instanceof Element && isField(target) && guard.allows(path, false)) focusedField = target;
}

/** Opening a document anew removes every listener of its window. Adding one that is there already does nothing. */
export function listenForGuard() {
  for (const type of EVENTS) addEventListener(type, onInput, true);
  addEventListener("focus", onFocus, true);
}

/** @param {Event} event */
function onInput(event) {
  if (event.type === "dragstart") dragStart = event;
  if (event.type === "pointermove") guard?.onMove?.();
  // The keys that are held with the mouse have to come up again, whatever became of the gesture.
  if (guard?.kind !== "keys" && event instanceof KeyboardEvent && MODIFIERS.includes(event.key)) return;
  const isMove = MOVES.includes(event.type);
  if (guard && event.isTrusted && (!isMove || guard.kind === "hover")) {
    if (guard.alreadyPressed && PRESSES.includes(event.type)) {
      event.stopImmediatePropagation();
      return;
    }
    if (!letsThrough(guard, event)) {
      event.preventDefault();
      event.stopImmediatePropagation();
      return;
    }
    if (event.type === "click") lastClickPath = pathOf(event);
  }
  if (!isMove || event.type.endsWith("over")) applyDriftTo(event);
}

/** Once one event is stopped, so is every later one. @type {(guard: Guard, event: Event) => boolean} */
function letsThrough(guard, event) {
  // The browser follows a drag with a click on whatever holds both of its ends.
  if (guard.kind === "drop" && event.type === "click") return false;
  if (progress.stopped) return false;
  if (!CHECKED[guard.kind].includes(event.type) || isClickFromLabel(event)) return true;
  if (isAsAimed(guard, event)) {
    noteArrival(event);
    return true;
  }
  stopInput();
  progress.reacted = progress.landed && (hasFocusedField() || askHooks("reacted") !== false);
  return false;
}

/** @type {(guard: Guard, event: Event) => boolean} */
function isAsAimed({ allows }, event) {
  const path = pathOf(event);
  const [target] = path;
  if (event instanceof PointerEvent && target instanceof Element && target.hasPointerCapture(event.pointerId)) {
    pointerCapture = target;
  }
  clearCache();
  if (progress.landed && target === pointerCapture) return true;
  return allows(path, !progress.landed);
}

/** The right button has done its work once it has asked for a menu, which may then lie under the pointer. @param {Event} event */
function completesClick(event) {
  const isMiddle = event instanceof MouseEvent && event.button === 1;
  return event.type === "click" || event.type === "contextmenu" || (event.type === "auxclick" && isMiddle);
}

/** Notes that an event has reached the element. @param {Event} event */
function noteArrival(event) {
  if (!progress.landed) send("landed");
  if (completesClick(event)) send("clicked");
  progress.landed = true;
  if (event.type === "pointerdown") progress.presses += 1;
  if (event.type === "pointerup") progress.released = true;
  // Once the pointer has arrived, what the page puts under it is the page's own business.
  if (guard?.kind === "hover") guard = undefined;
}

/** Whether an event is the click that a label hands on to its control. @type {(event: Event) => boolean} */
function isClickFromLabel(event) {
  const [target] = pathOf(event);
  return event.type === "click" && lastClickPath.some((it) => it instanceof HTMLLabelElement && it.control === target);
}
