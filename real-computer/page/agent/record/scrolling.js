// Scrolling is no step by itself, since a replay scrolls to each target. It matters where it made the page draw one.

import { closest } from "../dom.js";
import { introduce } from "./introduce.js";
import { afterPageReacts, endGesture, latestElement, recordUnsupported } from "./gesture.js";

/** Whether the teacher has scrolled since the last press. */
let hasScrolled = false;
/** What the page has added or rewritten since then. @type {WeakSet<Node>} */
const drawn = new WeakSet();

export function onScroll() {
  hasScrolled = true;
}

/** A wheel that a picture takes for itself zooms or pans it. @type {(event: WheelEvent, node: Element) => void} */
export function onWheel(event, node) {
  hasScrolled = true;
  const picture = closest(node, (up) => up.matches("canvas,svg,img,[role=application]"));
  if (!picture || latestElement() === picture) return;
  afterPageReacts(() => {
    if (!event.defaultPrevented) return;
    endGesture();
    introduce(picture);
    recordUnsupported("wheel", picture);
  });
}

/** Takes in changes that no gesture has caused. @param {MutationRecord[]} records */
export function noteDrawnNodes(records) {
  if (!hasScrolled) return;
  for (const { type, target, addedNodes } of records) {
    const nodes = type === "characterData" ? [target] : [...addedNodes];
    for (const node of nodes) drawn.add(node instanceof Element ? node : (node.parentElement ?? node));
  }
}

/** Whether an element that is pressed now was not there before the teacher scrolled. @param {Element} element */
export function wasDrawnByScrolling(element) {
  const wasDrawn = hasScrolled && closest(element, (up) => drawn.has(up)) !== undefined;
  hasScrolled = false;
  return wasDrawn;
}
