// The way to an element, in a form that still leads to it once its document has been written out and read again.
// That may add a `<tbody>` or move an element out of a `<p>`, so the way counts elements by tag, and not by parent.

import { cached } from "../dom.js";

/** @type {(element: Element) => Runner.ElementPlace[]} */
export function pathOf(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const tag = element.localName;
  /** @type {Map<string, NodeListOf<Element>>} */
  const byTag = cached(root, () => new Map());
  const alike = byTag.get(tag) ?? root.querySelectorAll(CSS.escape(tag));
  byTag.set(tag, alike);
  const place = { tag, nth: placeAmong(alike, element), of: alike.length };
  return root instanceof ShadowRoot ? [...pathOf(root.host), place] : [place];
}

/** A search by halves, since a long page has thousands of elements with one tag.
 * @type {(elements: NodeListOf<Element>, element: Element) => number}
 */
function placeAmong(elements, element) {
  let low = 0;
  let high = elements.length - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isBefore(elements[middle], element)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @type {(one: Node, other: Node) => boolean} */
export const isBefore = (one, other) => (one.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
