// Finds the elements that a filter lets through. Choosing among them is the runner's business.

import { nameOf } from "./accname.js";
import { BADGE, describe, elementOf, fieldOf, handleOf } from "./describe.js";
import {
  cached,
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
import { identities, keepsWords } from "./identity.js";
import { holdersOf, keepsDistance, layoutOf, surroundingsOf } from "./layout.js";
import { nearText } from "./near.js";
import { CONTROLS, roleOf, selectorFor } from "./roles.js";
import { isPerceivable } from "./visibility.js";

/** @typedef {Runner.Filter} Filter */

/** Above this many candidates, names are computed only for those whose markup could give the wanted one. */
const MANY = 300;
/** How much text is reported of each element in a sample. */
const SAMPLE_TEXT = 200;
const UNSHOWN = ["head", "script", "style"];
const NAME_ATTRIBUTES = ["aria-label", "title", "alt", "value", "placeholder"];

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
function quickTestFor(key) {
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
      .filter(quickTestFor(key))
      .filter((element) => mayBeNamed(element, keyFor(element)) && fits(element));
    if (likely.length > 0) return likely;
  }
  if (!filter.limit) return found.filter(fits);
  /** @type {Element[]} */
  const sample = [];
  for (const element of found) if (sample.length < filter.limit && fits(element)) sample.push(element);
  return sample;
}

/** For each level that is a scope with a text: its elements, each with the nodes in it that show the text.
 * @returns {Map<Element[], Map<Element, (Element | Text)[]>>}
 */
const holdersByLevel = () => cached("holders", () => new Map());

/**
 * The elements for each level of a query. For a scope that is only a text, those are the surroundings of that text.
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
    let found = candidates(filter, scopes);
    const next = query[depth + 1];
    if (next && filter.text) {
      const { text } = filter;
      const holdersIn = (/** @type {Element} */ it) => holdersOf(mayHold([it, ...select(it, "*")], text), text);
      const holders = isTextAlone(filter)
        ? surroundingsOf(holdersOf(found, text), candidates(next, scopes))
        : new Map(found.filter(nestsItsKind).map((element) => [element, holdersIn(element)]));
      if (isTextAlone(filter)) found = [...holders.keys()];
      holdersByLevel().set(found, holders);
    }
    levels.push(found);
  });
  return levels;
}

/** @type {(filter: Filter) => boolean} */
const isTextAlone = (filter) => filter.roles.length === 0 && !filter.name;

/** Whether an element has others of its role inside, as an item of a tree has. @type {(element: Element) => boolean} */
const nestsItsKind = (element) =>
  select(element, selectorFor([roleOf(element)])).some((inner) => roleOf(inner) === roleOf(element));

/** Gives the test of whether an element is still what `filter` found it as.
 * @type {(element: Element, filter: Filter, seen: { name: string, text?: string, near?: string }) => () => boolean}
 */
function identityOf(element, filter, seen) {
  const named = typeof filter.name === "string" || filter.options_of;
  const hasWords = filter.text && seen.text ? keepsWords(element, filter.text, seen.text) : () => true;
  return () =>
    element.isConnected &&
    (!named || nameOf(element).name === seen.name) &&
    (seen.near === undefined || nearText(originals.get(element) ?? element) === seen.near) &&
    hasWords();
}

/** Gives the test of whether `element` is still in the record that `holders` mark in `root`.
 * @type {(root: Element, holders: (Element | Text)[], element: Element) => () => boolean}
 */
function keepsRecord(root, holders, element) {
  const tests = holders.slice(0, 20).map((holder) => {
    const [text, isInPlace] = [rawText(holder), keepsDistance(root, holder, element)];
    return () => rawText(holder) === text && isInPlace();
  });
  return () => tests.every((test) => test());
}

/** Describes what a query found, and notes what each element stands for.
 * @type {(query: Filter[], levels: Element[][], outer: number[][]) => Runner.Level[]}
 */
export function report(query, levels, outer) {
  const all = new Set(levels.flat());
  /** For each scope, what gives the test of whether an element is still in it.
   * @type {Map<Element, (inner: Element) => () => boolean>}
   */
  const scopes = new Map();
  return levels.map((level, depth) => {
    const filter = query[depth];
    const holders = holdersByLevel().get(level);
    const isSurroundings = holders !== undefined && isTextAlone(filter);
    const elements = level.map((element) => {
      const limit = filter.limit ? SAMPLE_TEXT : Infinity;
      const described = describe(element, typeof filter.text === "string" && !isSurroundings ? limit : undefined);
      const around = [...upFrom(parentOf(element))].filter((up) => all.has(up));
      const wantsNear = filter.near && (!filter.limit || (!described.name && CONTROLS.has(roleOf(element))));
      const near = wantsNear ? nearText(originals.get(element) ?? element) : undefined;
      if (!filter.limit) {
        const own = identityOf(element, filter, { ...described, near });
        const tests = around.flatMap((up) => scopes.get(up)?.(element) ?? []);
        identities.set(element, { own, record: () => tests.every((test) => test()) });
        if (depth + 1 < levels.length) {
          scopes.set(element, (inner) => {
            const isKept = isSurroundings ? keepsRecord(element, holders.get(element) ?? [], inner) : own;
            return () => holds(element, inner) && isKept();
          });
        }
      }
      return { ...described, near, ancestors: [...around.map(handleOf), ...outer.flat().reverse()] };
    });
    const layouts = [...(holders ?? [])].map(([root, own]) => layoutOf(root, own, levels[depth + 1]));
    return { elements, layouts };
  });
}

/** The frames of this document that the runner has named. @type {WeakMap<Element, string>} */
export const frameIds = new WeakMap();

/** @returns {Element[]} */
export const frameElements = () =>
  roots().length === 1 && window.length === 0
    ? []
    : select(document, "iframe,frame,object,embed").filter((frame) => frameIds.has(frame));
