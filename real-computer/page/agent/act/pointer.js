// Gets an element ready for the pointer: finds the point for it, and guards the events that are to follow.

import { elementOf, isDisabled } from "../describe.js";
import { isSame, isSameRecord } from "../identity.js";
import { frameElements, frameIds } from "../search.js";
import { elementToActOn, markStart } from "./action.js";
import { aimAt, aimThrough, isInBox, otherControl } from "./aim.js";
import { noteGrab } from "./drop.js";
import { rebuiltTest, surroundingText } from "./fingerprint.js";
import { isStopped, setGuard, stopInput } from "./guard.js";

/** @typedef {Parameters<Runner.Calls["preparePointer"]>[0]} PointerCall */

/** @type {Record<Runner.PointerUse, Runner.ActionKind>} */
const ACTION_KINDS = { click: "click", double_click: "click", grab: "drag", hover: "hover" };
/** How far up from an event's target a rebuilt element is looked for. */
const REBUILT_DEPTH = 6;

/** Where the pointer was last aimed. @type {{ point: Runner.Point, surface: Element } | undefined} */
let latestAim;

/** @type {Runner.Calls["preparePointer"]} */
export function preparePointer(call) {
  const { handle, at, purpose, already_pressed } = call;
  const element = elementToActOn(handle);
  if (!element) return "stale";
  const aim = aimAt(element, { anyPart: takesAnyPart(call), at });
  if ("blocked" in aim) return aim;
  if (!already_pressed) markStart(ACTION_KINDS[purpose], element);
  latestAim = aim;
  if (purpose === "grab") noteGrab(aim.surface);
  setGuard({
    kind: purpose === "double_click" ? "click" : purpose,
    allows: pointerTest(element, aim.surface, call),
    alreadyPressed: already_pressed,
  });
  return { ready: aim.point };
}

/** Whether a control inside the element may be what the pointer is on. @param {PointerCall} call */
const takesAnyPart = ({ purpose, at }) => purpose === "hover" || Boolean(at);

/**
 * The test for pointer events that are meant for `element`, and reach it through `surface`.
 * @type {(element: Element, surface: Element, call: PointerCall) => import("./guard.js").EventTest}
 */
function pointerTest(element, surface, call) {
  // The first click of two may select a row, and so have it built anew.
  const replaces = call.purpose === "double_click" ? rebuiltTest(surface) : () => false;
  /** @param {EventTarget} other */
  const isRebuilt = (other) => other instanceof Element && replaces(other);
  // A button that is held may say so, as when "Hold to talk" becomes "Recording".
  const surroundings = call.is_held ? surroundingText(element) : undefined;
  const onlyShowsHold = () => call.is_held && isSameRecord(element) && surroundingText(element) === surroundings;
  // The browser keeps the second click from a button that the first has disabled, whatever that now says.
  const takesNoSecondClick = () => call.purpose === "double_click" && element.matches(":disabled");
  return (path, isFirst) => {
    if (!isFirst && !element.isConnected) return path.slice(0, REBUILT_DEPTH).some(isRebuilt);
    if (!path.includes(surface)) return false;
    if (!isFirst) return isSame(element) || onlyShowsHold() || takesNoSecondClick();
    if (!isSame(element) || (call.purpose !== "hover" && isDisabled(element))) return false;
    // The pointer's arrival may have brought up another control right under it.
    return takesAnyPart(call) || !otherControl(element, surface, /** @type {Element} */ (path[0]));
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
