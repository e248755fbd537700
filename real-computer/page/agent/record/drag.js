// What is dragged, and where it is dropped. A replay looks for both before the drag, so what the drag itself has
// made or moved is left out of account.

import { closest, holds, parentOf, select, upFrom } from "../dom.js";
import { roleOf } from "../roles.js";
import { isSpeck } from "../widget/frame.js";
import { classSelectors } from "../selectors.js";
import { runsIn } from "./runs.js";
import { elementMeantBy, isIconSized, isSurface, positionIn } from "./element.js";

const ITEMS = "[draggable=true],li,tr,[role=listitem],[role=option],[role=row],[role=treeitem],[role=tab]";
const MAX_PEERS = 500;
/** A path that strays further than this many pixels from a straight line is a drawing. */
const MAX_STRAY = 12;
/** A place that is within this share of a box from its middle is as good as the middle. */
const MIDDLE = 0.15;

/**
 * @typedef {object} Drag
 * @property {Element} element
 * @property {Runner.Position} at Where it is held.
 * @property {boolean} isHeldExactly Whether that matters wherever it goes.
 * @property {Element} item The whole of what moves.
 * @property {Map<Element, DOMRect>} peers The items of its kind, and where each stood at first.
 * @property {Runner.Point[]} path
 * @property {() => boolean} hasMoved
 */

/** What the page has added since the drag began, such as the picture that follows the pointer. @type {WeakSet<Node>} */
let added = new WeakSet();

/** @param {MutationRecord[]} records */
export function noteAddedNodes(records) {
  for (const record of records) for (const node of record.addedNodes) added.add(node);
}

/** The item that an element is a part of: what says so, or else what has siblings of its class. @param {Element} element */
function itemAround(element) {
  const isItem = (/** @type {Element} */ up) => {
    const [kind] = classSelectors(up);
    const hasPeer = kind && [up.previousElementSibling, up.nextElementSibling].some((other) => other?.matches(kind));
    return up.matches(ITEMS) || hasPeer;
  };
  return element instanceof SVGElement ? element : ([...upFrom(element)].slice(0, 5).find(isItem) ?? element);
}

/** @type {(node: Element, element: Element, point: Runner.Point) => Drag} */
export function beginDrag(node, element, point) {
  added = new WeakSet();
  const item = itemAround(element);
  const kind = CSS.escape(item.localName) + (classSelectors(item)[0] ?? "");
  const others = item === element && !item.matches(ITEMS) && runsIn(item).length === 0 ? [] : select(document, kind);
  const peers = others.filter((peer) => !holds(peer, item) && !holds(item, peer)).slice(0, MAX_PEERS);
  const box = item.getBoundingClientRect();
  // An item may have a handle that has no words, and move only by that.
  const isByHandle = node !== element && runsIn(node).length === 0 && !isIconSized(element);
  return {
    element,
    at: positionIn(element.getBoundingClientRect(), point),
    isHeldExactly: isSurface(element) || isByHandle,
    item,
    peers: new Map(peers.map((peer) => [peer, peer.getBoundingClientRect()])),
    path: [point],
    hasMoved() {
      const now = item.getBoundingClientRect();
      return now.left !== box.left || now.top !== box.top;
    },
  };
}

/** @type {(path: Runner.Point[]) => boolean} */
export function isCurved(path) {
  const [from, to] = [path[0], path[path.length - 1]];
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const stray = (/** @type {Runner.Point} */ { x, y }) =>
    Math.abs((to.x - from.x) * (from.y - y) - (from.x - x) * (to.y - from.y)) / length;
  return path.some((point) => stray(point) > MAX_STRAY);
}

/** The lowest element at a point that was there before the drag, and is neither what is dragged nor a mere line.
 * @type {(drag: Drag, point: Runner.Point) => Element}
 */
function placeAt({ item, element }, { x, y }) {
  const isOfDrag = (/** @type {Element} */ it) =>
    (holds(item, it) && !isSurface(element)) ||
    closest(it, (up) => added.has(up)) !== undefined ||
    (getComputedStyle(it).position === "fixed" && it.textContent === item.textContent);
  const hit =
    document.elementsFromPoint(x, y).find((it) => !isOfDrag(it) && !isSpeck(it)) ?? parentOf(item) ?? document.body;
  // A list that has taken the item in shows its words by now, and is still the list.
  return holds(hit, item) || roleOf(hit) === "list" ? hit : elementMeantBy(hit);
}

/** What is let go on a free surface comes to lie by where it is held, too.
 * @type {(drag: Drag, point: Runner.Point) => { place: Element, at?: Runner.Position, heldAt?: Runner.Position }}
 */
export function describeDrop(drag, point) {
  const isUnder = (/** @type {DOMRect} */ { left, right, top, bottom }) =>
    point.x >= left && point.x <= right && point.y >= top && point.y <= bottom;
  const [peer, box] = [...drag.peers].findLast(([it, first]) => it.isConnected && isUnder(first)) ?? [];
  const place = peer ?? placeAt(drag, point);
  const at = positionIn(box ?? place.getBoundingClientRect(), point);
  const isMiddle = Math.abs(at.across - 0.5) < MIDDLE && Math.abs(at.down - 0.5) < MIDDLE;
  const isExact = !peer && isSurface(place) && roleOf(place) !== "list";
  const heldAt = isExact || drag.isHeldExactly ? drag.at : undefined;
  return { place, at: isExact || (!isMiddle && !isIconSized(place)) ? at : undefined, heldAt };
}
