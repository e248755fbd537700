// Finds out which hovers revealed the element that is clicked, such as the menu that its item is in.

import { closest, holds, roots, select, upFrom } from "../dom.js";
import { askHooks } from "../messages.js";
import { CONTROLS, selectorFor } from "../roles.js";

const MAX_CONTROLS = 3000;
const MAX_ENTERED = 50;
/** The most hovers in a row, as through menus within menus. */
const MAX_DEPTH = 4;

/** The last elements that the pointer entered, oldest first. @type {Element[]} */
let entered = [];
/** The controls that were rendered as it entered the last one. @type {Set<Element>} */
let controlsBefore = new Set();
/** Whether anything but the pointer may have changed that since. */
let hasChanged = true;
/** For each control that showed on a hover, the element that was hovered. @type {WeakMap<Element, Element>} */
const revealedBy = new WeakMap();

/** The controls that are rendered now. */
const renderedControls = () =>
  new Set(
    select(document, selectorFor([...CONTROLS]))
      .slice(0, MAX_CONTROLS)
      .filter((control) => control.checkVisibility({ visibilityProperty: true })),
  );

/** @type {(event: Event, node: Element) => void} */
export function onPointerOver(_, node) {
  entered = [...entered.slice(-MAX_ENTERED), node];
  const controls = renderedControls();
  // In a document that is as it was, only a style can have shown a control.
  if (!hasChanged) noteRevealed(controls, node);
  controlsBefore = controls;
  hasChanged = false;
}

/** @type {(controls: Set<Element>, hovered: Element) => void} */
function noteRevealed(controls, hovered) {
  for (const control of controls) {
    if (!controlsBefore.has(control) && !revealedBy.has(control)) revealedBy.set(control, hovered);
  }
}

/** Called for a press or a key, which may show a control through a style too, as by the focus. */
export function noteOtherCause() {
  hasChanged = true;
}

/** The element that the pointer is in. */
export const hoveredElement = () => entered.at(-1);

/** Called when the document has changed. If a move of the pointer led to that, the new controls came by a hover. */
export function noteRevealedControls() {
  hasChanged = true;
  const hovered = entered.at(-1);
  if (hovered && askHooks("pointing")) noteRevealed(renderedControls(), hovered);
}

/** The selectors of the rules that show something on hover. @type {(rules: Iterable<CSSRule>) => string[]} */
const hoverRules = (rules) =>
  [...rules].flatMap((rule) => {
    if (!(rule instanceof CSSStyleRule)) return rule instanceof CSSGroupingRule ? hoverRules(rule.cssRules) : [];
    const { display, visibility, pointerEvents } = rule.style;
    const shows = (display && display !== "none") || visibility === "visible" || pointerEvents === "auto";
    return shows ? rule.selectorText.split(/,(?![^(]*\))/).filter((selector) => /:hover\)*[\s>+~]/.test(selector)) : [];
  });

/** @type {(sheet: CSSStyleSheet) => Iterable<CSSRule>} */
function rulesOf(sheet) {
  try {
    return sheet.cssRules;
  } catch {
    // A sheet from another origin cannot be read.
    return [];
  }
}

/** The hovers by which a style shows `element`, innermost first. @param {Element} element */
function hoversByStyle(element) {
  const selectors = roots()
    .flatMap((root) => [...root.styleSheets, ...root.adoptedStyleSheets])
    .flatMap((sheet) => hoverRules(rulesOf(sheet)));
  const hovers = [];
  for (const shown of upFrom(element)) {
    const around = shown.parentElement;
    if (!around || !selectors.some((selector) => shown.matches(selector))) continue;
    // The pointer came from what opens it, which stands beside it in something that is still hovered.
    const opener = entered.findLast((each) => each.isConnected && !holds(shown, each) && holds(around, each));
    const hovered = opener ?? closest(around, (up) => up.matches(":hover"));
    if (hovered) hovers.push(hovered);
  }
  return hovers;
}

/** The hovers on which `element` was seen to show, innermost first. @param {Element} element */
function hoversSeen(element) {
  const hovers = [];
  let hovered = revealedBy.get(element);
  while (hovered?.isConnected && hovers.length < MAX_DEPTH) {
    hovers.push(hovered);
    hovered = revealedBy.get(hovered);
  }
  revealedBy.delete(element);
  return hovers;
}

/** What had to be hovered for `element` to show, outermost first. @type {(element: Element) => Element[]} */
export function hoversFor(element) {
  const [byStyle, seen] = [hoversByStyle(element), hoversSeen(element)];
  return (byStyle.length > seen.length ? byStyle : seen).reverse();
}
