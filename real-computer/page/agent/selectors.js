// The CSS selectors that an element fits, of those that are likely to fit it on the next visit too.

import { select } from "./dom.js";

/** The attributes that may say what an element is for. */
const TELLING = /^(name|title|aria-label|alt|placeholder|href|value|col-id|data-[a-z-]+)$/;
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
export const idSelectors = ({ id }) => (isWritten(id) && !/^_|«/.test(id) ? [`#${CSS.escape(id)}`] : []);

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

/** The steadiest first, and last its tag. @type {(element: Element) => string[]} */
export function selectorsOf(element) {
  const tag = CSS.escape(element.localName);
  const classes = classSelectors(element);
  const all = [...idSelectors(element), ...attributeSelectors(element), ...classes, ...iconSelectors(element)];
  if (classes.length > 1) all.push(classes.join(""));
  // The cells of a row are told apart by their column.
  if (element instanceof HTMLTableCellElement) all.push(`${tag}:nth-child(${element.cellIndex + 1})`);
  if (!element.matches("input")) all.push(tag);
  return [...new Set(all)];
}
