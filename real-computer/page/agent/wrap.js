// The drift `wrap`: new containers, ids and classes around an element. It is meant to be harmless, so it leaves the
// page looking as it did. Where a style rests on whose child the element is, something further out is wrapped instead.

import { focused, upFrom } from "./dom.js";
import { askHooks } from "./messages.js";

/** These cannot be put into a container without changing what they are. */
const UNWRAPPABLE = "html,body,tr,td,th,thead,tbody,tfoot,caption,li,dt,dd,option,summary,legend,iframe,[slot]";
/** How many elements further out a place for the containers is looked for. */
const MAX_LEVELS = 6;
const MAX_COMPARED = 60;
/** A combinator that names a parent or a sibling, with the compound selectors on its two sides. */
const RELATION = /([^\s>+~,]*)\s*([>+~])\s*(?=([^\s>+~,]+))/g;

let wrapped = 0;

/** The selectors of all the style rules that can be read. @type {(holder: CSSStyleSheet | CSSGroupingRule) => string[]} */
function selectorsIn(holder) {
  try {
    return [...holder.cssRules].flatMap((rule) => {
      if (rule instanceof CSSStyleRule) return [rule.selectorText];
      if (rule instanceof CSSImportRule) return rule.styleSheet ? selectorsIn(rule.styleSheet) : [];
      return rule instanceof CSSGroupingRule ? selectorsIn(rule) : [];
    });
  } catch {
    // A sheet of another origin keeps its rules to itself.
    return [];
  }
}

/** Whether an element fits a compound selector in some state, such as `:hover`. @type {(element: Element | null, compound: string) => boolean} */
function mayFit(element, compound) {
  try {
    return element?.matches(compound.replace(/(?<!\\):.*/, "") || "*") ?? false;
  } catch {
    return false;
  }
}

/**
 * Whether a rule ties an element to its parent or a sibling, even one that is not in force now, as `li:hover > a` or
 * `input:checked + label`.
 * @type {(element: Element, selectors: string[]) => boolean}
 */
function isTiedByRule(element, selectors) {
  const ties = (/** @type {RegExpExecArray} */ [, left, combinator, right]) => {
    // A class may be added to the left side later, as in `.menu.open > ul`, so its first one is enough.
    const outer = left.match(/^[\w-]*(?:[.#][\w-]+)?/)?.[0] ?? "";
    if (combinator === ">") return mayFit(element, right) && mayFit(element.parentElement, outer);
    const followsIt = mayFit(element, outer) && mayFit(element.nextElementSibling, right);
    return followsIt || (mayFit(element, right) && mayFit(element.previousElementSibling, outer));
  };
  return selectors.some((selector) => [...selector.matchAll(RELATION)].some(ties));
}

/** Where some elements are, and how they are drawn. @type {(elements: Element[]) => string} */
function looksOf(elements) {
  const looks = elements.map((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const { display, visibility, opacity, position, pointerEvents, zIndex } = getComputedStyle(element);
    return [[x, y, width, height].map(Math.round), display, visibility, opacity, position, pointerEvents, zIndex];
  });
  return JSON.stringify(looks);
}

/** Moves an element without losing its state, where the browser can. @type {(parent: Element, element: Element, before: Node | null) => void} */
function move(parent, element, before) {
  const focus = focused();
  if ("moveBefore" in parent && typeof parent.moveBefore === "function") parent.moveBefore(element, before);
  else parent.insertBefore(element, before);
  if (focus instanceof HTMLElement && focus !== focused()) focus.focus();
}

/** Puts an element into two containers, unless the page then looks different. @type {(element: Element, parent: Element) => boolean} */
function tryToWrap(element, parent) {
  const [outer, inner] = [0, 1].map((depth) => {
    const container = Object.assign(document.createElement("span"), {
      id: `drift-${wrapped}-${depth}`,
      className: "drift-container",
    });
    container.dataset.teachreplayWrap = "";
    container.style.display = "contents";
    return container;
  });
  const affected = [element, parent, ...parent.children, ...element.querySelectorAll("*")].slice(0, MAX_COMPARED);
  const before = looksOf(affected);
  element.before(outer);
  outer.append(inner);
  move(inner, element, null);
  if (looksOf(affected) === before) return true;
  move(parent, element, outer);
  outer.remove();
  return false;
}

/** @type {(element: Element) => () => boolean} */
export function wrap(element) {
  if (wrapped === 0) askHooks("tolerateWrapping");
  wrapped += 1;
  element.classList.add(`drift-${wrapped}`);
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const sheets = [...root.styleSheets, ...root.adoptedStyleSheets];
  const selectors = sheets.flatMap(selectorsIn).filter((selector) => /[>+~]/.test(selector));
  for (const up of [...upFrom(element)].slice(0, MAX_LEVELS)) {
    const parent = up.parentElement;
    if (!parent || up.getRootNode() !== root || up.matches(UNWRAPPABLE) || isTiedByRule(up, selectors)) continue;
    if (tryToWrap(up, parent)) break;
  }
  return () => true;
}
