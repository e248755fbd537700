// What a person can perceive: which elements, and which text.

import { childrenOf, closest, fold, holds, labelsOf, once, parentOf, roots, upFrom } from "./dom.js";

/** What may stand outside a modal dialog in the document, yet on top of it. */
const ABOVE_MODAL = "[role=listbox],[role=menu],[role=tooltip],[role=alert],[role=status],[role=option],:popover-open";

/** @type {(element: Element) => boolean} */
function hasBox(element) {
  const box = element.getBoundingClientRect();
  // A page cannot be scrolled to what lies before its start, unless it is written from right to left.
  const before =
    box.bottom + scrollY <= -1000 || (box.right + scrollX <= 0 && getComputedStyle(element).direction === "ltr");
  if (box.width > 0 && box.height > 0)
    return !before || closest(element, (up) => up.scrollTop > 0 || up.scrollLeft > 0) !== undefined;
  if (getComputedStyle(element).overflow !== "visible") return false;
  return [...childrenOf(element)].some((child) =>
    child instanceof Element ? hasBox(child) : child instanceof Text && boxOf(child).width > 0,
  );
}

/** @type {(text: Text) => DOMRect} */
export function boxOf(text) {
  const range = new Range();
  range.selectNodeContents(text);
  return range.getBoundingClientRect();
}

/** Whether an element hides all that is in it, although it is rendered. @type {(element: Element, style: CSSStyleDeclaration) => boolean} */
function conceals(element, style) {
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
function isRendered(element) {
  const contents = (/** @type {Element} */ up) => getComputedStyle(up).display === "contents";
  return closest(element, (up) => !contents(up))?.checkVisibility({ visibilityProperty: !contents(element) }) ?? false;
}

/** @type {(element: Element | null) => boolean} */
function isConcealed(element) {
  if (!element) return false;
  const known = once("concealed", () => new Map());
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
  !isParked(element, element.getBoundingClientRect());

/** The elements around `element`, and itself, that move or clip what is in them. Innermost first.
 * @type {(element: Element | null) => { element: Element, style: CSSStyleDeclaration }[]}
 */
function framesOf(element) {
  if (!element) return [];
  const known = once("frames", () => new Map());
  if (!known.has(element)) {
    const style = getComputedStyle(element);
    const matters = style.position !== "static" || style.overflow !== "visible" || isShifted(style);
    const outer = framesOf(parentOf(element));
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
export function isParked(element, box, slides = false) {
  if (box.width === 0 && box.height === 0) return false;
  let [moved, position] = [false, "static"];
  for (const { element: up, style } of framesOf(element)) {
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

/** The modal dialog that is on top, if any. */
const modal = () =>
  once("modal", () => {
    const open = roots()
      .flatMap((root) => [...root.querySelectorAll("dialog:modal,[aria-modal=true]")])
      .filter((dialog) => {
        const box = dialog.getBoundingClientRect();
        const onScreen = box.right > 0 && box.bottom > 0 && box.left < innerWidth && box.top < innerHeight;
        return onScreen && isShown(dialog) && !dialog.closest("[aria-hidden=true],[inert]");
      });
    const onTop = (/** @type {Element} */ dialog) => {
      const box = dialog.getBoundingClientRect();
      return holds(
        dialog,
        elementAt(box.left + box.width / 2, Math.max(box.top, 0) + Math.min(box.height, innerHeight) / 2),
      );
    };
    return open.length > 1 ? (open.findLast(onTop) ?? open.at(-1)) : open[0];
  });

/** @type {(x: number, y: number) => Element | null} */
export function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  for (let inner; element?.shadowRoot; element = inner) {
    inner = element.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === element) break;
  }
  return element;
}

/** @type {(element: Element) => boolean} */
function isInert(element) {
  const top = modal();
  let inside = !top;
  for (const up of upFrom(element)) {
    if (up.hasAttribute("inert") || up.getAttribute("aria-hidden") === "true") return true;
    if (up === top && up.matches(":modal")) return false;
    inside ||= up === top || (!top?.matches(":modal") && up.matches(ABOVE_MODAL));
  }
  return !inside;
}

/** What a person would point at to work an element, best first: itself, and the labels of a control that is styled away.
 * @type {(element: Element) => Element[]}
 */
export function surfacesOf(element) {
  if (element instanceof HTMLOptionElement)
    return element.parentElement?.closest("select:is([multiple],[size])") && isShown(element) ? [element] : [];
  const styled = element.matches("input:is([type=checkbox],[type=radio],[type=file])");
  return [element, ...(styled ? labelsOf(element) : [])].filter((surface) => isShown(surface) && !isInert(surface));
}

/** @type {(element: Element) => boolean} */
export function isPerceivable(element) {
  if (surfacesOf(element).length > 0) return true;
  // A file input is often hidden behind a button that opens it.
  const around = element.matches("input[type=file]") ? parentOf(element) : null;
  return around !== null && isShown(around) && !isInert(around);
}

/** Whether an element fades or clips its text out of sight. @type {(element: Element, style: CSSStyleDeclaration) => boolean} */
const hidesText = (element, style) =>
  style.display === "none" ||
  (style.opacity === "0" && element.getAnimations().length === 0) ||
  conceals(element, style);

/** @type {(text: Text) => boolean} */
export function isReadable(text) {
  const parent = parentOf(text);
  if (!parent || parent.matches("option,textarea,noscript") || !isRendered(parent) || !hasBox(parent)) return false;
  if (parent instanceof HTMLDetailsElement && !parent.open) return false;
  return !closest(parent, (up) => hidesText(up, getComputedStyle(up)));
}

/** The text that a person sees in an element, up to about `limit` characters, and of the text nodes that pass `keeps`.
 * @type {(element: Element, limit?: number, keeps?: (text: Text) => boolean) => string}
 */
export function textOf(element, limit = Infinity, keeps = () => true) {
  let text = "";
  /** @type {(node: Element) => void} */
  const visit = (node) => {
    const style = getComputedStyle(node);
    if ((node !== element && hidesText(node, style)) || node.matches("script,style,noscript,textarea,iframe,title"))
      return;
    const apart = (style.display !== "inline" && style.display !== "contents") || node.localName === "br" ? " " : "";
    text += apart;
    if (node instanceof HTMLSelectElement) text += [...node.selectedOptions].map((option) => option.label).join(" ");
    else if (node.matches("input:is([type=button],[type=submit],[type=reset])"))
      text += node.getAttribute("value") ?? "";
    else if (style.contentVisibility !== "hidden") {
      const closed = node instanceof HTMLDetailsElement && !node.open;
      for (const child of childrenOf(node)) {
        if (text.length > limit) break;
        if (closed && child.nodeName !== "SUMMARY") continue;
        if (child instanceof Element) visit(child);
        else if (child instanceof Text && style.visibility === "visible") text += keeps(child) ? child.data : " ";
      }
    }
    text += apart;
  };
  visit(element);
  const folded = fold(text);
  // A word that is cut might pass for another.
  return folded.length > limit ? folded.slice(0, folded.lastIndexOf(" ", limit) + 1).trim() : folded;
}
