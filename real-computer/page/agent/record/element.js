// Which element the teacher means by pointing at a node.

import { closest, holds, parentOf } from "../dom.js";
import { areaOf } from "../editors.js";
import { CONTROLS, hasNoRole, isEditor, roleOf } from "../roles.js";
import { drawingOf, hasOwnText } from "../widget/frame.js";
import { runsIn } from "./runs.js";

/** An element of at most this many pixels each way is an icon. */
const ICON_SIZE = 48;
/** How many elements above a node the frame of its editor may be. */
const MAX_DEPTH = 6;

/** @param {Element} element */
export function isIconSized(element) {
  const { width, height } = element.getBoundingClientRect();
  return width <= ICON_SIZE && height <= ICON_SIZE;
}

/** The hidden checkbox that a node is the drawing of, or the hidden field of the editor that it is in.
 * @type {(node: Element) => Element | undefined}
 */
function hiddenControlAt(node) {
  /** @type {Element | null} */
  let up = node;
  for (let depth = 0; up && depth < MAX_DEPTH; depth += 1, up = parentOf(up)) {
    const before = up.previousElementSibling;
    if (before?.matches("[type=checkbox],[type=radio]") && drawingOf(before) === up) return before;
    const field = up.querySelector("textarea");
    if (field && areaOf(field) === up) return field;
  }
  return undefined;
}

/** The control that a click on a node works. @type {(node: Element) => Element | undefined} */
export function controlAt(node) {
  const isControl = (/** @type {Element} */ up) => CONTROLS.has(roleOf(up)) || isEditor(up);
  const up = closest(node, (each) => isControl(each) || (each instanceof HTMLLabelElement && each.control !== null));
  if (up instanceof HTMLOptionElement) return up.closest("select") ?? up;
  if (up instanceof HTMLLabelElement && !isControl(up)) return up.control ?? undefined;
  if (node === document.documentElement && document.body && isEditor(document.body)) return document.body;
  return up ?? hiddenControlAt(node);
}

/** Whether a node is a part of a control that does something else than the control does, as the arrow of an item in a
 * tree or an option of a list that has no role of its own.
 * @type {(control: Element, node: Element) => boolean}
 */
function isOwnPart(control, node) {
  const role = roleOf(control);
  if (control === node || !holds(control, node)) return false;
  if (role === "treeitem") return runsIn(node).length === 0;
  return role === "listbox" && !(control instanceof HTMLSelectElement);
}

/** What a press on a node is a press on, where it works no control. @type {(node: Element) => Element} */
function plainElementAt(node) {
  if (node.matches("html,body")) return document.body ?? node;
  const texts = runsIn(node);
  if (hasOwnText(node) || !hasNoRole(node)) return node;
  // The margin around a single text is that text.
  if (texts.length === 1 && node.getBoundingClientRect().height <= ICON_SIZE * 2) return texts[0].holder;
  if (texts.length > 0) return node;
  const picture = node instanceof SVGElement ? node.ownerSVGElement : null;
  return picture && isIconSized(picture) ? picture : node;
}

/** @type {(node: Element) => Element} */
export function elementMeantBy(node) {
  const control = controlAt(node);
  return control && !isOwnPart(control, node) ? control : plainElementAt(node);
}

/** A point as a place in an element's box. @type {(box: DOMRect, point: Runner.Point) => Runner.Position} */
export function positionIn({ left, top, width, height }, { x, y }) {
  const share = (/** @type {number} */ part) => Math.min(1, Math.max(0, part || 0));
  return { across: share((x - left) / width), down: share((y - top) / height) };
}

/** Whether it matters where in an element the pointer is, as in a canvas, a map or the space between a list's items.
 * @param {Element} element
 */
export function isSurface(element) {
  if (element.matches("canvas,video")) return true;
  if (CONTROLS.has(roleOf(element)) || isIconSized(element) || hasOwnText(element)) return false;
  return runsIn(element).length !== 1 || element.getBoundingClientRect().height > ICON_SIZE * 2;
}
