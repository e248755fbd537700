// Finds the elements that a filter lets through. Choosing among them is the runner's business.

import { nameOf } from "./accname.js";
import { ariaOf, tagsWithInternals } from "./aria.js";
import { BADGE, describe, handleOf } from "./describe.js";
import {
  UNSHOWN,
  cached,
  holds,
  keyOf,
  labelsByControl,
  labelsOf,
  parentOf,
  rawText,
  referenced,
  roots,
  select,
  shownMarkup,
  upFrom,
} from "./dom.js";
import { identities, keepsWords } from "./identity.js";
import { isInMuteIcon } from "./inert.js";
import { holdersOf, keepsDistance, layoutOf, surroundingsOf } from "./layout.js";
import { nearText } from "./near.js";
import { CONTROLS, roleOf, selectorFor } from "./roles.js";
import { isPerceivable, mayBePerceivable } from "./visibility.js";
import { standInFor } from "./widget/frame.js";

/** @typedef {Runner.Filter & { selectors?: string[], testId?: string }} Filter */

/** Above this many candidates, names are computed only for those whose markup could give the wanted one. */
const MANY = 300;
/** How much text is reported of each element in a sample. */
const SAMPLE_TEXT = 200;
export const TEST_ID_ATTRIBUTES = ["data-testid", "data-test", "data-cy"];
const NAME_ATTRIBUTES = ["title", "alt", "value", "placeholder"];

/** The label that a copy made by drift shares with its original. @type {WeakMap<Element, Element>} */
export const originals = new WeakMap();

/** @type {(element: Element, key: string) => boolean} */
function mayBeNamed(element, key) {
  if (keyOf(rawText(element)).includes(key)) return true;
  if (keyOf(ariaOf(element, "aria-label") ?? "").includes(key)) return true;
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
  if (roots().length > 1 || tagsWithInternals().length > 0) return () => true;
  const spelled = new RegExp(`${[...key.slice(0, 64)].join("[^a-z0-9]*")}|[^ -~\\s]`, "i");
  const labelled = labelsByControl();
  return (element) =>
    element.firstElementChild !== null ||
    element.hasAttributes() ||
    labelled.has(element) ||
    spelled.test(element.textContent ?? "");
}

/** The letters and digits in an element, shown or not. @type {(element: Element) => string} */
function keyOfMarkup(element) {
  const keys = cached("keys of markup", () => new Map());
  if (!keys.has(element)) keys.set(element, keyOf(element === document.body ? shownMarkup(element) : rawText(element)));
  return keys.get(element);
}

/**
 * Those of `elements`, in page order, that have every word of a text somewhere in their markup. Hidden text may stand
 * between the words. An app may have megabytes of styles and scripts, and reading them at each look would stall it.
 * @type {(elements: Element[], text: string) => Element[]}
 */
function mayHold(elements, text) {
  const parts = text.split(" ").map(keyOf);
  const holdsAll = (/** @type {string} */ key) => parts.every((part) => key.includes(part));
  /** @type {Set<Element | null>} */
  const lacking = new Set();
  return elements.filter((element) => {
    if (element instanceof HTMLInputElement) return holdsAll(keyOf(element.value));
    if (element === document.documentElement) return false;
    const unread = lacking.has(parentOf(element)) || UNSHOWN.includes(element.localName);
    if (!unread && holdsAll(keyOfMarkup(element))) return true;
    lacking.add(element);
    return false;
  });
}

/** @type {(filter: Runner.Filter, attribute?: string | null) => Filter} */
export function filterOf(filter, attribute) {
  const { css, test_id } = filter;
  const attributes = attribute ? [attribute] : TEST_ID_ATTRIBUTES;
  const byAttribute = (/** @type {string} */ name) => `[${CSS.escape(name)}="${CSS.escape(test_id ?? "")}"]`;
  const testId = typeof test_id === "string" ? attributes.map(byAttribute).join() : undefined;
  return { ...filter, testId, selectors: [css, testId].filter((it) => typeof it === "string") };
}

/** A hidden list and what stands in for it are one control. @type {(found: Element[], filter: Filter) => Element[]} */
function withoutDoubles(found, filter) {
  if (found.length < 2 || !filter.roles.some((role) => role === "combobox" || role === "listbox")) return found;
  return found.filter((element) => {
    const standIn = standInFor(element);
    const hasItsName = (/** @type {Element} */ it) => !filter.name || nameOf(it).name === nameOf(element).name;
    return (
      !standIn || !found.some((it) => it !== element && (holds(standIn, it) || holds(it, element)) && hasItsName(it))
    );
  });
}

/** @type {(filter: Filter, scopes: (Document | Element)[]) => Element[]} */
export function candidates(filter, scopes) {
  const { selectors = [] } = filter;
  const selector = selectors[0] ?? selectorFor(filter.roles);
  let found =
    scopes.length === 1
      ? select(scopes[0], selector)
      : [...new Set(scopes.flatMap((scope) => select(scope, selector)))];
  if (selectors.length > 1) found = found.filter((element) => selectors.every((it) => element.matches(it)));
  if (filter.text) found = mayHold(found, filter.text);
  const hasRole = (/** @type {Element} */ element) =>
    filter.roles.length > 0
      ? filter.roles.includes(roleOf(element))
      : Boolean(filter.text) || selectors.length > 0 || !["generic", "none"].includes(roleOf(element));
  const key = keyOf(filter.name ?? "");
  const uncounted = key.replace(/\d+$/, "");
  const keyFor = (/** @type {Element} */ element) =>
    key !== uncounted && element.firstElementChild && element.querySelector(BADGE) ? uncounted : key;
  const fits = (/** @type {Element} */ element) =>
    mayBePerceivable(element) &&
    hasRole(element) &&
    (!key || keyOf(nameOf(element).name).includes(keyFor(element))) &&
    isPerceivable(element) &&
    (selectors.length > 0 || !isInMuteIcon(element));
  if (key && found.length > MANY) {
    const likely = found
      .filter(quickTestFor(key))
      .filter((element) => mayBeNamed(element, keyFor(element)) && fits(element));
    if (likely.length > 0) return likely;
  }
  if (!filter.limit) return withoutDoubles(found.filter(fits), filter);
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
    const scopes = whole ? [document] : levels[depth - 1];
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
export const isTextAlone = (filter) => filter.roles.length === 0 && !filter.name && !filter.selectors?.length;

/** Whether an element has others of its role inside, as an item of a tree has. @type {(element: Element) => boolean} */
const nestsItsKind = (element) =>
  select(element, selectorFor([roleOf(element)])).some((inner) => roleOf(inner) === roleOf(element));

/** Gives the test of whether an element is still what `filter` found it as.
 * @type {(element: Element, filter: Filter, seen: { name: string, text?: string, near?: string }) => () => boolean}
 */
function identityOf(element, filter, seen) {
  const named = typeof filter.name === "string";
  // A selector may name a class that the press itself takes away, but a test id that changes is another element's.
  const matchesSelectors = () => !filter.testId || element.matches(filter.testId);
  const hasWords = filter.text && seen.text ? keepsWords(element, filter.text, seen.text) : () => true;
  return () =>
    element.isConnected &&
    matchesSelectors() &&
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

/** Describes what a query found. If it `remembers`, it notes what each element stands for, for the action that follows.
 * @type {(query: Filter[], levels: Element[][], outer: number[][], how?: { remembers: boolean }) => Runner.Level[]}
 */
export function report(query, levels, outer, { remembers } = { remembers: true }) {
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
      if (remembers && !filter.limit) {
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
