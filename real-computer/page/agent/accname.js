// The accessible name, as the W3C's accname and HTML-AAM define it.

import { ariaOf } from "./aria.js";
import { childrenOf, labelsOf, referenced, select } from "./dom.js";
import { generated } from "./generated.js";
import { roleOf } from "./roles.js";

const FROM_CONTENT = new Set([
  "button",
  "cell",
  "checkbox",
  "columnheader",
  "gridcell",
  "heading",
  "link",
  "menuitem",
  "menuitemcheckbox",
  "menuitemradio",
  "option",
  "radio",
  "row",
  "rowheader",
  "switch",
  "tab",
  "tooltip",
  "treeitem",
  "doc-backlink",
  "doc-biblioref",
  "doc-glossref",
  "doc-noteref",
]);
const RANGES = new Set(["slider", "spinbutton", "progressbar", "scrollbar", "meter"]);
/** @type {Record<string, string>} */
const CAPTIONS = { fieldset: "legend", table: "caption", figure: "figcaption", svg: "title" };
/** @type {Record<string, string>} */
const BUTTON_TEXTS = { submit: "Submit", reset: "Reset", image: "Submit", file: "Choose File" };

/**
 * @typedef {object} Walk
 * @property {Element} root The element whose name is wanted.
 * @property {Set<Node>} seen
 * @property {boolean} styled Whether `text-transform` applies.
 * @property {{ transformed: boolean, texts: Text[] }} notes
 * @property {boolean} [referenced] Whether this is inside an `aria-labelledby` target.
 * @property {boolean} [showHidden] Whether that target, or a label, was itself hidden.
 */

/** @type {(text: string | null | undefined) => string} */
const unlessBlank = (text) => (text && /[^ \t\n\f\r]/.test(text) ? text : "");

/** @param {Element} element */
const isUnseen = (element) =>
  element.closest("[aria-hidden=true]") !== null ||
  (!element.checkVisibility({ visibilityProperty: true }) && getComputedStyle(element).display !== "contents");

/**
 * The name, whether a style changed its letter case, and the text nodes that it was taken from.
 * @param {Element} element
 * @param {{ styled?: boolean, without?: Element }} [options]
 */
export function nameOf(element, { styled = true, without } = {}) {
  /** @type {Walk} */
  const walk = {
    root: element,
    seen: new Set(without ? [without] : []),
    styled,
    notes: { transformed: false, texts: [] },
  };
  return {
    name: alternative(element, walk)
      .replace(/[ \t\n\f\r]+/g, " ")
      .trim(),
    ...walk.notes,
  };
}

/** @type {(element: Element, walk: Walk) => string} */
function alternative(element, walk) {
  if (!walk.referenced) {
    const part = (/** @type {Element} */ target) => {
      if (target === element) walk.seen.delete(target);
      return alternative(target, { ...walk, seen: new Set(), referenced: true, showHidden: isUnseen(target) });
    };
    const targets = referenced(element, "aria-labelledby");
    const text = unlessBlank(targets.map(part).join(" "));
    if (text) {
      for (const target of targets) walk.seen.add(target);
      return text;
    }
  }
  walk.seen.add(element);
  const role = roleOf(element);
  const value = element === walk.root ? undefined : embeddedValue(element, role, walk);
  if (value !== undefined) return value;
  const takesContent = element !== walk.root || walk.referenced || FROM_CONTENT.has(role);
  const stated = element.localName === "slot" ? "" : unlessBlank(ariaOf(element, "aria-label"));
  const named = stated || (role === "none" ? "" : fromHost(element, walk));
  if (named) return named;
  const text = takesContent && !element.matches("input,textarea,select") ? content(element, walk) : "";
  return unlessBlank(text) || (role === "none" ? "" : fallback(element)) || text;
}

/** What a control inside another's label contributes. @type {(element: Element, role: string, walk: Walk) => string | undefined} */
function embeddedValue(element, role, walk) {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((option) => option.label).join(" ");
  const value =
    element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement ? element.value : undefined;
  if (RANGES.has(role)) return ariaOf(element, "aria-valuetext") ?? ariaOf(element, "aria-valuenow") ?? value ?? "";
  if (role === "textbox" || role === "searchbox")
    return element.matches("[type=password]") ? "" : (value ?? content(element, walk));
  if (role !== "combobox" && role !== "listbox") return undefined;
  const chosen = select(element, "[aria-selected=true]").map((option) => alternative(option, walk));
  return value ?? (chosen.length > 0 || role === "listbox" ? chosen.join(" ") : content(element, walk));
}

/** The name that HTML or SVG gives. @type {(element: Element, walk: Walk) => string} */
function fromHost(element, walk) {
  const caption = CAPTIONS[element.localName] ?? (element instanceof SVGElement ? "title" : "");
  const labels = caption
    ? [...element.children].filter((child) => child.localName === caption).slice(0, 1)
    : labelsOf(element);
  const part = (/** @type {Element} */ label) => alternative(label, { ...walk, showHidden: isUnseen(label) });
  const labelled = unlessBlank(
    labels
      .filter((label) => !walk.seen.has(label))
      .map(part)
      .join(" "),
  );
  if (labelled) return labelled;
  if (element.matches("img,area,input[type=image]")) return unlessBlank(element.getAttribute("alt"));
  if (element.matches("option,optgroup")) return unlessBlank(element.getAttribute("label"));
  return element.matches("input:is([type=button],[type=submit],[type=reset])")
    ? unlessBlank(element.getAttribute("value"))
    : "";
}

/** @type {(element: Element) => string} */
function fallback(element) {
  const button = element instanceof HTMLInputElement ? BUTTON_TEXTS[element.type] : undefined;
  const title = unlessBlank(element.getAttribute("title") ?? element.getAttribute("xlink:title"));
  if (button) return element.matches("[type=submit],[type=reset]") ? button : title || button;
  const placeholder = element.matches("input,textarea") ? element.getAttribute("placeholder") : null;
  return title || unlessBlank(placeholder ?? ariaOf(element, "aria-placeholder"));
}

/** @type {(element: Element, walk: Walk) => string} */
function content(element, walk) {
  const style = getComputedStyle(element);
  const shown = walk.showHidden || style.visibility === "visible";
  let text = generated(element, "::before");
  for (const child of [...childrenOf(element), ...referenced(element, "aria-owns")]) {
    if (child instanceof Text && shown) {
      const styled = walk.styled ? transform(child.data, style.textTransform) : child.data;
      walk.notes.transformed ||= styled !== child.data;
      if (child.data.trim()) walk.notes.texts.push(child);
      text += styled;
    } else if (child instanceof Element && !walk.seen.has(child) && !child.matches("script,style,template,noscript")) {
      const { display, visibility } = getComputedStyle(child);
      if (!walk.showHidden && (display === "none" || child.getAttribute("aria-hidden") === "true")) continue;
      // Inside what is merely invisible, something may be visible again.
      const part = walk.showHidden || visibility === "visible" ? alternative(child, walk) : content(child, walk);
      const apart = (display !== "inline" && display !== "contents") || child.matches("br,img,svg");
      text += apart ? ` ${part} ` : part;
    }
  }
  return text + generated(element, "::after");
}

/** @type {(text: string, how: string) => string} */
function transform(text, how) {
  if (how === "uppercase") return text.toUpperCase();
  if (how === "lowercase") return text.toLowerCase();
  return how === "capitalize" ? text.replace(/(?<![\p{L}\p{N}'’])\p{L}/gu, (letter) => letter.toUpperCase()) : text;
}
