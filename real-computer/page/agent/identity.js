// Whether an element still stands for what it did when it was reported. A list that reuses its rows keeps the elements
// and changes their content, so the Delete button that was Ann's may be Bob's a moment later.

import { textOf } from "./visible-text.js";

/** @typedef {{ own: () => boolean, record: () => boolean }} Identity Tests of the element, and of what is around it. */

/** @type {WeakMap<Element, Identity>} */
export const identities = new WeakMap();

/** @type {(element: Element) => boolean} */
export const isSameRecord = (element) => identities.get(element)?.record() ?? true;

/** @type {(element: Element) => boolean} */
export const isSame = (element) => (identities.get(element)?.own() ?? true) && isSameRecord(element);

/**
 * Gives the test of whether an element still shows `wanted` as it does now. The rest of its text may change, as when
 * a clock ticks in a row.
 * @type {(element: Element, wanted: string, shown: string) => () => boolean}
 */
export function keepsWords(element, wanted, shown) {
  const withNeighbours = (/** @type {string} */ text) => {
    const tokens = [];
    const lower = text.toLowerCase();
    const word = wanted.toLowerCase();
    for (let at = lower.indexOf(word); at >= 0; at = lower.indexOf(word, at + 1)) {
      const end = text.indexOf(" ", at + word.length);
      tokens.push(text.slice(text.lastIndexOf(" ", at) + 1, end < 0 ? undefined : end));
    }
    return tokens.length > 0 ? tokens : [text];
  };
  const before = withNeighbours(shown);
  return () => {
    const now = withNeighbours(textOf(element));
    return before.every((tokens) => now.includes(tokens));
  };
}
