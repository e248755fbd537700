// An element's ARIA attributes, with what a custom element says through its `ElementInternals` instead.

import { cached } from "./dom.js";
import { askHooks } from "./messages.js";

/** The tag names of the custom elements that have internals. @type {() => string[]} */
export const tagsWithInternals = () => cached("internals", () => Object.keys(askHooks("tagsWithInternals") ?? {}));

/** The value of `role` or an `aria-` attribute. @type {(element: Element, attribute: string) => string | null} */
export function ariaOf(element, attribute) {
  const stated = element.getAttribute(attribute);
  if (stated !== null || !element.localName.includes("-")) return stated;
  if (!tagsWithInternals().includes(element.localName)) return null;
  /** @type {Map<Element, Record<string, string | null> | undefined>} */
  const known = cached("aria of internals", () => new Map());
  if (!known.has(element)) known.set(element, askHooks("internals", undefined, element));
  return known.get(element)?.[attribute] ?? null;
}
