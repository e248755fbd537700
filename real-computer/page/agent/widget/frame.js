// The frame of a control: the box that a person takes for it, although the element with the role may be a mere caret
// inside that box, or be hidden beside it.

import { boxOf, childrenOf, fold, holds, labelsOf, parentOf, referenced, select, upFrom } from "../dom.js";
import { isRendered, isShown } from "../visibility.js";
import { textOf } from "../visible-text.js";

/** How many elements above a control its frame may be. */
const MAX_DEPTH = 5;
/** A frame that draws nothing is at most this many pixels taller than its control. */
const MAX_PADDING = 30;
/** An element that is this much of another's size is taken for its backdrop. */
const BACKDROP_SHARE = 0.8;
const FIELDS = "input:not([type=hidden]),select,textarea,[role=combobox],[contenteditable]";
const LIST_OPENERS = "[role=combobox],[aria-haspopup]";

/** @type {(colour: string) => boolean} */
const isTransparent = (colour) => /^rgba\(.*, 0\)$/.test(colour);

/** @type {(style: CSSStyleDeclaration) => boolean} */
const hasOutline = (style) =>
  style.boxShadow !== "none" || (parseFloat(style.borderBottomWidth) > 0 && style.borderBottomStyle !== "none");

/** Whether an element has a border or a background. @type {(element: Element) => boolean} */
export function isPainted(element) {
  const style = getComputedStyle(element);
  return hasOutline(style) || (!element.matches("input") && !isTransparent(style.backgroundColor));
}

/** Whether an element looks like a box, by its own style or by a child that lies behind its content. @param {Element} element */
function drawsBox(element) {
  if (isPainted(element) || hasOutline(getComputedStyle(element, "::before"))) return true;
  const { width, height } = element.getBoundingClientRect();
  return [...element.children].some((child) => {
    const box = child.getBoundingClientRect();
    return box.width >= width * BACKDROP_SHARE && box.height >= height * BACKDROP_SHARE && isPainted(child);
  });
}

/** Whether an element holds more than the control: its label, or another field. @type {(element: Element, control: Element) => boolean} */
function holdsMoreThan(element, control) {
  if (element.matches("html,body,form")) return true;
  if (labelsOf(control).some((label) => holds(element, label) && isShown(label) && !isFloating(label))) return true;
  const isOther = (/** @type {Element} */ field) => !holds(control, field) && !holds(field, control);
  return select(element, FIELDS).some((field) => isOther(field) && isInView(field));
}

/** @type {(field: Element) => boolean} */
const isInView = (field) => field.getAttribute("aria-hidden") !== "true" && isShown(field) && !isSpeck(field);

/** Whether an element is too small or too faint to be seen. @type {(element: Element) => boolean} */
export function isSpeck(element) {
  const { width, height } = element.getBoundingClientRect();
  return width <= 2 || height <= 2 || getComputedStyle(element).opacity === "0";
}

/** @type {(element: Element) => boolean} */
export const isFloating = (element) => ["absolute", "fixed"].includes(getComputedStyle(element).position);

/** @type {(control: Element) => Element} */
export function frameOf(control) {
  const standIn = standInFor(control);
  if (standIn) return standIn;
  if (!isSpeck(control) && drawsBox(control)) return control;
  const tallest = control.getBoundingClientRect().height + MAX_PADDING;
  let frame = control;
  for (const up of [...upFrom(parentOf(control))].slice(0, MAX_DEPTH)) {
    if (holdsMoreThan(up, control)) break;
    if (drawsBox(up)) return up;
    if (up.getBoundingClientRect().height <= tallest) frame = up;
  }
  return frame;
}

/** Whether the page keeps a control out of a person's sight. @type {(control: Element) => boolean} */
function isStyledAway(control) {
  if (!isShown(control) || control.getAttribute("aria-hidden") === "true") return true;
  const { width, height } = control.getBoundingClientRect();
  return width <= 2 && height <= 2;
}

/** The elements that are close enough to a hidden control to stand for it. @type {(control: Element) => Element[]} */
function neighboursOf(control) {
  const around = [...upFrom(parentOf(control))].slice(0, 2);
  const neighbours = [control.nextElementSibling, control.previousElementSibling, ...around];
  return neighbours.filter((it) => it !== null).filter((it) => !it.matches("html,body,form") && isShown(it));
}

/** Whether a surface is nobody else's: it has no label and no control of the browser's. @type {(surface: Element, control: Element) => boolean} */
function isUnclaimed(surface, control) {
  const all = [surface, ...select(surface, "*")].filter((it) => it !== control);
  const isClaim = (/** @type {Element} */ it) => it.matches("label,select,a[href],[type=checkbox],[type=radio]");
  return !all.some((it) => isClaim(it) || labelsOf(it).length > 0);
}

/** What the page shows in place of a native list that it hides. @type {(control: Element) => Element | undefined} */
export function standInFor(control) {
  if (!(control instanceof HTMLSelectElement) || !isStyledAway(control)) return undefined;
  const labels = [...labelsOf(control), ...referenced(control, "aria-labelledby")];
  if (labels.length > 0 ? !labels.some(isShown) : !control.hasAttribute("aria-label")) return undefined;
  const chosen = fold(control.selectedOptions[0]?.label ?? "");
  const opensList = (/** @type {Element} */ it) => it.matches(LIST_OPENERS) || select(it, LIST_OPENERS).length > 0;
  const showsChoice = (/** @type {Element} */ it) => chosen !== "" && textOf(it, 200).includes(chosen);
  return neighboursOf(control).find((it) => isUnclaimed(it, control) && (opensList(it) || showsChoice(it)));
}

/** What the page draws in place of a checkbox or radio that it hides: the one other thing in the element around it.
 * @type {(control: Element) => Element | undefined}
 */
export function drawingOf(control) {
  const around = control.parentElement;
  if (around?.childElementCount !== 2 || around.matches("body,form") || control.hasAttribute("aria-hidden")) {
    return undefined;
  }
  const drawing = control.nextElementSibling;
  if (!drawing || !isStyledAway(control) || drawing.matches("button,[role]") || textOf(drawing, 20) !== "") {
    return undefined;
  }
  return getComputedStyle(drawing).cursor === "pointer" && isUnclaimed(drawing, control) ? drawing : undefined;
}

/** The frame of a field that opens a list, if that is more than the field. @type {(control: Element) => Element | undefined} */
export function frameAround(control) {
  if (!control.matches("input[role=combobox]") || !isRendered(control) || !isShown(parentOf(control) ?? control)) {
    return undefined;
  }
  const frame = frameOf(control);
  return frame === control ? undefined : frame;
}

/** Whether an element has a text of its own, and not only in its children. @type {(element: Element) => boolean} */
export const hasOwnText = (element) =>
  [...childrenOf(element)].some((child) => child instanceof Text && child.data.trim() !== "" && boxOf(child).width > 0);
