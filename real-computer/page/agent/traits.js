// What a control has besides its role and name: tooltips, identifiers, icons, its address and its place.

import { ariaOf } from "./aria.js";
import { elementOf, handleOf } from "./describe.js";
import { cached, closest, focused, fold, parentOf, rawText, referenced, select, upFrom } from "./dom.js";
import { roleOf } from "./roles.js";
import { TEST_ID_ATTRIBUTES } from "./search.js";
import { selectorsOf } from "./selectors.js";
import { textOf } from "./visible-text.js";

const DESCRIBING = /^(title|alt|placeholder|aria-(label|description|placeholder)|data-.*(title|tooltip|tip|label).*)$/;
const IDENTIFYING = /^(id|name|data-(action|command|cmd|name|key|field|test|testid|cy|(bs-)?target|modal))$/;
const ICON = /^(src|href|xlink:href|icon|data-(icon|lucide|feather|testid))$/;
const MAX_PARTS = 8;
const MAX_WORDS = 120;

/** @type {(elements: Element[], names: RegExp) => string[]} */
function valuesOf(elements, names) {
  const attributes = elements.flatMap((element) => [...element.attributes]);
  const values = attributes.filter(({ name }) => names.test(name)).map(({ value }) => fold(value));
  return values.filter((value) => value && value.length <= MAX_WORDS);
}

/** As in `button`, or `input:email`. @type {(element: Element) => string} */
export const tagOf = (element) => (element instanceof HTMLInputElement ? `input:${element.type}` : element.localName);

/** @type {(element: Element, attribute?: string | null) => string | undefined} */
export const testIdOf = (element, attribute) =>
  (attribute ? [attribute] : TEST_ID_ATTRIBUTES).map((name) => element.getAttribute(name) ?? "").find(Boolean);

/** The text of the smallest container that says more than the element does. @type {(element: Element) => string} */
function neighboursOf(element) {
  const own = rawText(element).trim().length;
  const known = cached("neighbours", () => new Map());
  const around = closest(parentOf(element), (up) => known.has(up) || rawText(up).trim().length > own);
  if (!around) return "";
  if (!known.has(around)) known.set(around, textOf(around, 2 * MAX_WORDS));
  return known.get(around);
}

/** @type {(element: Element) => boolean} */
function isInLayer(element) {
  const known = cached("layers", () => new Map());
  if (!known.has(element)) {
    const parent = parentOf(element);
    const { position, zIndex } = getComputedStyle(element);
    const isLayer = position === "fixed" || (position === "absolute" && Number(zIndex) >= 10);
    known.set(element, isLayer || roleOf(element).endsWith("dialog") || (parent !== null && isInLayer(parent)));
  }
  return known.get(element);
}

/** @type {(element: Element) => boolean} */
function opensSomething(element) {
  const expanded = ariaOf(element, "aria-expanded");
  if (expanded !== null) return expanded === "false";
  if (roleOf(element) === "tab") return ariaOf(element, "aria-selected") !== "true";
  if (element.matches("details:not([open]) > summary,[popovertarget],[commandfor],[aria-controls]")) return true;
  const toggles = element.getAttributeNames().some((name) => /^data-.*toggle$/.test(name));
  return toggles || (ariaOf(element, "aria-haspopup") ?? "false") !== "false";
}

/** @type {(element: Element, testIdAttribute?: string | null) => Runner.Traits} */
export function traitsOf(element, testIdAttribute) {
  const parts = select(element, ":not(option,path,g)").slice(0, MAX_PARTS);
  const control = /** @type {HTMLInputElement} */ (element);
  const form = control.form instanceof HTMLFormElement ? control.form : element.closest("form");
  const submits = form !== null && element.matches("button,input") && ["submit", "image"].includes(control.type);
  const leadsTo = element.getAttribute("href") ?? (submits ? form.getAttribute("action") : null);
  const box = element.getBoundingClientRect();
  // A tooltip often stands on a wrapper that holds nothing else, or on the custom element that it is a part of.
  const wrappers = [...upFrom(parentOf(element))]
    .slice(0, 1)
    .filter((up) => up.childElementCount === 1 || up.shadowRoot);
  const described = [...referenced(element, "aria-describedby"), ...select(element, "svg > title")];
  const fileName = (/** @type {string} */ address) => address.split("?")[0].split("/").at(-1) ?? "";
  return {
    tag: tagOf(element),
    descriptions: [
      ...valuesOf([element, ...parts, ...wrappers], DESCRIBING),
      ...described.map((other) => fold(rawText(other)).slice(0, MAX_WORDS)),
    ],
    identifiers: valuesOf([element, ...wrappers.filter((up) => up.shadowRoot)], IDENTIFYING),
    classes: [...[element, ...parts].flatMap((it) => [...it.classList]), ...valuesOf(parts, ICON).map(fileName)],
    address:
      leadsTo !== null && URL.canParse(leadsTo, document.baseURI) ? new URL(leadsTo, document.baseURI).href : undefined,
    test_id: testIdOf(element, testIdAttribute),
    selectors: selectorsOf(element),
    neighbours: neighboursOf(element),
    x: Math.round(box.left + box.width / 2 + scrollX),
    y: Math.round(box.top + box.height / 2 + scrollY),
    form: form ? handleOf(form) : undefined,
    submits,
    opens: opensSomething(element),
    floats: isInLayer(element),
    required: element.matches(":required,input:invalid,[aria-required=true],[aria-invalid=true]"),
    focused: focused() === element,
  };
}

/** @type {Runner.Calls["getTraits"]} */
export function getTraits({ handle, test_id_attribute }) {
  const element = elementOf(handle);
  return element ? traitsOf(element, test_id_attribute) : {};
}
