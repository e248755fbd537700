// Scrolling is no step by itself, since a replay scrolls to each target. It matters where it made the page draw one,
// or where the page was waiting for it.

import { closest, select } from "../dom.js";
import { hasOwnText } from "../widget/frame.js";
import { introduce } from "./introduce.js";
import { afterPageReacts, endGesture, latestElement, recordUnsupported } from "./gesture.js";

/** Whether the teacher has scrolled since the last press. */
let hasScrolled = false;
/** What the page has added or rewritten since then. @type {WeakSet<Node>} */
const drawn = new WeakSet();

/** What was scrolled last since then. @type {Element | undefined} */
let scrolled;

/** @param {Event} event */
export function onScroll({ target }) {
  hasScrolled = true;
  // A page that has moved to show a field must not hide a box that was read.
  if (target instanceof Element) scrolled = target;
  else scrolled ??= document.documentElement;
}

/** Describes the last text in view of what was scrolled since the last press, if anything was. */
export function introduceScrolledPast() {
  const box = scrolled;
  scrolled = undefined;
  if (!box?.isConnected) return undefined;
  const bottom = box === document.documentElement ? innerHeight : box.getBoundingClientRect().bottom;
  const isInView = (/** @type {Element} */ it) => it.checkVisibility() && it.getBoundingClientRect().top < bottom;
  const last = select(box, "*").findLast((it) => hasOwnText(it) && isInView(it));
  return introduce(last ?? box);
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
