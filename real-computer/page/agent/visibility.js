// What a person can perceive: which elements, and which text.

import { childrenOf, closest, fold, holds, labelsOf, once, parentOf, rawText, roots, upFrom } from "./dom.js";

/** What may stand outside a modal dialog in the document, yet on top of it. */
const ABOVE_MODAL = "[role=listbox],[role=menu],[role=tooltip],[role=alert],[role=status],[role=option],:popover-open";

/** @type {(element: Element) => boolean} */
function hasBox(element) {
  const box = element.getBoundingClientRect();
  // A page cannot be scrolled to what lies before its start, unless it is written from right to left.
  const before =
    box.bottom + scrollY <= -1000 || (box.right + scrollX <= 0 && getComputedStyle(element).direction === "ltr");
  if (box.width > 0 && box.height > 0)
    return !before || closest(element, (up) => up.scrollTop > 0 || up.scrollLeft > 0) !== undefined;
  if (getComputedStyle(element).overflow !== "visible") return false;
  return [...childrenOf(element)].some((child) =>
    child instanceof Element ? hasBox(child) : child instanceof Text && boxOf(child).width > 0,
  );
}

/** @type {(text: Text) => DOMRect} */
export function boxOf(text) {
  const range = new Range();
  range.selectNodeContents(text);
  return range.getBoundingClientRect();
}

/** Whether an element hides all that is in it, although it is rendered. @type {(element: Element, style: CSSStyleDeclaration) => boolean} */
function conceals(element, style) {
  if (style.opacity === "0" && style.pointerEvents === "none") return true;
  if (
    style.overflow === "visible" ||
    style.display === "inline" ||
    style.display === "contents" ||
    element.matches("html,body")
  )
    return false;
  const box = element.getBoundingClientRect();
  return (box.height === 0 && style.overflowY !== "visible") || (box.width === 0 && style.overflowX !== "visible");
}

/** @type {(element: Element) => boolean} */
function isRendered(element) {
  const contents = (/** @type {Element} */ up) => getComputedStyle(up).display === "contents";
  return closest(element, (up) => !contents(up))?.checkVisibility({ visibilityProperty: !contents(element) }) ?? false;
}

/** @type {(element: Element | null) => boolean} */
function isConcealed(element) {
  if (!element) return false;
  const known = once("concealed", () => new Map());
  if (!known.has(element)) {
    const style = getComputedStyle(element);
    // What is fixed escapes the clipping of the elements around it.
    const escapes =
      style.position === "fixed" && !closest(parentOf(element), (up) => getComputedStyle(up).opacity === "0");
    known.set(element, conceals(element, style) || (!escapes && isConcealed(parentOf(element))));
  }
  return known.get(element);
}

/** @type {(element: Element) => boolean} */
export const isShown = (element) => isRendered(element) && hasBox(element) && !isConcealed(element);

/** The modal dialog that is on top, if any. */
const modal = () =>
  once("modal", () => {
    const open = roots()
      .flatMap((root) => [...root.querySelectorAll("dialog:modal,[aria-modal=true]")])
      .filter((dialog) => {
        const box = dialog.getBoundingClientRect();
        const onScreen = box.right > 0 && box.bottom > 0 && box.left < innerWidth && box.top < innerHeight;
        return onScreen && isShown(dialog) && !dialog.closest("[aria-hidden=true],[inert]");
      });
    const onTop = (/** @type {Element} */ dialog) => {
      const box = dialog.getBoundingClientRect();
      return holds(
        dialog,
        elementAt(box.left + box.width / 2, Math.max(box.top, 0) + Math.min(box.height, innerHeight) / 2),
      );
    };
    return open.length > 1 ? (open.findLast(onTop) ?? open.at(-1)) : open[0];
  });

/** @type {(x: number, y: number) => Element | null} */
export function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  for (let inner; element?.shadowRoot; element = inner) {
    inner = element.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === element) break;
  }
  return element;
}

/** @type {(element: Element) => boolean} */
function isInert(element) {
  const top = modal();
  let inside = !top;
  for (const up of upFrom(element)) {
    if (up.hasAttribute("inert") || up.getAttribute("aria-hidden") === "true") return true;
    if (up === top && up.matches(":modal")) return false;
    inside ||= up === top || (!top?.matches(":modal") && up.matches(ABOVE_MODAL));
  }
  return !inside;
}

/** What a person would point at to work an element, best first: itself, and the labels of a control that is styled away.
 * @type {(element: Element) => Element[]}
 */
export function surfacesOf(element) {
  if (element instanceof HTMLOptionElement)
    return element.parentElement?.closest("select:is([multiple],[size])") && isShown(element) ? [element] : [];
  const styled = element.matches("input:is([type=checkbox],[type=radio],[type=file])");
  return [element, ...(styled ? labelsOf(element) : [])].filter((surface) => isShown(surface) && !isInert(surface));
}

/** @type {(element: Element) => boolean} */
export function isPerceivable(element) {
  if (surfacesOf(element).length > 0) return true;
  // A file input is often hidden behind a button that opens it.
  const around = element.matches("input[type=file]") ? parentOf(element) : null;
  return around !== null && isShown(around) && !isInert(around);
}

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

/** The text that a person sees in an element, up to about `limit` characters. @type {(element: Element, limit?: number) => string} */
export function textOf(element, limit = Infinity) {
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
        if (text.length > limit) break;
        if (closed && child.nodeName !== "SUMMARY") continue;
        if (child instanceof Element) visit(child);
        else if (child instanceof Text && style.visibility === "visible") text += child.data;
      }
    }
    text += apart;
  };
  visit(element);
  const folded = fold(text);
  // A word that is cut might pass for another.
  return folded.length > limit ? folded.slice(0, folded.lastIndexOf(" ", limit) + 1).trim() : folded;
}

/** Whether the page's visible text contains `wanted`, as it is written or as a style shows it. @type {(wanted: string) => boolean} */
export function shows(wanted) {
  const { body } = document;
  if (!body) return false;
  const plain = (/** @type {string} */ text) =>
    fold(text.normalize("NFC").replace(/[\u00ad\u200b\u200e\u200f\u2060\ufeff]/g, ""));
  const longest = wanted
    .split(" ")
    .reduce((a, b) => (b.length > a.length ? b : a))
    .toLowerCase();
  const buttons = [...body.querySelectorAll("input:is([type=button],[type=submit],[type=reset])")];
  const all = once("text", () =>
    plain(rawText(body) + buttons.map((button) => button.getAttribute("value")).join()).toLowerCase(),
  );
  if (!all.includes(longest)) return false;
  const walker = document.createTreeWalker(body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = /** @type {Text} */ (walker.currentNode);
    if (text.data.includes(wanted) && isReadable(text)) return true;
  }
  const shown = once("shown", () => plain(textOf(body)));
  return (
    shown.includes(wanted) ||
    (shown.toLowerCase().includes(wanted.toLowerCase()) && plain(body.innerText).includes(wanted))
  );
}
