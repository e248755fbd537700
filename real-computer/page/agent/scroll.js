// Scrolls lists that draw or load their items as they scroll.

import { elementOf } from "./describe.js";
import { parentOf, select, upFrom } from "./dom.js";
import { nextFrame } from "./frames.js";
import { isShown } from "./visibility.js";
import { isFloating } from "./widget/frame.js";

/** A list moves by this share of what it shows, so that no item is skipped. */
const STRIDE = 0.8;

/** A popup may hide its overflow, and draw a scroll bar of its own. @type {(element: Element, inPopup: boolean) => boolean} */
function scrolls(element, inPopup) {
  if (element.scrollHeight <= element.clientHeight + 1 || element.matches("textarea")) return false;
  if (element === document.scrollingElement) return true;
  const { overflowY } = getComputedStyle(element);
  const hidesItems = inPopup && overflowY === "hidden" && element.scrollHeight > element.clientHeight * 1.5;
  return (overflowY === "auto" || overflowY === "scroll" || hidesItems) && isShown(element);
}

/** The lists in a scope, or else the nearest around it. @type {(scope?: Element) => Element[]} */
function listsOf(scope) {
  if (!scope) return select(document, "*").filter((element) => scrolls(element, false));
  const isPopup = isFloating(scope);
  const inside = [scope, ...select(scope, "*")].filter((element) => scrolls(element, isPopup));
  if (inside.length > 0 || isPopup) return inside;
  const around = [...upFrom(parentOf(scope))].find((up) => scrolls(up, false));
  return around ? [around] : [];
}

/** @type {Runner.Calls["scrollLists"]} */
export async function scrollLists({ within, scroll }) {
  let moved = false;
  for (const list of listsOf(within ? elementOf(within) : undefined)) {
    const from = list.scrollTop;
    const top = scroll === "rewind" ? 0 : from + list.clientHeight * STRIDE;
    list.scrollTo({ top, behavior: "instant" });
    moved ||= Math.abs(list.scrollTop - from) >= 1;
  }
  // The page hears of it in the next frame, and draws in the one after.
  if (moved) await nextFrame().then(nextFrame);
  return moved;
}

/** @type {Runner.Calls["reveal"]} */
export async function reveal({ handle }) {
  const element = elementOf(handle);
  if (!element?.isConnected) return "stale";
  // The last text of a list takes the list to its very end, as a person's scrolling would.
  const isTall = element.getBoundingClientRect().height > innerHeight / 4;
  element.scrollIntoView({ block: isTall ? "end" : "center", inline: "nearest", behavior: "instant" });
  // Terms may have to be read to their end, and the lines of a text area are no elements to go to.
  if (element instanceof HTMLTextAreaElement) element.scrollTo({ top: element.scrollHeight, behavior: "instant" });
  await nextFrame();
  return "done";
}
