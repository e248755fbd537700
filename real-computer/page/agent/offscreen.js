// Whether the page has moved something to where no scrolling brings it into view.

import { cached, parentOf } from "./dom.js";

/** The elements around `element`, and itself, that move or clip what is in them. Innermost first.
 * @type {(element: Element | null) => { element: Element, style: CSSStyleDeclaration }[]}
 */
function containersOf(element) {
  if (!element) return [];
  const known = cached("containers", () => new Map());
  if (!known.has(element)) {
    const style = getComputedStyle(element);
    const matters = style.position !== "static" || style.overflow !== "visible" || isShifted(style);
    const outer = containersOf(parentOf(element));
    known.set(element, matters ? [{ element, style }, ...outer] : outer);
  }
  return known.get(element);
}

/** @type {(style: CSSStyleDeclaration) => boolean} */
const isShifted = (style) => style.transform !== "none" || style.translate !== "none";

/**
 * Whether the page has put `box`, which is in `element`, where no scrolling brings it into view: a drawer that is slid
 * out, or a notice that waits beside the screen. With `slides`, the other slides of a carousel count too.
 * @type {(element: Element, box: DOMRect, slides?: boolean) => boolean}
 */
export function isOffScreen(element, box, slides = false) {
  if (box.width === 0 && box.height === 0) return false;
  let moved = false;
  let position = "static";
  for (const { element: up, style } of containersOf(element)) {
    // What is taken out of the flow is clipped only by the element that it is placed in, and by those around that.
    const escapes = position === "fixed" || (position === "absolute" && style.position === "static");
    if ((escapes && !isShifted(style)) || up.matches("html,body")) continue;
    if (up !== element && style.overflow !== "visible" && style.display !== "inline") {
      const edge = up.getBoundingClientRect();
      const beside = box.left >= edge.right || box.right <= edge.left;
      const beyond = box.top >= edge.bottom || box.bottom <= edge.top;
      const clipped = (beside && isClip(style.overflowX)) || (beyond && isClip(style.overflowY));
      if (moved && (clipped || isBeforeStart(box, edge.left - up.scrollLeft, style))) return true;
      if (beside || beyond) box = edge;
    }
    position = style.position;
    moved ||= position === "fixed" || position === "absolute" || (slides && isShifted(style));
  }
  const beside = box.left >= innerWidth || box.right <= 0;
  if (position === "fixed") return beside || box.top >= innerHeight || box.bottom <= 0;
  const page = [document.documentElement, document.body];
  if (isBeforeStart(box, -scrollX, getComputedStyle(document.body ?? element))) return true;
  const above = box.bottom + scrollY <= 0;
  return moved && (above || (beside && page.some((root) => root && isClip(getComputedStyle(root).overflowX))));
}

/** Nothing scrolls to what lies left of its start, unless it is written from right to left.
 * @type {(box: DOMRect, start: number, style: CSSStyleDeclaration) => boolean}
 */
const isBeforeStart = (box, start, style) => box.right <= start - 1 && style.direction === "ltr";

/** @type {(overflow: string) => boolean} */
const isClip = (overflow) => overflow === "hidden" || overflow === "clip";
