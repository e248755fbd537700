// Finds out, while recording, which hover revealed the element that is clicked next.

import { ask, closest, holds, roots, select, upFrom } from "./dom.js";
import { CONTROLS, selectorFor } from "./roles.js";

const MAX_CONTROLS = 3000;

/** The last elements that the pointer entered, oldest first. @type {Element[]} */
let trail = [];
/** @type {Set<Element>} */
let seenBefore = new Set();
/** @type {WeakMap<Element, Element>} */
const revealers = new WeakMap();

/** The controls that are rendered now. */
export const renderedControls = () =>
  new Set(
    select(document, selectorFor([...CONTROLS]))
      .slice(0, MAX_CONTROLS)
      .filter((control) => control.checkVisibility({ visibilityProperty: true })),
  );

/** Called before the page hears that the pointer has entered an element. @param {Element} element */
export function entered(element) {
  trail = [...trail.slice(-50), element];
  seenBefore = renderedControls();
}

/** Called when the document has changed. */
export function mutated() {
  const hovered = trail.at(-1);
  if (!hovered || !ask("pointing")) return;
  for (const control of renderedControls())
    if (!seenBefore.has(control) && !revealers.has(control)) revealers.set(control, hovered);
}

/** The selectors of the rules that show something on hover. @type {(rules: Iterable<CSSRule>) => string[]} */
const hoverRules = (rules) =>
  [...rules].flatMap((rule) => {
    if (!(rule instanceof CSSStyleRule)) return rule instanceof CSSGroupingRule ? hoverRules(rule.cssRules) : [];
    const { display, visibility, pointerEvents } = rule.style;
    const shows = (display && display !== "none") || visibility === "visible" || pointerEvents === "auto";
    return shows ? rule.selectorText.split(/,(?![^(]*\))/).filter((selector) => /:hover\)?[\s>+~]/.test(selector)) : [];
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

/** What had to be hovered for `element` to show, outermost first. @type {(element: Element) => Element[]} */
export function hoversFor(element) {
  const selectors = roots()
    .flatMap((root) => [...root.styleSheets, ...root.adoptedStyleSheets])
    .flatMap((sheet) => hoverRules(rulesOf(sheet)));
  const byStyle = [...upFrom(element)]
    .filter((up) => selectors.some((selector) => up.matches(selector)))
    .flatMap((shown) => {
      // The pointer came from what opens it, which stands beside it in something that is still hovered.
      const around = shown.parentElement;
      const opener = trail.findLast((each) => each.isConnected && !holds(shown, each) && around && holds(around, each));
      return opener ?? closest(around, (up) => up.matches(":hover")) ?? [];
    });
  const byScript = [];
  for (let next = revealers.get(element); next?.isConnected && byScript.length < 4; next = revealers.get(next))
    byScript.push(next);
  revealers.delete(element);
  return [...byStyle, ...byScript].reverse();
}
