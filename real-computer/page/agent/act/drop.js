// Finds the point at which a drag is let go, and guards the letting go.
//
// A page rearranges itself for a drag: a copy follows the pointer, a clear sheet keeps other elements from reacting, a
// list opens a gap. All of that is still a drop on the place. A dialog that opens, or rows that shift, are not.

import { elementOf } from "../describe.js";
import { closest, elementAt, holds, parentOf, select, upFrom } from "../dom.js";
import { isSame } from "../identity.js";
import { roleOf } from "../roles.js";
import { textOf } from "../visible-text.js";
import { elementToActOn } from "./action.js";
import { aimAt, coveredBy, isClipped, isInBox, isMoving, pointAt } from "./aim.js";
import { rebuiltTest } from "./fingerprint.js";
import { setGuard, stopInput } from "./guard.js";
import { notePlace } from "./net-effect.js";

const INTERRUPTIONS = ["dialog", "alertdialog", "alert"];
/** The share of the view from which a painted element counts as the backdrop of a dialog. */
const BACKDROP = 0.9;
/** A place that has given way to so many moves of the pointer is being pushed by the drag, as a pane by its splitter. */
const PUSHES = 3;
/** The thickness, in pixels, up to which an element is a mere line. */
const HAIRLINE = 2;

/**
 * @typedef {object} Drop
 * @property {Element} place
 * @property {(other: Element) => boolean} isRebuilt
 * @property {Runner.Point} point
 * @property {Map<Element, DOMRect>} boxes Of the place and each element around it, innermost first, when it was aimed at.
 * @property {DOMRect} latestBox Of the place, at the latest move of the pointer.
 * @property {number} pushes
 */

/** What is dragged, if that is in this document. @type {Element | undefined} */
let source;
/** Its box before the button went down. @type {DOMRect | undefined} */
let sourceBox;
/** The elements that were there before the drag. @type {WeakSet<Element>} */
let older = new WeakSet();
/** @type {Drop | undefined} */
let drop;

/** A line that is drawn over a place, as of a grid, does not cover it. @param {Element} element */
function isHairline(element) {
  const { width, height } = element.getBoundingClientRect();
  return Math.min(width, height) <= HAIRLINE;
}

/** @type {Runner.Calls["reachDrop"]} */
export function reachDrop({ place: handle, at, dragged }) {
  const place = elementToActOn(handle);
  if (!place) return "stale";
  const aim = aimAt(place, { anyPart: true, at, seesThrough: isHairline });
  if ("blocked" in aim) return aim;
  source = elementOf(dragged);
  older = new WeakSet(select(document, "*"));
  drop = undefined;
  return { ready: aim.point };
}

/** @param {Element} surface What the button is about to go down on. */
export function noteGrab(surface) {
  sourceBox = surface.getBoundingClientRect();
}

/** In a drag within one element, which may follow the pointer, the position is one in its box as it was.
 * @type {(place: Element, at: Runner.Position | null | undefined) => { point: Runner.Point } | undefined}
 */
function aimWithinSource(place, at) {
  if (place !== source || !sourceBox || !at) return undefined;
  const point = pointAt(sourceBox, at);
  const isInView = elementAt(point.x, point.y) !== null && !isClipped(place, point);
  return isInView ? { point } : undefined;
}

/** @type {Runner.Calls["prepareDrop"]} */
export function prepareDrop({ place: handle, at }) {
  if (drop && isOverPlace(drop)) return { ready: drop.point };
  const place = source?.isConnected && elementOf(handle) === source ? source : elementToActOn(handle);
  if (!place) return "stale";
  const seesThrough = (/** @type {Element} */ hit) => isPartOfDrag(hit, place) || holds(hit, place) || isHairline(hit);
  const aim = aimWithinSource(place, at) ?? aimAt(place, { anyPart: true, at, mayMove: true, seesThrough });
  if ("blocked" in aim) return aim;
  const interruption = interruptionAt(aim.point, place);
  if (interruption) return { blocked: coveredBy(interruption) };
  /** @type {Drop} */
  const aimed = {
    place,
    isRebuilt: rebuiltTest(place),
    point: aim.point,
    boxes: new Map([...upFrom(place)].map((up) => [up, up.getBoundingClientRect()])),
    latestBox: place.getBoundingClientRect(),
    pushes: 0,
  };
  drop = aimed;
  notePlace(place);
  setGuard({
    kind: "drop",
    allows: (_, isFirst) => !isFirst || isOverPlace(aimed),
    onMove: () => countPush(aimed),
  });
  return { ready: aim.point };
}

/** @type {Runner.Calls["cancelDrag"]} */
export function cancelDrag() {
  stopInput();
  // The page will not see the button come up. This is how a browser tells it that a gesture is off.
  const cancel = { bubbles: true, composed: true, pointerId: 1, pointerType: "mouse", isPrimary: true };
  (source?.isConnected ? source : document).dispatchEvent(new PointerEvent("pointercancel", cancel));
}

/** @type {(before: DOMRect, after: DOMRect) => number} */
const distance = (before, after) => Math.hypot(after.left - before.left, after.top - before.top);

/** @param {Drop} drop */
function countPush(drop) {
  const box = drop.place.getBoundingClientRect();
  if (distance(drop.latestBox, box) >= 1 && !isMoving(drop.place)) drop.pushes += 1;
  drop.latestBox = box;
}

/** Whether an element is a dialog, a notice or a backdrop. @param {Element} element */
function interrupts(element) {
  if (INTERRUPTIONS.includes(roleOf(element))) return true;
  const { width, height } = element.getBoundingClientRect();
  const { backgroundColor, opacity } = getComputedStyle(element);
  const isClear = /^rgba\(.*, 0\)$/.test(backgroundColor) || Number(opacity) < 0.05;
  return !isClear && width * height >= BACKDROP * innerWidth * innerHeight;
}

/** What has come between the pointer and the place, and is no part of the drag.
 * @type {(point: Runner.Point, place: Element) => Element | undefined}
 */
function interruptionAt({ x, y }, place) {
  const hit = elementAt(x, y);
  if (!hit || holds(place, hit) || (source && holds(source, hit))) return undefined;
  return closest(hit, (up) => !holds(up, place) && !(source && holds(up, source)) && interrupts(up));
}

/** Whether an element is what is dragged, or stands in for it, or floats over the page for it.
 * @type {(element: Element, place: Element) => boolean}
 */
function isPartOfDrag(element, place) {
  if (source && holds(source, element)) return true;
  if (holds(element, place)) return false;
  // A handle is dragged together with its item.
  if (source && holds(element, source)) return true;
  const floats = (/** @type {Element} */ up) =>
    !holds(up, place) && ["fixed", "absolute"].includes(getComputedStyle(up).position);
  if (closest(element, (up) => floats(up) && (!older.has(up) || textOf(up, 40) === ""))) return true;
  if (older.has(element)) return false;
  const text = textOf(element, 200);
  return text === "" || (source !== undefined && text.includes(textOf(source, 200)) && textOf(source) !== "");
}

/** Whether letting go at the point is a drop on the place. @param {Drop} drop */
function isOverPlace(drop) {
  const { place, point } = drop;
  // An element may change and move as it likes under a drag within itself.
  if (place === source) return !interruptionAt(point, place);
  if (place.isConnected && (!isSame(place) || interruptionAt(point, place))) return false;
  if (place.isConnected && isInBox(point, place.getBoundingClientRect())) return true;
  if (drop.pushes >= PUSHES) return true;
  const root = /** @type {Document | ShadowRoot} */ (
    [...drop.boxes.keys()].find((up) => up.isConnected)?.getRootNode() ?? document
  );
  const stack = root.elementsFromPoint(point.x, point.y);
  if (!place.isConnected && stack.some((it) => !older.has(it) && drop.isRebuilt(it))) return true;
  const ground = stack.find((it) => drop.boxes.has(it) || !isPartOfDrag(it, place));
  return ground !== undefined && hasMadeRoom(drop, ground);
}

/** Whether the point is in the gap that the place has left in `list`, which itself has stayed where it was.
 * @type {(drop: Drop, list: Element) => boolean}
 */
function hasMadeRoom({ place, boxes }, list) {
  const listBox = boxes.get(list);
  if (!listBox || distance(listBox, list.getBoundingClientRect()) >= 1) return false;
  // A hint such as "Drop here" goes once something is held over it.
  if (!place.checkVisibility()) return list === [...boxes.keys()][1];
  const item = closest(place, (up) => parentOf(up) === list);
  const itemBox = item && boxes.get(item);
  if (!item || !itemBox) return false;
  return (
    isMoving(item) || distance(itemBox, item.getBoundingClientRect()) >= Math.min(itemBox.width, itemBox.height) / 2
  );
}
