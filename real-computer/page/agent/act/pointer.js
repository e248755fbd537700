// Gets an element ready for the pointer: finds the point for it, and guards the events that are to follow.

import { elementOf, isDisabled } from "../describe.js";
import { isSame } from "../identity.js";
import { frameElements, frameIds } from "../search.js";
import { elementToActOn, markStart } from "./action.js";
import { aimAt, aimThrough, isInBox, otherControl } from "./aim.js";
import { rebuiltTest } from "./fingerprint.js";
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

/**
 * The test for pointer events that are meant for `element`, and reach it through `surface`.
 * @type {(element: Element, surface: Element, purpose: Runner.PointerUse) => import("./guard.js").EventTest}
 */
function pointerTest(element, surface, purpose) {
  // The first click of two may select a row, and so have it built anew.
  const replaces = purpose === "double_click" ? rebuiltTest(surface) : () => false;
  /** @param {EventTarget} other */
  const isRebuilt = (other) => other instanceof Element && replaces(other);
  return (path, isFirst) => {
    if (!isFirst && !element.isConnected) return path.slice(0, REBUILT_DEPTH).some(isRebuilt);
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
    const isUnderPointer = isInBox(latestAim.point, latestAim.surface.getBoundingClientRect());
    if (!isSame(element) || !isUnderPointer) stopInput();
  }
  return isStopped();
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
