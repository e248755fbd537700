// Finds a point at which the pointer would reach an element and nothing else.

import { nameOf } from "./accname.js";
import { closest, holds, labelsOf, parentOf, upFrom } from "./dom.js";
import { placeCovers } from "./drift.js";
import { CONTROLS, roleOf } from "./roles.js";
import { elementAt, surfacesOf, textOf } from "./visibility.js";

/** Where in a box to try, as fractions of its width and height. */
const SPOTS = [
  [0.5, 0.5],
  [0.25, 0.5],
  [0.75, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
  [0.05, 0.5],
  [0.95, 0.5],
];
const MOVING = /^(transform|translate|scale|rotate|top|left|right|bottom|inset|margin|width|height|max)/;

/** @typedef {{ x: number, y: number }} Point */

/** Whether an animation that will end is moving it. @type {(element: Element) => boolean} */
const isMoving = (element) =>
  [...upFrom(element)]
    .flatMap((up) => up.getAnimations())
    .some(({ playState, effect }) => {
      const ends =
        playState === "running" && effect instanceof KeyframeEffect && effect.getComputedTiming().endTime !== Infinity;
      return (
        ends && effect.getKeyframes().some((frame) => Object.keys(frame).some((property) => MOVING.test(property)))
      );
    });

/** The control inside `surface` that a click on `hit` would work instead of `element`.
 * @type {(element: Element, surface: Element, hit: Element) => Element | undefined}
 */
export function otherControl(element, surface, hit) {
  const inner = closest(hit, (up) => up === surface || (up !== element && CONTROLS.has(roleOf(up))));
  if (!inner || inner === surface || !holds(surface, inner)) return undefined;
  // A wrapper and the one control that has all its text, and its name, are the same thing to a person.
  const same = textOf(inner) === textOf(surface) && [nameOf(inner).name, ""].includes(nameOf(element).name);
  return same ? undefined : inner;
}

/** Whether `hit` is a part of a field's own styling, such as a floating label. @type {(field: Element, hit: Element) => boolean} */
function dresses(field, hit) {
  if (labelsOf(field).some((label) => holds(label, hit))) return true;
  const tallest = field.getBoundingClientRect().height + 40;
  const around = [...upFrom(parentOf(field))].slice(0, 3).find((up) => holds(up, hit));
  return around !== undefined && !around.matches("html,body") && around.getBoundingClientRect().height <= tallest;
}

/** @type {(hit: Element) => string} */
export function inWords(hit) {
  const role = roleOf(hit);
  const text = nameOf(hit).name || textOf(hit, 40);
  return `${role === "generic" ? `a ${hit.localName}` : role}${text ? ` "${text}"` : ""}`;
}

/**
 * Scrolls an element into view and gives the point, or why there is none.
 * @param {Element} element
 * @param {{ typed?: boolean, dropped?: boolean }} [how] A field is not clicked, and anything in it may take a drop.
 * @returns {{ point: Point, surface: Element } | { blocked: string }}
 */
export function aimAt(element, { typed, dropped } = {}) {
  let blocked = "is out of view";
  for (const surface of surfacesOf(element)) {
    if (isMoving(surface)) return { blocked: "is still moving" };
    for (const block of /** @type {const} */ ([undefined, "center", "end", "start"])) {
      if (block) surface.scrollIntoView({ block, inline: "center", behavior: "instant" });
      placeCovers();
      const range = new Range();
      range.selectNodeContents(surface);
      for (const box of [...surface.getClientRects(), ...range.getClientRects()].slice(0, 6)) {
        const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
        const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
        for (const [across, down] of width >= 1 && height >= 1 ? SPOTS : []) {
          const point = { x: left + width * across, y: top + height * down };
          const hit = elementAt(point.x, point.y);
          if (!hit) continue;
          // Text that is slotted into a shadow root is hit as its host.
          const inside =
            holds(surface, hit) ||
            (hit.shadowRoot?.contains(surface) &&
              hit.shadowRoot
                .elementsFromPoint(point.x, point.y)
                .find((it) => it !== hit && holds(hit, it) && holds(surface, it)));
          const other =
            inside && !dropped && !typed && holds(surface, hit) ? otherControl(element, surface, hit) : undefined;
          if ((inside && !other) || (typed && dresses(element, hit))) return { point, surface };
          blocked = holds(hit, surface) ? "does not take the pointer" : `is covered by ${inWords(other ?? hit)}`;
        }
      }
    }
  }
  return { blocked };
}

/** A point in a frame as a point in this document, if the frame is what lies there.
 * @type {(frame: Element, inner: Point) => { point: Point } | { blocked: string }}
 */
export function aimThrough(frame, inner) {
  let blocked = "is out of view";
  for (const scrolls of [false, true]) {
    const box = frame.getBoundingClientRect();
    const { paddingLeft, paddingTop } = getComputedStyle(frame);
    const scale = box.width / /** @type {HTMLElement} */ (frame).offsetWidth;
    const x = box.left + (frame.clientLeft + parseFloat(paddingLeft) + inner.x) * scale;
    const y = box.top + (frame.clientTop + parseFloat(paddingTop) + inner.y) * scale;
    const hit = elementAt(x, y);
    if (hit === frame) return isMoving(frame) ? { blocked: "is still moving" } : { point: { x, y } };
    if (hit) blocked = `is covered by ${inWords(hit)}`;
    if (scrolls) break;
    frame.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    scrollBy({ top: frame.getBoundingClientRect().top + y - box.top - innerHeight / 2, behavior: "instant" });
  }
  return { blocked };
}
