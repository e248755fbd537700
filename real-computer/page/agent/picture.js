// Prepares the page for a screenshot, and puts it back afterwards.

import { elementOf } from "./describe.js";
import { UNSHOWN, childrenOf } from "./dom.js";
import { askHooks } from "./messages.js";
import { surfacesOf } from "./visibility.js";

/** @type {(() => void)[]} */
let undos = [];

/** @typedef {{ node: Node, element: Element, text: string }} Piece A text or a value, and the element that shows it. */

/** What the runner was last told of. @type {Piece[]} */
let listed = [];

/** @type {(element: Element, pieces: Piece[]) => Piece[]} */
function addPieces(element, pieces) {
  if (UNSHOWN.includes(element.localName)) return pieces;
  const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  if (isField) pieces.push({ node: element, element, text: element.value || element.placeholder });
  // A list shows its choice itself.
  const shownBy = element.closest("select") ?? element;
  for (const node of isField ? [] : childrenOf(element)) {
    if (node instanceof Element) addPieces(node, pieces);
    else if (node instanceof Text) pieces.push({ node, element: shownBy, text: node.data });
  }
  return pieces;
}

const allPieces = () => addPieces(document.documentElement, []).filter(({ text }) => text.trim());

export function listTexts() {
  listed = allPieces();
  return listed.map(({ text }) => text.toWellFormed());
}

/** The elements with a text that the runner has picked, or has not seen. @param {number[]} picked */
function elementsToBlank(picked) {
  const harmless = new Map(listed.map(({ node, text }) => [node, text]));
  for (const at of picked) harmless.delete(listed[at]?.node);
  listed = [];
  const doubtful = allPieces().filter(({ node, text }) => harmless.get(node) !== text);
  return new Set(doubtful.map(({ element }) => element));
}

/** @param {Element} element */
function isInView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return top >= 0 && bottom <= innerHeight;
}

/** @type {Runner.Calls["prepareScreenshot"]} */
export function prepareScreenshot({ outline, hidden }) {
  /** @type {(element: Element, frame: Keyframe) => void} */
  const show = (element, frame) => {
    const target = /** @type {HTMLElement} */ (element);
    const old = target.style.cssText;
    for (const [property, value] of Object.entries(frame)) target.style.setProperty(property, `${value}`, "important");
    undos.push(() => (target.style.cssText = old));
  };
  const outlined = outline
    .flatMap((handle) => elementOf(handle) ?? [])
    .flatMap((element) => surfacesOf(element).slice(0, 1));
  outlined[0]?.scrollIntoView({
    block: isInView(outlined[0]) ? "nearest" : "center",
    inline: "nearest",
    behavior: "instant",
  });
  for (const element of outlined) show(element, { outline: "3px solid #e11d48", "outline-offset": "2px" });
  for (const element of hidden ? elementsToBlank(hidden) : []) show(element, { "-webkit-text-security": "disc" });
  askHooks("discard");
}

export function endScreenshot() {
  for (const undo of undos.reverse()) undo();
  undos = [];
  askHooks("discard");
}
