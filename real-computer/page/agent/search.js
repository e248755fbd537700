// Finds the elements that a filter lets through. Choosing among them is the runner's business.

import { nameOf } from "./accname.js";
import { BADGE, describe, elementOf, fieldOf, handleOf } from "./describe.js";
import {
  childrenOf,
  holds,
  keyOf,
  labelsByControl,
  labelsOf,
  parentOf,
  rawText,
  referenced,
  roots,
  select,
  upFrom,
} from "./dom.js";
import { nearText } from "./near.js";
import { CONTROLS, roleOf, selectorFor } from "./roles.js";
import { isPerceivable, textOf } from "./visibility.js";

/**
 * @typedef {object} Filter
 * @property {string[]} roles
 * @property {string | null} [name]
 * @property {string | null} [text]
 * @property {boolean} [near]
 * @property {number | null} [options_of]
 * @property {number | null} [limit]
 */

/** Above this many candidates, names are computed only for those whose markup could give the wanted one. */
const MANY = 300;
/** How much text is reported of each element in a sample. */
const SAMPLE_TEXT = 200;
const UNSHOWN = ["head", "script", "style"];
const NAME_ATTRIBUTES = ["aria-label", "title", "alt", "value", "placeholder"];

/** For each element that was reported, the test of whether it still is what it was reported as.
 * @type {WeakMap<Element, () => boolean>}
 */
export const identities = new WeakMap();
/** The label that a copy made by drift shares with its original. @type {WeakMap<Element, Element>} */
export const originals = new WeakMap();

/** @type {(element: Element, key: string) => boolean} */
function mayBeNamed(element, key) {
  if (keyOf(rawText(element)).includes(key)) return true;
  if (element.hasAttributes()) {
    if (NAME_ATTRIBUTES.some((name) => keyOf(element.getAttribute(name) ?? "").includes(key))) return true;
    if (referenced(element, "aria-labelledby").length > 0) return true;
  }
  if (labelsOf(element).some((label) => mayBeNamed(label, key))) return true;
  return (
    element.firstElementChild !== null &&
    element.querySelector("[alt],[aria-label],[aria-labelledby],[aria-hidden],[hidden],[title],input,select") !== null
  );
}

/** A much quicker test that every element which `mayBeNamed` passes too. @type {(key: string) => (element: Element) => boolean} */
function sieveFor(key) {
  if (roots().length > 1) return () => true;
  const spelled = new RegExp(`${[...key.slice(0, 64)].join("[^a-z0-9]*")}|[^ -~\\s]`, "i");
  const labelled = labelsByControl();
  return (element) =>
    element.firstElementChild !== null ||
    element.hasAttributes() ||
    labelled.has(element) ||
    spelled.test(element.textContent ?? "");
}

/** @type {(element: Element) => string} */
const shownMarkup = (element) =>
  [...childrenOf(element)]
    .filter((child) => child instanceof Text || (child instanceof Element && !UNSHOWN.includes(child.localName)))
    .map(rawText)
    .join("");

/**
 * Those of `elements`, in page order, that have every word of a text somewhere in their markup. Hidden text may stand
 * between the words. An app may have megabytes of styles and scripts, and reading them at each look would stall it.
 * @type {(elements: Element[], text: string) => Element[]}
 */
function mayHold(elements, text) {
  const parts = text.split(" ").map(keyOf);
  const holdsAll = (/** @type {string} */ markup) => {
    const key = keyOf(markup);
    return parts.every((part) => key.includes(part));
  };
  /** @type {Set<Element | null>} */
  const lacking = new Set();
  return elements.filter((element) => {
    if (element instanceof HTMLInputElement) return holdsAll(element.value);
    if (element === document.documentElement) return false;
    const unread = lacking.has(parentOf(element)) || UNSHOWN.includes(element.localName);
    if (!unread && holdsAll(element === document.body ? shownMarkup(element) : rawText(element))) return true;
    lacking.add(element);
    return false;
  });
}

/** The lists that a combobox controls or holds; the whole page if it does not say. @type {(owner?: Element) => (Document | Element)[]} */
function listsOf(owner) {
  if (!owner) return [];
  const parts = [owner, fieldOf(owner)];
  const named = parts.flatMap((part) => [...referenced(part, "aria-controls"), ...referenced(part, "aria-owns")]);
  if (named.length > 0 || roleOf(owner) === "listbox" || select(owner, "[role=option]").length > 0)
    return [owner, ...named];
  const closed =
    owner.getAttribute("aria-expanded") === "false" || parts.some((part) => part.hasAttribute("aria-controls"));
  if (closed) return [];
  // Of the lists that nobody claims, only one that came after this combobox was reported can be its own.
  const before = listsBefore.get(owner);
  const lists = select(document, "[role=listbox],[role=menu],[role=tree]").filter(isPerceivable);
  if (!before) listsBefore.set(owner, new Set(owner.getAttribute("aria-expanded") === "true" ? [] : lists));
  return lists.filter((list) => !listsBefore.get(owner)?.has(list));
}
/** @type {WeakMap<Element, Set<Element>>} */
const listsBefore = new WeakMap();

/** @type {(filter: Filter, scopes: (Document | Element)[]) => Element[]} */
function candidates(filter, scopes) {
  const selector = selectorFor(filter.roles);
  let found =
    scopes.length === 1
      ? select(scopes[0], selector)
      : [...new Set(scopes.flatMap((scope) => select(scope, selector)))];
  if (filter.text) found = mayHold(found, filter.text);
  const hasRole = (/** @type {Element} */ element) =>
    filter.roles.length > 0
      ? filter.roles.includes(roleOf(element))
      : Boolean(filter.text) || !["generic", "none"].includes(roleOf(element));
  const key = keyOf(filter.name ?? "");
  const uncounted = key.replace(/\d+$/, "");
  const keyFor = (/** @type {Element} */ element) =>
    key !== uncounted && element.firstElementChild && element.querySelector(BADGE) ? uncounted : key;
  const fits = (/** @type {Element} */ element) =>
    hasRole(element) && (!key || keyOf(nameOf(element).name).includes(keyFor(element))) && isPerceivable(element);
  if (key && found.length > MANY) {
    const likely = found
      .filter(sieveFor(key))
      .filter((element) => mayBeNamed(element, keyFor(element)) && fits(element));
    if (likely.length > 0) return likely;
  }
  if (!filter.limit) return found.filter(fits);
  /** @type {Element[]} */
  const sample = [];
  for (const element of found) if (sample.length < filter.limit && fits(element)) sample.push(element);
  return sample;
}

/** Whether two siblings are records of one list, rather than parts of one record. @type {(a: Element, b: Element) => boolean} */
function areAlike(a, b) {
  const [first, other] = [a.firstElementChild, b.firstElementChild];
  const beginAlike = first !== null && first.localName === other?.localName && first.className === other.className;
  return (
    a.localName === b.localName && !a.matches("td,th,[role$=cell]") && (a.classList[0] === b.classList[0] || beginAlike)
  );
}

/** Whether a heading begins another section between a text and an element. @type {(text: Element, element: Element, around: Element) => boolean} */
function isCutOff(text, element, around) {
  const precedes = (/** @type {Element} */ a, /** @type {Element} */ b) =>
    Boolean(a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING);
  const headings = select(around, "h1,h2,h3,h4,h5,h6,dt");
  const sectionOf = (/** @type {Element} */ part, /** @type {string} */ level) =>
    headings.findLast((heading) => heading.localName <= level && (holds(heading, part) || precedes(heading, part)));
  const own = sectionOf(text, "h6");
  return own !== undefined && headings.length > 1 && sectionOf(element, own.localName) !== own;
}

/**
 * `within = { text = … }` means the record that shows the text: the smallest element around it that holds a wanted
 * element too, unless that one belongs to the next record.
 * @type {(texts: Element[], inner: Element[]) => Element[]}
 */
function recordsOf(texts, inner) {
  const around = new Set(inner.flatMap((element) => [...upFrom(parentOf(element))]));
  const wrappers = new Set(texts.flatMap((element) => [...upFrom(parentOf(element))]));
  const records = texts
    .filter((element) => !wrappers.has(element))
    .map((text) => {
      let part = text;
      for (const up of upFrom(text)) {
        if (around.has(up)) {
          const siblings = [...childrenOf(up)]
            .filter((child) => child instanceof Element)
            .filter((child) => child !== part);
          const isRecord = (/** @type {Element} */ other) =>
            areAlike(part, other) &&
            around.has(other) &&
            textOf(other).length >
              inner
                .filter((it) => holds(other, it))
                .map((it) => textOf(it))
                .join(" ").length;
          const apart = inner.filter((it) => holds(up, it)).every((it) => isCutOff(text, it, up));
          return up !== text && (apart || siblings.some(isRecord)) ? part : up;
        }
        if (up.matches("tr,li,article,section,form,fieldset,dialog,[role=row],[role=listitem]")) return up;
        part = up;
      }
      return text;
    });
  return [...new Set(records)];
}

/**
 * The elements for each level of a query.
 * @param {Filter[]} query
 * @param {number[][]} outer For each level, the handles of its elements around this frame.
 * @returns {Element[][]}
 */
export function search(query, outer) {
  /** @type {Element[][]} */
  const levels = [];
  query.forEach((filter, depth) => {
    const whole = depth === 0 || outer[depth - 1]?.length > 0;
    const scopes = filter.options_of ? listsOf(elementOf(filter.options_of)) : whole ? [document] : levels[depth - 1];
    const found = candidates(filter, scopes);
    const next = query[depth + 1];
    const byTextAlone = next && filter.text && filter.roles.length === 0 && !filter.name;
    const parts = (filter.text ?? "").split(" ").map(keyOf);
    const texts = () => found.filter((element) => parts.every((part) => keyOf(textOf(element)).includes(part)));
    levels.push(byTextAlone ? recordsOf(texts(), candidates(next, scopes)) : found);
  });
  return levels;
}

/** @type {(query: Filter[], levels: Element[][], outer: number[][]) => object[][]} */
export function report(query, levels, outer) {
  const all = new Set(levels.flat());
  /** @type {Map<Element, () => boolean>} */
  const same = new Map();
  return levels.map((elements, depth) =>
    elements.map((element) => {
      const filter = query[depth];
      const limit = filter.limit ? SAMPLE_TEXT : Infinity;
      const described = describe(element, typeof filter.text === "string" ? limit : undefined);
      const around = [...upFrom(parentOf(element))].filter((up) => all.has(up));
      const wantsNear = filter.near && (!filter.limit || (!described.name && CONTROLS.has(roleOf(element))));
      const near = wantsNear ? nearText(originals.get(element) ?? element) : undefined;
      if (!filter.limit) {
        // A list that reuses its rows as it scrolls keeps the elements and changes what they stand for.
        const named = typeof filter.name === "string" || filter.options_of;
        same.set(
          element,
          () =>
            element.isConnected &&
            (!named || nameOf(element).name === described.name) &&
            (!filter.text || holdsWords(element, filter.text, described.text)),
        );
        identities.set(element, () => [element, ...around].every((part) => same.get(part)?.() ?? true));
      }
      return { ...described, near, ancestors: [...around.map(handleOf), ...outer.flat().reverse()] };
    }),
  );
}

/** Whether an element's text is as it was, or differs only away from the wanted words, as when a clock ticks in a row.
 * @type {(element: Element, wanted: string, before?: string) => boolean}
 */
function holdsWords(element, wanted, before = "") {
  const context = (/** @type {string} */ text) => {
    const at = text.toLowerCase().indexOf(wanted.toLowerCase());
    return at < 0 ? text : text.slice(Math.max(at - 2, 0), at + wanted.length + 2);
  };
  return context(textOf(element)) === context(before);
}

/** The frames of this document that the runner has named. @type {WeakMap<Element, string>} */
export const frameIds = new WeakMap();

/** @returns {Element[]} */
export const frameElements = () =>
  roots().length === 1 && window.length === 0
    ? []
    : select(document, "iframe,frame,object,embed").filter((frame) => frameIds.has(frame));
