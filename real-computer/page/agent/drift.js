// Changes elements as a new release of the app might. No node of the page's is taken out of the document, so a
// framework that owns them goes on working.

import { nameOf } from "./accname.js";
import { pathOf } from "./closed-roots.js";
import { drifted, elementOf } from "./describe.js";
import { clearCache, labelsOf } from "./dom.js";
import { askHooks, send } from "./messages.js";
import { nearNode, nearText } from "./near.js";
import { CONTROLS, roleOf } from "./roles.js";
import { originals } from "./search.js";
import { isShown, surfacesOf } from "./visibility.js";
import { textOf } from "./visible-text.js";
import { wrap } from "./wrap.js";

/** When each `delay` ends in this document. @type {Map<number, number>} */
export const delays = new Map();
/** @type {Map<Element, HTMLElement>} */
const covers = new Map();
/** @type {WeakSet<EventTarget>} */
const dead = new WeakSet();
/** @type {WeakSet<EventTarget>} */
const decoys = new WeakSet();

/** @type {(element: Element) => boolean} */
export const isDead = (element) => dead.has(element);

/** Swallows the events of a deadened element, and reports those of a decoy. @param {Event} event */
export function applyDriftTo(event) {
  const path = pathOf(event);
  const decoy = !event.type.endsWith("over") && path.some((target) => decoys.has(target));
  if (decoy) send("decoy_touched");
  if (!decoy && !path.some((target) => dead.has(target))) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (event.type === "change" && path[0] instanceof HTMLInputElement && path[0].type === "file") path[0].value = "";
}

/** Lays each cover over where its element is now. */
export function placeCovers() {
  for (const [element, sheet] of covers) {
    const { left, top, width, height } = element.getBoundingClientRect();
    const box = `left:${left - 1}px;top:${top - 1}px;width:${width + 2}px;height:${height + 2}px`;
    sheet.style.cssText = element.isConnected ? `position:fixed;z-index:2147483647;background:#888c;${box}` : "";
  }
}

/** What a person calls an element. @type {(element: Element) => string} */
function labelOf(element) {
  clearCache();
  return (
    nameOf(element, { styled: false }).name ||
    (CONTROLS.has(roleOf(element)) ? (nearText(element) ?? "") : textOf(element))
  );
}

/** @type {(element: Element) => Text[]} */
function textsIn(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode())
    if (walker.currentNode.nodeValue?.trim()) texts.push(/** @type {Text} */ (walker.currentNode));
  return texts;
}

/** @type {(element: Element, name: string) => void} */
function stateName(element, name) {
  element.removeAttribute("aria-labelledby");
  element.setAttribute("aria-label", name);
}

/** Rewrites what names an element, and gives the test of whether that lasts. @type {(element: Element, to: string) => () => boolean} */
function rename(element, to) {
  const { name, texts } = nameOf(element);
  const beside = !name && CONTROLS.has(roleOf(element)) ? nearNode(element) : undefined;
  let nodes = texts;
  if (!name) nodes = beside ? [beside] : textsIn(element);
  nodes.forEach((node, at) => (node.data = at === 0 ? to : ""));
  if (element.getAttribute("placeholder") === name) element.setAttribute("placeholder", to);
  if (nodes.length === 0 && labelOf(element) !== to) stateName(element, to);
  if (name && labelOf(element) !== to) stateName(element, to);
  const now = labelOf(element);
  return () =>
    name
      ? nameOf(element, { styled: false }).name === now
      : nodes.every((node) => node.isConnected) && (nodes[0]?.data ?? to) === to;
}

/** @type {(element: Element, property: string, value: string) => () => boolean} */
function restyle(element, property, value) {
  const { style } = /** @type {HTMLElement} */ (element);
  style.setProperty(property, value, "important");
  return () => style.getPropertyValue(property) === value;
}

/** A copy that no form sends and no script finds. @type {(element: Element, where: "before" | "after") => Element} */
function copy(element, where) {
  const twin = /** @type {Element} */ (element.cloneNode(true));
  for (const part of [twin, ...twin.querySelectorAll("*")]) {
    for (const attribute of ["id", "name", "required", "autofocus"]) part.removeAttribute(attribute);
  }
  twin.setAttribute("tabindex", "-1");
  // The first submit button of a form is the one that Enter clicks.
  if (twin.matches("button,input[type=submit]")) twin.setAttribute("type", "button");
  const { name } = nameOf(element);
  if (name) stateName(twin, name);
  (element.closest("label") ?? element)[where](twin);
  clearCache();
  if (!isShown(twin)) /** @type {HTMLElement} */ (twin).style.cssText = "all:revert!important";
  return twin;
}

/** What each kind of change comes with.
 * @typedef {{ [One in Runner.Change as One["kind"]]: One extends { with: infer With } ? With : undefined }} Changes
 */

/** Each kind makes its change and gives the test of whether a re-render has left it in force.
 * @type {{ [Kind in keyof Changes]: (element: Element, argument: Changes[Kind], number: number) => () => boolean }}
 */
const KINDS = {
  rename,
  wrap,
  decorate(element) {
    const { name } = nameOf(element);
    const mark = element.matches("input:not([type=submit],[type=button]),select,textarea") ? " *" : "…";
    if (!name)
      return CONTROLS.has(roleOf(element)) && nearNode(element) ? rename(element, labelOf(element) + mark) : () => true;
    stateName(element, name + mark);
    return () => element.getAttribute("aria-label") === name + mark;
  },
  move(element) {
    const surface = surfacesOf(element)[0] ?? element;
    restyle(surface, "margin-top", "24px");
    restyle(surface, "order", "1");
    return restyle(surface, "margin-inline-start", "48px");
  },
  delay(element, { secs, nanos }, number) {
    const until = delays.get(number) ?? performance.now() + secs * 1e3 + nanos / 1e6;
    delays.set(number, until);
    if (until <= performance.now()) return () => true;
    const parts = /** @type {HTMLElement[]} */ ([element, ...labelsOf(element)]);
    const [hidden] = parts.map((part) => restyle(part, "visibility", "hidden"));
    let over = false;
    setTimeout(() => {
      over = true;
      for (const part of parts) part.style.removeProperty("visibility");
      askHooks("discard");
      send("changed");
    }, until - performance.now());
    return () => over || hidden();
  },
  decoy(element) {
    const named = nameOf(element).name !== "";
    const label = labelOf(element);
    const twin = copy(element, "before");
    // It stands first, so a script that looks for the element by its class would wire up the decoy instead.
    for (const name of twin.getAttributeNames()) if (/^(class|data-.*)$/.test(name)) twin.removeAttribute(name);
    // A target by text would take a longer text for its own, so there every word grows.
    if (!named) for (const text of textsIn(twin)) text.data = text.data.replace(/[\p{L}\p{N}]+/gu, "$&x");
    else if (!twin.matches("select,textarea"))
      textsIn(twin).forEach((text, at) => (text.data = at === 0 ? `${label} copy` : ""));
    if (named) stateName(twin, `${label} copy`);
    decoys.add(twin);
    return () => twin.isConnected;
  },
  remove(element) {
    for (const label of labelsOf(element))
      if (label.querySelectorAll("input,select,textarea").length < 2) restyle(label, "display", "none");
    // A form does not send what is disabled, nor insist on it.
    element.setAttribute("disabled", "");
    if (element.matches("[type=file]")) element.setAttribute("type", "hidden");
    return restyle(element, "display", "none");
  },
  disable(element) {
    const attribute = "disabled" in element ? "disabled" : "aria-disabled";
    element.setAttribute(attribute, "true");
    return () => element.hasAttribute(attribute);
  },
  cover(element) {
    const host = document.createElement("div");
    const root = host.attachShadow({ mode: "closed" });
    for (const surface of surfacesOf(element)) covers.set(surface, root.appendChild(document.createElement("div")));
    (element.closest("dialog:modal,:popover-open") ?? document.documentElement).append(host);
    placeCovers();
    return () => host.isConnected;
  },
  duplicate(element, _, number) {
    const twin = copy(element, "after");
    originals.set(twin, element);
    mark(twin, number, () => true);
    return () => twin.isConnected;
  },
  swap(element, handle, number) {
    const other = elementOf(handle);
    if (!other) throw new Error("the two fields of a swap must be in the same frame");
    const own = labelOf(element);
    const its = labelOf(other);
    mark(other, number, rename(other, own));
    return rename(element, its);
  },
  deaden(element) {
    for (const part of [element, ...surfacesOf(element)]) dead.add(part);
    return () => true;
  },
};

/** @type {(element: Element, number: number, inForce: () => boolean) => void} */
function mark(element, number, inForce) {
  drifted.set(element, (drifted.get(element) ?? new Map()).set(number, inForce));
}

/** @type {<Kind extends keyof Changes>(change: { kind: Kind, with: Changes[Kind] }, element: Element, number: number) => () => boolean} */
const makeChange = (change, element, number) => KINDS[change.kind](element, change.with, number);

/** @type {Runner.Calls["injectDrift"]} */
export function injectDrift({ drift: number, handle, change }) {
  const element = elementOf(handle);
  if (!element?.isConnected || drifted.get(element)?.get(number)?.()) return;
  mark(element, number, makeChange({ with: undefined, ...change }, element, number));
  askHooks("discard");
}
