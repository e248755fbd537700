// Descriptions of an element by its markup: the last resort, for what has no role or words.

import { select } from "../../dom.js";
import { roleOf } from "../../roles.js";
import { TEST_ID_ATTRIBUTES } from "../../search.js";
import { hasNoRole } from "./words.js";

/** The attributes that may say what an element is for. */
const TELLING = /^(name|title|aria-label|alt|href|value|col-id|data-[a-z-]+)$/;
/** Classes and attributes that tell a passing state. */
const STATE =
  /(^|[-_])(active|hover(ed)?|focus(ed|visible)?|selected|open|closed|checked|pressed|drag\w*|lifted|highlight\w*|expanded|collapsed|visible|hidden|state|index|changed|dirty|loading|current)($|[-_])/i;
const MAX_VALUE = 60;
const MAX_CLASSES = 4;

/** Whether a word was written by a person, and so is the same on the next visit. A generated one has digits, or
 * letters of both cases in no order, as `css-1x2y3z` and `sc-bdVaJa` have.
 * @param {string} word
 */
const isWritten = (word) => word !== "" && word.length <= MAX_VALUE && !/\d|:|[A-Z][a-z]?[A-Z]/.test(word);

/** @type {(element: Element) => string[]} */
export const classSelectors = (element) =>
  [...element.classList]
    .filter((name) => isWritten(name) && !STATE.test(name))
    .slice(0, MAX_CLASSES)
    .map((name) => `.${CSS.escape(name)}`);

/** @type {(element: Element) => string[]} */
function attributeSelectors(element) {
  const isTelling = (/** @type {Attr} */ { name, value }) =>
    TELLING.test(name) && !STATE.test(name) && isWritten(value) && value !== "#" && !/["\\\n]/.test(value);
  const attributes = [...element.attributes].filter(isTelling);
  const typed = element.matches("input:not([type=checkbox],[type=radio],[type=submit],[type=button])");
  return attributes.filter(({ name }) => name !== "value" || !typed).map(({ name, value }) => `[${name}="${value}"]`);
}

/** Selectors by the icon inside it, as in `button:has(.icon-trash)`. @type {(element: Element) => string[]} */
function iconSelectors(element) {
  const icons = element.childElementCount <= 2 ? select(element, "svg,use,i,img,span").slice(0, 3) : [];
  const selectors = icons.flatMap((icon) => [...classSelectors(icon).reverse(), ...attributeSelectors(icon)]);
  return selectors.map((icon) => `${CSS.escape(element.localName)}:has(${icon})`);
}

/** By the marks that its makers gave it alone: a test id, or an id. @type {(element: Element) => Runner.Description[]} */
export function byId(element) {
  /** @type {Runner.Description[]} */
  const all = [];
  for (const attribute of TEST_ID_ATTRIBUTES) {
    const testId = element.getAttribute(attribute);
    if (testId && !/\d/.test(testId)) all.push({ test_id: testId });
  }
  if (isWritten(element.id) && !/^_|«/.test(element.id)) all.push({ css: `#${CSS.escape(element.id)}` });
  return all;
}

/** The descriptions of an element that need no words, best first. @type {(element: Element) => Runner.Description[]} */
export function byMarkup(element) {
  const tag = CSS.escape(element.localName);
  const classes = classSelectors(element);
  const selectors = [...attributeSelectors(element), ...classes, ...iconSelectors(element)];
  if (classes.length > 1) selectors.push(classes.join(""));
  // The cells of a row are told apart by their column.
  if (element instanceof HTMLTableCellElement) selectors.push(`${tag}:nth-child(${element.cellIndex + 1})`);
  const all = [...byId(element), ...selectors.map((css) => ({ css }))];
  return hasNoRole(element) ? [...all, { css: tag }] : [...all, { role: roleOf(element) }];
}
