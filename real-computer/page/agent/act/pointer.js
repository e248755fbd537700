// Gets an element ready for the pointer: finds the point for it, and guards the events that are to follow.

import { nameOf } from "../accname.js";
import { elementOf, isDisabled } from "../describe.js";
import { isSame } from "../identity.js";
import { frameElements, frameIds } from "../search.js";
import { textOf } from "../visible-text.js";
import { elementToActOn, markStart, rowWordOf } from "./action.js";
import { aimAt, aimThrough, otherControl } from "./aim.js";
import { isStopped, setGuard, stopInput } from "./guard.js";

/** How far up from an event's target a rebuilt element is looked for. */
const REBUILT_DEPTH = 6;

/** Where the pointer was last aimed. @type {{ point: Runner.Point, surface: Element } | undefined} */
let latestAim;

/** @type {Runner.Calls["preparePointer"]} */
export function preparePointer({ handle, purpose, already_pressed }) {
  const element = elementToActOn(handle);
  if (!element) return "stale";
  const aim = aimAt(element, { anyPart: purpose === "hover" });
  if ("blocked" in aim) return aim;
  if (!already_pressed) markStart(purpose === "hover" ? "hover" : "click", element);
  latestAim = aim;
  setGuard({
    kind: purpose === "double_click" ? "click" : purpose,
    allows: pointerTest(element, aim.surface, purpose),
    alreadyPressed: already_pressed,
  });
  return { ready: aim.point };
}

/** A text that is the same for an element and for the one that a re-render builds in its place. @param {Element} element */
const fingerprintOf = (element) =>
  `${element.localName} ${nameOf(element).name} ${textOf(element, 200)} ${rowWordOf(element)}`;

/**
 * The test for pointer events that are meant for `element`, and reach it through `surface`.
 * @type {(element: Element, surface: Element, purpose: Runner.PointerUse) => import("./guard.js").EventTest}
 */
function pointerTest(element, surface, purpose) {
  // The first click of two may select a row, and so have it built anew.
  const mayBeRebuilt = purpose === "double_click";
  const fingerprint = mayBeRebuilt ? fingerprintOf(surface) : "";
  /** @param {EventTarget} other */
  const isRebuilt = (other) => other instanceof Element && fingerprintOf(other) === fingerprint;
  return (path, isFirst) => {
    if (!isFirst && !element.isConnected) return mayBeRebuilt && path.slice(0, REBUILT_DEPTH).some(isRebuilt);
    if (!path.includes(surface) || !isSame(element)) return false;
    if (purpose === "hover" || !isFirst) return true;
    // The pointer's arrival may have brought up another control right under it.
    return !isDisabled(element) && !otherControl(element, surface, /** @type {Element} */ (path[0]));
  };
}

/** @type {Runner.Calls["stopIfSlipped"]} */
export function stopIfSlipped({ handle }) {
  const element = elementOf(handle);
  // A library may put a copy in the place of what it drags, so one that is gone has not slipped.
  if (element?.isConnected && latestAim) {
    const { left, right, top, bottom } = latestAim.surface.getBoundingClientRect();
    const { x, y } = latestAim.point;
    const isUnderPointer = x >= left && x <= right && y >= top && y <= bottom;
    if (!isSame(element) || !isUnderPointer) stopInput();
  }
  return isStopped();
}

/** @type {Runner.Calls["prepareDrop"]} */
export function prepareDrop({ place, dragged }) {
  const goal = elementToActOn(place);
  if (!goal) return "stale";
  const aim = aimAt(goal, { anyPart: true });
  if ("blocked" in aim) return aim;
  const source = elementOf(dragged);
  /** @param {EventTarget[]} path */
  const allows = (path) => {
    // A sortable list has moved the dragged item, or a gap, under the pointer by then.
    const isOnSource = source !== undefined && path.includes(source);
    const isOnGap = path[0] === goal.parentElement;
    return isSame(goal) && (path.includes(goal) || isOnSource || isOnGap);
  };
  setGuard({ kind: "drop", allows });
  return { ready: aim.point };
}

/** @type {Runner.Calls["pointThroughFrame"]} */
export function pointThroughFrame({ frame, point, guarded }) {
  const frameElement = frameElements().find((element) => frameIds.get(element) === frame);
  if (!frameElement) return "stale";
  const aim = aimThrough(frameElement, point);
  if ("blocked" in aim) return aim;
  // A click that reaches the frame makes no event in this document.
  if (guarded) setGuard({ kind: "click", allows: () => false });
  return { ready: aim.point };
}
