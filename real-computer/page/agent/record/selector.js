// Finds the element that another recorder's selector means, for an imported recording.

import { select } from "../dom.js";
import { seenElement } from "./introduce.js";
import { controlAt } from "./element.js";

/** Each part is looked for inside the one before. @type {Runner.Calls["findBySelector"]} */
export function findBySelector({ parts }) {
  /** @type {Element | undefined} */
  let found;
  for (const part of parts) {
    const node = findPart(part, found?.shadowRoot ?? found ?? document);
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
    if (part.startsWith("frame/")) return part === `frame${pathOf(window)}` ? document.documentElement : null;
    if (part.startsWith("pierce/")) return select(document, part.slice("pierce/".length))[0];
    return scope.querySelector(part);
  } catch {
    // It is no valid selector, and so finds nothing.
    return null;
  }
}

/** A frame's place among those of the page, as in "/0/2" for the third frame in the first. @type {(frame: Window) => string} */
function pathOf(frame) {
  if (frame === frame.parent) return "";
  const siblings = Array.from({ length: frame.parent.length }, (_, place) => frame.parent[place]);
  return `${pathOf(frame.parent)}/${siblings.indexOf(frame)}`;
}
