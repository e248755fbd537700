// Finds a point at which the pointer would reach an element and nothing else.

import { nameOf } from "../accname.js";
import { willEnd } from "../animations.js";
import { closest, elementAt, holds, labelsOf, parentOf, upFrom } from "../dom.js";
import { placeCovers } from "../drift.js";
import { CONTROLS, roleOf } from "../roles.js";
import { surfacesOf } from "../visibility.js";
import { textOf } from "../visible-text.js";

/** Where in a box to try, as fractions of its width and height. */
const PLACES_IN_BOX = [
  [0.5, 0.5],
  [0.25, 0.5],
  [0.75, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
  [0.05, 0.5],
  [0.95, 0.5],
];
const MOVING = /^(transform|translate|scale|rotate|top|left|right|bottom|inset|margin|width|height|max)/;

/** How the page is scrolled for each try, down and across. The first is with the page as it stands, and the last ones
 * get an element out from under a frozen column. */
const SCROLLS = /** @type {const} */ ([
  [undefined, undefined],
  ["center", "center"],
  ["end", "center"],
  ["start", "center"],
  ["center", "end"],
  ["center", "start"],
]);
const MAX_BOXES = 6;

/** @param {Animation} animation */
function movesBox({ effect }) {
  const frames = effect instanceof KeyframeEffect ? effect.getKeyframes() : [];
  return frames.some((frame) => Object.keys(frame).some((property) => MOVING.test(property)));
}

/** Whether an animation that will end is moving it. @type {(element: Element) => boolean} */
export const isMoving = (element) =>
  [...upFrom(element)]
    .flatMap((up) => up.getAnimations())
    .some((animation) => willEnd(animation) && movesBox(animation));

/** The control inside `surface` that a click on `hit` would work instead of `element`.
 * @type {(element: Element, surface: Element, hit: Element) => Element | undefined}
 */
export function otherControl(element, surface, hit) {
  // What stands in for a hidden list has roles of its own. Only its buttons, which clear or remove, are not the list.
  if (element instanceof HTMLSelectElement && surface !== element) {
    const button = closest(hit, (up) => up === surface || (roleOf(up) === "button" && !up.ariaHasPopup));
    return button === surface ? undefined : button;
  }
  const inner = closest(hit, (up) => up === surface || (up !== element && CONTROLS.has(roleOf(up))));
  if (!inner || inner === surface || !holds(surface, inner)) return undefined;
  // A wrapper and the one control that has all its text, and its name, are the same thing to a person.
  const same = textOf(inner) === textOf(surface) && [nameOf(inner).name, ""].includes(nameOf(element).name);
  return same ? undefined : inner;
}

/** Whether `hit` is a part of a field's own styling, such as a floating label. @type {(field: Element, hit: Element) => boolean} */
function isDecorationOf(field, hit) {
  if (labelsOf(field).some((label) => holds(label, hit))) return true;
  const tallest = field.getBoundingClientRect().height + 40;
  const around = [...upFrom(parentOf(field))].slice(0, 3).find((up) => holds(up, hit));
  return around !== undefined && !around.matches("html,body") && around.getBoundingClientRect().height <= tallest;
}

/** @type {(cover: Element) => Runner.Obstacle} */
export const coveredBy = (cover) => ({
  covered: { role: roleOf(cover), tag: cover.localName, label: nameOf(cover).name || textOf(cover, 40) },
});

/** @type {(point: Runner.Point, box: DOMRect) => boolean} */
export const isInBox = ({ x, y }, box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;

/** The points in view at which to try an element, best first. @param {Element} surface @returns {Generator<Runner.Point>} */
function* pointsIn(surface) {
  const content = new Range();
  content.selectNodeContents(surface);
  for (const box of [...surface.getClientRects(), ...content.getClientRects()].slice(0, MAX_BOXES)) {
    const left = Math.max(box.left, 0);
    const top = Math.max(box.top, 0);
    const width = Math.min(box.right, innerWidth) - left;
    const height = Math.min(box.bottom, innerHeight) - top;
    if (width < 1 || height < 1) continue;
    for (const [across, down] of PLACES_IN_BOX) yield { x: left + width * across, y: top + height * down };
  }
}

/** The point for a position. One on the edge of the box is moved just inside. @type {(box: DOMRect, at: Runner.Position) => Runner.Point} */
export function pointAt({ left, top, width, height }, { across, down }) {
  /** @type {(share: number, length: number) => number} */
  const offset = (share, length) => (length < 2 ? length / 2 : Math.min(Math.max(share * length, 0.5), length - 1));
  return { x: left + offset(across, width), y: top + offset(down, height) };
}

/** Scrolls each box around an element that is too small to show all of it, so that a position in it is in view.
 * @type {(element: Element, at: Runner.Position, block: "center" | "end" | "start") => void}
 */
function scrollToPoint(element, at, block) {
  const share = { start: 0.25, center: 0.5, end: 0.75 }[block];
  for (const up of upFrom(parentOf(element))) {
    const box = element.getBoundingClientRect();
    const view =
      up === document.scrollingElement ? new DOMRect(0, 0, innerWidth, innerHeight) : up.getBoundingClientRect();
    const { x, y } = pointAt(box, at);
    const left = box.width > view.width ? x - view.left - view.width / 2 : 0;
    const top = box.height > view.height ? y - view.top - view.height * share : 0;
    up.scrollBy({ left, top, behavior: "instant" });
  }
}

/** Whether a point of an element is scrolled out of a box around it. @type {(element: Element, point: Runner.Point) => boolean} */
export function isClipped(element, point) {
  const clips = (/** @type {Element} */ up) => !up.matches("html,body") && getComputedStyle(up).overflow !== "visible";
  return closest(parentOf(element), (up) => clips(up) && !isInBox(point, up.getBoundingClientRect())) !== undefined;
}

/** Text that is slotted into a shadow root is hit as its host. Whether `hit` is that, for a text in `surface`.
 * @type {(surface: Element, hit: Element, point: Runner.Point) => boolean}
 */
function isSlottedText(surface, hit, { x, y }) {
  if (!hit.shadowRoot?.contains(surface)) return false;
  return hit.shadowRoot.elementsFromPoint(x, y).some((it) => it !== hit && holds(hit, it) && holds(surface, it));
}

/**
 * Scrolls an element into view and gives the point, or why there is none.
 * @param {Element} element
 * @param {object} how
 * @param {boolean} [how.anyPart] A control inside it will do too, as for a hover or a drop.
 * @param {Runner.Position | null} [how.at] The one place in its box that will do.
 * @param {boolean} [how.forKeys] It is not clicked, so its own label may lie over it as well.
 * @param {boolean} [how.mayMove] It need not be at rest, as the items of a list are not while one is dragged.
 * @param {(hit: Element) => boolean} [how.seesThrough] Whether something that lies over it is no obstacle.
 * @returns {{ point: Runner.Point, surface: Element } | { blocked: Runner.Obstacle }}
 */
export function aimAt(element, { anyPart, at, forKeys, mayMove, seesThrough }) {
  /** @type {Runner.Obstacle} */
  let blocked = "out_of_view";
  for (const surface of surfacesOf(element)) {
    if (!mayMove && isMoving(surface)) return { blocked: "moving" };
    for (const [block, inline] of SCROLLS) {
      if (block) surface.scrollIntoView({ block, inline, behavior: "instant" });
      if (block && at) scrollToPoint(surface, at, block);
      placeCovers();
      for (const point of at ? [pointAt(surface.getBoundingClientRect(), at)] : pointsIn(surface)) {
        const hit = elementAt(point.x, point.y);
        if (!hit) continue;
        const isInside = holds(surface, hit);
        const other = isInside && !anyPart && !forKeys ? otherControl(element, surface, hit) : undefined;
        const reaches = isInside ? !other : isSlottedText(surface, hit, point);
        if (reaches || (forKeys && isDecorationOf(element, hit))) return { point, surface };
        if (seesThrough?.(hit) && !isClipped(surface, point)) return { point, surface };
        blocked = holds(hit, surface) ? "ignores_pointer" : coveredBy(other ?? hit);
      }
    }
  }
  return { blocked };
}

/** A point in a frame as a point in this document, if the frame is what lies there.
 * @type {(frame: Element, inner: Runner.Point) => { point: Runner.Point } | { blocked: Runner.Obstacle }}
 */
export function aimThrough(frame, inner) {
  /** @type {Runner.Obstacle} */
  let blocked = "out_of_view";
  for (const hasScrolled of [false, true]) {
    const box = frame.getBoundingClientRect();
    const { paddingLeft, paddingTop } = getComputedStyle(frame);
    const scale = box.width / /** @type {HTMLElement} */ (frame).offsetWidth;
    const x = box.left + (frame.clientLeft + parseFloat(paddingLeft) + inner.x) * scale;
    const y = box.top + (frame.clientTop + parseFloat(paddingTop) + inner.y) * scale;
    const hit = elementAt(x, y);
    if (hit === frame) return isMoving(frame) ? { blocked: "moving" } : { point: { x, y } };
    if (hit) blocked = coveredBy(hit);
    if (hasScrolled) break;
    frame.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    scrollBy({ top: frame.getBoundingClientRect().top + y - box.top - innerHeight / 2, behavior: "instant" });
  }
  return { blocked };
}
