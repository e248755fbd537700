// Which elements a person can perceive.

import { boxOf, cached, childrenOf, closest, labelsOf, parentOf } from "./dom.js";
import { areaOf } from "./editors.js";
import { isInert } from "./inert.js";
import { isOffScreen } from "./offscreen.js";
import { drawingOf, frameAround, standInFor } from "./widget/frame.js";

/** @type {(element: Element) => boolean} */
export function hasBox(element) {
  const box = element.getBoundingClientRect();
  // A page cannot be scrolled to what lies before its start, unless it is written from right to left.
  const before =
    box.bottom + scrollY <= -1000 || (box.right + scrollX <= 0 && getComputedStyle(element).direction === "ltr");
  if (box.width > 0 && box.height > 0)
    return !before || closest(element, (up) => up.scrollTop > 0 || up.scrollLeft > 0) !== undefined;
  // A document that is edited is as large as its frame, even while it is empty.
  if (element === document.body && document.body.isContentEditable) return innerHeight > 0;
  if (getComputedStyle(element).overflow !== "visible") return false;
  return [...childrenOf(element)].some((child) =>
    child instanceof Element ? hasBox(child) : child instanceof Text && boxOf(child).width > 0,
  );
}

/** Whether an element hides all that is in it, although it is rendered. @type {(element: Element, style: CSSStyleDeclaration) => boolean} */
export function conceals(element, style) {
  if (style.opacity === "0" && style.pointerEvents === "none") return true;
  if (
    style.overflow === "visible" ||
    style.display === "inline" ||
    style.display === "contents" ||
    element.matches("html,body")
  )
    return false;
  const box = element.getBoundingClientRect();
  return (box.height === 0 && style.overflowY !== "visible") || (box.width === 0 && style.overflowX !== "visible");
}

/** @type {(element: Element) => boolean} */
export function isRendered(element) {
  const contents = (/** @type {Element} */ up) => getComputedStyle(up).display === "contents";
  return closest(element, (up) => !contents(up))?.checkVisibility({ visibilityProperty: !contents(element) }) ?? false;
}

/** @type {(element: Element | null) => boolean} */
function isConcealed(element) {
  if (!element) return false;
  const known = cached("concealed", () => new Map());
  if (!known.has(element)) {
    const style = getComputedStyle(element);
    // What is fixed escapes the clipping of the elements around it.
    const escapes =
      style.position === "fixed" && !closest(parentOf(element), (up) => getComputedStyle(up).opacity === "0");
    known.set(element, conceals(element, style) || (!escapes && isConcealed(parentOf(element))));
  }
  return known.get(element);
}

/** @type {(element: Element) => boolean} */
export const isShown = (element) =>
  isRendered(element) &&
  hasBox(element) &&
  !isConcealed(element) &&
  !isOffScreen(element, element.getBoundingClientRect());

/** What a person would point at to work an element, best first: itself, and what the page shows for a control
 * that is styled away.
 * @type {(element: Element) => Element[]}
 */
export function surfacesOf(element) {
  if (element instanceof HTMLOptionElement)
    return element.parentElement?.closest("select:is([multiple],[size])") && isShown(element) ? [element] : [];
  const standIn = standInFor(element) ?? areaOf(element);
  if (standIn) return [standIn].filter(isUsable);
  const isBox = element.matches("input:is([type=checkbox],[type=radio])");
  const labels = isBox || element.matches("input[type=file]") ? labelsOf(element) : [];
  const drawn = isBox ? drawingOf(element) : frameAround(element);
  return [element, ...(drawn ? [drawn] : []), ...labels].filter(isUsable);
}

/** @type {(surface: Element) => boolean} */
const isUsable = (surface) => isShown(surface) && !isInert(surface);

/** Whether an element has a box, or hands its content to the box around it. @type {(element: Element | null) => boolean} */
function isLaidOut(element) {
  if (!element) return false;
  const known = cached("laid out", () => new Map());
  if (!known.has(element)) {
    // Asking for a style inside what is hidden is dear, so the parent comes first.
    const lendsContent = () => isLaidOut(parentOf(element)) && getComputedStyle(element).display === "contents";
    known.set(element, element.checkVisibility() || lendsContent());
  }
  return known.get(element);
}

/** A quick test that all pass which are perceivable. Most of an app's links are in menus that are closed.
 * @type {(element: Element) => boolean}
 */
export const mayBePerceivable = (element) => isLaidOut(element) || element.matches("input,select,textarea,option");

/** @type {(element: Element) => boolean} */
export function isPerceivable(element) {
  if (!(element instanceof HTMLOptionElement) && isUsable(element)) return true;
  if (element.matches("input,select,textarea,option") && surfacesOf(element).length > 0) return true;
  // A file input is often hidden behind a button that opens it.
  const around = element.matches("input[type=file]") ? parentOf(element) : null;
  return around !== null && isShown(around) && !isInert(around);
}
