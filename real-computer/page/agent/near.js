// The text that a person would take as the label of a control that has none.

import { boxOf, childrenOf, fold, parentOf, select, upFrom } from "./dom.js";
import { CONTROLS, isEditor, roleOf } from "./roles.js";
import { isShown, surfacesOf } from "./visibility.js";
import { isReadable, textOf } from "./visible-text.js";

/** How far above a control its label may end, in pixels. */
const MAX_GAP = 48;
/** How far above an editor its toolbar may end, in pixels. */
const TOOLBAR_GAP = 16;
const MAX_LEVELS = 6;
const MAX_PIECES = 400;

/** @typedef {{ box: DOMRect, text?: Text }} Piece A text, or another control that may stand in between. */

/** @type {(node: Node, own: Element, pieces: Piece[]) => void} */
function gather(node, own, pieces) {
  for (const child of childrenOf(node)) {
    if (pieces.length > MAX_PIECES) return;
    if (child instanceof Text) {
      if (/[\p{L}\p{N}]/u.test(child.data) && isReadable(child)) pieces.push({ box: boxOf(child), text: child });
    } else if (child instanceof Element && child !== own) {
      if (!CONTROLS.has(roleOf(child))) gather(child, own, pieces);
      else if (isShown(child)) pieces.push({ box: child.getBoundingClientRect() });
    }
  }
}

/** An editor's label stands above the row of buttons that is fixed to its top.
 * @type {(element: Element, box: DOMRect) => DOMRect}
 */
function withToolbar(element, box) {
  if (!isEditor(element)) return box;
  for (const up of [...upFrom(element)].slice(0, MAX_LEVELS)) {
    const bar = up.previousElementSibling;
    if (!bar || select(bar, "button,[role=button]").length < 2) continue;
    const { top, bottom } = bar.getBoundingClientRect();
    if (Math.abs(box.top - bottom) <= TOOLBAR_GAP) return new DOMRect(box.left, top, box.width, box.bottom - top);
  }
  return box;
}

/** The text node that begins or ends the label. @type {(element: Element) => Text | undefined} */
export function nearNode(element) {
  const own = withToolbar(element, (surfacesOf(element)[0] ?? parentOf(element) ?? element).getBoundingClientRect());
  const inLine = (/** @type {DOMRect} */ box) =>
    Math.min(box.bottom, own.bottom) - Math.max(box.top, own.top) > Math.min(box.height, own.height) / 3;
  /** How far a box is on each side, or NaN if it is not on that side. @type {Record<string, (box: DOMRect) => number>} */
  const gaps = {
    left: (box) => (inLine(box) && box.right <= own.left + 4 ? own.left - box.right : NaN),
    right: (box) => (inLine(box) && box.left >= own.right - 4 ? box.left - own.right : NaN),
    above: (box) =>
      box.right > own.left && box.left < own.right && box.bottom <= own.top + 4 && own.top - box.bottom < MAX_GAP
        ? own.top - box.bottom
        : NaN,
    over: (box) => (inLine(box) && box.right > own.left && box.left < own.right ? Math.abs(box.left - own.left) : NaN),
  };
  const [before, after] = getComputedStyle(element).direction === "rtl" ? ["right", "left"] : ["left", "right"];
  const role = roleOf(element);
  const ticked = role === "checkbox" || role === "radio" || role === "switch";
  const sides = ticked
    ? [after, "over", before]
    : role === "button" || role === "link"
      ? [before, after]
      : [before, "above", "over"];
  let scope = parentOf(element);
  for (let level = 0; scope && level < MAX_LEVELS; level += 1, scope = parentOf(scope)) {
    /** @type {Piece[]} */
    const pieces = [];
    gather(scope, element, pieces);
    for (const side of sides) {
      const onSide = pieces.filter(({ box }) => !Number.isNaN(gaps[side](box)));
      const [first] = onSide.sort((a, b) => gaps[side](a.box) - gaps[side](b.box));
      if (first?.text) return first.text;
    }
  }
  return undefined;
}

/** @type {(element: Element) => string | undefined} */
export function nearText(element) {
  const node = nearNode(element);
  if (!node) return undefined;
  // A label in several pieces is the whole of the element that holds them and no control.
  let whole;
  for (
    let up = parentOf(node);
    up && !up.contains(element) && !up.querySelector("input,select,textarea,button");
    up = parentOf(up)
  ) {
    whole = up;
    if (up.localName === "label" || getComputedStyle(up).display !== "inline") break;
  }
  return whole?.querySelector("p,div,br") === null ? textOf(whole) : fold(node.data);
}
