// The flat tree, which is what a person sees: shadow roots opened, and slots filled.

import { askHooks } from "./messages.js";

/** What only says where a line may break, or which way a text runs. The engine leaves the same out of its texts. */
const INVISIBLE = /[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069]/g;

/** @type {(text: string) => string} */
export const fold = (text) => text.replace(INVISIBLE, "").replace(/\s+/g, " ").trim();

/** The letters and digits of a text, which are all that a filter compares. @type {(text: string) => string} */
export const keyOf = (text) =>
  /^[ -~\s]*$/.test(text)
    ? text.toLowerCase().replace(/[^a-z0-9]+/g, "")
    : text
        .normalize("NFC")
        .toUpperCase()
        .toLowerCase()
        .replace(/[^\p{L}\p{N}]+/gu, "")
        .replaceAll("ς", "σ");

/** @type {(node: Node) => Element | null} */
export function parentOf(node) {
  const slot = /** @type {Element} */ (node).assignedSlot;
  const parent = slot ?? node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/** @type {(node: Node) => Iterable<Node>} */
export function childrenOf(node) {
  if (node instanceof HTMLSlotElement) {
    const assigned = node.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  return (node instanceof Element ? (node.shadowRoot ?? node) : node).childNodes;
}

/** An element, then each one around it. @param {Element | null} element @returns {Generator<Element>} */
export function* upFrom(element) {
  for (let up = element; up; up = parentOf(up)) yield up;
}

/** @type {(element: Element | null, test: (up: Element) => unknown) => Element | undefined} */
export function closest(element, test) {
  for (const up of upFrom(element)) if (test(up)) return up;
  return undefined;
}

/** @type {(outer: Element, inner: Element | null) => boolean} */
export const holds = (outer, inner) => closest(inner, (up) => up === outer) !== undefined;

/** What is worked out once for each call from the runner, during which the page cannot change. */
let cache = new Map();

export function clearCache() {
  cache = new Map();
}

/** @template T @param {unknown} key @param {() => T} compute @returns {T} */
export function cached(key, compute) {
  if (!cache.has(key)) cache.set(key, compute());
  return cache.get(key);
}

/** The roots that the document had at one of its versions. @type {{ version?: number, roots: (Document | ShadowRoot)[] }} */
let known = { roots: [] };

export function forgetRoots() {
  known = { roots: [] };
}

/** @type {WeakSet<Node>} */
const followed = new WeakSet();

/** The hooks see no change inside a root that came with the page's HTML. @param {Document | ShadowRoot} root */
function isFollowed(root) {
  if (root === document || followed.has(root)) return true;
  if (askHooks("wasAttached", undefined, root)) followed.add(root);
  return followed.has(root);
}

function findRoots() {
  /** @type {(Document | ShadowRoot)[]} */
  const all = [document];
  for (const root of all) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    while (walker.nextNode()) {
      const { shadowRoot } = /** @type {Element} */ (walker.currentNode);
      if (shadowRoot) all.push(shadowRoot);
    }
  }
  return all;
}

/** The document and every open shadow root in it. @returns {(Document | ShadowRoot)[]} */
export const roots = () =>
  cached("roots", () => {
    // Walking a long page is the dearest part of a look, and its result holds until the page gains an element.
    const version = askHooks("version");
    if (version !== undefined && version === known.version) return known.roots.filter((root) => root.isConnected);
    const all = findRoots();
    known = { version: all.every(isFollowed) ? version : undefined, roots: all };
    return all;
  });

/** The elements with a host or a slot at or under them. Under any other, the flat tree is the plain one. */
const aroundShadows = () =>
  cached("around shadows", () => {
    /** @type {Set<Element>} */
    const around = new Set();
    for (const root of roots()) {
      if (!(root instanceof ShadowRoot)) continue;
      for (const start of [root.host, ...root.querySelectorAll("slot")]) {
        for (let /** @type {Element | null} */ up = start; up && !around.has(up); up = up.parentElement) around.add(up);
      }
    }
    return around;
  });

/** The elements in `scope` that match a selector, in the order of the flat tree.
 * @type {(scope: Document | Element, selector: string) => Element[]}
 */
export function select(scope, selector) {
  if (roots().length === 1) return [...scope.querySelectorAll(selector)];
  /** @type {Element[]} */
  const found = [];
  /** @param {Document | Element} node */
  const visit = (node) => {
    if (node instanceof Element && !aroundShadows().has(node)) {
      if (node.firstElementChild) for (const inner of node.querySelectorAll(selector)) found.push(inner);
      return;
    }
    for (const child of childrenOf(node)) {
      if (!(child instanceof Element)) continue;
      if (child.matches(selector)) found.push(child);
      visit(child);
    }
  };
  visit(scope);
  return found;
}

/** All text under a node, shown or not. @type {(node: Node) => string} */
export function rawText(node) {
  const isPlain =
    node instanceof Text || roots().length === 1 || (node instanceof Element && !aroundShadows().has(node));
  return isPlain ? (node.textContent ?? "") : [...childrenOf(node)].map(rawText).join("");
}

export const UNSHOWN = ["head", "script", "style"];

/** The same without the scripts and styles among its children, which may be megabytes. @type {(element: Element) => string} */
export const shownMarkup = (element) =>
  [...childrenOf(element)]
    .filter((child) => child instanceof Text || (child instanceof Element && !UNSHOWN.includes(child.localName)))
    .map(rawText)
    .join("");

/** The elements that an attribute names by their ids. @type {(element: Element, attribute: string) => Element[]} */
export function referenced(element, attribute) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const ids = element.getAttribute(attribute)?.split(/\s+/) ?? [];
  return ids.flatMap((id) => root.getElementById?.(id) ?? []);
}

/** Asking each control for its own labels takes quadratic time on a long page.
 * @type {() => Map<Element | null, HTMLLabelElement[]>}
 */
export const labelsByControl = () =>
  cached("labels", () =>
    Map.groupBy(
      roots().flatMap((root) => [...root.querySelectorAll("label")]),
      (label) => label.control,
    ),
  );

/** A custom element that is a part of a form has labels too, but does not say so. @param {Element} element */
const mayHaveLabels = (element) => "labels" in element || element.localName.includes("-");

/** @type {(element: Element) => HTMLLabelElement[]} */
export const labelsOf = (element) => (mayHaveLabels(element) ? (labelsByControl().get(element) ?? []) : []);

export function focused() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

/** @type {(text: Text) => DOMRect} */
export function boxOf(text) {
  const range = new Range();
  range.selectNodeContents(text);
  return range.getBoundingClientRect();
}

/** @type {(x: number, y: number) => Element | null} */
export function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  for (let inner; element?.shadowRoot; element = inner) {
    inner = element.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === element) break;
  }
  return element;
}
