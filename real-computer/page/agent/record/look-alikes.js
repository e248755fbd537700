// Searches the document for what an element could be taken for, as a replay would search it.
//
// The engine writes no target that was not searched for here. So a search that is left out costs a way to write the
// target, and never makes an element seem to be alone when it is not.

import { describe } from "../describe.js";
import { closest, fold, holds, keyOf, parentOf, upFrom } from "../dom.js";
import { holdersOf, layoutOf, surroundingsOf } from "../layout.js";
import { candidates, filterOf, isTextAlone } from "../search.js";
import { textOf } from "../visible-text.js";

/** Of more look-alikes than are kept whole, this many are kept from each part of the page. */
const SAMPLE = 3;

/**
 * @typedef {object} Found
 * @property {Element} of The element whose look-alikes were searched for.
 * @property {Runner.Filter} filter
 * @property {Element[]} elements
 * @property {boolean} isWhole
 * @property {(Element | Text)[]} [holders] For a text alone, the nodes that show it.
 */

/** The name of an element as a target would give it. @param {Element} element */
export function plainName(element) {
  const { unbadged_name, unstyled_name, name } = describe(element);
  return fold(unbadged_name ?? unstyled_name ?? name);
}

/** @type {(keys: Partial<Runner.Filter>) => Runner.Filter} */
const filterWith = (keys) => ({ roles: [], near: false, ...keys });

/** Whether `words` stand in `text`, and not from inside a word or a number. It is looser than the engine is.
 * @type {(text: string, words: string) => boolean}
 */
function hasWords(text, words) {
  const isInsideWord = (/** @type {number} */ at) => at > 0 && /^[\p{Lu}\p{Ll}\d]{2}/u.test(text.slice(at - 1, at + 1));
  for (let at = text.indexOf(words); at >= 0; at = text.indexOf(words, at + 1)) {
    if (!isInsideWord(at) && !isInsideWord(at + words.length)) return true;
  }
  return false;
}

/** A search finds all that has the letters of a name or a text in it. This tells which of those have just these words.
 * @type {(filter: Runner.Filter, other: Element) => boolean}
 */
function hasSameWords({ name, text }, other) {
  if (name && keyOf(plainName(other)) !== keyOf(name)) return false;
  return !text || hasWords(textOf(other), text);
}

/** A few of `found` for each element around `element`: of those that it is the first to hold.
 * @type {(found: Element[], element: Element, filter: Runner.Filter) => Element[]}
 */
function sampleOf(found, element, filter) {
  /** @type {Map<Element | undefined, number>} */
  const counts = new Map([...upFrom(element)].map((up) => [up, 0]));
  return found.filter((other) => {
    if (other === element) return true;
    const junction = closest(other, (up) => counts.has(up));
    const count = counts.get(junction) ?? 0;
    if (count >= SAMPLE || !hasSameWords(filter, other)) return false;
    counts.set(junction, count + 1);
    return true;
  });
}

/** The look-alikes of an element, or a sample if there are more than `most`. Nothing if the search misses the element.
 * @type {(element: Element, keys: Partial<Runner.Filter>, most: number) => Found[]}
 */
export function searchFor(element, keys, most) {
  const filter = filterWith(keys);
  const search = filterOf(filter);
  let found = candidates(search, [document]);
  if (!found.includes(element)) return [];
  // A text is in every element around it too, up to the whole page.
  const holders = filter.text && isTextAlone(search) ? holdersOf(found, filter.text) : undefined;
  if (holders) found = [...new Set(holders.flatMap((it) => (it instanceof Text ? (parentOf(it) ?? []) : it)))];
  const isWhole = found.length <= most;
  return [{ of: element, filter, elements: isWhole ? found : sampleOf(found, element, filter), isWhole, holders }];
}

/** The surroundings of a text alone, as a replay would report them if it looked for `wanted` within that text.
 * @type {(found: Found, wanted: Element) => Runner.Layout[]}
 */
export function layoutsOf({ of, holders = [], isWhole }, wanted) {
  if (!isWhole || of === wanted) return [];
  return [...surroundingsOf(holders, [wanted])].map(([root, own]) => layoutOf(root, own, [wanted]));
}

/** The same, but nothing unless the search finds the element alone. It ends at the first look-alike.
 * @type {(element: Element, keys: Partial<Runner.Filter>) => Found[]}
 */
export function searchIfAlone(element, keys) {
  const filter = filterWith(keys);
  const found = candidates(filterOf({ ...filter, limit: 2 }), [document]);
  return found.length === 1 && found[0] === element ? [{ of: element, filter, elements: found, isWhole: true }] : [];
}

/** The largest thing around the element of a search that holds none of its look-alikes, if it has any.
 * @type {(found: Found) => Element | undefined}
 */
export function partApart({ of, elements, filter }) {
  const others = elements.filter((other) => !holds(other, of) && !holds(of, other) && hasSameWords(filter, other));
  const junctions = new Set(others.flatMap((other) => [...upFrom(other)]));
  return junctions.size > 0 ? [...upFrom(of)].findLast((up) => !junctions.has(up)) : undefined;
}
