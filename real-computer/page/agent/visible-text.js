// The text that a person can read.

import { childrenOf, closest, fold, parentOf } from "./dom.js";
import { conceals, hasBox, isRendered } from "./visibility.js";

/** Whether an element fades or clips its text out of sight. @type {(element: Element, style: CSSStyleDeclaration) => boolean} */
const hidesText = (element, style) =>
  style.display === "none" ||
  (style.opacity === "0" && element.getAnimations().length === 0) ||
  conceals(element, style);

/** @type {(text: Text) => boolean} */
export function isReadable(text) {
  const parent = parentOf(text);
  if (!parent || parent.matches("option,textarea,noscript") || !isRendered(parent) || !hasBox(parent)) return false;
  if (parent instanceof HTMLDetailsElement && !parent.open) return false;
  return !closest(parent, (up) => hidesText(up, getComputedStyle(up)));
}

/** The text that a person sees in an element, up to about `limit` characters, and of the text nodes that pass `keeps`.
 * @type {(element: Element, limit?: number, keeps?: (text: Text) => boolean) => string}
 */
export function textOf(element, limit = Infinity, keeps = () => true) {
  let text = "";
  /** @type {(node: Element) => void} */
  const visit = (node) => {
    const style = getComputedStyle(node);
    if ((node !== element && hidesText(node, style)) || node.matches("script,style,noscript,textarea,iframe,title"))
      return;
    const apart = (style.display !== "inline" && style.display !== "contents") || node.localName === "br" ? " " : "";
    text += apart;
    if (node instanceof HTMLSelectElement) text += [...node.selectedOptions].map((option) => option.label).join(" ");
    else if (node.matches("input:is([type=button],[type=submit],[type=reset])"))
      text += node.getAttribute("value") ?? "";
    else if (style.contentVisibility !== "hidden") {
      const closed = node instanceof HTMLDetailsElement && !node.open;
      for (const child of childrenOf(node)) {
        // The indentation of a page's source is no part of what it says.
        if (text.length > limit) text = text.replace(/\s+/g, " ");
        if (text.length > limit + 1) break;
        if (closed && child.nodeName !== "SUMMARY") continue;
        if (child instanceof Element) visit(child);
        else if (child instanceof Text && style.visibility === "visible") text += keeps(child) ? child.data : " ";
      }
    }
    text += apart;
  };
  visit(element);
  const folded = fold(text);
  // A word that is cut might pass for another.
  return folded.length > limit ? folded.slice(0, folded.lastIndexOf(" ", limit) + 1).trim() : folded;
}
