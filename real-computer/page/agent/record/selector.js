// Finds the element that a selector means: another recorder's, or the path of an element that was recorded here.

import { select } from "../dom.js";
import { seenElement } from "./introduce.js";
import { controlAt } from "./element.js";
import { childAt, placeOfFrame } from "./path.js";

/** Each part is looked for inside the one before. @type {Runner.Calls["findBySelector"]} */
export function findBySelector({ parts }) {
  /** @type {Element | undefined} */
  let found;
  for (const part of parts) {
    const node = (found && childAt(found, part)) ?? findPart(part, found?.shadowRoot ?? found ?? document);
    if (!(node instanceof Element)) return null;
    found = node;
  }
  return found ? seenElement(controlAt(found) ?? found) : null;
}

/** @type {(part: string, scope: Document | ShadowRoot | Element) => Node | null} */
function findPart(part, scope) {
  try {
    if (part.startsWith("xpath/")) {
      const path = part.slice("xpath/".length);
      return document.evaluate(path, scope, null, XPathResult.FIRST_ORDERED_NODE_TYPE).singleNodeValue;
    }
    if (part.startsWith("frame/")) return part === `frame${placeOfFrame(window)}` ? document.documentElement : null;
    if (part.startsWith("pierce/")) return select(document, part.slice("pierce/".length))[0];
    return scope.querySelector(part);
  } catch {
    // It is no valid selector, and so finds nothing.
    return null;
  }
}
