// Describes the element of a gesture among its look-alikes, so that the engine can write a target that finds it alone.

import { nameOf } from "../accname.js";
import { describe, handleOf } from "../describe.js";
import { closest, holds, parentOf, select, upFrom } from "../dom.js";
import { nearText } from "../near.js";
import { CONTROLS, roleOf } from "../roles.js";
import { search } from "../search.js";
import { textOf } from "../visible-text.js";

/** The roles of what a target may be `within`. */
const SCOPES = new Set([
  "row",
  "listitem",
  "article",
  "form",
  "group",
  "region",
  "dialog",
  "alertdialog",
  "navigation",
  "tabpanel",
  "table",
  "list",
  "menu",
  "toolbar",
  "radiogroup",
  "banner",
  "main",
  "complementary",
  "contentinfo",
  "search",
]);
const RECORD_ROLES = ["row", "listitem", "article"];
/** The parts of a record whose text may tell it from the others. */
const RECORD_PARTS = "td,th,h1,h2,h3,h4,h5,h6,a,strong,p,[role]";
const SECRET_FIELDS =
  "[type=password],[autocomplete*=password],[autocomplete=cc-number],[autocomplete=cc-csc],[autocomplete=one-time-code]";
const SECRET_NAMES = /\b(pass(word|phrase)|secret|token|api[ _-]?key)\b/i;
const MAX_TEXT = 400;
const MAX_ALIKE = 2000;
/** With this many elements of the same name, their cards and labels are not worked out. */
const TOO_MANY_NAMESAKES = 200;

/** @type {WeakSet<Element>} */
const secretFields = new WeakSet();

/** Remembers a field that takes a secret, since a page may switch it to showing that. @param {Element} element */
export function noteIfSecret(element) {
  if (element.matches(SECRET_FIELDS) || (element.matches("input") && SECRET_NAMES.test(nameOf(element).name))) {
    secretFields.add(element);
  }
}

/** @param {Element} element */
const hasNoRole = (element) => ["generic", "none"].includes(roleOf(element));

/** @type {(filter: Partial<Runner.Filter>) => Element[]} */
const findAll = (filter) => search([{ roles: [], near: false, limit: MAX_ALIKE, ...filter }], [])[0];

/** All that a target for `element` could find. @param {Element} element */
function lookAlikesOf(element) {
  if (!hasNoRole(element)) return findAll({ roles: [roleOf(element)], name: nameOf(element).name });
  const text = textOf(element, 40);
  return text ? findAll({ text }) : [];
}

/** For each of several elements, the largest container that holds none of the others. @param {Element[]} namesakes */
function cardsOf(namesakes) {
  return namesakes.flatMap((own) => {
    const isCard = (/** @type {Element} */ up) =>
      namesakes.some((other) => other !== own && holds(parentOf(up) ?? up, other));
    return closest(own, isCard) ?? [];
  });
}

/** What could tell an element from its namesakes: the scopes of its kinds, the cards, and the parts of its record.
 * @type {(element: Element, namesakes: Element[]) => Element[]}
 */
function contextOf(element, namesakes) {
  const scopes = [...upFrom(element)].filter((up) => SCOPES.has(roleOf(up))).slice(0, 4);
  const similarScopes = [...new Set(scopes.map(roleOf))].flatMap((role) => findAll({ roles: [role] }));
  const hasCards = namesakes.length > 1 && namesakes.length < TOO_MANY_NAMESAKES && !hasNoRole(element);
  const cards = hasCards ? cardsOf(namesakes) : [];
  const record =
    scopes.find((scope) => RECORD_ROLES.includes(roleOf(scope))) ?? cards.find((card) => holds(card, element));
  const parts = record ? select(record, RECORD_PARTS).slice(0, 20) : [];
  return [...similarScopes, ...cards, ...parts.filter((part) => !holds(part, element))];
}

/** @type {(a: Element, b: Element) => number} */
const byPageOrder = (a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1);

/** @type {(element: Element) => Runner.RecordedTarget} */
export function describeTarget(element) {
  const role = roleOf(element);
  const { name } = nameOf(element);
  const lookAlikes = lookAlikesOf(element);
  const namesakes = lookAlikes.filter((other) => nameOf(other).name === name);
  const needsContext = namesakes.length > 1 || !name || SCOPES.has(role);
  const all = new Set([element, ...lookAlikes, ...(needsContext ? contextOf(element, namesakes) : [])]);
  const needsLabels = CONTROLS.has(role) && namesakes.length < TOO_MANY_NAMESAKES;
  noteIfSecret(element);
  const inOrder = [...all].sort(byPageOrder);
  const page = inOrder.map((each) => ({
    ...describe(each, MAX_TEXT),
    role: hasNoRole(each) ? "generic" : roleOf(each),
    password: each === element && secretFields.has(element),
    near: needsLabels && (each === element || namesakes.includes(each)) ? nearText(each) : undefined,
    ancestors: [...upFrom(parentOf(each))].filter((up) => all.has(up)).map(handleOf),
  }));
  return { element: page[inOrder.indexOf(element)], page };
}

/** The control that a click on a node works. @type {(node: Element) => Element | undefined} */
export function controlAt(node) {
  const up = closest(
    node,
    (each) => CONTROLS.has(roleOf(each)) || (each instanceof HTMLLabelElement && each.control !== null),
  );
  if (up instanceof HTMLOptionElement) return up.closest("select") ?? up;
  return up instanceof HTMLLabelElement && !CONTROLS.has(roleOf(up)) ? (up.control ?? undefined) : up;
}
