// Tells the runner of an element at the moment at which the teacher works it, before the page can change it.
//
// It sends facts: the element, what is around it, and what it could be taken for. The engine writes the target from
// those. How much is read depends on the page alone, and never on the time that it takes.

import { describe, handleOf, isField } from "../describe.js";
import { parentOf, select, upFrom } from "../dom.js";
import { tell } from "../messages.js";
import { nearText } from "../near.js";
import { CONTROLS, RECORDS, hasNoRole, isEditor, roleOf, selectorFor } from "../roles.js";
import { frameElements } from "../search.js";
import { classSelectors, idSelectors, selectorsOf } from "../selectors.js";
import { tagOf, testIdOf } from "../traits.js";
import { isPerceivable } from "../visibility.js";
import { textOf } from "../visible-text.js";
import { layoutsOf, partApart, plainName, searchFor, searchIfAlone } from "./look-alikes.js";
import { runsIn } from "./runs.js";
import { isSecretField } from "./secrets.js";
import { pathTo } from "./path.js";
import { isRepeated, listAround, structureOf } from "./structure.js";

/** @typedef {import("./look-alikes.js").Found} Found */

const MAX_TEXT = 200;
/** How many look-alikes by the element's best description are all reported, so that it can be counted among them. */
const MAX_COUNTED = 5000;
/** The same for its other words. Of more, there is a sample. */
const MAX_TWINS = 300;
/** The same for its selectors, and for the elements around it. */
const MAX_OTHERS = 30;
/** How many of the element's own runs of words are searched for. */
const MAX_OWN_RUNS = 3;
/** How far above the element a repeated element is still read as a possible record. */
const MAX_CARD_DEPTH = 9;
/** The most words ahead of a number that are searched for. The engine takes as many. */
const MAX_STEADY_WORDS = 6;

/** The words of an element ahead of its first number, if it has one. @type {(element: Element) => string[]} */
function wordsAheadOfNumber(element) {
  const words = textOf(element, MAX_TEXT).split(" ");
  const count = words.findIndex((word) => /\p{N}/u.test(word));
  return count > 0 ? [words.slice(0, Math.min(count, MAX_STEADY_WORDS)).join(" ")] : [];
}

/** Whether the label beside an element may be what tells it from others. Reading those of all its kind takes time.
 * @type {(element: Element, isRead: boolean) => boolean}
 */
function mayGoByLabel(element, isRead) {
  const role = roleOf(element);
  const showsValue = isField(element) || isEditor(element) || role === "combobox" || role === "listbox";
  const takesLabel = CONTROLS.has(role) || role === "group";
  const hasName = plainName(element) !== "";
  const areFew = () => select(document, selectorFor([role])).length <= MAX_TWINS;
  const needsIt = !hasName && (showsValue || element.matches("input"));
  const mayHelp = isRead || showsValue || (takesLabel && (!hasName || runsIn(element).length === 0));
  return mayHelp && nearText(element) !== undefined && (needsIt || areFew());
}

/** The searches for what the element itself could be taken for. @type {(element: Element, isRead: boolean) => Found[]} */
function searchOwn(element, isRead) {
  const runs = runsIn(element);
  const first = runs.slice(0, MAX_OWN_RUNS);
  /** @type {Partial<Runner.Filter>[]} */
  const byWords = [];
  /** @type {Partial<Runner.Filter>[]} */
  const byMarkup = selectorsOf(element).map((css) => ({ css }));
  const testId = testIdOf(element);
  if (testId) byMarkup.push({ test_id: testId });
  if (hasNoRole(element)) {
    const [css] = classSelectors(element);
    byWords.push(...runs.filter(({ holder }) => holder === element).map(({ text }) => ({ text })));
    byWords.push(...wordsAheadOfNumber(element).map((text) => ({ text })));
    if (css) byWords.push(...first.map(({ text }) => ({ css, text })));
  } else {
    const roles = [roleOf(element)];
    const name = plainName(element);
    const near = mayGoByLabel(element, isRead);
    if (name) byWords.push({ roles, name, near });
    (near ? byWords : byMarkup).push({ roles, near });
    byWords.push(...first.map(({ text }) => ({ roles, text })));
    byWords.push(...wordsAheadOfNumber(element).map((text) => ({ roles, text })));
  }
  const [best] = [...byWords, ...byMarkup];
  const search = (/** @type {Partial<Runner.Filter>[]} */ all, /** @type {number} */ most) =>
    all.flatMap((keys) => searchFor(element, keys, keys === best ? MAX_COUNTED : most));
  return [...search(byWords, MAX_TWINS), ...search(byMarkup, MAX_OTHERS)];
}

/** The searches for an element that the teacher's is inside of. @type {(outer: Element) => Found[]} */
function searchOuter(outer) {
  const testId = testIdOf(outer);
  const all = [...idSelectors(outer), ...classSelectors(outer)].flatMap((css) => searchIfAlone(outer, { css }));
  if (testId) all.push(...searchIfAlone(outer, { test_id: testId }));
  if (hasNoRole(outer)) return all;
  const roles = [roleOf(outer)];
  const isNamedByData = roles[0] === "row" || roles[0].endsWith("cell");
  const name = isNamedByData ? "" : plainName(outer);
  if (name) all.push(...searchFor(outer, { roles, name }, MAX_OTHERS));
  return [...all, ...searchIfAlone(outer, { roles })];
}

/** The selector by which a possible record is known. One that fits what is in it or around it too, as a class for a
 * layout does, would not say which of those is meant.
 * @type {(record: Element) => string | undefined}
 */
function selectorOfKind(record) {
  const classes = classSelectors(record);
  const isOwn = (/** @type {string} */ css) => !record.querySelector(css) && !record.parentElement?.closest(css);
  return classes.length === 0 ? undefined : ([...classes, classes.join("")].find(isOwn) ?? classes[0]);
}

/** What a possible record has in common with the others of its list. @type {(record: Element) => Partial<Runner.Filter>} */
function kindOf(record) {
  if (!hasNoRole(record)) return { roles: [roleOf(record)] };
  const testId = testIdOf(record);
  return testId && !/\d/.test(testId) ? { test_id: testId } : { css: selectorOfKind(record) };
}

/** The searches for the others of a possible record's kind that show any of its words. @type {(record: Element) => Found[]} */
const searchByRuns = (record) =>
  runsIn(record).flatMap(({ text }) => searchFor(record, { ...kindOf(record), text }, MAX_OTHERS));

/** @type {(elements: Set<Element>) => Element[]} */
const inPageOrder = (elements) => select(document, "*").filter((element) => elements.has(element));

/** @type {(element: Element, isRead: boolean) => Runner.Survey} */
function surveyAround(element, isRead) {
  const around = [...upFrom(parentOf(element))].filter((up) => !up.matches("html,body"));
  const own = searchOwn(element, isRead);
  const apart = new Set(own.map(partApart));
  const mayBeRecord = (/** @type {Element} */ up, /** @type {number} */ depth) =>
    RECORDS.has(roleOf(up)) || apart.has(up) || (depth < MAX_CARD_DEPTH && isRepeated(up));
  const records = around.filter(mayBeRecord);
  const searches = [...own, ...around.flatMap(searchOuter), ...records.flatMap(searchByRuns)];

  // The parent's words may be the label of a value.
  const runsBy = new Map([element, ...around.slice(0, 1), ...records].map((it) => [it, runsIn(it)]));
  const holders = [...runsBy.values()].flat().flatMap(({ holder }) => [...upFrom(holder)]);
  const nearby = new Set([element, ...around, ...holders.filter((it) => !it.matches("html,body"))]);
  /** @type {Map<Element, Runner.Filter[]>} */
  const foundBy = new Map();
  for (const { filter, elements } of searches) {
    for (const found of elements) foundBy.set(found, [...(foundBy.get(found) ?? []), filter]);
  }
  // The runner adds the look-alikes that are in these frames.
  const all = new Set([...nearby, ...foundBy.keys(), ...frameElements()]);

  /** @type {(it: Element) => Runner.Surveyed} */
  const surveyed = (it) => {
    const filters = foundBy.get(it) ?? [];
    const textLimit = filters.some(({ text }) => text) ? Infinity : it === element ? MAX_TEXT : undefined;
    const near = it === element || filters.some(({ near }) => near) ? nearText(it) : undefined;
    const ancestors = [...upFrom(parentOf(it))].filter((up) => all.has(up)).map(handleOf);
    const ownSelectors = it === element ? selectorsOf(it) : around.includes(it) ? idAndClasses(it) : [];
    const ofKind = (records.includes(it) && selectorOfKind(it)) || [];
    const selectors = [...new Set([...[ofKind].flat(), ...ownSelectors, ...filters.flatMap(({ css }) => css ?? [])])];
    const runs = runsBy.get(it)?.map(({ holder, text }) => ({ holder: handleOf(holder), text }));
    const name = it.getAttribute("name");
    return {
      element: { ...describe(it, textLimit), near, ancestors },
      traits: {
        tag: tagOf(it),
        selectors,
        test_id: filters.find(({ test_id }) => test_id)?.test_id ?? testIdOf(it),
        classes: nearby.has(it) ? [...it.classList] : [],
        identifiers: it === element && name ? [name] : [],
        address: nearby.has(it) && it instanceof HTMLAnchorElement ? it.pathname + it.search + it.hash : undefined,
      },
      structure: nearby.has(it)
        ? { ...structureOf(it), ...(it === element || records.includes(it) ? listAround(it) : {}), runs }
        : {},
      hidden: filters.length === 0 && !isPerceivable(it),
    };
  };
  return {
    elements: inPageOrder(all).map(surveyed),
    searches: searches.map((found) => ({
      of: handleOf(found.of),
      filter: found.filter,
      sample: found.isWhole ? undefined : found.elements.map(handleOf),
      layouts: layoutsOf(found, element),
    })),
  };
}

/** @param {Element} element */
const idAndClasses = (element) => [...idSelectors(element), ...classSelectors(element)];

/** With `isRead`, the teacher points at the element for the value that it shows.
 * @type {(element: Element, how?: { isRead: boolean }) => Runner.SeenElement}
 */
export const seenElement = (element, { isRead } = { isRead: false }) => ({
  element: { ...describe(element, MAX_TEXT), password: isSecretField(element) },
  survey: surveyAround(element, isRead),
  path: pathTo(element),
});

/** Describes an element to the runner, and gives the handle by which a gesture names it.
 * @type {(element: Element, how?: { isRead: boolean }) => number}
 */
export function introduce(element, how) {
  tell({ described: seenElement(element, how) });
  return handleOf(element);
}
