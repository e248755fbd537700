// Works out from the events alone how the mouse was worked: with which keys, for how long, and where in the element.

import { settings } from "./app.js";

/** A little less than the `hold` in actions.py. */
const HELD_MS = 60;
/** The share of an element's width from which a point is at its end. */
const END = 0.8;

/** @type {Set<string>} */
const keysDown = new Set();
addEventListener("keydown", (event) => keysDown.add(event.key), true);
addEventListener("keyup", (event) => keysDown.delete(event.key), true);

/** @param {MouseEvent} event */
function isAtEnd(event) {
  const { left, width } = /** @type {Element} */ (event.composedPath()[0]).getBoundingClientRect();
  return event.clientX > left + END * width;
}

let press = { at: 0, atEnd: false, restedFor: NaN };
/** @param {MouseEvent} event */
function endRest(event) {
  if (Number.isNaN(press.restedFor)) press.restedFor = event.timeStamp - press.at;
}
addEventListener(
  "pointerdown",
  (event) => (press = { at: event.timeStamp, atEnd: isAtEnd(event), restedFor: NaN }),
  true,
);
addEventListener("pointermove", endRest, true);
addEventListener("pointerup", endRest, true);

/** What to store for a click or a drop: `value`, unless it lacks a part of the gesture that the step asks for.
 * @type {(event: MouseEvent, value: string) => string}
 */
export function checked(event, value) {
  const keys = ["Alt", "Control", "Shift"].filter((key) => event.getModifierState(key)).join("+");
  /** @type {string} */
  const wanted = settings.gesture ?? "";
  const parts = {
    held: press.restedFor >= HELD_MS,
    "from the end": press.atEnd,
    "to the end": isAtEnd(event),
  };
  const lacking = Object.entries(parts).filter(([part, isThere]) => wanted.includes(part) && !isThere);
  if (lacking.length > 0) return `${value}, but not ${lacking[0][0]}`;
  if (keys !== (/with (\S+)/.exec(wanted)?.[1] ?? "")) return `${value}, but with "${keys}"`;
  // In a frame that lacks the focus, the page hears nothing of the keys themselves.
  if (window === top && keys !== [...keysDown].sort().join("+")) return `${value}, but the keys were not down`;
  return value;
}
